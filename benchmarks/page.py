"""Times every slider, gesture and timeline in a real browser, at default and at largest settings.

python -m benchmarks.page [LESSON ...] [--main] [--only default|largest]
"""

import argparse
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise, product
from pathlib import Path
from typing import Any

import numpy as np

from basins.catalogue import lessons
from basins.lesson import View
from benchmarks.scenes import link_to
from benchmarks.tab import Tab, open_tab
from tools.browser import server, warmed_up

DISPLAY_RATE = 60
SIZES = ("default", "largest")
MOST_MOVES = 50
PLAY_SECONDS = 2
PATIENCE_SECONDS = 3
REST_SECONDS = 0.4  # in which Plotly takes the charts back
READY = "document.querySelector('[data-state=ready]')"
SLIDERS = """[...document.querySelectorAll("[type=range][data-setting]:enabled")]
  .filter((node) => node.checkVisibility()).map((node) => [node.dataset.setting, Number(node.max) + 1])"""

Point = tuple[float, float]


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


def places(tab: Tab, selector: str, shares: Iterable[tuple[float, float]]) -> list[Point]:
    """The pixels at those shares of an element's width and height."""
    node = f"document.querySelector('{selector}')"
    box = tab.evaluate(
        f"{node}.scrollIntoView({{ block: 'nearest' }}), {node}.getBoundingClientRect().toJSON()"
    )
    return [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in shares]


def drag(tab: Tab, what: str, path: list[Point]) -> Timing:
    """Press at the first point, then move on once a display frame."""
    tab.mouse("Moved", path[0], held=False)
    tab.mouse("Pressed", path[0])
    time.sleep(0.05)
    tab.evaluate("probe.start()")
    began = time.perf_counter()
    for index, point in enumerate(path[1:]):
        time.sleep(max(0.0, began + index / DISPLAY_RATE - time.perf_counter()))
        tab.mouse("Moved", point)
    tab.wait_for("probe.frames.at(-1)?.shows >= (probe.inputs.at(-1) ?? 0)")
    record = tab.evaluate("probe.stop()")
    tab.mouse("Released", path[-1])
    inputs, frames = record["inputs"], record["frames"]
    if not inputs:
        print(f"Not timed, since it did not move: {what}", flush=True)
        return Timing(what, 0, 0)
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


def slide(tab: Tab, what: str, name: str, stops: int) -> Timing:
    """From end to end, so that every value is new and the largest is included."""
    shares = [(share, 0.5) for share in np.linspace(0.03, 0.97, min(MOST_MOVES + 1, stops))]
    return drag(tab, what, places(tab, f'[type=range][data-setting="{name}"]', shares))


def play(tab: Tab, what: str) -> Timing:
    tab.evaluate("document.querySelector('[aria-label=Play]').click(), probe.start()")
    time.sleep(PLAY_SECONDS)
    frames = tab.evaluate("probe.stop()")["frames"]
    seconds = (frames[-1]["time"] - frames[0]["time"]) / 1000
    changed = sum(frame["changed"] for frame in frames[1:])
    return Timing(what, changed / seconds, len(frames[1:]) / seconds)


def visit(tab: Tab, link: str) -> None:
    """Until the first picture."""
    tab.call("Page.navigate", url=link)
    tab.wait_for("document.querySelector('[data-stage] .picture > :is(canvas[width], table)')")


def time_view(
    tab: Tab, link: str, label: str, view: View[Any], *, folded: bool
) -> Iterator[Timing]:
    def reset() -> None:
        """Back to the link, as the browser's own Back would. A slow scene is not waited out."""
        tab.evaluate(
            f"history.replaceState(null, '', '{link}'), dispatchEvent(new Event('popstate'))"
        )
        tab.wait_for(READY, PATIENCE_SECONDS)
        time.sleep(REST_SECONDS)

    def unfold() -> None:
        tab.evaluate("document.querySelector('[data-stage] details').open = true")
        time.sleep(0.06)  # it scrolls the controls

    visit(tab, link)
    time.sleep(0.5)  # Streamlit is still typesetting the notes
    reset()
    if tab.evaluate("document.querySelector('[data-timeline]').checkVisibility()"):
        yield play(tab, f"{label} timeline")
        reset()
    if folded:
        unfold()
    for name, stops in tab.evaluate(SLIDERS):
        if name not in view.main:
            unfold()
        yield slide(tab, f"{label} {name}{'' if name in view.main else ' (folded)'}", name, stops)
        reset()
    for name in view.gestures:
        picture = f'[data-figure="{name}"] .interactive'
        if tab.evaluate(f"Boolean(document.querySelector('{picture}'))"):
            path = places(tab, picture, np.linspace((0.5, 0.4), (0.7, 0.6), MOST_MOVES))
            tab.mouse("Moved", path[0], held=False)
            if tab.evaluate(f"document.querySelector('{picture}').style.cursor") in (
                "crosshair",
                "grab",
            ):
                yield drag(tab, f"{label} gesture on {name}", path)
                reset()


def time_spirals(tab: Tab, address: str) -> float:
    """Milliseconds from choosing the preset to the painted picture of the trained network."""
    visit(tab, f"{address}/network")
    tab.wait_for(READY)
    time.sleep(1.5)
    chosen = tab.evaluate("""{
      const presets = document.querySelector("[aria-label=Presets]"), now = performance.now();
      presets.value = [...presets.options].find(({ text }) => text === "Two spirals").value;
      probe.start(), presets.dispatchEvent(new Event("change")), now }""")
    tab.wait_for(READY)
    time.sleep(0.1)
    frames = tab.evaluate("probe.stop()")["frames"]
    return (
        next(f["time"] for f in frames if f["shows"] >= chosen and f["changed"] and not f["draft"])
        - chosen
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", default=list(lessons()))
    parser.add_argument("--main", action="store_true", help="leave out those under More settings")
    parser.add_argument("--only", choices=SIZES, help="largest has every count at its maximum")
    options = parser.parse_args()
    timings: dict[str, list[Timing]] = {size: [] for size in SIZES if options.only in (None, size)}
    with server() as address, open_tab() as tab:
        probe = Path(__file__).with_name("probe.js").read_text(encoding="utf-8")
        tab.call("Page.addScriptToEvaluateOnNewDocument", source=probe)
        warmed_up(address)
        for name in options.lessons:
            began = time.perf_counter()
            visit(tab, f"{address}/{name}")
            print(f"{name}: first picture after {time.perf_counter() - began:.2f} s", flush=True)
            for size, view in product(timings, lessons()[name].views):
                link = f"{address}/{name}?{link_to(name, view.name, largest=size == 'largest')}"
                label = f"{name}/{view.name}"
                timings[size] += time_view(tab, link, label, view, folded=not options.main)
        if "network" in options.lessons:
            print(f"Two spirals, click to trained picture: {time_spirals(tab, address):.0f} ms")
    for size, rows in timings.items():
        report(f"At {size} settings, the worst first", rows)


def report(title: str, timings: list[Timing]) -> None:
    print(f"\n{title:58}changed/s  of display  painted/s  inputs/s  median ms  95% ms  drafts")
    for timing in sorted(timings, key=lambda timing: timing.rate):
        share = timing.rate / DISPLAY_RATE
        print(
            f"{timing.what:58}{timing.rate:9.0f}{share:12.2f}{timing.painted:11.0f}{timing.offered:10.0f}"
            f"{timing.median:11.0f}{timing.slow:8.0f}{timing.drafts:8.2f}"
        )


if __name__ == "__main__":
    main()
