"""The files that a visitor's browser sends, and what the stage shows of a table."""

import hashlib
from base64 import b64decode
from collections.abc import Mapping
from threading import Lock
from typing import Any
from weakref import WeakValueDictionary

from basins.own_data import GENERATED, OwnData, WithTable
from basins.own_data.pictures import Picture, read_picture
from basins.own_data.reading import read_table
from basins.own_data.selection import table_of
from basins.own_data.settings import UPLOAD, sources
from basins.own_data.table import Table
from basins.settings import Settings

Files = dict[str, Table | Picture]  # by the setting that uses them

# The same bytes give the same object while any cache still holds it, so that cached fits stay valid
# when the visitor changes lesson. Only someone who has the bytes can reach an entry.
_read: WeakValueDictionary[tuple[str, str, bytes], Table | Picture] = WeakValueDictionary()
_reading = Lock()  # one at a time bounds the memory that parsing takes


def read_upload(file: Mapping[str, str]) -> Files:
    """`file` has the setting's name, the file's name, and its content in base64."""
    setting, name, content = file["setting"], file["name"][:80], b64decode(file["content"])
    key = setting, name, hashlib.sha256(content).digest()
    with _reading:
        found = _read.get(key)
        if found is None:
            found = _read[key] = (read_picture if setting == "picture" else read_table)(
                content, name
            )
    return {setting: found}


def absent_file(settings: Settings) -> str | None:
    """The setting, if any, that asks for an upload which this connection has not sent."""
    return next(
        (name for name in sources(type(settings)) if getattr(settings, name) == UPLOAD), None
    )


def table_summary(settings: Settings, own: OwnData | None) -> dict[str, Any] | None:
    """For the preview, and the choice of columns. Without `own` the choice was refused."""
    if not isinstance(settings, WithTable) or settings.data in (GENERATED, UPLOAD):
        return None
    table = table_of(settings.data)
    return {
        "columns": [column.name for column in table.columns],
        "preview": table.preview,
        "x": [variable.name for variable in own.inputs] if own else settings.x,
        "t": [own.target.name] if own else settings.t,
        "most_inputs": own.most_inputs if own else len(table.columns),
        "note": own.note if own else "",
    }
