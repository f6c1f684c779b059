"""From a file's bytes to rows of text cells."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from basins.own_data.cells import is_value
from basins.own_data.table import MOST_ROWS, DataFileError, check_shape, check_size
from basins.own_data.text import decode

MOST_UNPACKED_BYTES = 200_000_000
SPACES = " "
DELIMITERS = ("\t", ";", "|", ",", SPACES)  # in order of trust: a comma may be a decimal mark


@dataclass(frozen=True)
class Rows:
    """The rows that hold anything, with the line that each begins on."""

    cells: list[list[str]]
    lines: list[int]
    delimiter: str  # "" for a workbook
    notes: tuple[str, ...] = ()


def read_rows(content: bytes) -> Rows:
    check_size(content)
    if content.startswith(b"PK\x03\x04"):
        return _workbook_rows(content)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise DataFileError(
            "This is an old or password-protected workbook. Save it as .xlsx or CSV."
        )
    text = decode(content).rstrip("\x1a\0")
    lines = list(islice(io.StringIO(text, newline=None), 4 * MOST_ROWS + 1))
    check_shape(
        len(lines) if len(lines) > 4 * MOST_ROWS else sum(1 for line in lines if line.strip()), 1
    )
    middle = max(0, len(lines) // 2 - 100)
    sample = [line[:20_000] for line in lines[middle : middle + 200]]
    delimiter = max(DELIMITERS, key=lambda candidate: _fit(sample, candidate))
    return _collect(_split(lines, delimiter), delimiter)


def _split(lines: list[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    if delimiter == SPACES:
        lines = [" ".join(line.split()) for line in lines]
    reader, start = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 1
    try:
        for row in reader:
            if reader.line_num - start > 20 or (reader.line_num == len(lines) > start + 1):
                raise DataFileError(f"A quotation mark on line {start} is never closed.")
            yield start, row
            start = reader.line_num + 1
    except csv.Error as error:
        raise DataFileError(
            f"Line {start} cannot be read ({error}). Is a quotation left open?"
        ) from None


def _fit(sample: list[str], delimiter: str) -> tuple[float, float]:
    """How well a delimiter cuts lines into rows of values: how many rows, then how cleanly."""
    try:
        rows = [row for line in sample for _, row in _split([line], delimiter) if any(row)]
    except DataFileError:
        return 0, 0
    valued = [row for row in rows if len(row) > 1 and any(map(is_value, row[:50]))]
    if 2 * len(valued) < sum(any(map(str.isdigit, "".join(row))) for row in rows) or not valued:
        return 0, 0
    # "1,5 2,5" splits evenly at its commas too, but leaves "5 2", which is no value.
    mangled = sum(
        bool(re.fullmatch(r"[-+\d.,\s;|]+", cell.strip()))
        and not is_value(cell)
        and len(cell.split()) > 1
        for row in valued
        for cell in row[:50]
    )
    usual = Counter(map(len, valued)).most_common(1)[0][1]
    return 1, (2 * usual > len(valued)) - (2 * mangled > len(valued))


def _collect(rows: Iterator[tuple[int, list[str]]], delimiter: str, *notes: str) -> Rows:
    found, widest = Rows([], [], delimiter, notes), 0
    for line, row in rows:
        cells = list(map(str.strip, row))
        if any(cells):
            found.cells.append(cells)
            found.lines.append(line)
            if len(cells) > widest or len(found.cells) % 1000 == 0:
                widest = max(widest, len(cells))
                check_shape(len(found.cells), widest)
    return found


def _workbook_rows(content: bytes) -> Rows:
    """The visible sheet with the most rows."""
    import openpyxl  # slow to import, and seldom needed

    try:
        _check_unpacked_size(content)
        with warnings.catch_warnings(action="ignore"):  # of styles, which do not matter here
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        for sheet in sheets:
            sheet.reset_dimensions()  # the stated size is often wrong
        sheet = max(
            sheets, key=lambda sheet: sum(any(row) for _, row in islice(_sheet_rows(sheet), 50))
        )
        notes = [f"Read sheet “{sheet.title}” of {len(sheets)}."] if len(sheets) > 1 else []
        return _collect(_sheet_rows(sheet), "", *notes)
    except DataFileError:
        raise
    except Exception as error:  # a damaged workbook fails in whichever layer meets the damage
        raise DataFileError("This is not an .xlsx workbook, or it is damaged.") from error


def _check_unpacked_size(content: bytes) -> None:
    """Parsing a workbook is slow, so one that is plainly too large is refused before that."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED_BYTES:
            raise DataFileError(
                f"The workbook unpacks to over the limit of {MOST_UNPACKED_BYTES // 10**6} MB."
            )
        for part in archive.namelist():
            if "worksheets/" in part:
                check_shape(archive.read(part).count(b"</c></row>"), 1)  # rows that end in a value


def _sheet_rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    for line, row in enumerate(islice(sheet.iter_rows(values_only=True), 2**20), start=1):
        cells = ["" if value is None else str(value) for value in row]
        while cells and not cells[-1]:
            cells.pop()
        yield line, cells
