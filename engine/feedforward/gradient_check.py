"""Gradients by finite differences, and what they cost beside backpropagation (section 5.3.3)."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array
from engine.feedforward.error import DataError
from engine.feedforward.hessian_costs import forward_cost, gradient_cost
from engine.feedforward.network import Network
from engine.feedforward.sweeps import forward

Function = Callable[[Array], Array]  # (..., W) to (...)


def forward_differences(f: Function, w: Array, epsilon: ArrayLike) -> Array:
    """∇f from W + 1 values, wrong by O(ε). Shape (..., W) for ε of shape (...)."""
    step = np.asarray(epsilon)[..., None]
    return (f(w + step[..., None] * np.eye(len(w))) - f(w)) / step  # (5.68)


def central_differences(f: Function, w: Array, epsilon: ArrayLike) -> Array:
    """∇f from 2W values, wrong by O(ε²)."""
    step = np.asarray(epsilon)[..., None]
    nudges = step[..., None] * np.eye(len(w))
    return (f(w + nudges) - f(w - nudges)) / (2 * step)  # (5.69)


def relative_error(estimate: Array, exact: Array) -> Array:
    return np.linalg.norm(estimate - exact, axis=-1) / max(float(np.linalg.norm(exact)), 1e-300)


def in_single_precision(error: DataError) -> Function:
    """E(w), with every number rounded to 32 bits, as on a graphics card."""
    x: Any = error.x.astype(np.float32)
    t: Any = error.t.T.astype(np.float32)

    def value(w: Any) -> Array:
        a = forward(error.network, w.astype(np.float32), x).a[-1]
        return error.scale * error.likelihood.error(a, t).sum(axis=-1).astype(np.float64)

    return value


def gradient_costs(network: Network) -> dict[str, int]:
    """The multiplications that each method needs for one point's whole gradient."""
    one_pass = forward_cost(network, 1)
    return {
        "backprop": gradient_cost(network, 1),
        "forward": (network.size + 1) * one_pass,
        "central": 2 * network.size * one_pass,
    }
