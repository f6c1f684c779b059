import io
import os
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from basins.own_data import WithClasses, WithTable, own_data
from basins.own_data.reading import read_table
from basins.own_data.samples import SAMPLES
from basins.own_data.settings import Source
from basins.own_data.table import MOST_BYTES, MOST_ROWS, DataFileError
from basins.settings import SettingError

SHARED = Path(__file__).parents[3] / "shared" / "data"
CLEAN = "time,level\n0.5,-1200.25\n1.5,3\n2.25,0.125\n4,7.5\n"
VALUES = [[0.5, 1.5, 2.25, 4], [-1200.25, 3, 0.125, 7.5]]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def read(content):
    return read_table(content if isinstance(content, bytes) else content.encode(), "file")


def workbook(rows):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


def chosen(content, kind=WithTable, *, classes=0, inputs=1, **columns):
    return own_data(
        kind(data=Source("upload", read(content)), **columns), classes=classes, inputs=inputs
    )


AS_SAVED = {
    "clean": CLEAN,
    "decimal commas": GERMAN,
    "grouped thousands": GERMAN.replace("1200", "1.200"),
    "quoted thousands": CLEAN.replace("-1200.25", '"-1,200.25"'),
    "tabs and decimal commas": GERMAN.replace(";", "\t"),
    "spaces and decimal commas": GERMAN.replace(";", " "),
    "aligned": CLEAN.replace(",", "    ").replace("\n", "\n  "),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "CP932 with a title": ("気象庁が観測した毎月の平均値です\n" + CLEAN).encode("cp932"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "title and metadata": "River levels 2024\nRows,4\n\n" + CLEAN,
    "footnotes and a total": CLEAN + "Total,-1189.625\n\nSource: gauge 7, checked 2024\n",
    "empty rows": CLEAN.replace("\n1.5", "\n,\n\n1.5"),
    "trailing delimiters": CLEAN.replace("\n", ",\n"),
    "units row": CLEAN.replace("level\n", "level\n-,kg\n"),
    "no units": CLEAN.replace("level\n", "level\n-,-\n"),
    "repeated header": CLEAN.replace("2.25", "time,level\n2.25"),
    "commented header": "# made by a script\n# " + CLEAN.replace(",", " "),
    "separator hint": "sep=;\n" + GERMAN,
    "typographic minus": CLEAN.replace("-", "−"),
    "trailing minus": CLEAN.replace("-1200.25", "1200.25-"),
    "workbook": workbook(
        [
            ["Levels"],
            [],
            [None, "time", "level"],
            *([None, *row] for row in zip(*VALUES, strict=True)),
        ]
    ),
}


@pytest.mark.parametrize("content", AS_SAVED.values(), ids=AS_SAVED)
def test_a_file_as_people_save_it_reads_like_the_clean_one(content):
    assert [(c.name, c.values.tolist()) for c in read(content).columns] == list(
        zip(["time", "level"], VALUES, strict=True)
    )


def test_a_header_may_hold_numbers():
    assert [c.name for c in read("A title\ndose,2020,2021\n1,2,3\n4,5,7\n7,9,8\n").columns] == [
        "dose",
        "2020",
        "2021",
    ]


def test_a_file_with_no_header_keeps_its_first_row():
    assert [column.values.tolist() for column in read(CLEAN.partition("\n")[2]).columns] == VALUES


@pytest.mark.parametrize(
    "dates",
    [
        "2023-01-01 2023-07-02 2024-01-01",
        "01/01/2023 02/07/2023 31/12/2023",
        "2023年1月 2023年7月 2024年1月",
    ],
)
def test_dates_become_years(dates):
    (column, _) = read("day,v\n" + "".join(f"{date},1\n" for date in dates.split())).columns
    np.testing.assert_allclose(column.values, [2023, 2023.5, 2024], atol=0.005)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a,b\n1,2\n3,4\n", "at least 3 rows"),
        ("", "No table"),
        ("a,b\n1,2\n3,4,5\n6,7\n8,9\n", "Line 3 has 3 cells"),
        ("a,b\n7,1,2\n3,4,5\n6,7,8\n", "2 names but the rows have 3"),
        ("a\tb\n1\t1,234\n2\t2,345\n3\t3,456\n", "decimal or group thousands"),
        ("a,b\n01/02/2024,1\n02/02/2024,2\n03/02/2024,5\n", "day first or month first"),
        ("a,b\n1,2\n3,4x\n5,6\n7,8\n", "line 3 has “4x”"),
        ("a,b\nabout 1,2\n3,4\n5,6\n7,8\n", "“a”, line 2 has “about 1”"),
        ("a,b\n1,2\n3,4\n5,6\n>7,8\n", "“a”, line 5 has “>7”"),
        ("a,b\n1,about 2\n3,4\n5,6\n7,8\n", "“b”, line 2 has “about 2”"),
        ("a,b\nkg,m\n<1,2\n<1,3\n3,4\n5,6\n7,8\n", "“a”, line 3 has “<1”"),
        ("a,b\n1,NA\n2,NA\n3,1\n4,2\n", "Only 2 rows"),
        ("a,b\n5,1\n5,2\n5,3\n", "same value in every row"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a text file"),
    ],
)
def test_what_cannot_be_read_without_guessing_is_refused_with_its_cause(content, cause):
    with pytest.raises((DataFileError, SettingError), match=cause):
        chosen(content)


