"""What the stage asks of the server besides scenes. Each takes a JSON request and keeps nothing."""

from base64 import b64decode
from collections.abc import Callable, Mapping
from typing import Any

import segno

from basins.catalogue import lessons
from basins.export.formats import export
from basins.export.slides import lecture_page
from basins.lectures import Lecture, read_lecture, shipped
from basins.settings import SettingError
from basins.stage.declaration import declaration
from basins.stage.encoding import encode
from basins.stage.uploads import Files, read_upload

Request = Mapping[str, Any]


def _files(request: Request) -> Files:
    return {
        name: file
        for upload in request.get("files", ())
        for name, file in read_upload(upload).items()
    }


def _lecture(request: Request) -> Lecture:
    if "content" in request:
        return read_lecture(b64decode(request["content"]))
    if request["lecture"] not in shipped():
        raise SettingError(
            f"The lecture must be one of {', '.join(shipped())}, or a file of your own."
        )
    return read_lecture(shipped()[request["lecture"]].read_bytes())


def _open_lecture(request: Request) -> bytes:
    lecture = _lecture(request)
    used = {stop.lesson: declaration(lessons()[stop.lesson]) for stop in lecture.stops}
    return encode({"title": lecture.title, "stops": lecture.stops, "lessons": used})


def _export(request: Request) -> bytes:
    lesson = lessons()[request["lesson"]]
    return export(
        lesson, request["query"], _files(request), request["format"], request.get("slider")
    )


def _qr_code(request: Request) -> bytes:
    try:
        code = segno.make_qr(request["link"], error="l")
    except segno.DataOverflowError:
        raise SettingError(
            "This link is too long for a QR code. Copy it and send it instead."
        ) from None
    return code.svg_data_uri(light="white", omitsize=True).encode()


SERVICES: dict[str, Callable[[Request], bytes]] = {
    "export": _export,
    "lecture": _open_lecture,
    "lecture-slides": lambda request: lecture_page(_lecture(request), _files(request)),
    "qr-code": _qr_code,
}
