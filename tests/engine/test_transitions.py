import numpy as np
import pytest

from engine.spins import (
    SpinModel,
    all_states,
    boltzmann_distribution,
    probability_up,
    run,
    state_index,
    total_variation,
)
from engine.spins.binary import as_binary, binary_energy, binary_field, probability_on
from engine.spins.exact import boltzmann_law, conditional_from_joint, visit_shares
from engine.spins.synchronous import run_synchronous
from engine.spins.transitions import (
    after_sweeps,
    mixing_time,
    sweep_matrix,
    synchronous_chain,
    synchronous_law,
)

STATES = all_states(5)


@pytest.fixture(params=range(3))
def model(request):
    values = np.random.default_rng(request.param).normal(0, 0.6, (5, 5))
    return SpinModel(np.triu(values, 1) + np.triu(values, 1).T, values.diagonal())


def test_both_codings_give_one_rule_and_one_law(model):
    weights, biases = model.to_binary()
    x = as_binary(STATES)
    on = probability_on(binary_field(weights, biases, x), 0.7)
    np.testing.assert_allclose(on, probability_up(model.field(STATES), 0.7))
    law = boltzmann_law(binary_energy(weights, biases, x), 0.7)
    assert total_variation(law, boltzmann_distribution(model, 0.7)) < 1e-14


@pytest.mark.parametrize("temperature", [0.001, 0.9])
def test_the_update_rule_is_the_joint_distributions_conditional(model, temperature):
    joint = [[conditional_from_joint(model, s, i, temperature) for i in range(5)] for s in STATES]
    np.testing.assert_allclose(joint, probability_up(model.field(STATES), temperature), atol=1e-11)


def test_a_sweep_leaves_the_boltzmann_law_alone(model):
    temperatures = [0.3, 1, 4]
    for temperature, matrix in zip(temperatures, sweep_matrix(model, temperatures), strict=True):
        law = boltzmann_distribution(model, temperature)
        assert total_variation(law @ matrix, law) < 1e-12
        np.testing.assert_allclose(matrix.sum(axis=1), 1)


def test_the_matrix_predicts_real_chains(model):
    starts = np.tile(STATES[9], (20_000, 1))
    chains = run(model, starts, np.ones(3), np.random.default_rng(0), shuffle=False)
    laws = after_sweeps(sweep_matrix(model, 1.0), np.eye(32)[9], np.arange(4))
    seen = [np.bincount(row, minlength=32) / 20_000 for row in state_index(chains.states)]
    assert (np.abs(seen - laws) < 4.5 * np.sqrt(laws / 20_000) + 1e-4).all()


@pytest.mark.parametrize("temperature", [0.5, 1, 50])
def test_the_mixing_time_is_what_sweeping_one_by_one_finds(model, temperature):
    matrix, law = sweep_matrix(model, temperature), boltzmann_distribution(model, temperature)
    power, sweeps = matrix, 1
    while total_variation(power, law).max() > 0.25:
        power, sweeps = power @ matrix, sweeps + 1
    assert mixing_time(matrix, law) == sweeps


def test_a_frozen_machine_never_mixes():
    pair = SpinModel.unbiased(1 - np.eye(2))
    assert mixing_time(sweep_matrix(pair, 0.01), boltzmann_distribution(pair, 0.01)) == np.inf


def test_all_at_once_has_a_law_of_its_own(model):
    up = probability_up(model.field(STATES), 1.5)
    matrix = np.where(STATES > 0, up[:, None], 1 - up[:, None]).prod(axis=-1)
    law, rng = synchronous_law(model, 1.5), np.random.default_rng(0)
    assert total_variation(law @ matrix, law) < 1e-12
    assert total_variation(law, boltzmann_distribution(model, 1.5)) > 0.1
    chain = synchronous_chain(model, STATES[0], 1.5, 40_001, rng)
    plain = run_synchronous(model, np.tile(STATES[0], (20_000, 1)), np.full(30, 1.5), rng)[-1]
    for states in (chain, plain):
        assert total_variation(visit_shares(states, np.array([len(states)]))[0], law) < 0.03
    pairs = np.zeros((32, 32))
    np.add.at(pairs, (state_index(chain[:-1]), state_index(chain[1:])), 1 / 40_000)
    assert total_variation(pairs.ravel(), (law[:, None] * matrix).ravel()) < 0.07


def test_visit_shares_count_each_beginning():
    shares = visit_shares(all_states(2)[[3, 3, 0, 1, 2]], np.array([1, 4]))
    np.testing.assert_array_equal(shares, [[0, 0, 0, 1], [0.25, 0.25, 0, 0.5]])
