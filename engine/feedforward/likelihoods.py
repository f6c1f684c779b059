"""Output layers. Each pairs an output function with its negative log likelihood (section 5.2).

`a` holds the output activations, shape (..., K, N), and `t` the targets, shape (L, N).
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from engine.arrays import Array
from engine.objectives import Trial


class Likelihood(ABC):
    def target_columns(self, outputs: int) -> int:
        """L, the width of a target, for a network with K outputs."""
        return outputs

    @abstractmethod
    def output(self, a: Array) -> Array:
        """y = E[t | x], shape (..., L, N)."""

    @abstractmethod
    def error(self, a: Array, t: Array) -> Array:
        """E_n, shape (..., N)."""

    def total(self, a: Array, t: Array) -> Array:
        """Σ_n E_n, shape (...)."""
        total: Array = self.error(a, t).sum(axis=-1)
        return total

    def delta(self, a: Array, t: Array) -> Array:
        """δ_k = ∂E_n/∂a_k. This form holds for every matched pair of output and error."""
        return self.output(a) - t  # (5.18)

    @abstractmethod
    def curvature_root(self, a: Array, t: Array) -> Array:
        """Vectors r_c, shape (C, K, N), whose Σ_c r_c r_cᵀ is M or a positive stand-in for it."""

    def curvature(self, a: Array, t: Array) -> Array:
        """M_kk′ = ∂²E_n/∂a_k∂a_k′ (5.92), shape (K, K, N)."""
        return _from_roots(self.curvature_root(a, t))

    def total_and_delta(self, a: Array, t: Array) -> tuple[Array, Array]:
        """Both at once, for a likelihood in which they share most of their work."""
        return self.total(a, t), self.delta(a, t)

    def trial(self, a: Array, t: Array, *, roots: bool = False) -> Trial:
        """Σ_n E_n, and on request what a Gauss–Newton step needs: δ, and Σ_c r_c r_cᵀ or its `roots`."""

        def terms() -> tuple[Array, Array]:
            r = self.curvature_root(a, t)
            return self.delta(a, t), r if roots else _from_roots(r)

        return self.total(a, t), terms


@dataclass(frozen=True)
class Gaussian(Likelihood):
    """Linear outputs and β times the sum-of-squares error (5.14), without its constant."""

    beta: float = 1.0

    def output(self, a: Array) -> Array:
        return a

    def error(self, a: Array, t: Array) -> Array:
        miss = a - t
        error: Array = (0.5 * self.beta) * (miss * miss).sum(axis=-2)
        return error

    def total(self, a: Array, t: Array) -> Array:
        miss = a - t
        miss = miss.reshape(*miss.shape[:-2], miss.shape[-2] * miss.shape[-1])
        total: Array = (0.5 * self.beta) * np.vecdot(miss, miss)
        return total

    def delta(self, a: Array, t: Array) -> Array:
        return self.beta * (a - t)

    def curvature_root(self, a: Array, t: Array) -> Array:
        return one_seed_per_output(a, self.beta**0.5)

    def curvature(self, a: Array, t: Array) -> Array:
        return one_seed_per_output(a, self.beta)


@dataclass(frozen=True)
class Bernoulli(Likelihood):
    """Logistic outputs and the cross-entropy error (5.21), for targets in [0, 1]."""

    def output(self, a: Array) -> Array:
        return expit(a)

    def error(self, a: Array, t: Array) -> Array:
        softplus = np.maximum(a, 0) + np.log1p(np.exp(-np.abs(a)))  # ln(1 + eᵃ), for any a
        error: Array = (softplus - t * a).sum(axis=-2)
        return error

    def curvature_root(self, a: Array, t: Array) -> Array:
        y = expit(a)
        return one_seed_per_output(a, np.sqrt(y * (1 - y)))


@dataclass(frozen=True)
class Categorical(Likelihood):
    """Softmax outputs (5.25) and the cross-entropy error (5.24), for 1-of-K targets."""

    def output(self, a: Array) -> Array:
        return np.exp(log_softmax(a))

    def error(self, a: Array, t: Array) -> Array:
        error: Array = -(t * log_softmax(a)).sum(axis=-2)
        return error

    def curvature_root(self, a: Array, t: Array) -> Array:
        y = self.output(a)
        return np.sqrt(y)[:, None] * (one_seed_per_output(a) - y)  # M = diag(y) − yyᵀ


def log_softmax(a: Array) -> Array:
    """Over the units' axis. SciPy's costs more in checks than these small arrays do in sums."""
    shifted = a - a.max(axis=-2, keepdims=True)
    result: Array = shifted - np.log(np.exp(shifted).sum(axis=-2, keepdims=True))
    return result


def one_seed_per_output(a: Array, diagonal: Array | float = 1.0) -> Array:
    """A diagonal matrix at every point, by default the identity. Shape (K, K, N)."""
    outputs, points = a.shape[-2:]
    seeds = np.zeros((outputs * outputs, points))
    seeds[:: outputs + 1] = diagonal
    return seeds.reshape(outputs, outputs, points)


def _from_roots(roots: Array) -> Array:
    return np.einsum("ckn,cln->kln", roots, roots)
