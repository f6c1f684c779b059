"""The same machine written for 0/1 units x = (s + 1)/2. `SpinModel.to_binary` gives its W and b."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from engine.arrays import Array
from engine.spins.model import Spins


def as_binary(s: Spins) -> Array:
    return (s > 0).astype(np.float64)


def binary_energy(weights: Array, biases: Array, x: Array) -> Array:
    """E = −½ xᵀWx − bᵀx, shape (...). It is the ±1 energy plus a constant."""
    return -0.5 * np.vecdot(x, x @ weights) - x @ biases


def binary_field(weights: Array, biases: Array, x: Array) -> Array:
    """y_i = Σ_j w_ij x_j + b_i, the energy saved by turning unit i on. It is twice the ±1 field."""
    return x @ weights.T + biases


def probability_on(field: ArrayLike, temperature: float) -> Array:
    """p(x_i = 1 | the rest) = σ(y_i/T). At T = 0, a step."""
    return expit(np.asarray(field, dtype=np.float64) / max(temperature, 1e-100))
