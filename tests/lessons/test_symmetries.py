from dataclasses import replace

import numpy as np
import pytest

from basins.lesson import Gesture
from basins.lessons.symmetries import LESSON, barrier, copies, flips
from engine.feedforward import predict

PRESETS = {preset.title: preset.settings for view in LESSON.views for preset in view.presets}
seeds = pytest.mark.parametrize("seed", range(6))


def preset(beginning, seed=0):
    (settings,) = (value for title, value in PRESETS.items() if title.startswith(beginning))
    return replace(settings, seed=seed)


def arrangement(settings):
    order, signs = flips.numbered(settings.hidden, settings.number)
    return ((order + 1) * signs).tolist()


def over_seeds(settings):
    found = [barrier.script(replace(settings, seed=seed))() for seed in range(24)]
    return {name: np.array([each[name] for each in found]) for name in found[0]}


@seeds
@pytest.mark.parametrize("title", ["One flip", "One swap", "Logistic"])
def test_the_weights_change_and_the_function_does_not(seed, title):
    for settings in (preset(title, seed), flips.Flips(seed=seed)):
        scene = LESSON.final(settings)
        assert scene.value("moved") > 1
        assert scene.value("change") < 1e-12


def test_the_presets_make_the_moves_that_they_name():
    assert arrangement(preset("One flip")) == [-1, 2, 3]
    assert arrangement(preset("One swap")) == [2, 1, 3]


@seeds
def test_a_plain_flip_shifts_a_logistic_network_and_adds_a_v_to_a_relu_one(seed):
    for title, degree in (("Failure: logistic", 0), ("Failure: flipping", 1)):
        network, old, new = flips.rearranged(*flips.script(preset(title, seed)).args)
        change = (predict(network, new, flips.X) - predict(network, old, flips.X))[:, 0]
        (bias, slope), out = old[:2], old[7]
        expected = -out * np.abs(slope * flips.X + bias) ** degree
        np.testing.assert_allclose(change, expected, atol=1e-12)


def test_a_click_flips_and_a_drag_swaps():
    act, original = flips.VIEW.gestures["network"].apply, flips.Flips(number=1)
    clicked = act(original, Gesture(np.array([[0.5, 0.36]]), handle=2))
    dragged = act(clicked, Gesture(np.array([[0.5, 0.36], [0.5, 0.88]]), handle=2))
    assert arrangement(clicked) == [1, -2, 3, 4]
    assert arrangement(dragged) == [1, 4, 3, -2]
    assert act(original, Gesture(handle=0)) == original


@seeds
def test_the_count_is_the_formula_unless_units_are_twins_or_zero(seed):
    for hidden, expected in enumerate([2, 8, 48, 384, 3840], start=1):
        scene = LESSON.final(copies.Copies(hidden=hidden, seed=seed))
        assert scene.value("distinct") == scene.value("formula") == expected
        assert scene.value("change") < 1e-12
    assert LESSON.final(copies.Copies(likeness=0.99, seed=seed)).value("distinct") == 384
    assert LESSON.final(preset("Failure: the formula", seed)).value("distinct") == 384 / 4


@seeds
def test_aligning_keeps_the_error_and_never_adds_distance(seed):
    scene = LESSON.final(barrier.Walk(seed=seed))
    walked = scene.results["line"]
    assert walked["aligned"][-1] == pytest.approx(walked["as_trained"][-1])
    assert scene.value("aligned_apart") <= scene.value("apart")


def test_aligning_usually_removes_most_of_the_barrier():
    for settings in (barrier.Walk(), preset("Units to spare")):
        found = over_seeds(settings)
        assert np.median(found["barrier"]) > 10
        assert np.mean(found["aligned_barrier"] < 0.25 * found["barrier"]) >= 0.75


def test_three_units_usually_find_one_minimum_but_not_always():
    found = over_seeds(preset("One minimum"))
    assert 0.6 < np.mean(found["aligned_apart"] < 0.02 * found["apart"]) < 1


def test_swaps_alone_usually_leave_a_barrier():
    assert np.mean(over_seeds(preset("Failure: swaps"))["aligned_barrier"] > 2) > 0.6
