"""From a column's cells to its values. What could be read in two ways is not read at all."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

import numpy as np

from basins.own_data import cells
from basins.own_data.table import Column
from engine.arrays import Array

LARGEST = 1e150  # beyond this, squares overflow


def decimal_marks(texts: Sequence[str]) -> set[str]:
    """The decimal marks that these cells prove: 0,5 proves the comma, but 1,234 proves nothing."""
    fits = (
        [mark for mark, style in cells.STYLES.items() if style.fullmatch(cells.plain(text))]
        for text in texts
    )
    return {marks[0] for marks in fits if len(marks) == 1}


def text_column(name: str, texts: Sequence[str]) -> Column:
    """Labels in alphabetical order. Spellings that differ only in case, width or spacing are one."""
    present = [
        text
        for text, _ in Counter(texts).most_common()
        if not cells.is_missing(text, cells.MISSING)
    ]
    keys = {
        text: " ".join(unicodedata.normalize("NFKC", text).casefold().rstrip(".\0").split())
        for text in present
    }
    usual = dict(sorted({keys[text]: text for text in reversed(present)}.items()))
    codes = {key: float(code) for code, key in enumerate(usual)}
    values = np.array([codes[keys[text]] if text in keys else np.nan for text in texts])
    return Column(
        name, values, labels=tuple(" ".join(text.split())[:40] for text in usual.values())
    )


def value_column(name: str, texts: Sequence[str], lines: Sequence[int], marks: set[str]) -> Column:
    """Numbers or dates. `marks` are the decimal marks that the rest of the file allows."""
    if (values := _plain_numbers(texts, marks)) is not None:
        return Column(name, _usable(values))
    distinct = [text for text in dict.fromkeys(texts) if not cells.is_missing(text)]

    def refuse(text: str, reason: str) -> Column:
        problem = (
            f"In column “{name}”, line {lines[texts.index(text)]} has “{text[:30]}”, {reason}."
        )
        return Column(name, np.full(len(texts), np.nan), problem=problem)

    def column(values: Array, *, dates: bool = False) -> Column:
        lookup = dict(zip(distinct, _usable(values).tolist(), strict=True))
        return Column(name, np.array([lookup.get(text, np.nan) for text in texts]), dates=dates)

    if (values := _plain_numbers(distinct, marks)) is not None:  # now that NA and the like are gone
        return column(values)
    plain = [cells.plain(text[:100]) for text in distinct]
    if 2 * sum(map(cells.is_date, plain[:50])) > len(plain[:50]):
        readings, noun = _dates(plain), "date"
        doubt = "which could be day first or month first. Write dates as 2024-01-31"
    else:
        own = decimal_marks(distinct)
        readings = [
            np.array([cells.number(text, mark) for text in plain], dtype=np.float64)
            for mark in sorted(own or marks)
        ]
        noun, doubt = (
            "number",
            "where the mark could be a decimal or group thousands. Write numbers without grouping",
        )
    whole = [reading for reading in readings if not np.isnan(reading).any()]
    if not whole:
        best = min(readings, key=lambda reading: np.isnan(reading).sum())
        return refuse(
            distinct[int(np.isnan(best).argmax())], f"which is not a {noun} like the others"
        )
    if (whole[0] != whole[-1]).any():
        return refuse(distinct[int((whole[0] != whole[-1]).argmax())], doubt)
    return column(whole[0], dates=noun == "date")


def _plain_numbers(texts: Sequence[str], marks: set[str]) -> Array | None:
    """Nearly every column: numbers with no grouping or dressing, read at NumPy's speed."""
    joined = "".join(texts)
    if len(marks) != 1 or "_" in joined or ("," in marks and "." in joined):
        return None
    try:
        dotted = [text.replace(",", ".") for text in texts] if "," in marks else texts
        return np.array(dotted, dtype=np.float64)
    except ValueError:
        return None


def _usable(values: Array) -> Array:
    return np.where(np.abs(values) < LARGEST, values, np.nan)


def _dates(texts: list[str]) -> list[Array]:
    """Each way of reading the dates, as years with a fraction."""
    import pandas as pd  # slow to import, and seldom needed

    if texts[0][:4].isdigit():
        parsed = [
            pd.to_datetime(
                [t.replace("/", "-") for t in texts], format="ISO8601", errors="coerce", utc=True
            )
        ]
    else:
        time = texts[0].partition(" ")[2].count(":") if ":" in texts[0] else 0
        clock = ("", " %H:%M", " %H:%M:%S")[min(time, 2)]
        dashed = [
            re.sub(r"[/.,]+ ?|(?<=[A-Za-z]) |(?<=\d) (?=[A-Za-z])", "-", text) for text in texts
        ]
        orders = ("%d-%m-", "%m-%d-", "%m-", "%d-%b-", "%b-%d-", "%d-%B-", "%B-%d-", "%b-", "%B-")
        forms = (order + year + clock for order in orders for year in ("%Y", "%y"))
        first = [
            form
            for form in forms
            if pd.notna(pd.to_datetime(dashed[0], format=form, errors="coerce"))
        ]
        parsed = [pd.to_datetime(dashed, format=form, errors="coerce") for form in first or ["%Y"]]
    days = [
        (at.day_of_year - 1 + (at - at.normalize()) / pd.Timedelta(days=1), at) for at in parsed
    ]
    return [
        np.asarray(at.year + day / (365 + at.is_leap_year), dtype=np.float64) for day, at in days
    ]
