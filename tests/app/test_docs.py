import importlib
import re
from functools import reduce

import pytest

from basins.catalogue import lessons
from basins.lectures import read_lecture
from basins.links import from_query
from tools.browser import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def test_the_engine_guide_runs():
    examples = re.findall(r"```python\n(.*?)```", text("engine.md"), re.DOTALL)
    assert examples
    exec("\n".join(examples), {})


def test_the_example_lecture_opens():
    (example,) = re.findall(r"```\n(basins lecture.*?)```", text("lecturing.md"), re.DOTALL)
    assert len(read_lecture(example.encode()).stops) == 2


def test_the_chapter_map_names_real_views_and_functions():
    links = re.findall(r"`(\w+)\?(view=\w+)`", text("chapter5.md"))
    names = re.findall(r"`([\w.]+):([\w.]+)`", text("chapter5.md"))
    assert min(len(links), len(names)) > 30
    for lesson, query in links:
        assert from_query(lessons()[lesson], query)[1] == []
    for module, name in names:
        assert reduce(getattr, name.split("."), importlib.import_module(f"engine.{module}"))


def test_the_gallery_shows_every_lesson():
    assert all(f"images/{name}.png" in text("gallery.md") for name in lessons())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_files_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
