import numpy as np
import pytest

from engine.feedforward import Bernoulli, Categorical, DataError, Gaussian, Network, weight_jacobian
from engine.feedforward.gauss_newton import by_rows, in_blocks, suits_blocks
from engine.feedforward.sweeps import forward
from tests.engine.oracles import relative_error


@pytest.mark.parametrize("likelihood", [Gaussian(2.5), Bernoulli(), Categorical()])
@pytest.mark.parametrize("shape", [(3, 2), (1, 4, 9), (2, 4, 3, 5), (2, 3, 3, 3, 3)])
def test_both_sums_equal_the_definition(shape, likelihood):
    rng = np.random.default_rng(0)
    network = Network.dense(*shape)
    w, x, t = (
        rng.normal(size=network.size),
        rng.normal(size=(7, shape[0])),
        rng.random((7, shape[-1])),
    )
    signals, b = forward(network, w, x), weight_jacobian(network, w, x)
    roots, m = (f(signals.a[-1], t.T) for f in (likelihood.curvature_root, likelihood.curvature))
    expected = np.einsum("nkv,kln,nlw->vw", b, m, b)
    assert relative_error(by_rows(network, w, signals, roots), expected) < 1e-12
    assert relative_error(in_blocks(network, w, signals, m), expected) < 1e-12
    assert relative_error(DataError(network, likelihood, x, t).gauss_newton(w), expected) < 1e-12


def test_blocks_are_chosen_for_many_outputs_only():
    assert suits_blocks(Network.dense(1, 6, 9))
    assert not suits_blocks(Network.dense(1, 6, 1))


def test_no_data_give_no_curvature():
    network = Network.dense(1, 6, 9)
    error = DataError(network, Gaussian(), np.zeros((0, 1)), np.zeros((0, 9)))
    assert not error.gauss_newton(np.ones(network.size)).any()


@pytest.mark.parametrize("size", [1, 1000])  # at 1000 the logistic saturates, and M has zeros
@pytest.mark.parametrize("likelihood", [Gaussian(3.0), Bernoulli()])
def test_with_one_output_the_hessians_rows_give_backprops_gradient(likelihood, size):
    rng, network = np.random.default_rng(0), Network.dense(2, 4, 1)
    error = DataError(network, likelihood, rng.normal(size=(9, 2)), rng.integers(2, size=9))
    error.scale, w = 0.3, size * network.initial_weights(rng)
    value, gradient, _ = error.quadratic(w)
    assert value == pytest.approx(error.value(w))
    assert relative_error(gradient, error.gradient(w)) < 1e-12
