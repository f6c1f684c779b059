from dataclasses import replace

import numpy as np
import pytest

from basins.lesson import Gesture
from basins.lessons.network import LESSON
from basins.lessons.network.basis import Basis
from basins.lessons.network.classes import Classes
from basins.lessons.network.curve import Curve
from basins.lessons.network.editing import rewire
from basins.lessons.network.moments import frame_rows
from basins.lessons.network.outputs import Outputs
from basins.lessons.network.surface import Surface
from basins.lessons.network.training import runs, script
from basins.lessons.network.wiring import wiring
from basins.optimiser_choices import OPTIMISERS
from basins.own_data.settings import Source
from basins.settings import SettingError

SEEDS = range(3)


def preset(start):
    presets = (preset for view in LESSON.views for preset in view.presets)
    return next(preset.settings for preset in presets if preset.title.startswith(start))


def over_seeds(settings, readout, **changes):
    scenes = (LESSON.final(replace(settings, seed=seed, **changes)) for seed in SEEDS)
    return np.array([scene.value(readout) for scene in scenes])


def finished(settings):
    *_, run = runs(settings)
    return run


@pytest.mark.parametrize(
    "settings",
    [Classes(), *map(preset, ["Three lines", "The right", "Two spirals", "Four cl", "ReLU folds"])],
)
def test_these_networks_learn_their_classes(settings):
    assert over_seeds(settings, "test_accuracy").min() > 0.94


def test_two_lines_cannot_enclose_a_disc():
    assert over_seeds(preset("Three lines"), "training_accuracy", width=2).max() < 0.92


def test_l1_favours_the_squares():
    for seed in SEEDS:
        settings = replace(preset("L1"), seed=seed)
        first = settings.network.matrices(finished(settings).weights[-1])[0][:, 1:]
        assert set(np.abs(first).max(axis=0).argsort()[-2:]) == {2, 3}
        assert np.mean(np.abs(first) > 0.02) < 0.25


def test_classification_failures():
    assert over_seeds(preset("Failure: linear"), "test_accuracy").max() < 0.7
    deep = preset("Failure: vanishing")
    assert over_seeds(deep, "training_accuracy").max() < 0.6
    assert over_seeds(deep, "training_accuracy", activation="tanh").min() > 0.9
    for seed in SEEDS:
        curves = LESSON.final(replace(preset("Failure: learning"), seed=seed)).results["learning"]
        assert curves["test"][-1] > 2 * curves["test"].min()
        assert curves["training"][-1] < curves["test"][-1] / 4


@pytest.mark.parametrize(("panel", "most"), [("a", 0.005), ("b", 0.005), ("c", 0.03), ("d", 0.02)])
def test_figure_5_3(panel, most):
    assert over_seeds(preset(f"Fig. 5.3({panel})"), "training_rms").max() < most


def test_regression_claims():
    assert over_seeds(Curve(), "test_rms").max() < 0.12
    assert over_seeds(preset("Failure: too few"), "training_rms").min() > 0.5
    assert over_seeds(preset("Failure: a bottleneck"), "training_rms").min() > 0.3
    hills = preset("Six hills")
    assert (
        over_seeds(hills, "test_rms").max() < over_seeds(hills, "test_rms", optimiser="adam").min()
    )
    for seed in SEEDS:
        assert "diverged" in LESSON.final(replace(preset("Failure: steps"), seed=seed)).message


@pytest.mark.parametrize("optimiser", OPTIMISERS)
def test_every_optimiser_lowers_the_error(optimiser):
    errors = LESSON.final(Surface(optimiser=optimiser, target="plane", steps=40)).results[
        "learning"
    ]
    assert errors["training"][-1] < errors["training"][0] / 4


def test_a_drag_shows_the_finished_default_network():
    for view in LESSON.views:
        draft, final = next(view.scenes(view.settings())), view.final()
        assert draft.progress is None
        for name in final.readouts:
            assert draft.value(name) == pytest.approx(final.value(name))


def test_an_edit_at_the_end_changes_one_weight_and_can_be_undone():
    settings = Curve(steps=500, noise=0, target="step")  # converges before its last step
    edited = rewire(settings, Gesture(edge=1, column=0, value=2.5, frame=999))
    before, after = finished(settings).weights[-1], finished(edited).weights[-1]
    assert np.flatnonzero(before != after).tolist() == [edited.weight]
    assert after[edited.weight] == 2.5
    assert rewire(edited, Gesture(edge=1, remove=True)) == settings


def test_training_goes_on_from_an_edit_in_the_middle():
    plain = finished(Classes())
    step = frame_rows(plain)[60]
    settings = rewire(Classes(), Gesture(np.array([[0.5, 0.5], [0.5, 0.25]]), edge=0, frame=60))
    run = finished(settings)
    np.testing.assert_array_equal(run.steps, plain.steps)
    np.testing.assert_array_equal(run.weights[:step], plain.weights[:step])
    assert (run.weights - plain.weights)[step, settings.weight] == pytest.approx(4, abs=0.01)
    scene = LESSON.final(settings)
    assert scene.value("training_accuracy") > 0.9
    assert script(settings)()["training_error"] == pytest.approx(scene.value("training_error"))


def test_a_table_is_shown_in_its_own_units():
    assert LESSON.final(Classes(data=Source("iris"))).value("test_accuracy") > 0.8
    fit = LESSON.final(Curve(data=Source("tips"), kept_back=0)).figures["fit"]
    data = next(mark for mark in fit["data"] if mark["name"] == "Data")
    assert (data["x"].max(), data["y"].max()) == pytest.approx((50.81, 10))


def test_the_diagram_switches_features_and_resizes_layers():
    nodes = len(wiring(Classes()).at)
    assert rewire(Classes(), Gesture(handle=4)).features == ("x1", "x2", "x1*x2")
    assert rewire(Classes(), Gesture(handle=nodes)).hidden == [3, 4]
    assert rewire(Classes(), Gesture(handle=nodes + 3)).hidden == [4, 5]
    unit = rewire(Classes(), Gesture(handle=12))
    assert LESSON.final(unit).figures["fit"]["title"] == "Unit 2 of hidden layer 2"
    with pytest.raises(SettingError, match="at least one input"):
        rewire(Curve(), Gesture(handle=0))


def test_points_placed_by_hand_are_learned():
    settings, place = Classes(points=()), LESSON.views[0].gestures["fit"].apply
    for pen, at in enumerate([(0.5, 0.5), (-0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)]):
        settings = place(replace(settings, pen=pen), Gesture(np.array([at])))
    assert [point[2] for point in settings.points] == [0, 1, 0, 1]
    assert LESSON.final(settings).value("training_accuracy") == 1


def test_learned_functions_win_on_detail_and_lose_on_noise():
    for seed in SEEDS:
        detail = LESSON.final(Basis(seed=seed))
        assert detail.value("learned") < detail.value("generous") < detail.value("fixed") / 3
        assert detail.value("learned", 0) == pytest.approx(detail.value("fixed"))
        noisy = LESSON.final(replace(preset("Failure: freedom"), seed=seed))
        assert noisy.value("learned") > noisy.value("fixed")


@pytest.mark.parametrize("task", ["regression", "two", "three"])
def test_a_matched_slope_is_the_miss(task):
    scene = LESSON.final(Outputs(task=task, target=0.7))
    assert scene.value("delta") == pytest.approx(scene.value("miss"))


def test_the_sum_of_squares_is_stuck():
    scene = LESSON.final(preset("Failure: sure"))
    assert scene.value("delta") / scene.value("squared_delta") > 1000
