import os

import pytest

from tools import browser as driver


@pytest.fixture(scope="session")
def browser():
    if not driver.chromium_path() and not os.environ.get("CI"):
        pytest.skip("No Chromium or Chrome on PATH; BASINS_CHROMIUM can name one.")
    with driver.chromium() as running:
        yield running


@pytest.fixture(scope="session")
def address():
    with driver.server() as running:
        yield running


@pytest.fixture
def page(browser):
    page, errors = driver.new_page(browser)
    yield page
    page.close()
    assert errors == []