@pytest.mark.parametrize(
    "content", ["id,a,b\n1,5,2\n2,3,4x\n3,5,6\n4,7,8\n", "a,b\n1,NA\n2,NA\n3,1\n4,2\n"]
)
def test_a_table_with_no_usable_pair_of_columns_is_refused_on_reading(content):
    with pytest.raises(DataFileError):
        read(content)


def test_limits_are_enforced():
    bomb = io.BytesIO()
    with (
        zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/sheet.xml", "w") as part,
    ):
        for _ in range(201):
            part.write(bytes(10**6))
    for content in (
        b"1" * (MOST_BYTES + 1),
        "1,2\n" * 2 * MOST_ROWS,
        ("1," * 300 + "1\n") * 5,
        bomb.getvalue(),
    ):
        with pytest.raises(DataFileError, match="over the limit"):
            read(content)


def test_missing_rows_and_sampling_are_reported():
    own = chosen("a,b\n" + "".join(f"{n},{'NA' if n % 10 == 0 else n % 7}\n" for n in range(5000)))
    assert "a random 300 of 4,500 rows" in own.note
    assert "500 with missing values left out" in own.note
    assert not set(own.x[:, 0]) & set(own.held_x[:, 0])


def test_labels_that_differ_only_in_spelling_are_one_class():
    own = chosen(
        "a,b,kind\n1,2,Cat\n3,1,cat\n2,5,dog\n7,1,ｄｏｇ\n9,9,dog\n4,4,Cat\n",
        WithClasses,
        classes=2,
        inputs=2,
    )
    assert own.labels == ("Cat", "dog")


@pytest.mark.parametrize("name", SAMPLES)
def test_every_shipped_set_gives_a_regression(name):
    assert len(own_data(WithTable(data=Source(name))).x) > 50


@pytest.mark.skipif(not SHARED.exists(), reason="The public data sets are not beside the project.")
@pytest.mark.parametrize(
    ("name", "outcome"),
    [
        ("mcycle.csv", (133, "times", "accel")),
        ("faithful.csv", (272, "eruptions", "waiting")),
        ("faithful.txt", (272, "column 1", "column 2")),
        ("Nile.csv", (100, "time", "value")),
        ("synth.tr", (250, "xs", "ys")),
        ("synth.tr.csv", (250, "xs", "ys")),
        ("synth.te.csv", (1000, "xs", "ys")),
        ("classification.txt", (200, "column 1", "column 2")),
        ("penguins.csv", (342, "bill_length_mm", "body_mass_g")),
        ("co2_monthave_ryo.csv", (413, "年", "二酸化炭素濃度の月平均値(綾里)[ppm]")),
        ("co2-mm-mlo.csv", "6 names but the rows have 7"),
        ("curvefitting.txt", "turn them into columns"),
    ],
)
def test_public_tables_load_or_say_why_not(name, outcome):
    content = (SHARED / name).read_bytes()
    if isinstance(outcome, str):
        with pytest.raises(DataFileError, match=outcome):
            read(content)
    else:
        own = chosen(content)
        assert (len(own.t) + len(own.held_t), own.inputs[0].name, own.target.name) == outcome


PIECES = [
    *',;\t|"\n\r #-.e%(',
    "1",
    "23",
    "4.5",
    "NA",
    "x",
    "2024-01-02",
    "3/4/25",
    "1e999",
    "Total",
    "年",
    "\0",
    "²",
]


@settings(
    max_examples=int(os.environ.get("BASINS_DRAWS", "12")) * 25,
    derandomize=True,
    deadline=None,
    database=None,
)
@given(
    st.lists(st.tuples(st.integers(0, 60), st.integers(0, 4), st.sampled_from(PIECES)), max_size=25)
)
def test_a_damaged_table_gives_finite_data_or_a_sentence(edits):
    text = CLEAN
    for place, cut, piece in edits:
        text = text[:place] + piece + text[place + cut :]
    with suppress(DataFileError, SettingError):
        own = chosen(text)
        assert np.isfinite(own.x).all()
        assert np.isfinite(own.t).all()


def test_the_row_limit_counts_data_and_not_titles(monkeypatch):
    monkeypatch.setattr("basins.own_data.table.MOST_ROWS", 20)
    table = "A title\nx,y\n" + "".join(f"{n},{n % 7}\n" for n in range(20))
    assert len(read(table)) == 20
    with pytest.raises(DataFileError, match="over the limit of 20 rows"):
        read(table + "20,6\n")
