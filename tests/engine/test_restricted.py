import numpy as np
import pytest
from scipy.special import expit
from sklearn.neural_network import BernoulliRBM

from engine.arrays import EngineError
from engine.feedforward.sweeps import forward
from engine.spins import all_states, boltzmann_distribution
from engine.spins.belief import dream, unrolled, upward
from engine.spins.contrastive import ContrastiveDivergence, learn
from engine.spins.restricted import ExactError, RestrictedMachine, coins
from tests.engine.oracles import central_differences, relative_error

both_kinds = pytest.mark.parametrize("sigma", [None, 0.5])


def small(pixels=4, hidden=3, sigma=None, seed=0):
    rng = np.random.default_rng(seed)
    parts = (0.7 * rng.normal(size=shape) for shape in [(pixels, hidden), pixels, hidden])
    return RestrictedMachine(*parts, sigma), coins(np.full((20, pixels), 0.4), rng)


def binary_states(size):
    return (all_states(size) > 0).astype(float)


def test_the_likelihood_is_the_spin_models_marginal():
    machine, _ = small()
    marginal = boltzmann_distribution(machine.as_spin_model(), 1.0).reshape(16, 8).sum(axis=1)
    np.testing.assert_allclose(np.exp(machine.log_likelihood(binary_states(4))), marginal)
    v, known = binary_states(4), np.array([True, True, False, False])
    agreeing = marginal * (v[:, known] == [1, 0]).all(axis=1)
    completion = machine.exact_completion(np.array([1.0, 0, 0, 0]), known)
    np.testing.assert_allclose(completion, agreeing @ v / agreeing.sum())


def test_with_huge_weights_the_free_energy_is_the_lowest_energy():
    machine, _ = small()
    huge, v, h = machine.with_flat(1e6 * machine.flat()), binary_states(4), binary_states(3)
    energies = -v @ huge.weights @ h.T - (v @ huge.visible_biases)[:, None] - h @ huge.hidden_biases
    np.testing.assert_allclose(huge.free_energy(v), energies.min(axis=1), rtol=1e-12)
    assert np.exp(huge.log_likelihood(v)).sum() == pytest.approx(1)


def test_the_gaussian_density_integrates_to_one():
    machine, _ = small(2, 3, 0.5)
    axis = np.linspace(-6, 6, 241)
    density = np.exp(machine.log_likelihood(np.stack(np.meshgrid(axis, axis), axis=-1)))
    assert density.sum() * 0.05**2 == pytest.approx(1)


def test_hidden_means_match_scikit_learn():
    _, v = small()
    peer = BernoulliRBM(3, random_state=0).fit(v)
    ours = RestrictedMachine(peer.components_.T, peer.intercept_visible_, peer.intercept_hidden_)
    np.testing.assert_allclose(ours.hidden_mean(v), peer.transform(v))


@both_kinds
@pytest.mark.parametrize("known", [[False] * 4, [True, False, True, False]])
def test_gibbs_sampling_reaches_the_exact_mean(sigma, known):
    machine, v = small(sigma=sigma)
    chains, known = np.tile(v[1], (4000, 1)), np.array(known)
    *_, means = machine.gibbs(chains, 30, np.random.default_rng(1), known=known)
    miss = np.abs(means.mean(axis=0) - machine.exact_completion(v[1], known))
    assert (miss <= 4.5 * means.std(axis=0) / np.sqrt(4000) + 1e-12).all()


def test_temperature_is_the_spin_models():
    machine, v = small()
    *_, means = machine.gibbs(np.tile(v, (200, 1)), 30, np.random.default_rng(1), temperature=0.5)
    exact = boltzmann_distribution(machine.as_spin_model(), 0.5) @ binary_states(7)[:, :4]
    np.testing.assert_allclose(means.mean(axis=0), exact, atol=0.02)


@both_kinds
@pytest.mark.parametrize("persistent", [False, True])
def test_long_chains_give_the_exact_gradient(sigma, persistent):
    machine, v = small(sigma=sigma)
    error, w = ExactError(machine, v), machine.flat()
    assert error.value(w) == pytest.approx(-machine.log_likelihood(v).mean())
    assert relative_error(error.gradient(w), central_differences(error.value, w)) < 1e-7
    rule = ContrastiveDivergence(1.0, 25, persistent, batch_size=20_000)
    (after,) = learn(machine, v, rule, [1], np.random.default_rng(1))
    standard_error = (1.5 if sigma else 0.5) / np.sqrt(rule.batch_size)
    np.testing.assert_allclose(after.flat() - w, -error.gradient(w), atol=4 * standard_error)


def test_the_compiled_logistic_is_accurate():
    # Saturated pixels make the chain certain, which leaves σ(field) as the whole change in c.
    fields = np.linspace(-30, 30, 301)
    machine = RestrictedMachine(fields[None] + 40, np.array([-1e5]), np.full(301, -40.0))
    rule = ContrastiveDivergence(1000.0, batch_size=1)
    (after,) = learn(machine, np.ones((1, 1)), rule, [1], np.random.default_rng(0))
    np.testing.assert_allclose((after.hidden_biases + 40) / 1000, expit(fields), atol=1e-5)


@both_kinds
def test_learning_raises_the_likelihood_wherever_it_pauses(sigma):
    v = np.tile([[1.0, 1, 0, 0, 1], [0, 0, 1, 1, 0]], (10, 1))
    start = RestrictedMachine.untrained(v, 3, np.random.default_rng(0), sigma)
    rule = ContrastiveDivergence(0.1, batch_size=7)
    direct, paused = (
        list(learn(start, v, rule, stops, np.random.default_rng(1)))[-1]
        for stops in ([2000], [0, 3, 500, 2000])
    )
    np.testing.assert_array_equal(direct.flat(), paused.flat())
    assert direct.log_likelihood(v).mean() > start.log_likelihood(v).mean() + 1.5


def test_a_belief_net_unrolls_and_dreams_its_own_distribution():
    (lower, v), (top, _) = small(), small(3, 2, seed=1)
    network, w = unrolled([lower, top], 5, np.random.default_rng(0))
    np.testing.assert_allclose(forward(network, w, v).z[2].T, upward([lower, top], v))
    h = binary_states(3)
    exact = np.exp(top.log_likelihood(h)) @ lower.visible_mean(h)
    dreamt = dream([lower, top], 4000, 20, np.random.default_rng(1))
    np.testing.assert_allclose(dreamt.mean(axis=0), exact, atol=0.015)


def test_what_cannot_be_done_is_refused():
    with pytest.raises(EngineError, match="limited"):
        small(hidden=17)[0].hidden_states()
    machine, v = small(sigma=0.5)
    with pytest.raises(EngineError, match="blew up"):
        list(learn(machine, v, ContrastiveDivergence(50.0), [200], np.random.default_rng(0)))
