import pytest
from playwright.sync_api import expect

from basins.cli import main
from tools.browser import at_rest, layout_faults, new_page, type_setting, visit

LECTURE = b"""basins lecture: 1
title: Two stops

link: error_bars?size=4
caption: <b>First</b>

link: error_bars?view=two_weights&controls=alpha
question: What now?
caption: Second
"""


def open_lecture(page, content):
    file = {"name": "mine.txt", "mimeType": "text/plain", "buffer": content}
    page.get_by_label("Open a lecture file").set_input_files(file)


@pytest.mark.parametrize("size", [(1024, 768), (1280, 720), (3840, 2160)])
def test_a_presentation_fills_the_screen_with_what_its_link_chooses(page, address, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    visit(page, f"{address}/error_bars?present=1&controls=beta,noise&equation=1")
    expect(page.locator(".equation .katex").first).to_be_visible(timeout=30_000)
    shown = page.locator("[data-setting]:visible").all()
    assert [control.get_attribute("data-setting") for control in shown] == ["beta", "noise"]
    assert page.locator("[data-stage]").bounding_box() == {
        "x": 0,
        "y": 0,
        "width": size[0],
        "height": size[1],
    }
    assert layout_faults(page) == []


def test_a_clicker_turns_through_the_presets_even_from_a_slider(page, address):
    visit(page, f"{address}/error_bars")
    page.keyboard.press("p")
    page.locator('[data-setting="alpha"]').focus()
    page.keyboard.press("PageDown")
    page.keyboard.press("PageDown")
    at_rest(page)
    assert page.url.endswith("?size=4&gap=0&present=1")
    page.keyboard.press("?")
    expect(page.get_by_role("dialog", name="Keys and presenting")).to_be_visible()
    page.keyboard.press("Escape")
    page.keyboard.press("r")
    page.keyboard.press("Escape")
    at_rest(page)
    assert page.url == f"{address}/error_bars"


def test_a_lecture_file_hides_its_answer_and_survives_a_reload(page, address):
    page.goto(f"{address}/lectures")
    open_lecture(page, LECTURE)
    at_rest(page)
    expect(page.locator(".caption")).to_have_text("<b>First</b>")
    page.keyboard.press("PageDown")
    expect(page.get_by_text("What now?")).to_be_visible()
    at_rest(page)
    assert page.locator(":is(figure, .caption, .readouts, .message):visible").count() == 0
    page.keyboard.press("PageDown")
    type_setting(page, "alpha", "7")
    visit(page, page.url)
    expect(page.locator(".caption")).to_have_text("Second")
    expect(page.locator('[data-typed="alpha"]')).to_be_visible()
    expect(page.locator('[data-typed="alpha"]')).to_have_value("7")

    page.keyboard.press("Escape")
    open_lecture(page, LECTURE.replace(b"size=4", b"size=four"))
    expect(page.locator(".problem")).to_contain_text("Line 4: Data points must be a whole number")
    page.get_by_role("button", name="Resume at stop 2").click()
    expect(page.locator('[data-typed="alpha"]')).to_have_value("7", timeout=30_000)


def test_an_exported_lecture_turns_and_plays_offline(browser, tmp_path):
    source = tmp_path / "lecture.txt"
    source.write_bytes(LECTURE + b"\nlink: hopfield?frame=0\ncaption: Third\n")
    main(["export", str(source), "-o", str(tmp_path / "lecture.html")])
    page, errors = new_page(browser, offline=True)
    visit(page, (tmp_path / "lecture.html").as_uri())
    for shown in ("What now?", "Second", "Third"):
        page.keyboard.press("PageDown")
        expect(page.get_by_text(shown, exact=True)).to_be_visible()
    at_rest(page)
    assert layout_faults(page) == []
    page.keyboard.press("Space")
    expect(page.locator('[data-readout="wrong"] dd')).to_have_text("0", timeout=30_000)
    assert errors == []
    page.close()
