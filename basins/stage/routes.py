"""The stage's addresses on Streamlit's server: its files, its scenes, its services and the covers."""

import mimetypes
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import orjson
from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection, Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket, WebSocketDisconnect

from basins.catalogue import lessons
from basins.own_data.table import MOST_BYTES, DataFileError
from basins.settings import SettingError
from basins.stage.covers import cover
from basins.stage.files import PLOTLY, WEB
from basins.stage.lanes import Lanes
from basins.stage.runner import Runner
from basins.stage.services import SERVICES
from engine.arrays import EngineError

LONGEST_REQUEST = 3 * MOST_BYTES  # a table and a picture, in base64
POLICY_VIOLATION = 1008


def stage_routes(base_path: str = "") -> list[BaseRoute]:
    # Windows may have .js registered as plain text, which browsers refuse as a module.
    mimetypes.add_type("text/javascript", ".js")
    stage = [
        WebSocketRoute("/scenes/{lesson}", partial(_scenes, Lanes())),
        Route("/services/{service}", _service, methods=["POST"]),
        Route("/covers/{lesson}", _cover),
        Route("/plotly.min.js", lambda _: FileResponse(PLOTLY)),
        Mount("/", _Revalidated(directory=WEB)),
    ]
    return [Mount("/" + f"{base_path}/stage".strip("/"), routes=stage)]


class _Revalidated(StaticFiles):
    """After an update, a browser must not mix modules from its cache with new ones."""

    def file_response(self, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(*arguments, **options)
        response.headers["cache-control"] = "no-cache"
        return response


def _is_foreign(connection: HTTPConnection) -> bool:
    """Browsers let any site open a socket or post a form, but they say which site it is."""
    origin = connection.headers.get("origin")
    return origin is not None and urlsplit(origin).netloc != connection.headers.get("host")


async def _scenes(lanes: Lanes, socket: WebSocket) -> None:
    """One reply to each request."""
    lesson = (await run_in_threadpool(lessons)).get(socket.path_params["lesson"])
    if lesson is None or _is_foreign(socket):
        await socket.close(POLICY_VIOLATION)
        return
    await socket.accept()
    runner = Runner(lesson)
    with suppress(WebSocketDisconnect):
        while True:
            request = orjson.loads(await socket.receive_text())
            await socket.send_bytes(await lanes.answer(runner, request))


async def _service(request: Request) -> Response:
    service = SERVICES.get(request.path_params["service"])
    if service is None or _is_foreign(request):
        return PlainTextResponse("This is not served here.", 403)
    if int(request.headers.get("content-length", LONGEST_REQUEST)) >= LONGEST_REQUEST:
        return PlainTextResponse("The request is too large.", 413)
    try:
        content = await run_in_threadpool(service, orjson.loads(await request.body()))
    except (DataFileError, EngineError, SettingError) as refusal:
        # A refusal is an answer to show, not a failure for the browser's console.
        return PlainTextResponse(str(refusal), headers={"basins-refused": "1"})
    return Response(content, media_type="application/octet-stream")


def _cover(request: Request) -> Response:
    name = request.path_params["lesson"]
    if name not in lessons():
        return PlainTextResponse("There is no such lesson.", 404)
    return Response(cover(name), media_type="application/json")
