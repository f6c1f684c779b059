"""A lecturer's session: starting up, changing lesson, and the browser's memory under long use.

python -m benchmarks.session [--minutes 60]
"""

import argparse
import random
import time
from itertools import cycle

import numpy as np
from playwright.sync_api import Page

from basins.catalogue import lessons
from tools.browser import at_rest, chromium, new_page, place, ready, server, warmed_up


def first_picture(page: Page, lesson: str) -> None:
    # It returns a boolean, since a handle to the element would keep the old page in memory.
    selector = f'[data-stage="{lesson}"] .picture > canvas[width]'
    page.wait_for_function(
        "selector => !!document.querySelector(selector)", arg=selector, polling=20
    )


def change_lesson(page: Page, lesson: str) -> float:
    """Within the running page, as the menu does it."""
    began = time.perf_counter()
    page.evaluate(
        "path => history.pushState({}, '', path) ?? dispatchEvent(new PopStateEvent('popstate'))",
        lesson,
    )
    first_picture(page, lesson)
    return time.perf_counter() - began


def use(page: Page, rng: random.Random) -> None:
    """One long drag, and a second of playing."""
    slider = page.locator("input[type=range][data-setting]:enabled").first
    page.mouse.move(*place(slider, rng.random()))
    page.mouse.down()
    page.mouse.move(*place(slider, rng.random()), steps=60)
    page.mouse.up()
    ready(page)
    if (play := page.get_by_role("button", name="Play", exact=True)).is_visible():
        play.click()
        page.wait_for_timeout(1000)


def memory(page: Page) -> str:
    tools = page.context.new_cdp_session(page)
    tools.send("HeapProfiler.collectGarbage")
    heap = tools.send("Runtime.getHeapUsage")
    megabytes = (heap["usedSize"] + heap["backingStorageSize"]) / 1e6
    return f"{megabytes:.0f} MB, {tools.send('Memory.getDOMCounters')['nodes']} nodes"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=60)
    minutes = parser.parse_args().minutes
    with chromium() as browser:
        page, errors = new_page(browser)
        began = time.perf_counter()
        with server() as address:
            page.goto(f"{address}/network")
            first_picture(page, "network")
            print(f"Command to first picture: {time.perf_counter() - began:.1f} s")
            warmed_up(address)
            page.wait_for_timeout(3000)
            at_rest(page)
            names = [*list(lessons())[1:], "network"]
            changes = [change_lesson(page, name) for name in names]
            print(
                f"Changing lesson: median {np.median(changes):.2f} s, longest {max(changes):.2f} s"
            )
            rng, began = random.Random(0), time.perf_counter()
            for name in cycle(names):
                change_lesson(page, name)
                use(page, rng)
                if name == names[-1]:
                    print(
                        f"After {(elapsed := (time.perf_counter() - began) / 60):.1f} minutes: {memory(page)}",
                        flush=True,
                    )
                    if elapsed > minutes:
                        break
        print(f"{len(errors)} errors in the browser")


if __name__ == "__main__":
    main()
