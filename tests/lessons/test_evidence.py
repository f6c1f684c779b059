"""What the evidence lesson's text and presets claim, over seeds."""

from dataclasses import replace

import numpy as np
import pytest

from basins.frames import still
from basins.lesson import Gesture
from basins.lessons.evidence import LESSON, classes, landscape, regression, sizes
from basins.lessons.evidence.classifier import Classifier
from basins.lessons.evidence.landscape import Landscape
from basins.lessons.evidence.loop import Loop
from basins.lessons.evidence.moderated import Moderated
from basins.lessons.evidence.relevance import Relevance
from basins.lessons.evidence.sizes import Sizes
from engine.feedforward.moderation import uncertain_activation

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
        for x in (classes.PLANE, labelled.x)
    )
    assert (np.abs(plane.moderated - 0.5) <= np.abs(plane.plug_in - 0.5)).all()
    np.testing.assert_array_equal(plane.moderated > 0.5, plane.plug_in > 0.5)
    assert np.median(plane.variance) > 3 * np.median(near.variance)


def test_moderation_seldom_improves_the_held_out_likelihood():
    found = over_seeds(PRESETS["Failure: no better on new points"], 7)
    assert np.median(found["error"] - found["plain_error"]) > 0
    np.testing.assert_allclose(found["moderated"], found["integrated"], atol=0.02)


def test_gestures_stay_within_their_sliders():
    def dragged(view, figure, settings, *place):
        return view.gestures[figure].apply(settings, Gesture(np.array([place])))

    assert dragged(landscape.VIEW, "map", Landscape(), 1e4, 12.345) == Landscape(
        alpha=1000, beta=12.3
    )
    assert dragged(sizes.VIEW, "evidence", Sizes(), 6.6, 0).shown == 7
    assert dragged(LESSON.view_of(Classifier()), "evidence", Classifier(), 140, 0).alpha == 100
