"""Random use, then one question: is the picture the one that its link describes?"""

import os
import random

import pytest

from basins.catalogue import lessons
from tools.browser import at_rest, free_port, new_page, ready, server, visit

ACTS = int(os.environ.get("BASINS_ACTS", "40"))
KEYS = [
    "Space",
    ".",
    ",",
    "r",
    "g",
    "p",
    "Escape",
    "PageDown",
    "PageUp",
    "ArrowRight",
    "Home",
    "Tab",
    "Delete",
    "7",
]
SIZES = [(1280, 720), (1024, 768), (700, 900), (1600, 900)]
# What the browser and Streamlit log while the server is away. Streamlit resends what it could not.
OUTAGE = ("WebSocket", "ERR_CONNECTION_REFUSED", "Client Error", "when disconnected from server")


def act(page, address, rng):
    def somewhere(selector):
        boxes = page.evaluate(
            """(selector) => [...document.querySelectorAll(`[data-stage] :is(${selector})`)]
               .map((node) => node.getBoundingClientRect().toJSON())
               .filter((box) => box.width && box.bottom < innerHeight)""",
            selector,
        )
        box = rng.choice(boxes or [{"x": 0, "y": 300, "width": 9, "height": 9}])
        return [
            (box["x"] + rng.random() * box["width"], box["y"] + rng.random() * box["height"])
            for _ in "ab"
        ]

    kind = rng.choices(
        ["click", "drag", "key", "choose", "resize", "reload", "back"], [8, 10, 6, 4, 1, 1, 1]
    )[0]
    if kind == "click":
        buttons = ":is(.tabs, .actions, .player, .legend, .controls) button, [type=checkbox], summary, .picture"
        page.mouse.click(*somewhere(buttons)[0])
    elif kind == "drag":
        start, end = somewhere("[type=range], .picture")
        page.mouse.move(*start)
        page.mouse.down()
        page.mouse.move(*end, steps=4)
        page.mouse.up()
    elif kind == "key":
        page.keyboard.press(rng.choice(KEYS))
    elif kind == "choose":
        page.evaluate(
            """([which, option]) => { const all = [...document.querySelectorAll('[data-stage] select:enabled')];
               const select = all[which % all.length]; select.selectedIndex = option % select.length;
               select.dispatchEvent(new Event('change')); }""",
            [rng.randrange(99), rng.randrange(99)],
        )
    elif kind == "resize":
        page.set_viewport_size(dict(zip(("width", "height"), rng.choice(SIZES), strict=True)))
    elif kind == "reload":
        page.reload()
    else:
        page.goto(f"{address}/lectures")
        page.go_back()
    page.wait_for_selector("[data-stage][data-view]")


def check_against_its_link(page):
    page.evaluate(
        "document.activeElement.blur(); document.querySelector('[aria-label=Pause]')?.click()"
    )
    ready(page)
    page.evaluate("document.querySelector('[aria-label=Pause]')?.click()")
    at_rest(page)
    assert page.locator('[data-testid="stException"]').count() == 0
    assert "has a fault" not in page.locator("[data-stage]").text_content()
    state = """() => [...document.querySelectorAll('.readouts, [data-typed], select[data-setting]')]
               .map((node) => node.value ?? node.textContent)"""
    shown = page.evaluate(state)
    visit(page, page.url)
    assert page.evaluate(state) == shown, page.url


@pytest.mark.parametrize("name", lessons())
def test_random_use_leaves_no_error_and_no_stale_picture(page, address, name):
    rng = random.Random(name + os.environ.get("BASINS_SEED", ""))
    visit(page, f"{address}/{name}")
    for _ in range(ACTS):
        act(page, address, rng)
    check_against_its_link(page)


def test_random_use_across_a_server_restart(browser):
    page, errors = new_page(browser)
    rng, port = random.Random(0), free_port()
    for opened in (False, True):
        with server(port) as address:
            if not opened:
                visit(page, f"{address}/error_surface")
            for _ in range(ACTS // 2):
                act(page, address, rng)
            if opened:
                check_against_its_link(page)
    page.close()
    assert [error for error in errors if not any(word in error for word in OUTAGE)] == []
