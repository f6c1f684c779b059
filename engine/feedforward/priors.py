"""Gaussian priors with a precision for each group of a two-layer network's weights."""

import numpy as np

from engine.arrays import Array, EngineError
from engine.feedforward.network import Network


def group_precisions(
    network: Network, weights: tuple[float, float], biases: tuple[float, float] = (0.0, 0.0)
) -> Array:
    """One α for each weight (5.123), from a pair for the two layers' weights and one for their biases.

    With the biases left free, `WeightDecay` of the result is (5.121).
    """
    if len(network.layers) != 2:
        raise EngineError("These groups are those of a network with one hidden layer.")
    layer = network.layer_of_weight()
    return np.where(network.is_bias(), np.take(biases, layer), np.take(weights, layer)).astype(
        float
    )


def prior_samples(alpha: Array, count: int, rng: np.random.Generator) -> Array:
    """Weights (count, W) from the prior. The same generator gives the same draws, rescaled."""
    if (alpha <= 0).any():
        raise EngineError("A prior with a precision of zero is improper, and cannot be sampled.")
    return rng.standard_normal((count, len(alpha))) / np.sqrt(alpha)


def prior_variance(
    x: Array, hidden: int, weights: tuple[float, float], biases: tuple[float, float]
) -> Array:
    """Var y(x) = 1/α₂ᵇ + (M/α₂ʷ) E[tanh² a], for one input, where a ~ N(0, x²/α₁ʷ + 1/α₁ᵇ)."""
    std = np.sqrt(x * x / weights[0] + 1 / biases[0])[..., None]
    # 1 − tanh² dies away within a few units, so one grid serves however wide the Gaussian is.
    step = 0.2 * np.minimum(std, 1.5)
    a = step * np.arange(-40, 41)
    mass = step * np.exp(-0.5 * (a / std) ** 2) / (std * np.sqrt(2 * np.pi))
    mean_square = 1 - (mass / np.cosh(a) ** 2).sum(axis=-1)
    return 1 / biases[1] + hidden / weights[1] * mean_square
