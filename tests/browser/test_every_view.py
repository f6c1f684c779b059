from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageFilter

from basins.catalogue import lessons
from tools.browser import at_rest, layout_faults, place, visit

LINKS = [
    f"{lesson.name}?view={view.name}" for lesson in lessons().values() for view in lesson.views
]


def pixels(page):
    shot = Image.open(BytesIO(page.locator(".panels").screenshot())).convert("RGB")
    return np.asarray(shot.filter(ImageFilter.GaussianBlur(1.5)), dtype=float)


@pytest.mark.parametrize("link", LINKS)
def test_a_view_fits_one_screen_and_follows_a_held_slider(page, address, link):
    visit(page, f"{address}/{link}")
    assert layout_faults(page) == []
    page.wait_for_selector(".st-key-notes .katex")
    assert page.locator('.katex-error, [data-testid="stException"], .failure:visible').count() == 0

    # The canvas that stands in for Plotly during motion must show the same picture.
    slider = page.locator("input[type=range][data-setting]").first
    slider.dispatch_event("pointerdown")
    page.set_viewport_size({"width": 1300, "height": 740})  # so that the axes are painted too
    page.wait_for_function("!document.querySelector('.picture:not(.moving) > .plot')")
    by_canvas = pixels(page)
    slider.dispatch_event("pointerup")
    at_rest(page)
    assert (np.abs(pixels(page) - by_canvas).max(axis=-1) > 60).mean() < 0.01

    assert slider.is_enabled()
    page.evaluate("""window.picture = () => [...document.querySelectorAll('.picture > canvas')]
        .map((canvas) => canvas.toDataURL()) + document.querySelector('.panels').textContent""")
    page.mouse.move(*place(slider, 0.15))
    page.mouse.down()
    page.wait_for_timeout(300)
    page.evaluate("window.before = picture()")
    page.mouse.move(*place(slider, 0.8), steps=4)
    page.wait_for_function("picture() !== before", polling=100, timeout=30_000)
    page.mouse.up()
