"""Finding the table among a file's rows: its header, its body, and what is only commentary."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from basins.own_data import cells
from basins.own_data.columns import decimal_marks, text_column, value_column
from basins.own_data.rows import SPACES, Rows, read_rows
from basins.own_data.table import Column, DataFileError, Table, check_shape

FEWEST_ROWS = 3
PREVIEW_ROWS = 5
SUMMARY = re.compile(
    r"(grand |sub)?totals?:?|(sum|mean|average|avg|median|summe|gesamt):?|[合小総]?計|平均",
    re.IGNORECASE,
)
NEARLY_A_NUMBER = re.compile(r"[<>≤≥~≈]? ?\d")
UNIT = re.compile(
    r"[(\[].*[)\]]|[-–%]?|[kmcµμn]?[gmsLlVAWN](/[sh]2?)?|°[CF]?|min|h|ppm|k?Pa|k?Hz|K|EUR|USD"
)


def read_table(content: bytes, name: str) -> Table:
    """CSV, TSV, space-separated text or xlsx."""
    rows = read_rows(content)
    shape = _Shape(rows)
    first = _first_of_data(rows.cells, shape)
    last = next(
        (
            index
            for index in range(len(rows.cells), first, -1)
            if shape.is_data(rows.cells[index - 1])
        ),
        first,
    )
    header = _header(rows.cells[:first], shape)
    kept = [index for index in range(first, last) if not _is_commentary(rows.cells[index], header)]
    body, lines = [rows.cells[index] for index in kept], [rows.lines[index] for index in kept]
    if len(body) < FEWEST_ROWS:
        hint = (
            " If each variable runs along a row, turn them into columns." if shape.width > 5 else ""
        )
        raise DataFileError(
            f"The table needs at least {FEWEST_ROWS} rows of data, and has {len(body)}.{hint}"
        )
    names = _names(header, body, shape)
    check_shape(len(body), len(names), spare=0)
    columns = list(zip(*_squared(body, lines, len(names), shape), strict=True))
    marks = _allowed_marks(rows.delimiter, [columns[index] for index in shape.valued])
    used = [index for index, column in enumerate(columns) if any(column)]
    passed_over = len(rows.cells) - len(body) - bool(header)
    notes = rows.notes
    if passed_over:
        notes += (
            f"{passed_over} line{'s' * (passed_over > 1)} of titles, notes or totals passed over.",
        )
    read = tuple(
        value_column(names[index], columns[index], lines, marks)
        if index in shape.valued
        else text_column(names[index], columns[index])
        for index in used
    )
    _check_usable(read)
    firsts = ([cell[:40] for cell in columns[index][:PREVIEW_ROWS]] for index in used)
    return Table(name, read, tuple(zip(*firsts, strict=True)), notes)


def _check_usable(columns: Sequence[Column]) -> None:
    """A table in which no choice of columns could work must not take a good one's place."""
    problems = [column.problem for column in columns if column.problem]
    sound = [column for column in columns if not column.problem]
    if problems and sound and sound[0].counts_rows:
        sound = sound[1:]
    present = np.array([np.isfinite(column.values) for column in sound], dtype=np.float32, ndmin=2)
    complete = int(np.triu(present @ present.T, 1).max())
    if complete < FEWEST_ROWS:
        few = f"Only {complete} rows have a value in two columns; {FEWEST_ROWS} are needed."
        raise DataFileError(problems[0] if problems else few)


