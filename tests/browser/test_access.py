import os

import pytest

from tools.browser import ROOT, at_rest, new_page, place, visit

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"


@pytest.mark.skipif(
    not AXE.exists() and not os.environ.get("CI"), reason="`npm install` provides axe."
)
@pytest.mark.parametrize(
    ("link", "scheme", "dialog"),
    [
        ("error_bars?data=tips", "light", "Data"),
        ("error_bars?present=1", "dark", "Share"),
        ("error_surface", "dark", "Keys and help"),
        ("backprop", "light", None),
        ("hopfield", "light", None),
        ("lectures?lecture=chapter5", "light", None),
    ],
)
def test_axe_finds_nothing_serious(page, address, link, scheme, dialog):
    page.emulate_media(color_scheme=scheme)
    visit(page, f"{address}/{link}")
    page.add_script_tag(path=AXE)

    def serious():
        found = page.evaluate("axe.run('[data-stage]')")["violations"]
        return [
            (v["id"], v["nodes"][0]["html"][:150])
            for v in found
            if v["impact"] in ("serious", "critical")
        ]

    assert serious() == []
    if dialog:
        page.locator(".tools").get_by_role("button", name=dialog).click()
        assert serious() == []


def test_a_chart_describes_itself_from_the_readouts(page, address):
    visit(page, f"{address}/error_bars?alpha=7")
    description = page.locator('[data-figure="band"] .picture').get_attribute("aria-label")
    assert "Target t" in description
    assert "Prior precision α 7" in description


def test_a_lesson_works_by_touch_on_a_phone(browser, address):
    page, errors = new_page(
        browser, viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True
    )
    visit(page, f"{address}/error_bars?points=")
    assert page.evaluate("document.querySelector('[data-stage]').scrollWidth") <= 390
    page.touchscreen.tap(*place(page.locator('[data-figure="band"] .picture'), 0.6, 0.3))
    page.touchscreen.tap(*place(page.locator('[data-setting="alpha"]'), 0.9))
    at_rest(page)
    assert "alpha=" in page.url
    assert "," in page.url
    assert errors == []
    page.close()
