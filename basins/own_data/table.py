"""A table as read from a file, and the limits on one."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Array

MOST_BYTES = 32_000_000
MOST_ROWS = 250_000
MOST_COLUMNS = 200
MOST_CELLS = 6_000_000


class DataFileError(ValueError):
    """A file that cannot be read without guessing. The message names the cause."""


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers, with NaN where missing. In a column of text they index `labels`."""

    name: str
    values: Array
    labels: tuple[str, ...] | None = None
    dates: bool = False  # held as years with a fraction
    problem: str = ""  # why it cannot be used; this matters only if it is chosen

    @property
    def counts_rows(self) -> bool:
        named = self.name.lower() in ("rownames", "row", "index", "id", "no", "no.", "unnamed: 0")
        return named or (self.values[0] in (0, 1) and bool((np.diff(self.values) == 1).all()))


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    preview: tuple[tuple[str, ...], ...]  # the first rows, as they were written
    notes: tuple[str, ...] = ()  # what was passed over

    def __len__(self) -> int:
        return len(self.columns[0].values)


def check_size(content: bytes) -> None:
    if len(content) > MOST_BYTES:
        raise DataFileError(f"The file is over the limit of {MOST_BYTES // 10**6} MB.")


def check_shape(rows: int, columns: int, *, spare: int = 100) -> None:
    """Until the data has been found among them, `spare` rows may be titles and footnotes."""
    for count, limit, noun in (
        (rows, MOST_ROWS + spare, f"{MOST_ROWS:,} rows"),
        (columns, MOST_COLUMNS, f"{MOST_COLUMNS} columns"),
        ((rows - spare) * columns, MOST_CELLS, f"{MOST_CELLS:,} cells"),
    ):
        if count > limit:
            raise DataFileError(f"The table is over the limit of {noun}.")
