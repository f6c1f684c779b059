import csv
import json

import numpy as np
import pytest

from basins.cli import main


@pytest.fixture
def export(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, out="out.json"):
        main(["export", *arguments, "-o", out])
        text = (tmp_path / out).read_text(encoding="utf-8-sig")
        return json.loads(text) if out.endswith(".json") else text

    return run


def write_table(x, t, header="when,=what"):
    np.savetxt("table.csv", np.column_stack([x, t]), delimiter=",", header=header, comments="")
    return "--data", "table.csv"


def wave(rng, count):
    u = rng.uniform(-1, 1, count)
    return u, np.sin(3 * u) + rng.normal(0, 0.2, count)


def test_a_link_and_settings_stand_for_the_same_thing(export):
    by_name = export("error_bars", "hidden=3", "alpha=2")
    assert (
        export("http://localhost:8501/error_bars?alpha=2&hidden=5&present=1", "hidden=3") == by_name
    )
    assert (by_name["settings"]["hidden"], by_name["readouts"]["alpha"]) == (3, 2)
    assert len(by_name["prediction"]["x"]) >= 200


def test_the_evidence_chooses_what_is_not_given(export):
    table = write_table(*wave(np.random.default_rng(0), 80))
    free, fixed = export("error_bars", *table), export("error_bars", "alpha=0.5", "beta=3", *table)
    half = export("error_bars", "alpha=0.5", *table)
    assert (fixed["readouts"]["alpha"], fixed["readouts"]["beta"]) == (0.5, 3)
    assert half["readouts"]["alpha"] == 0.5 != free["readouts"]["alpha"]
    assert half["readouts"]["beta"] == pytest.approx(free["readouts"]["beta"], rel=0.2)
    assert free["settings"]["x"] == ["when"]


def test_the_band_covers_new_points_at_any_scale(export):
    coverages = []
    for seed in range(15):
        rng = np.random.default_rng(seed)
        x_scale, t_scale = 10.0 ** rng.integers(-8, 9, 2)
        shift = rng.choice([0, 2000])
        u, t = wave(rng, rng.integers(30, 200))
        band = export("error_bars", *write_table((u + shift) * x_scale, (t + shift) * t_scale))[
            "prediction"
        ]
        assert (np.diff(band["x"]) > 0).all()
        assert (band["x"][0], band["x"][-1]) == pytest.approx(
            ((u.min() + shift) * x_scale, (u.max() + shift) * x_scale)
        )
        u, t = wave(rng, 2000)
        mean, std = (
            np.interp((u + shift) * x_scale, band["x"], band[name]) for name in ("mean", "std")
        )
        coverages.append(np.mean(np.abs((t + shift) * t_scale - mean) < 1.96 * std))
    assert 0.90 <= np.median(coverages) <= 0.98
    assert min(coverages) > 0.8


def test_a_column_name_stays_text_in_a_spreadsheet(export):
    text = export("error_bars", *write_table(*wave(np.random.default_rng(0), 20)), out="out.csv")
    cells = {cell for row in csv.reader(text.splitlines()) for cell in row}
    assert "'=what" in cells
    assert "=what" not in cells


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nothing"], "no lesson called"),
        (["error_bars", "alpha=-1"], "must be a number"),
        (["error_bars", "alfa=1"], "no setting called"),
        (["error_bars", "alpha"], "name=value"),
        (["error_bars", "--data", "absent.csv"], "absent.csv: No such file"),
        (["error_bars", "--data", "table.csv", "--x", "why"], "no column “why”"),
        (["error_bars", "--x", "when"], "--data"),
        (["error_bars?data=upload"], "--data"),
        (["error_bars?view=two_weights", "--data", "table.csv"], "takes no --data"),
        (["error_bars", "--sideways"], "unrecognized"),
    ],
)
def test_a_mistake_is_one_line_and_no_file(export, tmp_path, capsys, arguments, cause):
    write_table(*wave(np.random.default_rng(0), 20))
    with pytest.raises(SystemExit) as stopped:
        export(*arguments)
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert stopped.value.code != 0
    assert [path.name for path in tmp_path.iterdir()] == ["table.csv"]


def test_the_output_never_replaces_the_input(export, tmp_path):
    table = write_table(*wave(np.random.default_rng(0), 20))
    before = (tmp_path / "table.csv").read_bytes()
    with pytest.raises(SystemExit):
        export("error_bars", *table, out="table.csv")
    assert (tmp_path / "table.csv").read_bytes() == before
