import itertools

import numpy as np
import pytest
from scipy.sparse import csr_array

from engine.arrays import EngineError
from engine.spins import (
    SpinModel,
    all_states,
    boltzmann_distribution,
    probability_up,
    random_spins,
    run,
    state_index,
    total_variation,
)


def random_model(size, seed=0):
    rng = np.random.default_rng(seed)
    upper = np.triu(rng.normal(size=(size, size)), 1)
    return SpinModel(upper + upper.T, rng.normal(size=size))


def test_energy_counts_each_pair_once():
    model = random_model(4)
    for s in all_states(4):
        pairs = sum(
            model.couplings[i, j] * s[i] * s[j] for i, j in itertools.combinations(range(4), 2)
        )
        assert model.energy(s) == pytest.approx(-pairs - model.biases @ s)


def test_binary_units_give_the_same_distribution():
    model = random_model(5)
    weights, biases = model.to_binary()
    x = (all_states(5) + 1) / 2
    unnormalised = np.exp((0.5 * np.vecdot(x, x @ weights) + x @ biases) / 1.3)
    assert (
        total_variation(unnormalised / unnormalised.sum(), boltzmann_distribution(model, 1.3))
        < 1e-12
    )
    np.testing.assert_allclose(SpinModel.from_binary(weights, biases).biases, model.biases)


def test_the_boltzmann_law_is_stationary_under_the_update_rule():
    model, states = random_model(5), all_states(5)
    law = boltzmann_distribution(model, 0.8)
    for unit in range(5):
        up = probability_up(model.field(states)[:, unit], 0.8)
        after = np.zeros(32)
        for value, chance in ((1, up), (-1, 1 - up)):
            np.add.at(
                after, state_index(np.where(np.arange(5) == unit, value, states)), law * chance
            )
        assert total_variation(after, law) < 1e-12


@pytest.mark.parametrize("metropolis", [False, True])
@pytest.mark.parametrize("shuffle", [True, False])
def test_sampling_converges_to_enumeration(shuffle, metropolis):
    model, rng = random_model(5), np.random.default_rng(0)
    start = random_spins((20_000, 5), rng)
    chains = run(model, start, np.full(40, 2.0), rng, shuffle=shuffle, metropolis=metropolis)
    exact = boltzmann_distribution(model, 2.0)
    seen = np.bincount(state_index(chains.final), minlength=32) / 20_000
    assert (np.abs(seen - exact) < 4.5 * np.sqrt(exact / 20_000) + 1e-4).all()


@pytest.mark.parametrize("seed", range(5))
def test_at_zero_temperature_every_update_lowers_the_energy(seed):
    model, rng = random_model(30, seed), np.random.default_rng(seed)
    descent = run(model, random_spins(30, rng), np.zeros(15), rng)
    steps = descent.after_updates(np.arange(15 * 30 + 1))
    np.testing.assert_array_equal(steps[::30], descent.states)
    np.testing.assert_allclose(descent.energies, model.energy(descent.states))
    assert ((steps[1:] != steps[:-1]).sum(axis=1) <= 1).all()
    assert (np.diff(model.energy(steps)) < 1e-9).all()
    assert (descent.final * model.field(descent.final) >= 0).all()


def test_dense_and_sparse_models_run_alike_and_a_longer_run_begins_the_same():
    model, start = random_model(12), random_spins(12, np.random.default_rng(0))
    sparse = SpinModel(csr_array(model.couplings), model.biases)
    short = run(model, start, np.ones(10), np.random.default_rng(1))
    long = run(sparse, start, np.ones(30), np.random.default_rng(1))
    np.testing.assert_array_equal(short.states, long.states[:11])


def test_a_zero_field_at_zero_temperature_leaves_the_unit_alone():
    start = np.array([1, -1, 1], dtype=np.int8)
    result = run(SpinModel.unbiased(np.zeros((3, 3))), start, [0, 0], np.random.default_rng(0))
    np.testing.assert_array_equal(result.final, start)
    np.testing.assert_array_equal(probability_up([-1e6, 0, 1e6], 0.0), [0, 0.5, 1])


@pytest.mark.parametrize("bits", [np.random.PCG64, np.random.MT19937])
def test_metropolis_always_descends_and_climbs_with_the_boltzmann_factor(bits):
    model = SpinModel(np.zeros((3, 3)), np.array([-0.1, 0.5, 2.0]))
    start, rng = np.ones((40_001, 3), dtype=np.int8), np.random.Generator(bits(0))
    flipped = (run(model, start, [1.0], rng, metropolis=True).final < 0).mean(axis=0)
    np.testing.assert_allclose(flipped, [1, np.exp(-1), np.exp(-4)], atol=0.01)


def test_clamped_units_stay():
    rng = np.random.default_rng(0)
    start = random_spins(6, rng)
    states = run(random_model(6), start, np.full(50, 9.0), rng, free=np.arange(6) >= 3).states
    assert (states[:, :3] == start[:3]).all()
    assert (states[:, 3:] != start[3:]).any(axis=0).all()


def test_bad_models_and_states_are_refused():
    with pytest.raises(EngineError, match="diagonal"):
        SpinModel.unbiased(np.eye(3))
    with pytest.raises(EngineError, match="each"):
        run(random_model(3), np.array([0, 1, 1], dtype=np.int8), [1], np.random.default_rng(0))
