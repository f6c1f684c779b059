import numpy as np
import pytest
from scipy import ndimage, signal
from scipy.special import logsumexp

from engine import warps
from engine.arrays import EngineError
from engine.feedforward import (
    TANH,
    Categorical,
    DataError,
    Gaussian,
    Network,
    input_jacobian,
    predict,
    weight_jacobian,
)
from engine.feedforward.convolution import Convolution, Pooling, convolutional_network
from engine.feedforward.layers import Dense
from engine.feedforward.resampled import ResampledError
from engine.feedforward.sweeps import forward
from engine.feedforward.tangent import TangentPenalty, noisy_copies, tikhonov
from engine.optimisers import Adam
from engine.optimisers.rounds import in_rounds
from tests.engine.oracles import central_differences, relative_error

NETWORKS = {
    "linear": Network.dense(3, 2),
    "dense": Network.dense(3, 4, 3, 2),
    "smooth maximum": convolutional_network(4, 3, 2, 2, window=2),
    "two convolutions": Network(
        (
            Convolution(2, 5, 2, 2, TANH),
            Pooling(2, 4, 2),
            Convolution(2, 2, 2, 3, TANH, wrap=True),
            Dense(12, 2),
        )
    ),
}
every_network = pytest.mark.parametrize("network", NETWORKS.values(), ids=NETWORKS)


def problem(network):
    rng = np.random.default_rng(0)
    x, tau = rng.normal(size=(5, network.inputs)), rng.normal(size=(3, 5, network.inputs))
    return x, tau, network.initial_weights(rng)


def blob():
    row, column = np.indices((24, 24)) - 11.5
    return np.exp(-((row - 1) ** 2) / 18 - (column + 0.5) ** 2 / 5)


@every_network
def test_every_sweep_matches_finite_differences(network):
    x, _, w = problem(network)
    error = DataError(network, Categorical(), x, np.eye(2)[[0, 1, 1, 0, 1]])
    assert relative_error(error.gradient(w), central_differences(error.value, w)) < 1e-7
    assert relative_error(error.hessian(w), central_differences(error.gradient, w)) < 1e-7
    by_weight = central_differences(lambda v: predict(network, v, x), w)
    by_input = central_differences(lambda d: predict(network, w, x + d), np.zeros(network.inputs))
    assert relative_error(weight_jacobian(network, w, x), by_weight) < 1e-7
    assert relative_error(input_jacobian(network, w, x), by_input) < 1e-7
    np.testing.assert_allclose(error.gradient(np.array([w, 2 * w]))[1], error.gradient(2 * w))


@every_network
def test_the_tangent_penalty_matches_finite_differences(network):
    x, tau, w = problem(network)
    penalty = TangentPenalty(network, x, tau, 0.7)

    def slopes(v):
        moved = [predict(network, v, x + 1e-4 * t) - predict(network, v, x - 1e-4 * t) for t in tau]
        return np.ravel(moved) / 2e-4

    value, gradient, outer_product = penalty.quadratic(w)
    assert [value, penalty.value(w)] == pytest.approx([0.35 * np.sum(slopes(w) ** 2)] * 2, rel=1e-6)
    assert relative_error(penalty.gradient(w), central_differences(penalty.value, w)) < 1e-7
    np.testing.assert_allclose(gradient, penalty.gradient(w), atol=1e-12)
    b = central_differences(slopes, w, 1e-4)
    assert relative_error(outer_product, 0.7 * b.T @ b) < 1e-5
    np.testing.assert_allclose(
        penalty.gradient(np.array([w, 2 * w]))[1], penalty.gradient(2 * w), atol=1e-12
    )


