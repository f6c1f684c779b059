"""What a cell's text says: a number in either decimal style, a date, nothing, or words."""

import re
import unicodedata

MISSING = {
    "",
    "na",
    "n/a",
    "n.a.",
    "nan",
    "null",
    "-",
    "--",
    "---",
    "–",
    "—",
    "?",
    ".",
    "..",
    "...",
    "<na>",
}
MISSING_NUMBER = MISSING | {
    "none",
    "missing",
    "inf",
    "-inf",
    "+inf",
    "infinity",
    "-infinity",
    "nd",
    "n.d.",
}
SPREADSHEET_ERROR = re.compile(r"#(n/a|div/0!|value!|ref!|name\?|num!|null!|nv)")


def _style(decimal: str, groups: str) -> re.Pattern[str]:
    whole = (
        rf"[1-9]\d{{0,2}}(?:[{groups} '’]\d{{3}})+|[1-9]\d?(?:[{groups}]\d\d)+[{groups}]\d{{3}}|\d+"
    )
    return re.compile(
        rf"[-+]?(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?", re.ASCII
    )


STYLES = {".": _style(".", ","), ",": _style(",", ".")}  # by decimal mark
_DATE = re.compile(
    r"(\d{4}[-/]\d\d?([-/]\d\d?)?|\d{4}\.\d\d?\.\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?|\d\d?/\d{4}"
    r"|(\d\d?[- ])?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?[- ](\d\d?,? )?\d\d(\d\d)?)"
    r"([ T]\d\d?:\d\d.{0,20})?",
    re.IGNORECASE,
)
_DRESSING = re.compile(r"^'|[$€£¥₹%\u200b]|^=\"|\"$")


def plain(cell: str) -> str:
    """A cell without what only dresses a value: currency, a percent sign, full-width digits."""
    text = _DRESSING.sub("", unicodedata.normalize("NFKC", cell)).strip().replace("−", "-")
    if "年" in text:
        return re.sub("[年月]", "-", text.replace("日", "")).rstrip("-")
    if len(text) > 2 and text[0] + text[-1] == "()":  # an accountant's negative
        return "-" + text[1:-1].strip()
    if re.fullmatch(r"[\d.,]*\d-", text):  # and a bookkeeper's
        return "-" + text[:-1]
    return re.sub(r"^(?:– ?|- )(?=[\d.,])", "-", text)


def is_missing(cell: str, words: set[str] = MISSING_NUMBER) -> bool:
    lowered = cell.lower()
    return lowered in words or bool(SPREADSHEET_ERROR.fullmatch(lowered))


def is_date(text: str) -> bool:
    return bool(_DATE.fullmatch(text))


def is_value(cell: str) -> bool:
    text = plain(cell[:100])
    return any(style.fullmatch(text) for style in STYLES.values()) or is_date(text)


def number(text: str, decimal: str) -> float | None:
    """A `plain` text's value with this decimal mark, or None if it is no number in that style."""
    if not STYLES[decimal].fullmatch(text):
        return None
    return float(re.sub(rf"[^-+\deE{decimal}]", "", text).replace(",", "."))
