"""A layer is a map a = Wz + b, together with the transposes that backpropagation needs.

Signals have shape (..., units, N), one column a data point. `w` is the layer's own part of
the weight vector, shape (..., size).
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from engine.arrays import Array, Mask
from engine.feedforward.activations import LINEAR, Activation

SMALL = 64  # rows, below which a product's cost is mostly the call's, and `dot` halves that


class Layer(Protocol):
    @property
    def inputs(self) -> int: ...

    @property
    def units(self) -> int: ...

    @property
    def activation(self) -> Activation: ...

    @property
    def size(self) -> int:
        """The number of weights, biases included."""

    @property
    def fan_in(self) -> int:
        """The number of inputs that feed one unit."""

    def is_bias(self) -> Mask: ...

    def apply(self, w: Array, z: Array, *, bias: bool = True) -> Array:
        """Wz + b, or Wz alone."""

    def pull_back(self, w: Array, delta: Array) -> Array:
        """Wᵀδ."""

    def gradient(self, z: Array, delta: Array, *, bias: bool = True) -> Array:
        """Σ_n δ_n z_nᵀ, shape (..., size). With `bias` off, the biases' entries are zero."""

    def gradient_by_point(self, z: Array, delta: Array, *, bias: bool = True) -> Array:
        """The terms of that sum, shape (..., size, N)."""


@dataclass(frozen=True)
class Dense:
    """Every unit sees every input. Unit j's weights are stored together: w_j0, w_j1, ..."""

    inputs: int
    units: int
    activation: Activation = LINEAR

    @property
    def size(self) -> int:
        return self.units * (self.inputs + 1)

    @property
    def fan_in(self) -> int:
        return self.inputs

    def matrix(self, w: Array) -> Array:
        """w_ji as (..., units, 1 + inputs). Column 0 holds the biases, as in (5.8)."""
        return w.reshape(*w.shape[:-1], self.units, self.inputs + 1)

    def is_bias(self) -> Mask:
        mask: Mask = np.arange(self.size) % (self.inputs + 1) == 0
        return mask

    def apply(self, w: Array, z: Array, *, bias: bool = True) -> Array:
        if z.ndim == 2:  # every network of a batch reads the same z, so one product serves all
            a = _product(w.reshape(-1, self.inputs + 1), with_bias_input(z, bias))  # (5.8)
            return a if w.ndim == 1 else a.reshape(*w.shape[:-1], self.units, z.shape[-1])
        matrix = self.matrix(w)
        a = _product(matrix[..., 1:], z)
        if bias:
            a += matrix[..., :1]  # (5.2)
        return a

    def pull_back(self, w: Array, delta: Array) -> Array:
        return _product(self.matrix(w)[..., 1:].mT, delta)

    def gradient(self, z: Array, delta: Array, *, bias: bool = True) -> Array:
        gradient = _product(delta, with_bias_input(z, bias).mT)  # (5.53), summed over points
        return gradient.reshape(*gradient.shape[:-2], self.size)

    def gradient_by_point(self, z: Array, delta: Array, *, bias: bool = True) -> Array:
        terms = delta[..., :, None, :] * with_bias_input(z, bias)[..., None, :, :]  # (5.53)
        return terms.reshape(*terms.shape[:-3], self.size, terms.shape[-1])


def with_bias_input(z: Array, z0: float = 1.0) -> Array:
    """z with the constant z_0 on top, which turns a bias into an ordinary weight."""
    shape = z.shape
    extended = np.empty((*shape[:-2], shape[-2] + 1, shape[-1]), z.dtype)
    extended[..., 0, :] = z0
    extended[..., 1:, :] = z
    return extended


def _product(matrix: Array, signal: Array) -> Array:
    """`matrix @ signal`, by the quickest route."""
    if signal.ndim == matrix.ndim == 2 and len(matrix) < SMALL:
        product: Array = matrix.dot(signal)
        return product
    # With one column the product is an outer product, for which `@` is several times slower.
    return matrix * signal if matrix.shape[-1] == 1 else matrix @ signal
