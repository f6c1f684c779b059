"""Linear models with fixed basis functions (5.1), to set against a network that moves its own."""

import numpy as np

from engine.arrays import Array
from engine.feedforward.network import Network


def even_basis(family: str, count: int, x: Array) -> Array:
    """φ_j(x), shape (N, count): "tanh" or "gaussian" ones spread over (−1, 1), or "polynomial"."""
    if family == "polynomial":  # Chebyshev's span the same functions as powers, and stay apart
        return np.cos(np.arccos(x.clip(-1, 1))[:, None] * np.arange(1, count + 1))
    a = even_units(count) @ np.stack([np.ones_like(x), x])
    return (np.tanh(a) if family == "tanh" else np.exp(-0.5 * a * a)).T


def even_units(count: int) -> Array:
    """A bias and a weight for each unit, which make it as wide as its share of (−1, 1)."""
    centres = (2 * np.arange(count) + 1) / count - 1
    return count / 2 * np.column_stack([-centres, np.ones(count)])


def linear_fit(basis: Array, t: Array, decay: float) -> Array:
    """The bias and the weights that minimise the sum of squares plus weight decay (3.28)."""
    design = np.column_stack([np.ones(len(t)), basis])
    return np.linalg.solve(design.T @ design + decay * np.eye(design.shape[1]), design.T @ t)


def linear_prediction(basis: Array, w: Array) -> Array:
    return w[0] + basis @ w[1:]  # (5.1)


def as_network(count: int, x: Array, t: Array, decay: float) -> tuple[Network, Array]:
    """The best model with fixed tanh units, as a network. Training it sets the units free."""
    network = Network.dense(1, count, 1)
    output = linear_fit(even_basis("tanh", count, x), t, decay)
    return network, network.join([even_units(count), output[None]])
