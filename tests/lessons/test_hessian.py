"""The Hessian lesson's claims, over seeds. Measured times are never asserted."""

from dataclasses import replace

import numpy as np
import pytest

from basins.lesson import Gesture
from basins.lessons.hessian import LESSON
from basins.lessons.hessian.bars import Bars
from basins.lessons.hessian.compare import Compare
from basins.lessons.hessian.inverse import Inverse
from basins.lessons.hessian.product import Product
from basins.lessons.hessian.pruning import Pruning
from basins.lessons.hessian.retraining import Retraining, point_at
from basins.lessons.hessian.training import EDIT_POINTS, data
from basins.settings import SettingError

PRESETS = {preset.title: preset.settings for view in LESSON.views for preset in view.presets}


def scenes(settings):
    return [LESSON.final(replace(settings, seed=seed)) for seed in range(8)]


def values(settings, readout, frame=-1):
    return np.array([scene.value(readout, frame) for scene in scenes(settings)])


def test_the_outer_product_becomes_good_and_the_diagonal_never_does():
    for scene in scenes(Compare()):
        assert scene.value("outer", 0) > 0.1
        assert scene.value("outer") < 0.01
        assert scene.value("negative", 0) > 0
        assert min(scene.value("diagonal", 0), scene.value("diagonal")) > 0.5
        assert scene.value("differences") < 1e-4


def test_the_first_draft_already_has_the_final_numbers():
    first, *_, last = LESSON.views[0].scenes(Compare(seed=77))
    assert first.timeline is None
    assert {n: first.value(n) for n in first.readouts} == {n: last.value(n) for n in last.readouts}


def test_the_outer_product_misses_only_within_hidden_units():
    unit = np.array([*np.repeat(range(5), 2), -1, *range(5)])
    for scene in scenes(PRESETS["What each one misses"]):
        found = scene.results["hessians"]
        assert np.abs(found["exact"] - found["outer"])[unit != unit[:, None]].max() < 1e-10
        assert np.linalg.eigvalsh(found["outer"])[0] > -1e-10


def test_a_poor_fit_spoils_the_outer_product():
    assert values(PRESETS["Failure: a poor fit"], "outer").min() > 0.1


def test_a_tiny_step_ruins_differences_of_values_but_not_of_gradients():
    failure = PRESETS["Failure: ε too small"]
    assert values(failure, "differences").min() > 1
    assert values(replace(failure, differences="gradient"), "differences").max() < 1e-5


@pytest.mark.parametrize("settings", [Bars(), PRESETS["Failure: the diagonal is overconfident"]])
def test_the_diagonal_is_too_sure_away_from_the_data_and_the_others_are_not(settings):
    for scene in scenes(settings):
        std = scene.results["std"]
        away = [0, len(std["x"]) // 2, -1]
        assert (std["diagonal"] / std["exact"])[away].mean() < 0.6
        assert 0.7 < np.median(std["outer"] / std["exact"]) < 1.4
        assert abs(scene.value("outer") - 1) > 0.05
        assert scene.value("differences") == pytest.approx(1, abs=0.1)


def test_short_of_a_minimum_only_the_outer_product_is_sure_to_give_a_band():
    for scene in scenes(PRESETS["Failure: not at a minimum"]):
        assert np.isnan(scene.results["std"]["exact"]).all()
        assert np.isfinite(scene.results["std"]["outer"]).all()


def test_each_point_narrows_the_band_and_the_order_does_not_matter():
    for along, scattered in zip(
        scenes(Inverse()), scenes(PRESETS["In another order"]), strict=True
    ):
        assert (np.diff(along.readouts["mean_std"].value.values) < 0).all()
        assert max(along.value("rounding"), scattered.value("rounding")) < 1e-12
        assert scattered.value("mean_std", 5) < along.value("mean_std", 5)


def test_a_tiny_alpha_costs_about_half_the_digits():
    assert -11 < np.median(np.log10(values(PRESETS["Failure: α too small"], "rounding"))) < -5


def test_the_r_operator_is_exact_and_its_lead_grows_with_w():
    assert values(Product(), "r_error").max() < 1e-13
    assert values(Product(), "difference_error").max() < 1e-8
    assert values(PRESETS["Failure: differences with a tiny ε"], "difference_error").min() > 0.1
    large = LESSON.final(PRESETS["A large network"])
    assert large.value("weights") == 385
    assert large.value("counted") > 50
    half = LESSON.final(Product(hidden=64))
    assert large.value("counted") / half.value("counted") == pytest.approx(2, abs=0.1)


def test_clock_times_are_called_measured():
    scene = LESSON.final(Product())
    assert "Measured" in scene.figures["measured"]["title"]
    assert "measured" in scene.readouts["measured"].label
    assert "measured" in scene.message


def spare(settings):
    return np.array([list(scene.results["spare"].values()) for scene in scenes(settings)]).T


def test_full_saliency_prunes_further_and_the_diagonal_hardly_does():
    size, diagonal, full = spare(Pruning())
    assert (full >= size).all()
    assert full.mean() > size.mean() + 3
    assert abs(diagonal.mean() - size.mean()) < 1.5


def test_retraining_closes_the_gap_and_nothing_survives_heavy_pruning():
    size, diagonal, full = spare(PRESETS["With retraining"])
    assert max(full.mean() - size.mean(), full.mean() - diagonal.mean()) < 1.5
    for scene in scenes(PRESETS["Failure: nothing left to spare"]):
        best = min(scene.value(name) for name in ("by_size", "by_diagonal", "by_inverse"))
        assert best > 2 * scene.value("unpruned")


def test_one_newton_step_nearly_retrains_and_is_right_to_first_order():
    small = PRESETS["A small move"]
    assert np.median(values(Retraining(), "newton")) < 0.15
    assert (values(Retraining(), "newton") < values(Retraining(), "descent")).all()
    assert (values(small, "newton") < 0.2 * values(Retraining(), "newton")).all()
    assert values(small, "descent") == pytest.approx(values(Retraining(), "descent"), abs=0.1)
    assert values(Retraining(hessian="diagonal"), "newton").min() > 0.5


def test_in_a_flat_valley_the_step_is_worse_than_none():
    assert values(PRESETS["Failure: a flat valley"], "newton").min() > 1


def test_a_drag_moves_the_point_that_was_pressed():
    x, t = data(Retraining()).x, data(Retraining()).t
    drag = Gesture(np.array([[x[4], t[4]], [0.0, t[4] + 0.5]]), handle=4)
    moved = LESSON.view_of(Retraining()).gestures["fit"].apply(Retraining(), drag)
    assert (moved.shift, point_at(x, moved.place)) == (0.5, 4)


def test_the_last_point_cannot_be_deleted_and_no_data_is_a_sentence():
    assert len(EDIT_POINTS.apply(Bars(size=1), Gesture(handle=0, remove=True)).points) == 1
    with pytest.raises(SettingError, match="no data"):
        LESSON.final(Bars(points=()))
