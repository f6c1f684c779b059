"""The stage's addresses on Streamlit's server: its files, its scenes and the covers."""

import mimetypes
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from urllib.parse import urlsplit

import orjson
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket, WebSocketDisconnect

from basins.catalogue import lessons
from basins.stage.covers import cover
from basins.stage.runner import Runner

WEB = Path(__file__).parent / "web"
PLOTLY = Path(str(files("plotly") / "package_data" / "plotly.min.js"))
LONGEST_REQUEST = 500_000
POLICY_VIOLATION = 1008


def stage_routes(base_path: str = "") -> list[BaseRoute]:
    # Windows may have .js registered as plain text, which browsers refuse as a module.
    mimetypes.add_type("text/javascript", ".js")
    stage = [
        WebSocketRoute("/scenes/{lesson}", _scenes),
        Route("/covers/{lesson}", _cover),
        Route("/plotly.min.js", lambda _: FileResponse(PLOTLY)),
        Mount("/", StaticFiles(directory=WEB)),
    ]
    return [Mount("/" + f"{base_path}/stage".strip("/"), routes=stage)]


async def _scenes(socket: WebSocket) -> None:
    """One reply to each request. Browsers let any site open a socket, so the origin is checked."""
    origin = socket.headers.get("origin")
    foreign = origin is not None and urlsplit(origin).netloc != socket.headers.get("host")
    lesson = (await run_in_threadpool(lessons)).get(socket.path_params["lesson"])
    if foreign or lesson is None:
        await socket.close(POLICY_VIOLATION)
        return
    await socket.accept()
    runner = Runner(lesson)
    with suppress(WebSocketDisconnect):
        while len(text := await socket.receive_text()) <= LONGEST_REQUEST:
            await socket.send_bytes(await run_in_threadpool(runner.answer, orjson.loads(text)))
        await socket.close(POLICY_VIOLATION)


def _cover(request: Request) -> Response:
    name = request.path_params["lesson"]
    if name not in lessons():
        return Response("There is no such lesson.", 404)
    return Response(cover(name), media_type="application/json")