class _Shape:
    """What a typical row looks like: its width, and which columns hold numbers or dates."""

    def __init__(self, rows: Rows) -> None:
        self.delimiter = rows.delimiter
        spread = rows.cells[:: max(1, len(rows.cells) // 200)]
        self.sample = [row for row in spread if len(row) > 1 and any(map(cells.is_value, row))]
        if not self.sample:
            raise DataFileError(
                "No table was found: it needs at least two columns, and numbers in one."
            )
        widths = Counter(map(len, self.sample))
        self.width = max(widths) if self.delimiter == "" else widths.most_common(1)[0][0]
        self.valued = [index for index in range(self.width) if self._holds_values(index)]
        self.lead = min(
            next(index for index, cell in enumerate(row) if cell) for row in self.sample
        )
        if not self.valued:
            raise DataFileError("No column of the table holds numbers or dates.")

    def _holds_values(self, index: int) -> bool:
        filled = [
            row[index]
            for row in self.sample
            if index < len(row) and not cells.is_missing(row[index])
        ]
        return 2 * sum(map(cells.is_value, filled)) > len(filled)

    def is_data(self, row: list[str]) -> bool:
        present = [row[index] for index in self.valued if index < len(row)]
        lead = row[self.lead] if self.lead < len(row) else ""
        remark = lead.startswith("#") and not cells.is_missing(lead)
        if SUMMARY.fullmatch(lead) or remark or _is_ruled(row):
            return False
        if self.lead in self.valued and not (
            cells.is_missing(lead) or cells.is_value(lead) or NEARLY_A_NUMBER.match(lead)
        ):
            return False
        values = sum(map(cells.is_value, present))
        if not values and not all(map(cells.is_missing, present)):  # units, say
            return False
        blanks = sum(bool(cell) and cells.is_missing(cell) for cell in present)
        return values + blanks > 0 and 2 * (values + sum(map(cells.is_missing, present))) >= len(
            self.valued
        )

    def is_header(self, row: list[str]) -> bool:
        named = [cell for cell in row if not cells.is_missing(cell) and not cells.is_value(cell)]
        return len(named) >= max(2, self.width - 1) and not any(map(cells.is_value, row))


def _first_of_data(rows: list[list[str]], shape: _Shape) -> int:
    def from_row(start: int, otherwise: int) -> int:
        return next((at for at in range(start, len(rows)) if shape.is_data(rows[at])), otherwise)

    first = from_row(0, 0)
    # Lines like "Rows,133" can pass for data, but they stand above the header.
    nearby = range(first, min(first + 8, len(rows) - FEWEST_ROWS))
    below = [at for at in nearby if shape.is_header(rows[at])]
    if below and not any(map(shape.is_header, rows[:first])):
        first = from_row(below[0], first)
    # Under a header, a full row with numbers in it is data with a slip, and not another header.
    start = first
    while start and len(rows[start - 1]) == shape.width and _has_a_number(rows[start - 1]):
        start -= 1
    return start if any(map(shape.is_header, rows[max(0, start - 2) : start])) else first


def _has_a_number(row: list[str]) -> bool:
    return not row[0].startswith("#") and any(map(cells.is_value, row))


def _is_ruled(row: list[str]) -> bool:
    return set("".join(row)) <= set("-=:+ ")


def _header(above: list[list[str]], shape: _Shape) -> list[str]:
    """The nearest row above the data that names its columns, if any does. Units may lie between."""
    candidates = []
    for row in above[-5:]:
        names = [row[0].lstrip("# "), *row[1:]]
        names = names[1:] if shape.delimiter == SPACES and not names[0] else names
        remark = row[0].startswith("#") and len(names) != shape.width
        enough = sum(map(bool, names)) >= min(2, sum(map(bool, shape.sample[-1])) - 1)
        if len(names) > 1 and enough and not _is_ruled(names) and not remark:
            candidates.append(names)
    if len(candidates) > 1 and all(map(UNIT.fullmatch, candidates[-1])):
        candidates.pop()
    return candidates[-1] if candidates else []


def _is_commentary(row: list[str], header: list[str]) -> bool:
    return (
        row == header
        or (row[0][:1] == "#" and not cells.is_missing(row[0]))
        or bool(SUMMARY.fullmatch(row[0]))
    )


def _filled_width(row: list[str]) -> int:
    return max(index for index, cell in enumerate(row) if cell) + 1


def _names(header: list[str], body: list[list[str]], shape: _Shape) -> list[str]:
    usual = Counter(map(_filled_width, body[:200])).most_common(1)[0][0]
    # R writes no name above its row numbers.
    if (
        header
        and len(header) == usual - 1
        and all(row[0] == str(n) for n, row in enumerate(body[:200], 1))
    ):
        header = ["row", *header]
    too_many = shape.delimiter == SPACES and len(header) > shape.width
    if header and ((len(header) < usual and shape.delimiter) or too_many):
        hint = " Put quotes round names with spaces." if too_many else ""
        raise DataFileError(
            f"The header has {len(header)} names but the rows have {usual} cells, "
            f"so it is unclear which is which.{hint}"
        )
    names: list[str] = []
    for index in range(max(len(header), shape.width)):
        name = " ".join(header[index].split())[:80] if index < len(header) else ""
        name = name or f"column {index + 1}"
        names.append(f"{name} ({index + 1})" if name in names else name)
    return names


def _squared(body: list[list[str]], lines: list[int], width: int, shape: _Shape) -> list[list[str]]:
    """Rows of one width. In a short row nobody can tell which cell is absent, so all count as missing."""
    needed = max(shape.valued) + 1 if shape.delimiter else 0
    squared = []
    for row, line in zip(body, lines, strict=True):
        if len(row) == width:
            squared.append(row)
            continue
        if any(row[width:]) and not row[width].startswith("#"):
            raise DataFileError(
                f"Line {line} has {_filled_width(row)} cells, where the others have {width}."
            )
        known = row[:width] if len(row) >= needed else []
        squared.append(known + [""] * (width - len(known)))
    return squared


def _allowed_marks(delimiter: str, columns: Sequence[Sequence[str]]) -> set[str]:
    sample = [cell for column in columns for cell in column[:: max(1, len(column) // 300)]]
    if proven := decimal_marks(sample):
        return proven
    # Semicolons are there because the comma is the decimal mark; elsewhere 1.234 means what it says.
    commas = any("," in cell for cell in sample)
    if delimiter == ";":
        return {","} if commas else {".", ","}
    return {".", ","} if commas else {"."}
