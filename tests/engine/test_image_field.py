import numpy as np
import pytest
from scipy.stats import norm

from engine.arrays import EngineError
from engine.spins import SpinModel, all_states, boltzmann_distribution, random_spins, run
from engine.spins.graph_cut import graph_cut
from engine.spins.image_field import (
    calibration,
    denoising_field,
    flipped,
    iterated_conditional_modes,
    label_log_odds,
    matched_trust,
    running_marginals,
    segmentation_field,
)
from engine.synthetic_pictures import PICTURES


def test_the_energy_is_equation_8_42_with_each_pair_counted_once():
    x, y = random_spins((2, 3, 5), np.random.default_rng(0))
    bonds = (x[1:] * x[:-1]).sum() + (x[:, 1:] * x[:, :-1]).sum()
    expected = 0.3 * x.sum() - 0.7 * bonds - 2.1 * (x * y).sum()
    assert denoising_field(y, 0.7, 2.1, 0.3).energy(x.ravel()) == pytest.approx(expected)


def test_the_matched_trust_makes_a_lone_pixel_obey_the_noise():
    assert matched_trust(0.1) == pytest.approx(1.0986, abs=1e-4)
    lone = denoising_field(np.ones((1, 1), np.int8), 1.0, matched_trust(0.2))
    np.testing.assert_allclose(boltzmann_distribution(lone, 1.0), [0.2, 0.8])
    with pytest.raises(EngineError, match="no noise"):
        matched_trust(0)


@pytest.mark.parametrize("seed", range(20))
def test_the_cut_finds_the_lowest_energy_of_all_states(seed):
    rng = np.random.default_rng(seed)
    upper = np.triu(rng.exponential(0.5, (11, 11)) * (rng.random((11, 11)) < 0.4), 1)
    model = SpinModel(upper + upper.T, rng.normal(0, 2, 11) * rng.choice([0, 1, 1, 1e6], 11))
    states = all_states(11)
    energies = model.energy(states)
    assert model.energy(graph_cut(model)) == pytest.approx(energies.min(), abs=1e-5, rel=0)
    clamped = rng.choice(np.array([-1, 0, 0, 0, 1], np.int8), 11)
    allowed = (states * clamped >= 0).all(axis=1)
    found = graph_cut(model, clamped)
    assert (found * clamped >= 0).all()
    assert model.energy(found) == pytest.approx(energies[allowed].min(), abs=1e-5, rel=0)


def test_the_cut_handles_no_coupling_and_no_data_and_refuses_frustration():
    y = random_spins((4, 4), np.random.default_rng(0))
    np.testing.assert_array_equal(graph_cut(denoising_field(y, 0, 1)), y.ravel())
    assert (graph_cut(denoising_field(y, 1, 0)) == -1).all()
    with pytest.raises(EngineError, match="negative"):
        graph_cut(denoising_field(y, -1, 1))


def test_icm_stops_where_no_single_flip_helps():
    y = np.ones((40, 40), np.int8)
    y[-1] = -1  # this edge climbs against the scan, a little with each sweep
    y[:, -1] = -1
    model = denoising_field(y, 1.0, 0.1, h=0.5)
    descent = iterated_conditional_modes(model, y.ravel(), 200)
    assert 18 < len(descent.order) < 200
    assert (np.diff(descent.energies) <= 1e-9).all()
    assert (descent.final * model.field(descent.final) >= 0).all()
    assert len(iterated_conditional_modes(model, y.ravel(), 10).order) == 10


def test_sampled_marginals_match_enumeration():
    rng = np.random.default_rng(0)
    y = random_spins((3, 4), rng)
    model = denoising_field(y, 0.4, 0.6, 0.1)
    samples = run(model, y.ravel(), np.ones(8000), rng, shuffle=False).states
    *_, estimate = running_marginals(model, samples, 50)
    exact = boltzmann_distribution(model, 1.0) @ (all_states(12) > 0)
    np.testing.assert_allclose(estimate, exact, atol=0.02)


def test_calibration_counts_each_group():
    found = calibration(np.array([0.1, 0.2, 1.0]), np.array([1, -1, 1], np.int8), bins=3)
    np.testing.assert_allclose(found, [[0.15, np.nan, 1], [0.5, np.nan, 1], [2, 0, 1]])


def test_many_hints_recover_the_true_log_odds():
    rng = np.random.default_rng(0)
    hints = random_spins((200, 200), rng)
    grey = np.where(
        hints > 0, rng.normal(0.7, 0.2, hints.shape), rng.normal(0.3, 0.15, hints.shape)
    )
    exact = norm(0.7, 0.2).logpdf(grey) - norm(0.3, 0.15).logpdf(grey)
    np.testing.assert_allclose(label_log_odds(grey, hints), exact, rtol=0.05, atol=0.1)
    with pytest.raises(EngineError, match="hint"):
        label_log_odds(grey, np.abs(hints))


def test_a_step_in_grey_weakens_only_the_bond_across_it():
    grey, hints = np.array([[0.0, 0.0, 1.0]]), np.array([[-1, 0, 1]], np.int8)
    bonds = segmentation_field(grey, hints, 2.0, edges=0.5).couplings.toarray()
    assert (bonds[0, 1], bonds[1, 2]) == pytest.approx((2, 2 / np.e))


@pytest.mark.parametrize("name", PICTURES)
def test_more_noise_keeps_the_flips_of_less(name):
    clean = PICTURES[name](64, np.random.default_rng(0))
    less, more = (flipped(clean, p, np.random.default_rng(1)) != clean for p in (0.1, 0.3))
    assert set(np.unique(clean)) <= {-1, 1}
    assert (more >= less).all()
    assert more.mean() == pytest.approx(0.3, abs=0.03)
