from dataclasses import replace

import numpy as np
import pytest

from basins.lessons.error_bars import LESSON
from basins.lessons.error_bars.band import Band
from basins.lessons.error_bars.sampled import Sampled

SEEDS = range(10)


def preset(title):
    return next(p.settings for view in LESSON.views for p in view.presets if title in p.title)


def scenes(settings, seeds=SEEDS):
    return [LESSON.final(replace(settings, seed=seed)) for seed in seeds]


def values(settings, readout, seeds=SEEDS):
    return np.array([scene.value(readout) for scene in scenes(settings, seeds)])


def curves(scene, figure, layer):
    (trace,) = (trace for trace in scene.figures[figure]["data"] if trace["name"] == layer)
    return np.asarray(trace["y"])[np.isfinite(trace["y"])].reshape(-1, 121)


def test_the_band_is_narrow_at_the_data_wider_in_the_gap_and_widest_outside():
    for scene in scenes(Band()):
        (std,) = curves(scene, "parts", "Weights: small only near data")
        at_data, in_gap, outside = std[[35, 85]].max(), std[60], std[[0, 120]].min()
        assert 2 * at_data < in_gap < outside


def test_the_band_covers_about_what_it_claims():
    assert 0.92 < np.median(values(Band(), "coverage", range(30))) < 0.98


def test_the_evidence_lands_near_the_true_noise():
    betas = values(preset("evidence"), "beta")
    assert np.median(betas) == pytest.approx(44, rel=0.2)
    assert (np.abs(np.log(betas / 44)) < np.log(1.8)).all()


def test_gamma_hardly_grows_with_the_network():
    small, large = (
        values(replace(preset("evidence"), hidden=hidden), "gamma") for hidden in (5, 20)
    )
    assert np.median(large) < 1.3 * np.median(small)


def test_four_points_determine_at_most_four_directions():
    assert (values(preset("Four points"), "gamma") < 4).all()


def test_starts_agree_at_the_data_and_part_outside():
    spreads = np.array(
        [
            np.ptp(curves(scene, "band", "Other starts"), axis=0)
            for scene in scenes(preset("Several"))
        ]
    )
    assert np.median(spreads[:, [35, 85]]) < 0.1
    assert np.median(spreads[:, [0, 120]].max(axis=1)) > 0.5


def test_a_model_that_is_too_simple_is_confidently_wrong():
    assert (values(preset("confidently"), "coverage") < 0.3).all()


def test_samples_through_the_network_miss_the_data_and_linearised_ones_do_not():
    for bent, straight in zip(scenes(preset("through the network")), scenes(Band()), strict=True):
        spread = [curves(scene, "band", "Samples")[:, 85].std() for scene in (bent, straight)]
        assert spread[0] > 10 * spread[1]


def test_with_no_points_the_prior_is_shown():
    scene = LESSON.final(Band(points=()))
    assert (scene.value("gamma"), scene.value("log_evidence")) == pytest.approx((0, 0), abs=1e-6)


def test_the_ellipse_holds_its_share_with_plenty_of_data_and_not_on_a_banana():
    assert values(preset("Plenty"), "inside") == pytest.approx(0.95, abs=0.02)
    assert np.median(values(preset("banana"), "inside")) < 0.75


def test_hmc_converges_and_agrees_with_laplace_at_the_data():
    for scene in scenes(Sampled(probe=0.66), range(3)):
        assert scene.value("r_hat") < 1.05
        assert scene.value("hmc_std") == pytest.approx(scene.value("laplace_std"), rel=0.25)


def test_short_trajectories_do_not_mix():
    assert (values(preset("not mixed"), "r_hat", range(5)) > 1.5).all()
