from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageFilter

from basins.catalogue import lessons
from tools.browser import layout_faults, place, visit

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
    by_plotly = pixels(page)
    page.evaluate(
        "document.querySelectorAll('.picture').forEach((node) => node.classList.add('moving'))"
    )
    assert (np.abs(pixels(page) - by_plotly).max(axis=-1) > 60).mean() < 0.01

    slider = page.locator("input[type=range][data-setting]").first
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
