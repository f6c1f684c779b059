"""The server's share of a redraw, for every main slider: the first scene, computed and encoded.

python -m benchmarks.scenes [LESSON ...]

It takes a fraction of `benchmarks.page`'s time, and shows which scenes to profile.
"""

import sys
import time
from typing import Any

import numpy as np
import orjson

from basins.catalogue import lessons
from basins.lesson import Lesson
from basins.stage.declaration import declaration
from basins.stage.runner import Runner

FRAME_MS = 1000 / 60


def time_slider(
    lesson: Lesson, view: str, slider: dict[str, Any]
) -> tuple[float, float, float, float]:
    """Median and longest ms, median kB, and the share of scenes that were only partly done."""
    runner, query = Runner(lesson), f"view={view}"
    done = orjson.loads(runner.answer({"query": query}))["done"]
    while not done:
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
    rows = [
        (*time_slider(lessons()[name], view["name"], item), f"{name}/{view['name']} {item['name']}")
        for name in sys.argv[1:] or lessons()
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
