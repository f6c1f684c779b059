"""A browser tab driven over Chromium's own protocol.

Playwright copies every socket message to its driver, which on two cores slows the page being timed.
"""

import json
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from websockets.sync.client import ClientConnection, connect

from tools.browser import PROJECTOR, chromium_path

FLAGS = (
    "--headless",
    "--no-sandbox",
    "--enable-unsafe-swiftshader",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-extensions",
    "--remote-debugging-port=0",
)


class Tab:
    def __init__(self, socket: ClientConnection) -> None:
        self._socket, self._calls = socket, 0
        self._session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", **target, flatten=True)
        self.call("Page.enable")
        self.call(
            "Emulation.setDeviceMetricsOverride", **PROJECTOR, deviceScaleFactor=1, mobile=False
        )

    def call(self, method: str, **params: Any) -> Any:
        self._calls += 1
        self._socket.send(
            json.dumps({"id": self._calls, "method": method, "params": params} | self._session)
        )
        while (reply := json.loads(self._socket.recv())).get("id") != self._calls:
            pass
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']['message']}")
        return reply["result"]

    def evaluate(self, expression: str) -> Any:
        result = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        if "exceptionDetails" in result:
            raise RuntimeError(result["result"]["description"])
        return result["result"].get("value")

    def wait_for(self, condition: str, seconds: float = 60) -> bool:
        """Whether it came true in that time."""
        deadline = time.monotonic() + seconds
        while not (met := self.evaluate(f"Boolean({condition})")) and time.monotonic() < deadline:
            time.sleep(0.02)
        return met

    def mouse(self, event: str, point: tuple[float, float], *, held: bool = True) -> None:
        """`event` is Moved, Pressed or Released."""
        button = {"button": "left", "buttons": 1, "clickCount": 1} if held else {}
        self.call(
            "Input.dispatchMouseEvent", type=f"mouse{event}", x=point[0], y=point[1], **button
        )


@contextmanager
def open_tab() -> Iterator[Tab]:
    with TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = [chromium_path() or "chromium", *FLAGS, f"--user-data-dir={profile}"]
        browser = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        try:
            with connect(_address(Path(profile), browser), max_size=None, proxy=None) as socket:
                yield Tab(socket)
        finally:
            browser.terminate()
            browser.wait()


def _address(profile: Path, browser: subprocess.Popen[bytes]) -> str:
    while browser.poll() is None:
        with suppress(FileNotFoundError, ValueError):
            port, path = (profile / "DevToolsActivePort").read_text().split()
            return f"ws://127.0.0.1:{port}{path}"
        time.sleep(0.05)
    raise RuntimeError("Chromium did not start.")
