"""A real server and a real browser, for the tests, the benchmarks and the screenshots."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

from playwright.sync_api import Browser, Locator, Page, sync_playwright

from basins.catalogue import lessons

ROOT = Path(__file__).parent.parent
PROJECTOR: Any = {"width": 1280, "height": 720}
DASHBOARD = (
    sys.executable,
    "-m",
    "streamlit",
    "run",
    "dashboard.py",
    "--server.headless=true",
    "--server.port",
)


def chromium_path() -> str | None:
    names = (
        os.environ.get("BASINS_CHROMIUM", "chromium"),
        "chromium-browser",
        "google-chrome",
        "chrome",
    )
    return next(filter(None, map(shutil.which, names)), None)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def server(
    port: int | None = None, command: Sequence[str] = DASHBOARD, folder: Path = ROOT
) -> Iterator[str]:
    """Start the dashboard and give its address. The port is added to the end of `command`."""
    port = port or free_port()
    process = subprocess.Popen([*command, str(port)], cwd=folder, stdout=subprocess.DEVNULL)
    address = f"http://localhost:{port}"
    try:
        _wait_until_healthy(address, process)
        yield address
    finally:
        process.kill()
        process.wait()


def _wait_until_healthy(address: str, process: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + 120
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), build_opener(ProxyHandler({})).open(f"{address}/_stcore/health"):
            return
        time.sleep(0.05)
    raise RuntimeError("The dashboard did not start.")


def warmed_up(address: str) -> None:
    """Wait for the server's own warm-up, which would otherwise be timed too."""
    for name in lessons():
        build_opener(ProxyHandler({})).open(f"{address}/stage/covers/{name}").close()


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        # WebGL in software, so that 3-D views draw on a machine with no GPU.
        browser = playwright.chromium.launch(
            executable_path=chromium_path(), args=["--enable-unsafe-swiftshader"]
        )
        yield browser
        browser.close()


def new_page(browser: Browser, **options: Any) -> tuple[Page, list[str]]:
    """A projector-sized page, and the list in which its errors gather."""
    page = browser.new_page(**{"viewport": PROJECTOR} | options)
    page.set_default_timeout(60_000)
    errors: list[str] = []
    page.on("pageerror", lambda error: errors.append(f"{error.message}\n{error.stack}"))
    # On a deep link Streamlit probes for its server under the page's own path first.
    page.on(
        "console",
        lambda message: (
            errors.append(message.text)
            if message.type == "error" and "_stcore" not in message.location["url"]
            else None
        ),
    )
    return page, errors


def ready(page: Page) -> None:
    """Wait until the picture is the finished one for the settings on show."""
    page.locator('[data-stage][data-state="ready"]').wait_for()


def at_rest(page: Page) -> None:
    """Wait, further, until Plotly has taken the charts back and the link is written."""
    ready(page)
    page.wait_for_function("!document.querySelector('[data-stage] .moving')")
    page.wait_for_timeout(400)


def visit(page: Page, address: str) -> None:
    page.goto(address)
    at_rest(page)


def type_setting(page: Page, name: str, text: str) -> None:
    box = page.locator(f'[data-typed="{name}"]')
    box.fill(text)
    box.press("Enter")
    at_rest(page)


def place(target: Locator, across: float, down: float = 0.5) -> tuple[float, float]:
    """The pixel at those shares of an element's width and height."""
    box = target.bounding_box()
    assert box, "the element is not on show"
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def layout_faults(page: Page) -> list[str]:
    """What is cut off, or out of sight without scrolling."""
    return page.evaluate("""() => {
      const all = (selector) => [...document.querySelectorAll(`[data-stage] ${selector}`)];
      const clipped = all(":is(.message, dt, figcaption strong, .legend, .scrolls)")
        .concat(all("details[open]").length ? [] : all(".controls"))
        .filter((node) => node.scrollWidth > node.clientWidth + 1 || node.scrollHeight > node.clientHeight + 3)
        .map((node) => `cut off (${node.className || node.tagName}): ${node.textContent.slice(0, 60)}`);
      const small = all(".picture:not(.scrolls)").filter((node) => node.clientHeight < 70)
        .map((node) => `too small: ${node.parentElement.dataset.figure}`);
      const below = all("").filter((node) => node.getBoundingClientRect().bottom > innerHeight);
      return [...clipped, ...small, ...below.map(() => "the stage runs below the fold")];
    }""")
