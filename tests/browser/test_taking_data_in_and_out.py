import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tools.browser import at_rest, new_page, place, visit

NAME = "<img src=x onerror=alert(1)>=1"
ROWS = "".join(
    f"{1900 + year};{np.sin(year / 9):.3f};{year % 7}\r\n" for year in range(60)
).replace(".", ",")
TABLE = f"year;{NAME};noise\r\n{ROWS}".encode("utf-16")


def upload(page, content, name="levels.csv"):
    page.get_by_label("Choose a file").set_input_files(
        {"name": name, "mimeType": "text/csv", "buffer": content}
    )


def with_table(page, address):
    visit(page, f"{address}/error_bars")
    page.get_by_role("button", name="Data", exact=True).first.click()
    upload(page, TABLE)
    page.get_by_label(f"Role of {NAME}").select_option("target")
    at_rest(page)


def test_a_table_is_fitted_in_its_own_units_and_a_bad_file_changes_nothing(page, address):
    with_table(page, address)
    before = page.url
    upload(page, b"a,b\n1,2\n", "short.csv")
    expect(page.locator("dialog .problem")).to_contain_text(
        "short.csv: The table needs at least 3 rows"
    )
    visit(page, page.url)
    assert page.url == before
    expect(page.locator(".data-note")).to_contain_text("levels.csv: fitted on 48 rows, 12 held out")
    expect(page.locator('[data-figure="band"] .ytitle')).to_have_text(NAME)
    assert page.evaluate("document.querySelector('.plot').layout.xaxis.range[0]") > 1850


def test_a_table_hides_only_the_hints_that_it_rules_out(page, address):
    visit(page, f"{address}/network?view=curve&data=tips")
    expect(page.locator('[data-figure="fit"] .hint')).to_be_hidden()
    expect(page.locator('[data-figure="diagram"] .hint')).to_be_visible()


def test_another_visitor_with_the_link_gets_no_data(page, browser, address):
    with_table(page, address)
    stranger, _ = new_page(browser)
    visit(stranger, page.url)
    expect(stranger.locator(".failure")).to_contain_text("a link never holds the file")
    stranger.close()


def test_pictures_numbers_and_a_page_can_be_saved(page, browser, address, tmp_path):
    with_table(page, address)
    page.get_by_role("button", name="Close").click()
    page.get_by_role("button", name="Share").click()
    expect(page.locator("dialog")).to_contain_text("depends on your uploaded file")
    expect(page.locator("img.qr")).to_have_attribute("src", re.compile("^data:image/svg"))

    def saved(label):
        with page.expect_download() as started:
            page.get_by_role("button", name=label, exact=True).click()
        path = tmp_path / started.value.suggested_filename
        started.value.save_as(path)
        return path

    assert Image.open(saved("Predictive distribution as PNG")).size == (1920, 1080)
    assert NAME in "".join(
        ElementTree.parse(saved("Predictive distribution as SVG")).getroot().itertext()
    )
    assert "1959.0" in saved("CSV").read_text(encoding="utf-8-sig")
    printed = subprocess.check_output(
        [sys.executable, "-"], input=saved("Python script").read_bytes()
    ).decode()
    gamma = float(dict(line.split(" = ") for line in printed.splitlines())["gamma"])
    assert f"{gamma:.1f}" == page.locator('[data-readout="gamma"] dd').inner_text()

    offline, errors = new_page(browser, offline=True)
    visit(offline, saved("HTML").as_uri())
    expect(offline.locator('[data-figure="band"] .ytitle')).to_have_text(NAME)
    before = offline.locator(".readouts").inner_text()
    offline.mouse.click(*place(offline.locator("input[type=range][data-setting]"), 0.02))
    expect(offline.locator(".readouts")).not_to_have_text(before, use_inner_text=True)
    assert errors == []
    offline.close()


def test_a_picture_becomes_a_memory(page, address, tmp_path):
    Image.fromarray(np.tri(64, dtype=np.uint8) * 255).save(tmp_path / "slope.png")
    visit(page, f"{address}/hopfield")
    before = page.locator(".readouts").inner_text()
    page.get_by_role("button", name="Picture", exact=True).click()
    page.get_by_label("Choose a file").set_input_files(tmp_path / "slope.png")
    expect(page.locator(".readouts")).not_to_have_text(before, use_inner_text=True)
    at_rest(page)
    visit(page, f"{address}/restoration?picture=upload")
    assert page.locator(".failure:visible").count() == 0
