"""The server's share of a redraw, for every main slider: the first scene, computed and encoded.

python -m benchmarks.scenes [LESSON ...] [--largest]

It takes a fraction of `benchmarks.page`'s time, and shows which scenes to profile.
"""

import argparse
import time
from typing import Any
from urllib.parse import urlencode

import numpy as np
import orjson

from basins.catalogue import lessons
from basins.lesson import Lesson
from basins.settings import declared
from basins.settings.kinds import Choice, Number
from basins.stage.declaration import declaration
from basins.stage.runner import Runner

FRAME_MS = 1000 / 60


def link_to(lesson: str, view: str, *, largest: bool) -> str:
    """A view's query: at its defaults, or with each count and each choice of size at its maximum."""
    texts = {"view": view}
    (settings,) = (item.settings for item in lessons()[lesson].views if item.name == view)
    for name, kind in declared(settings).items() if largest else ():
        if isinstance(kind, Number) and kind.whole and kind.stops:
            texts[name] = kind.format(kind.high)
        elif isinstance(kind, Choice) and all(map(str.isdecimal, kind.options)):
            texts[name] = max(kind.options, key=int)
    return urlencode(texts)


def time_slider(
    lesson: Lesson, query: str, slider: dict[str, Any]
) -> tuple[float, float, float, float]:
    """Median and longest ms, median kB, and the share of scenes that were only partly done."""
    runner, began = Runner(lesson), time.perf_counter()
    done = orjson.loads(runner.answer({"query": query}))["done"]
    while not done and time.perf_counter() - began < 1:
        done = orjson.loads(runner.answer({"more": True}))["done"]
    records = []
    for index in np.unique(np.linspace(0, len(slider["stops"]) - 1, 7).astype(int)):
        change = {"query": query, "set": slider["name"], "text": slider["stops"][index]}
        began = time.perf_counter()
        reply = runner.answer(change | {"quick": True})
        elapsed = time.perf_counter() - began
        progress = orjson.loads(reply).get("scene", {}).get("progress")
        records.append((1e3 * elapsed, len(reply) / 1e3, progress is not None and progress < 1))
    times, sizes, partial = np.array(records).T
    return float(np.median(times)), times.max(), float(np.median(sizes)), partial.mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", default=list(lessons()))
    parser.add_argument("--largest", action="store_true", help="with every count at its maximum")
    options = parser.parse_args()
    rows = [
        (
            *time_slider(
                lessons()[name], link_to(name, view["name"], largest=options.largest), item
            ),
            f"{name}/{view['name']} {item['name']}",
        )
        for name in options.lessons
        for view in declaration(lessons()[name])["views"]
        for item in view["controls"]
        if item["name"] in view["main"] and "stops" in item
    ]
    print(f"{'':50}median ms  frames  longest ms    kB  partial")
    for median, longest, size, partial, what in sorted(rows, reverse=True):
        print(
            f"{what:50}{median:9.1f}{median / FRAME_MS:8.1f}{longest:12.1f}{size:6.0f}{partial:9.0%}"
        )


if __name__ == "__main__":
    main()