@pytest.mark.parametrize("wrap", [False, True])
def test_maps_are_correlations_and_pooling_is_their_smooth_maximum(wrap):
    network = convolutional_network(6, 3, 2, 2, wrap=wrap)
    x, _, w = problem(network)
    signals, layer, shared = forward(network, w, x), network.layers[0], network.split(w)[0]
    options = {"mode": "same", "boundary": "wrap"} if wrap else {"mode": "valid"}
    expected = signal.correlate2d(x[3].reshape(6, 6), layer.filters(shared)[1, 0], **options)
    expected += shared[layer.is_bias()][1]
    np.testing.assert_allclose(signals.a[0][:, 3].reshape(2, -1)[1], expected.ravel())
    assert signals.z[2][1, 3] == pytest.approx(logsumexp(expected) - np.log(expected.size))
    shifted = np.roll(x.reshape(5, 6, 6), (1, 2), (1, 2)).reshape(5, -1)
    assert np.allclose(predict(network, w, shifted), predict(network, w, x)) == wrap


def test_small_input_noise_costs_the_tikhonov_penalty_only_where_the_fit_is_good():
    network = NETWORKS["dense"]
    x, _, w = problem(network)

    def ratio(t):
        copies = noisy_copies(x, t, 0.01, 4000, np.random.default_rng(1))
        noisy = DataError(network, Gaussian(), *copies).value(w) / 8000
        extra = noisy - DataError(network, Gaussian(), x, t).value(w)
        return extra / tikhonov(network, x, 0.01**2).value(w)

    assert ratio(predict(network, w, x)) == pytest.approx(1, abs=0.04)
    assert abs(ratio(predict(network, w, x) + 5) - 1) > 0.3


def test_training_on_fresh_noise_finds_ridge_regression():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(40, 2))
    t = x @ [[2.0], [-1.0]]
    error = ResampledError(
        Network.dense(2, 1), Gaussian(), x, t, lambda x, rng: x + rng.normal(size=x.shape)
    )
    *_, w = in_rounds(error, Adam(0.03, 20), np.zeros(3), 20, 50, rng)
    design = np.column_stack([np.ones(40), x])
    ridge = np.linalg.solve(design.T @ design + np.diag([0, 40, 40]), design.T @ t[:, 0])
    np.testing.assert_allclose(w, ridge, atol=0.06)


def test_warps_match_scipy():
    image = blob()
    turned = ndimage.rotate(image, -25, reshape=False, order=1, mode="grid-constant")
    np.testing.assert_allclose(warps.moved(image, 25), turned, atol=1e-12)
    shifted = ndimage.shift(image, (-0.5, 1.25), order=1, mode="grid-constant")
    np.testing.assert_allclose(warps.moved(image, 0, 1.25, -0.5), shifted, atol=1e-12)
    field = np.array([np.full((24, 24), 2.5), np.full((24, 24), -1.0)])
    np.testing.assert_allclose(warps.displaced(image, field, 0.5), shifted, atol=1e-12)
    smooth = ndimage.gaussian_filter(image, 1.5, mode="constant")
    np.testing.assert_allclose(warps.blurred(image, 1.5), smooth, atol=1e-12)


def test_tangents_are_the_image_gradient_along_the_motion():
    image = blob()
    row, column = np.indices(image.shape) - 11.5
    down, right = np.gradient(image)
    expected = [row * right - column * down, -right, -down]
    np.testing.assert_allclose(warps.rigid_tangents(image), expected, atol=3e-3)


def test_upright_images_forget_rotation_and_shift():
    versions = warps.moved(blob(), [0, 40, -70], [0, 2, -1.5], [0, -1, 2])
    first, *others = warps.upright(versions)
    assert np.abs(np.array(others) - first).max() < 0.08 < np.abs(versions[1] - versions[0]).max()
    assert not warps.upright(np.zeros((8, 8))).any()


@pytest.mark.parametrize(
    "build",
    [
        lambda: Convolution(1, 4, 5, 1),
        lambda: Pooling(1, 5, 2),
        lambda: TangentPenalty(Network.dense(2, 1), np.ones((3, 2)), np.ones((2, 2))),
    ],
)
def test_impossible_shapes_are_refused(build):
    with pytest.raises(EngineError):
        build()
