"""What the evidence lesson's text and presets claim, over seeds."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from basins.frames import still
from basins.lesson import Gesture
from basins.lessons.evidence import LESSON, classes, landscape, regression, sizes
from basins.lessons.evidence.classifier import Classifier
from basins.lessons.evidence.held_out import error_rate
from basins.lessons.evidence.landscape import Landscape
from basins.lessons.evidence.loop import Loop
from basins.lessons.evidence.moderated import Moderated
from basins.lessons.evidence.relevance import Relevance
from basins.lessons.evidence.sizes import Sizes
from basins.own_data.reading import read_table
from basins.own_data.settings import Source
from basins.stage.encoding import encode
from engine.class_mixtures import RIPLEY
from engine.feedforward.moderation import uncertain_activation

SHARED = Path(__file__).parents[3] / "shared" / "data"
PRESETS = {preset.title: preset.settings for view in LESSON.views for preset in view.presets}


def over_seeds(settings, seeds=5):
    """Each readout, and each exported array, with one row a seed."""
    scenes = [LESSON.final(replace(settings, seed=seed)) for seed in range(seeds)]
    found = {
        f"{table}.{name}": np.array([scene.results[table][name] for scene in scenes])
        for table, columns in scenes[0].results.items()
        for name in columns
    }
    return found | {
        name: np.array([scene.value(name) for scene in scenes]) for name in scenes[0].readouts
    }


@pytest.mark.parametrize("noise", [0.1, 0.2, 0.4])
def test_the_loop_recovers_the_noise(noise):
    found = over_seeds(Loop(noise=noise), 9)
    assert np.median(found["beta_now"] ** -0.5) == pytest.approx(noise, rel=0.15)
    assert (found["steps.log_evidence"][:, 0] < found["log_evidence"] - 10).all()


def test_neither_the_start_nor_the_size_changes_the_answer():
    usual = over_seeds(Loop())
    stiff, large = (over_seeds(PRESETS[t]) for t in ("From too stiff a start", "Twice the network"))
    np.testing.assert_allclose(stiff["alpha_now"], usual["alpha_now"], rtol=0.15)
    np.testing.assert_allclose(stiff["beta_now"], usual["beta_now"], rtol=0.15)
    assert np.abs(large["gamma"] - 7).max() < 1.5


def test_the_narrated_arithmetic_is_the_update():
    first, second, *_ = regression.rounds_of(Loop())
    scene = LESSON.final(Loop())
    assert scene.value("alpha_now", 1) == pytest.approx(first.gamma / (first.w @ first.w))
    assert scene.value("gamma", 1) == first.gamma
    assert scene.value("gamma", 2) == second.gamma


def test_a_strong_prior_collapses_far_below_the_peak():
    assert (over_seeds(PRESETS["Failure: everything is noise"])["gamma"] < 0.1).all()
    found = over_seeds(PRESETS["Failure: the wrong ridge"])
    assert (found["log_evidence"] < found["peak"] - 10).all()


def test_the_loop_ends_near_the_peak_of_the_map():
    found = over_seeds(Landscape())
    gaps = np.abs(found["log_evidence"] - found["peak"])
    assert np.median(gaps) < 0.3
    assert gaps.max() < 2.5  # it may find another mode than the map follows
    assert np.abs(np.log(found["alpha_now"] / found["peak_alpha"])).max() < np.log(2)
    assert np.abs(np.log(found["beta_now"] / found["peak_beta"])).max() < np.log(1.3)


def test_more_data_narrow_the_hill_along_beta_alone():
    def extent(settings):
        contours = still(LESSON.final(settings).figures["map"])["data"][-2]
        loops = np.split(
            np.log([contours["x"], contours["y"]]), np.flatnonzero(np.isnan(contours["x"])), axis=1
        )
        return np.ptp([loop for loop in loops if loop.shape[1] > 2][-1][:, 1:], axis=1)

    more = PRESETS["More data, a sharper peak"]
    ratios = [extent(replace(more, seed=s)) / extent(Landscape(seed=s)) for s in range(3)]
    along_alpha, along_beta = np.median(ratios, axis=0)
    assert along_beta < 0.65 < 0.8 < along_alpha


def test_one_mode_levels_off_and_the_symmetry_term_favours_the_largest():
    found = over_seeds(replace(PRESETS["Failure: the largest network wins"], starts=2), 4)
    one_mode, error = found["sizes.one_mode"], found["sizes.held_out_rms"]
    assert (one_mode[:, 0] < one_mode[:, 2] - 4).all()
    assert (error[:, 0] > 1.3 * error[:, 2]).all()
    assert np.median(np.abs(one_mode[:, 2:] - one_mode[:, 2:3])) < 1
    np.testing.assert_allclose(error[:, -1], error[:, 2], rtol=0.1)
    assert (found["winner"] >= 10).all()


def test_relevance_ranks_the_inputs_and_beats_one_alpha():
    found = over_seeds(Relevance(), 8)
    assert (found["alpha_3"] > 5 * found["alpha_2"]).all()
    assert np.median(found["alpha_2"] / found["alpha_1"]) == pytest.approx(0.3**-2, rel=0.3)
    assert (found["log_evidence"] > found["one_log_evidence"]).all()
    assert np.median(found["error"] / found["one_error"]) < 0.9


def test_the_relevance_presets():
    useless = over_seeds(PRESETS["Two useless inputs"])
    assert np.median(useless["relevance.alpha"][:, 1:] / useless["alpha_1"][:, None]) > 1000
    assert (useless["error"] < useless["one_error"]).all()
    equal = over_seeds(PRESETS["Two equal inputs"])
    assert np.abs(np.log(equal["alpha_1"] / equal["alpha_2"])).max() < np.log(2.2)
    assert (equal["alpha_3"] > 10 * equal["alpha_1"]).all()
    assert (over_seeds(PRESETS["Failure: useful is not causal"])["alpha_3"] < 10).all()


def test_the_evidence_regularises_the_classifier():
    found = over_seeds(PRESETS["Fig. 5.22"], 4)
    assert ((found["chosen_alpha"] > 0.2) & (found["chosen_alpha"] < 0.7)).all()
    assert np.mean(found["error"] - found["least"]) < 0.02
    assert np.mean(found["hand_error"] - found["error"]) > 0.015
    peaks = found["alphas.alpha"][0][found["alphas.log_evidence"].argmax(axis=1)]
    assert np.abs(np.log(peaks / found["chosen_alpha"])).max() < np.log(4)
    stiff = over_seeds(PRESETS["Failure: too strong a prior"], 4)
    assert (stiff["hand_error"] > stiff["error"]).all()
    ripley = over_seeds(PRESETS["Ripley's problem"], 3)
    assert np.mean(ripley["error"] - ripley["least"]) < 0.015


@pytest.mark.parametrize("seed", range(3))
def test_moderation_draws_outputs_towards_a_half_most_where_data_are_absent(seed):
    labelled = classes.data(Moderated(seed=seed))
    *_, (result, _) = classes.chosen(labelled, 8, seed)
    plane, near = (
        uncertain_activation(result.error.network, result.posterior, x)
        for x in (labelled.plane, labelled.x)
    )
    assert (np.abs(plane.moderated - 0.5) <= np.abs(plane.plug_in - 0.5)).all()
    np.testing.assert_array_equal(plane.moderated > 0.5, plane.plug_in > 0.5)
    assert np.median(plane.variance) > 3 * np.median(near.variance)


def test_moderation_seldom_improves_the_held_out_likelihood():
    found = over_seeds(PRESETS["Failure: no better on new points"], 7)
    assert np.median(found["error"] - found["plain_error"]) > 0
    np.testing.assert_allclose(found["moderated"], found["integrated"], atol=0.02)


def uploaded(name):
    if not (SHARED / name).exists():
        pytest.skip(f"{name} is public data that is not part of the project")
    return Source("upload", read_table((SHARED / name).read_bytes(), name))


@pytest.mark.parametrize("seed", range(10))
def test_the_default_classifier_errs_on_at_most_10_5_per_cent_of_ripley_s_test_file(seed):
    settings = Classifier(data=uploaded("synth.tr.csv"), seed=seed)
    labelled = classes.data(settings)
    *_, (result, _) = classes.chosen(labelled, settings.hidden, seed)
    test = np.loadtxt(SHARED / "synth.te.csv", delimiter=",", skiprows=1)[:, 1:]
    x = np.column_stack(
        [v.units.standardise(test[:, i]) for i, v in enumerate(labelled.own.inputs)]
    )
    assert error_rate(result, x, test[:, 2]) <= 0.105
    assert np.sum((RIPLEY.log_odds(test[:, :2]) > 0) != test[:, 2]) == 80


@pytest.mark.parametrize("seed", range(3))
def test_the_book_s_own_points_give_the_alpha_of_fig_5_22(seed):
    labelled = classes.data(Classifier(data=uploaded("classification.txt"), kept_back=0))
    *_, (result, _) = classes.chosen(labelled, 8, seed)
    assert 0.3 < result.alpha[0] < 0.7
    assert 10 < result.gamma < 14


def test_the_noise_of_the_motorcycle_data_comes_in_its_own_units():
    found = over_seeds(Loop(data=uploaded("mcycle.csv"), kept_back=0), 3)
    np.testing.assert_allclose(found["noise_now"], 22.6, rtol=0.05)


def test_relevance_finds_the_one_column_of_a_table_that_matters():
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, (120, 5))
    rows = np.column_stack(
        [x * [1, 1e6, 1e-6, 1, 1], np.sin(3 * x[:, 2]) + rng.normal(0, 0.1, 120)]
    )
    text = "\n".join(["a,b,c,d,e,t", *(",".join(map(str, row)) for row in rows)])
    found = over_seeds(Relevance(data=Source("upload", read_table(text.encode(), "table"))), 3)
    assert (np.delete(found["relevance.alpha"], 2, axis=1) > 30 * found["alpha_3"][:, None]).all()


@pytest.mark.parametrize("view", LESSON.views, ids=lambda view: view.name)
def test_three_rows_with_none_held_out_still_give_a_picture(view):
    table = read_table(b"a,b,c\n1,5,0\n2,3,1\n4,4,1\n", "table")
    scene = view.final(view.settings(data=Source("upload", table), kept_back=0))
    assert "nan" not in still(scene.message)
    assert encode(dict(scene.figures))


def test_gestures_stay_within_their_sliders():
    def dragged(view, figure, settings, *place):
        return view.gestures[figure].apply(settings, Gesture(np.array([place])))

    assert dragged(landscape.VIEW, "map", Landscape(), 1e4, 12.345) == Landscape(
        alpha=1000, beta=12.3
    )
    assert dragged(sizes.VIEW, "evidence", Sizes(), 6.6, 0).shown == 7
    assert dragged(LESSON.view_of(Classifier()), "evidence", Classifier(), 140, 0).alpha == 100
