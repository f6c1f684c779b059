from dataclasses import replace

import numpy as np
import pytest

from basins.digits import digits
from basins.lesson import Gesture
from basins.lessons.invariance import LESSON, noise, pad
from basins.lessons.invariance.comparison import Comparison
from basins.lessons.invariance.maps import Maps
from basins.lessons.invariance.wedge import Wedge
from engine.feedforward import input_jacobian

PRESETS = {preset.title: preset.settings for view in LESSON.views for preset in view.presets}
many_seeds = pytest.mark.parametrize("seed", range(5))
few_seeds = pytest.mark.parametrize("seed", range(2))


def shown(settings, **changes):
    scene = LESSON.final(replace(PRESETS.get(settings, settings), **changes))
    return {name: scene.value(name) for name in scene.readouts}


def test_the_digits_are_split_without_overlap_and_in_class_order():
    training, test = digits()
    assert len(training.labels) + len(test.labels) == 1797
    assert (training.labels == np.arange(1200) % 10).all()
    assert (test.labels[:200] == np.arange(200) % 10).all()
    assert not {x.tobytes() for x in training.images} & {x.tobytes() for x in test.images}


@many_seeds
def test_every_route_closes_the_ring_but_tangents_at_the_data_do_not(seed):
    for settings in (Wedge(), "Augmentation (5.130)", "An invariant feature"):
        result = shown(settings, seed=seed)
        assert result["ring"] > 0.95
        assert result["plain_ring"] < 0.7
    local = shown("Failure: tangents are local (Fig. 5.15)", seed=seed)
    assert local["near"] > local["plain_near"] + 0.08
    assert local["ring"] < 0.85
    for route in ("tangent", "augmentation"):
        off = shown(Wedge(seed=seed, route=route, strength=0))
        assert off["ring"] == pytest.approx(off["plain_ring"], abs=0.01)


@many_seeds
def test_small_noise_is_tikhonov_and_large_noise_is_not(seed):
    small, large = (
        shown(noise.Noise(seed=seed)),
        shown("Failure: noise that is not small", seed=seed),
    )
    assert small["gap"] < 0.7 * small["change"]
    assert large["gap"] > 1.5 * small["gap"]
    _, measured, forecast = LESSON.final(noise.Noise(seed=seed)).figures["cost"]["data"]
    assert measured["y"][4] == pytest.approx(forecast["y"][4], rel=0.3)
    assert measured["y"][-1] < 0.7 * forecast["y"][-1]


def test_without_decay_tikhonov_leaps_between_the_points():
    settings = PRESETS["Failure: flat only at the points"]

    def steepest(seed):
        curve = noise.curve_of(settings)
        x, t = curve.x, curve.t
        fits = noise.regularised_fits(
            x, t, settings.deviation, settings.pairs, settings.decay, seed
        )
        between = np.linspace(x.min(), x.max(), 400)
        return [np.abs(input_jacobian(noise.NETWORK, w, between)).max() for w in fits]

    assert min(penalised / noisy for noisy, penalised in map(steepest, range(9))) > 1.5


@pytest.mark.parametrize("digit", range(10))
def test_the_tangent_step_is_good_only_nearby(digit):
    near, far = (
        shown("Fig. 5.16", digit=digit),
        shown("Failure: too far along the tangent", digit=digit),
    )
    assert near["miss"] < 0.7 * near["unmoved"]
    assert far["miss"] > far["unmoved"]
    assert near["miss"] < shown("Fig. 5.16", digit=digit, blur=0)["miss"]
    half = shown("Fig. 5.16", digit=digit, angle=7.5)
    assert near["miss"] / half["miss"] == pytest.approx(4, rel=0.25)


@few_seeds
def test_each_route_is_invariant_to_what_it_was_given(seed):
    assert min(shown(Comparison(seed=seed, angle=0)).values()) > 0.8
    turned = shown(Comparison(seed=seed))
    assert min(turned[r] for r in ("augmentation", "tangent", "features")) > turned["plain"] + 0.1
    assert turned["convolution"] < shown(Comparison(seed=seed, angle=0))["convolution"] - 0.15
    sharp, soft = (shown("Failure: tangents of sharp images", seed=seed, blur=b) for b in (0, 1.5))
    assert sharp["tangent"] < soft["tangent"] - 0.04
    shifted = shown("Shifted digits", seed=seed)
    assert shifted["plain"] < 0.4
    assert shifted["convolution"] == shown(Comparison(seed=seed, angle=0))["convolution"]
    far = shown("Failure: beyond what was taught", seed=seed)
    assert far.pop("features") > 0.85
    assert max(far.values()) < 0.5
    curves = LESSON.final(Comparison(seed=seed)).results
    assert curves["turned"]["tangent"][8] == turned["tangent"]
    assert curves["shifted"]["plain"][6] == shifted["plain"]


@few_seeds
def test_pooling_ignores_shifts_but_not_turns(seed):
    result = shown(Maps(seed=seed))
    assert result["change"] < 1e-9 < 0.5 < result["plain_change"]
    assert shown("Failure: filters do not turn", seed=seed)["change"] > 0.3
    assert shown("Small blocks (Fig. 5.17)", seed=seed)["change"] > 0.5


def test_a_drawn_zero_is_read_and_can_be_erased():
    turn = np.linspace(0, 2 * np.pi, 30)
    path = np.column_stack([16 + 5.5 * np.sin(turn), 16 + 10 * np.cos(turn)])
    drawn = pad.draw(pad.Pad(angle=0), Gesture(path))
    assert list(shown(drawn).values()).count(0) >= 4
    assert shown(drawn, shift=3)["convolution"] == 0
    assert "blank" in LESSON.final(pad.draw(drawn, Gesture(path, remove=True))).message
