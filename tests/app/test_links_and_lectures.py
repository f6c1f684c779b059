import os
from contextlib import suppress
from urllib.parse import urlencode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from basins.catalogue import lessons
from basins.lectures import Stop, read_lecture, shipped
from basins.links import from_query, to_query
from basins.own_data.table import DataFileError
from basins.settings import declared, kinds

fuzz = settings(
    max_examples=int(os.environ.get("BASINS_DRAWS", "12")) * 25,
    derandomize=True,
    deadline=None,
    database=None,
)

FORMAT_1 = """basins lecture: 1
title: Café

# A remark.
link: http://localhost:8501/error_bars?size=4&present=1
caption: Vier Punkte genügen für die größte Kurve,
  and a second line: with a colon.

link: error_bars
question: Why?
caption: Because.
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_format_1_opens_whole_from_any_editor(encoding, ending):
    lecture = read_lecture(FORMAT_1.replace("\n", ending).encode(encoding))
    caption = "Vier Punkte genügen für die größte Kurve, and a second line: with a colon."
    assert lecture.title == "Café"
    assert lecture.stops == (
        Stop("error_bars", "size=4&present=1", caption),
        Stop("error_bars", "", "Because.", "Why?"),
    )


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("lecture: 1", "lecture: 2", "Line 1: this lecture is format 2"),
        ("basins lecture: 1", "Dear diary", "Line 1: a lecture begins"),
        ("link: error_bars\n", "link: error_bar\n", "Line 9: There is no lesson"),
        ("size=4", "size=4000", "Line 5: Data points must be"),
        ("present=1", "controls=nothing", "Line 5: There is no control"),
        ("question:", "qestion:", "Line 10: expected"),
        ("question:", "caption:", "Line 11: “caption:” cannot come here"),
        ("caption: Because.", "", "Line 9: this stop has no caption"),
    ],
)
def test_a_damaged_or_newer_lecture_names_the_line(old, new, fault):
    with pytest.raises(DataFileError, match=fault):
        read_lecture(FORMAT_1.replace(old, new).encode())


@pytest.mark.parametrize("name", shipped())
def test_shipped_lectures_open(name):
    assert any(stop.question for stop in read_lecture(shipped()[name].read_bytes()).stops)


@fuzz
@given(st.lists(st.tuples(st.integers(0, 250), st.integers(0, 9), st.text(max_size=4)), max_size=5))
def test_any_damage_to_a_lecture_gives_stops_or_a_sentence(edits):
    text = FORMAT_1
    for place, cut, piece in edits:
        text = text[:place] + piece + text[place + cut :]
    with suppress(DataFileError):
        assert all(stop.lesson in lessons() for stop in read_lecture(text.encode()).stops)


@fuzz
@given(st.data())
def test_no_link_asks_for_more_than_the_controls_can(data):
    lesson = data.draw(st.sampled_from(list(lessons().values())))
    view = data.draw(st.sampled_from(lesson.views))
    odd = st.sampled_from(
        ["nan", "inf", "1e999", "-1", "1e9", "", "1,2;3", "0;" * 9000, "９", "1_0", "AAAA"]
    )
    texts = data.draw(
        st.dictionaries(
            st.sampled_from(list(declared(view.settings))), odd | st.text() | st.floats().map(str)
        )
    )
    read, problems = from_query(lesson, urlencode({"view": view.name} | texts))
    assert len(problems) <= len(texts)
    assert from_query(lesson, to_query(lesson, read)) == (read, [])
    for name, kind in declared(view.settings).items():
        if isinstance(kind, kinds.Number):
            assert kind.low <= getattr(read, name) <= kind.high
        if isinstance(kind, kinds.Table):
            assert len(getattr(read, name) or ()) <= kind.most
