"""Lectures: an ordered list of stops, in a short text file. Two are shipped in this folder."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qs

from basins.catalogue import lessons
from basins.links import from_query, split_link
from basins.own_data.table import DataFileError
from basins.own_data.text import decode
from basins.settings import SettingError, declared

VERSION = 1
MOST_BYTES = 1_000_000
MOST_STOPS = 200
FIELD = re.compile(r"(basins[ -]lecture|title|link|caption|question)\s*[:：]\s*(.*)", re.IGNORECASE)


@dataclass(frozen=True)
class Stop:
    lesson: str
    query: str
    caption: str
    question: str = ""  # while it is asked, the picture and the caption stay hidden


@dataclass(frozen=True)
class Lecture:
    title: str
    stops: tuple[Stop, ...]


def shipped() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(__file__).parent.glob("*.txt"))}


def read_lecture(content: bytes) -> Lecture:
    """The whole lecture, or a `DataFileError` that names the line at fault."""
    if len(content) > MOST_BYTES:
        raise DataFileError(f"A lecture file can be at most {MOST_BYTES // 10**6} MB.")
    (line, name, version), *fields = _fields(decode(content)) or [(1, "", "")]
    if not name.startswith("basins") or not re.fullmatch(r"[1-9]\d{0,5}", version):
        raise _fault(line, f"a lecture begins with “basins lecture: {VERSION}”.")
    if int(version) > VERSION:
        raise _fault(
            line,
            f"this lecture is format {version}, and this Basins reads up to {VERSION}. Update Basins.",
        )
    groups: list[tuple[int, dict[str, str]]] = [(line, {})]
    for line, name, text in fields:
        if name == "link":
            groups.append((line, {}))
        allowed = ("link", "caption", "question") if len(groups) > 1 else ("title",)
        if name not in allowed or name in groups[-1][1]:
            raise _fault(
                line,
                f"“{name}:” cannot come here. The title comes first, and each stop begins with “link:”.",
            )
        groups[-1][1][name] = text
    (_, head), *stops = groups
    if not 1 <= len(stops) <= MOST_STOPS:
        raise _fault(line, f"a lecture needs 1 to {MOST_STOPS} stops, each beginning with “link:”.")
    return Lecture(head.get("title") or "Lecture", tuple(_stop(*stop) for stop in stops))


def _fields(text: str) -> list[tuple[int, str, str]]:
    """Each field's line, name and text. An indented line continues the one above."""
    fields: list[tuple[int, str, str]] = []
    for line, raw in enumerate(re.split(r"\r\n|\r|\n", text), start=1):
        if not (stripped := raw.strip()) or stripped.startswith("#"):
            continue
        if match := FIELD.fullmatch(stripped):
            fields.append((line, match[1].lower(), match[2]))
        elif fields and raw[0].isspace():
            start, name, so_far = fields[-1]
            fields[-1] = start, name, (so_far + ("" if name == "link" else " ") + stripped).strip()
        elif fields:
            raise _fault(
                line,
                "expected “link:”, “caption:” or “question:”. To continue a line, indent the next.",
            )
        else:
            return [(line, "", "")]
    return fields


def _stop(line: int, fields: dict[str, str]) -> Stop:
    try:
        name, query = split_link(fields["link"], lessons())
    except SettingError as error:
        raise _fault(line, str(error)) from None
    settings, problems = from_query(lessons()[name], query)
    kinds = declared(type(settings))
    for control in ",".join(parse_qs(query).get("controls", [])).split(","):
        if control and not (control in kinds and kinds[control].control()):
            problems.append(f"There is no control called “{control[:24]}” here.")
    if problems or not fields.get("caption"):
        raise _fault(line, problems[0] if problems else "this stop has no caption.")
    return Stop(name, query, fields["caption"], fields.get("question", ""))


def _fault(line: int, sentence: str) -> DataFileError:
    return DataFileError(f"Line {line}: {sentence}")
