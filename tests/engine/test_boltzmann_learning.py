import numpy as np
import pytest
from scipy.special import rel_entr

from engine.arrays import EngineError
from engine.optimisers import GradientDescent, minimise
from engine.spins import all_states, boltzmann_distribution, state_index, total_variation
from engine.spins.boltzmann_learning import (
    PUBLISHED_SLIPS,
    Divergence,
    Rule,
    learn,
    mean_statistics,
    second_phase,
    starting_weights,
)
from engine.spins.boltzmann_machine import (
    BoltzmannMachine,
    completion,
    equilibrium,
    hidden_codes,
    sample_phase,
)
from engine.spins.boltzmann_tasks import encoder, exclusive_or, from_shares, with_uneven_inputs
from engine.spins.exact import typical_states

DATA = np.random.default_rng(0).dirichlet(np.ones(16))


@pytest.fixture(params=[False, True], ids=["spin", "binary"])
def machine(request):
    return BoltzmannMachine(2, 2, 2, binary=request.param)


@pytest.fixture
def w(machine):
    return np.random.default_rng(1).normal(0, 0.5, machine.size)


def learned(machine, data, rule, start, cycles, seed=0):
    *_, run = learn(machine, data, rule, start, cycles, np.random.default_rng(seed))
    return run


def test_the_machine_is_the_one_spin_model(machine, w):
    law = boltzmann_distribution(machine.model(w), 1)
    np.testing.assert_allclose(equilibrium(machine, w).ravel(), law)
    np.testing.assert_allclose(machine.weights_of(machine.model(w)), w)


@pytest.mark.parametrize("conditional", [False, True])
def test_the_divergence_is_its_definition_and_the_rule_its_gradient(machine, w, conditional):
    def definition(w):
        model = boltzmann_distribution(machine.model(w), 1).reshape(4, 4, 4).sum(axis=2)
        data = DATA.reshape(4, 4)
        if conditional:
            model *= (data.sum(axis=1) / model.sum(axis=1))[:, None]
        return rel_entr(data, model).sum()

    slopes = [(definition(w + e) - definition(w - e)) / 2e-5 for e in 1e-5 * np.eye(len(w))]
    value, gradient = Divergence(machine, DATA, conditional).value_and_gradient(np.stack([w, w]))
    np.testing.assert_allclose(value, definition(w))
    np.testing.assert_allclose(gradient[1], slopes, atol=1e-8)


def test_exact_learning_is_plain_gradient_descent(machine, w):
    descent = minimise(Divergence(machine, DATA), GradientDescent(0.2), w, 30)
    np.testing.assert_allclose(learned(machine, DATA, Rule(0.2), w, 30).weights, descent.weights)
    assert (np.diff(descent.values) < 0).all()


def test_random_inputs_give_the_gradient_only_if_the_inputs_are_uniform(machine, w):
    def error(data):
        step = np.diff(learned(machine, data, Rule(1, "random"), w, 1).weights, axis=0)[0]
        return np.abs(step + Divergence(machine, data, conditional=True).gradient(w)).max()

    assert error(with_uneven_inputs(DATA, 2, 1)) < 1e-12
    assert error(with_uneven_inputs(DATA, 2, 5)) > 0.1


@pytest.mark.parametrize("phase", ["data", "free", "inputs", "random"])
def test_sampled_phases_estimate_the_exact_ones(machine, w, phase):
    clamps = DATA if phase == "data" else second_phase(machine, DATA, phase)
    states = sample_phase(machine, w, clamps, 10_000, np.random.default_rng(0))
    estimate = machine.statistics(states).mean(axis=(0, 1))
    np.testing.assert_allclose(estimate, mean_statistics(machine, w, clamps), atol=0.04)


def test_noisy_clamping_slips_at_the_published_rates():
    machine, rng = BoltzmannMachine(1, 1, 0), np.random.default_rng(0)
    states = sample_phase(machine, np.zeros(3), np.eye(4)[2], 20_000, rng, PUBLISHED_SLIPS)
    np.testing.assert_allclose((states > 0).mean(axis=(0, 1)), [0.85, 0.05], atol=0.01)


def test_the_start_is_hebbs_rule_in_either_coding(machine):
    start = starting_weights(machine, DATA, 0, np.random.default_rng(0), correlations=True)
    s = all_states(4)
    hebb = np.pad(s.T @ (DATA[:, None] * s) - np.eye(4), (0, 2)) / 4
    np.testing.assert_allclose(machine.model(start).couplings, hebb, atol=1e-12)
    np.testing.assert_allclose(machine.model(start).biases[:4], DATA @ s / 4)


def test_completion_is_the_joint_distribution_conditioned(machine, w):
    clamped = np.array([1, 0, 0, -1, 0, 0], dtype=np.int8)
    joint = boltzmann_distribution(machine.model(w), 0.7).reshape((2,) * 6)
    law = completion(machine.model(w), clamped, 0.7).reshape((2,) * 6)
    np.testing.assert_allclose(law[1, :, :, 0], joint[1, :, :, 0] / joint[1, :, :, 0].sum())


def test_typical_states_have_their_laws_shares():
    laws = np.stack([DATA, DATA[::-1], np.eye(16)[15]])
    counts = [np.bincount(row, minlength=16) for row in state_index(typical_states(laws, 200))]
    assert np.abs(counts - 200 * laws).max() < 1


def test_the_tasks():
    assert state_index(all_states(3)[exclusive_or() > 0]).tolist() == [0b000, 0b011, 0b101, 0b110]
    assert np.flatnonzero(encoder()).tolist() == [0x11, 0x22, 0x44, 0x88]
    uneven, even = (with_uneven_inputs(DATA, 2, ratio).reshape(4, 4) for ratio in (8, 1))
    np.testing.assert_allclose(uneven.sum(axis=1), np.array([8, 4, 2, 1]) / 15)
    assert total_variation(uneven / uneven.sum(axis=1, keepdims=True), 4 * even).max() < 1e-12


def test_bad_data_and_rules_are_refused(machine):
    with pytest.raises(EngineError, match="16 probabilities"):
        Divergence(machine, 2 * DATA)
    with pytest.raises(EngineError, match="nothing to learn"):
        from_shares(np.zeros(4))
    with pytest.raises(EngineError, match="Unlearning"):
        second_phase(machine, DATA, "backwards")


def test_the_published_encoder_finds_its_code_in_about_a_hundred_cycles():
    """Ackley, Hinton and Sejnowski (1985) report a median of 110."""
    machine, data = BoltzmannMachine(4, 4, 2, direct=False, binary=True), encoder()
    rule = Rule(0.2, runs=8, signs=True, slips=PUBLISHED_SLIPS)

    def first_success(seed):
        rng = np.random.default_rng(seed)
        for run in learn(machine, data, rule, np.zeros(machine.size), 800, rng, every=25):
            codes = np.sort(hidden_codes(machine, run.weights, np.flatnonzero(data)))
            if (found := (codes == np.arange(4)).all(axis=1)).any():
                return found.argmax()
        return np.inf

    cycles = np.array([first_success(seed) for seed in range(25)])
    assert 40 <= np.median(cycles) <= 300
    assert np.isfinite(cycles).mean() >= 0.8
