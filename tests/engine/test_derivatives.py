import numpy as np
import pytest
from sklearn.neural_network import MLPRegressor

from engine.arrays import EngineError
from engine.feedforward import (
    ACTIVATIONS,
    Bernoulli,
    Categorical,
    DataError,
    Gaussian,
    Network,
    input_jacobian,
    predict,
    weight_jacobian,
)
from engine.feedforward.sweeps import forward, r_forward
from engine.objectives import Quadratic, Restricted, WeightDecay, central_difference_hessian
from tests.engine.oracles import central_differences, relative_error

LIKELIHOODS = [Gaussian(2.5), Bernoulli(), Categorical()]
SHAPES = [(3, 2), (1, 4, 2), (2, 4, 3, 3)]


def problem(shape=(2, 4, 3), activation="tanh", likelihood=LIKELIHOODS[0], seed=0):
    rng = np.random.default_rng(seed)
    network = Network.dense(*shape, activation=ACTIVATIONS[activation])
    x, t = rng.normal(size=(7, shape[0])), np.eye(shape[-1])[rng.integers(shape[-1], size=7)]
    return DataError(network, likelihood, x, t), rng.normal(size=network.size)


@pytest.mark.parametrize("likelihood", LIKELIHOODS)
@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("shape", SHAPES)
def test_gradient_and_hessian_match_finite_differences(shape, activation, likelihood):
    error, w = problem(shape, activation, likelihood)
    assert relative_error(error.gradient(w), central_differences(error.value, w)) < 1e-7
    assert relative_error(error.hessian(w), central_differences(error.gradient, w)) < 1e-7
    assert relative_error(central_difference_hessian(error, w), error.hessian(w)) < 1e-7


@pytest.mark.parametrize("likelihood", LIKELIHOODS)
def test_gauss_newton_is_exact_where_the_outputs_meet_their_targets(likelihood):
    error, w = problem(likelihood=likelihood)
    perfect = DataError(
        error.network, likelihood, error.x, predict(error.network, w, error.x, likelihood)
    )
    assert relative_error(perfect.gauss_newton(w), central_differences(perfect.gradient, w)) < 1e-7


@pytest.mark.parametrize("shape", SHAPES)
def test_jacobians_match_finite_differences(shape):
    error, w = problem(shape)
    network, x = error.network, error.x
    by_weight = central_differences(lambda v: predict(network, v, x), w)
    by_input = central_differences(lambda shift: predict(network, w, x + shift), np.zeros(shape[0]))
    assert relative_error(weight_jacobian(network, w, x), by_weight) < 1e-7
    assert relative_error(input_jacobian(network, w, x), by_input) < 1e-7
    tau = np.random.default_rng(1).normal(size=x.shape)
    along = r_forward(network, w, forward(network, w, x), tau=tau).a[-1].T
    assert relative_error(along, np.vecdot(by_input, tau[:, None])) < 1e-7


def test_outputs_match_scikit_learn():
    error, _ = problem((2, 4, 3, 3))
    peer = MLPRegressor(hidden_layer_sizes=(4, 3), activation="tanh", random_state=0)
    peer.partial_fit(error.x, error.t)
    matrices = [
        np.column_stack([b, m.T]) for m, b in zip(peer.coefs_, peer.intercepts_, strict=True)
    ]
    ours = predict(error.network, error.network.join(matrices), error.x)
    np.testing.assert_allclose(ours, peer.predict(error.x), atol=1e-12)


def test_leading_axes_of_the_weights_broadcast():
    error, w = problem()
    batch = np.random.default_rng(1).normal(size=(3, 700, len(w)))
    values, gradients = error.value_and_gradient(batch)
    np.testing.assert_allclose(error.value(batch), values)
    np.testing.assert_allclose(values[2, 650], error.value(batch[2, 650]))
    np.testing.assert_allclose(gradients[2, 650], error.gradient(batch[2, 650]))


@pytest.mark.parametrize("likelihood", LIKELIHOODS[1:])
def test_cross_entropy_survives_huge_activations(likelihood):
    error, w = problem(likelihood=likelihood)
    assert all(np.isfinite(part).all() for part in error.quadratic(1e4 * w))


def test_minibatch_gradients_are_unbiased():
    error, w = problem()
    objective, rng = error + WeightDecay(0.5), np.random.default_rng(0)
    draws = np.array([objective.minibatch(2, rng)[0].gradient(w) for _ in range(2000)])
    standard_error = draws.std(axis=0) / np.sqrt(len(draws))
    assert (np.abs(draws.mean(axis=0) - objective.gradient(w)) < 4.5 * standard_error).all()


def test_a_regularised_slice_has_the_right_derivatives():
    error, w = problem()
    directions = np.random.default_rng(1).normal(size=(2, len(w)))
    plane = Restricted(error + WeightDecay(np.linspace(0, 1, len(w))), w, directions)
    u = np.array([0.1, -0.2])
    assert relative_error(plane.gradient(u), central_differences(plane.value, u)) < 1e-7
    assert relative_error(plane.hessian(u), central_differences(plane.gradient, u)) < 1e-7


def test_the_local_quadratic_errs_at_third_order():
    error, w = problem()
    local, direction = Quadratic.around(error, w), np.ones(len(w))
    near, far = (
        abs(local.value(w + h * direction) - error.value(w + h * direction)) for h in (1e-4, 1e-3)
    )
    assert far / near == pytest.approx(1000, rel=0.05)


@pytest.mark.parametrize(
    ("x", "t", "cause"),
    [([1, 2], [1], "2 inputs but 1"), ([1, np.nan], [1, 2], "finite"), ([[1, 2]], [1], "shape")],
)
def test_bad_data_is_refused_with_its_cause(x, t, cause):
    with pytest.raises(EngineError, match=cause):
        DataError(Network.dense(1, 2, 1), Gaussian(), x, t)
