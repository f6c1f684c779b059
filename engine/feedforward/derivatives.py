"""A network's outputs, and their derivatives with respect to inputs and weights."""

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array, as_table
from engine.feedforward.likelihoods import Gaussian, Likelihood, one_seed_per_output
from engine.feedforward.network import Network
from engine.feedforward.sweeps import Signals, backward, forward, weight_gradient_by_point


def predict(
    network: Network, w: Array, x: ArrayLike, likelihood: Likelihood | None = None
) -> Array:
    """y(x, w) (5.7), shape (..., N, K). With no likelihood, the output activations a_k."""
    a = forward(network, w, as_table(x, "x", network.inputs)).a[-1]
    return (likelihood or Gaussian()).output(a).mT


def weight_jacobian(network: Network, w: Array, x: ArrayLike) -> Array:
    """∂a_k/∂w at every point, shape (N, K, W). For one output, row n is the book's b_n."""
    signals, deltas = _output_sensitivities(network, w, x)
    return weight_gradient_by_point(network, signals, deltas).transpose(2, 0, 1)


def input_jacobian(network: Network, w: Array, x: ArrayLike) -> Array:
    """J_ki = ∂a_k/∂x_i (5.70) at every point, shape (N, K, D)."""
    _, deltas = _output_sensitivities(network, w, x)
    jacobian = network.layers[0].pull_back(network.split(w)[0], deltas[0])  # (5.73)
    return np.ascontiguousarray(jacobian.transpose(2, 0, 1))


def _output_sensitivities(network: Network, w: Array, x: ArrayLike) -> tuple[Signals, list[Array]]:
    """∂a_k/∂a_j (5.74): backpropagation seeded with each output in turn, and no targets."""
    signals = forward(network, w, as_table(x, "x", network.inputs))
    return signals, backward(network, w, signals, one_seed_per_output(signals.a[-1]))
