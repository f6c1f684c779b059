"""Times every slider, gesture and timeline in a real browser, and prints the worst first.

python -m benchmarks.page [LESSON ...] [--folded] [--largest]
"""

import argparse
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import Locator, Page
from playwright.sync_api import TimeoutError as PlaywrightTimeout

from basins.catalogue import lessons
from basins.lesson import View
from benchmarks.scenes import link_to
from tools.browser import chromium, new_page, place, server, warmed_up

DISPLAY_RATE = 60
MOST_MOVES = 50
PATIENCE_MS = 8000


@dataclass(frozen=True)
class Timing:
    what: str
    rate: float  # frames a second in which the picture changed
    painted: (
        float  # frames a second with a new answer, or of playing, whether or not it looks different
    )
    offered: float = np.nan  # inputs a second: a slider with few stops sends few
    median: float = np.nan  # ms from an input to the first painted frame that answers it
    slow: float = np.nan  # the 95th percentile
    drafts: float = np.nan  # the share of answers whose computation was unfinished


def drag(page: Page, what: str, path: list[tuple[float, float]]) -> Timing:
    """Press at the first point, then move on once a display frame."""
    page.mouse.move(*path[0])
    page.mouse.down()
    page.wait_for_timeout(50)
    page.evaluate("probe.start()")
    began = time.perf_counter()
    for index, point in enumerate(path[1:]):
        time.sleep(max(0.0, began + index / DISPLAY_RATE - time.perf_counter()))
        page.mouse.move(*point)
    page.wait_for_function("probe.frames.at(-1)?.shows >= (probe.inputs.at(-1) ?? 0)")
    record = page.evaluate("probe.stop()")
    page.mouse.up()
    inputs, frames = record["inputs"], record["frames"]
    waits = [next(f["time"] for f in frames if f["shows"] >= at) - at for at in inputs]
    # From the first answer to the last, so that the delay is not counted against the rate.
    seconds = (inputs[-1] + waits[-1] - inputs[0] - waits[0]) / 1000 + 1 / DISPLAY_RATE
    seconds = max(seconds, (inputs[-1] - inputs[0]) / 1000)
    changed = sum(frame["changed"] for frame in frames)
    answers = [now for before, now in pairwise(frames) if now["shows"] != before["shows"]]
    return Timing(
        what,
        changed / seconds,
        len(answers) / seconds,
        len(inputs) / seconds,
        float(np.median(waits)),
        float(np.quantile(waits, 0.95)),
        sum(frame["draft"] for frame in answers) / max(1, len(answers)),
    )


def slide(page: Page, what: str, slider: Locator) -> Timing:
    """From end to end, so that every value is new and the largest is included."""
    slider.scroll_into_view_if_needed()
    moves = min(MOST_MOVES, int(slider.get_attribute("max") or 1))
    return drag(page, what, [place(slider, share) for share in np.linspace(0.03, 0.97, moves + 1)])


def play(page: Page, what: str) -> Timing:
    page.get_by_role("button", name="Play", exact=True).click()
    page.evaluate("probe.start()")
    page.wait_for_timeout(1500)
    frames = page.evaluate("probe.stop()")["frames"]
    seconds = (frames[-1]["time"] - frames[0]["time"]) / 1000
    changed = sum(frame["changed"] for frame in frames[1:])
    return Timing(what, changed / seconds, len(frames[1:]) / seconds)


def time_view(
    page: Page, link: str, label: str, view: View[Any], *, folded: bool
) -> Iterator[Timing]:
    def reset() -> None:
        """Back to the link, as the browser's own Back would. A slow scene is not waited out."""
        page.evaluate(
            "link => history.replaceState(null, '', link) ?? dispatchEvent(new Event('popstate'))",
            link,
        )
        with suppress(PlaywrightTimeout):
            page.wait_for_selector('[data-state="ready"]', timeout=PATIENCE_MS)
        page.wait_for_timeout(100)

    page.goto(link)
    page.wait_for_selector("[data-stage] .picture")
    page.wait_for_timeout(500)  # Streamlit is still typesetting the notes
    reset()
    if page.locator("[data-timeline]").is_visible():
        yield play(page, f"{label} timeline")
        reset()
    if folded:
        page.evaluate("document.querySelector('[data-stage] details').open = true")
    for slider in page.locator("input[type=range][data-setting]:visible:enabled").all():
        yield slide(page, f"{label} {slider.get_attribute('data-setting')}", slider)
        reset()
    for name in view.gestures:
        picture = page.locator(f'[data-figure="{name}"] .interactive')
        if picture.count():
            path = [
                place(picture, 0.5 + 0.2 * share, 0.4 + 0.2 * share)
                for share in np.linspace(0, 1, 50)
            ]
            page.mouse.move(*path[0])
            if picture.evaluate("node => node.style.cursor") in ("crosshair", "grab"):
                yield drag(page, f"{label} gesture on {name}", path)
                reset()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", default=list(lessons()))
    parser.add_argument(
        "--folded", action="store_true", help="also the sliders under More settings"
    )
    parser.add_argument("--largest", action="store_true", help="with every count at its maximum")
    options = parser.parse_args()
    timings: list[Timing] = []
    with server() as address, chromium() as browser:
        page, _ = new_page(browser)
        page.add_init_script(path=Path(__file__).with_name("probe.js"))
        warmed_up(address)
        for name in options.lessons:
            began = time.perf_counter()
            page.goto(f"{address}/{name}")
            page.wait_for_selector("[data-stage] .picture > canvas[width]", state="attached")
            print(f"{name}: first picture after {time.perf_counter() - began:.2f} s", flush=True)
            for view in lessons()[name].views:
                link = f"{address}/{name}?{link_to(name, view.name, largest=options.largest)}"
                timings += time_view(page, link, f"{name}/{view.name}", view, folded=options.folded)
    print(f"\n{'':58}changed/s  of display  painted/s  inputs/s  median ms  95% ms  drafts")
    for timing in sorted(timings, key=lambda timing: timing.rate):
        share = timing.rate / DISPLAY_RATE
        print(
            f"{timing.what:58}{timing.rate:9.0f}{share:12.2f}{timing.painted:11.0f}{timing.offered:10.0f}"
            f"{timing.median:11.0f}{timing.slow:8.0f}{timing.drafts:8.2f}"
        )


if __name__ == "__main__":
    main()
