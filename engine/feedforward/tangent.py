"""Tangent propagation (section 5.5.4), and Tikhonov regularisation as a case of it (5.5.5)."""

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array, EngineError, as_table
from engine.feedforward import sweeps
from engine.feedforward.likelihoods import one_seed_per_output
from engine.feedforward.network import Network
from engine.objectives import Objective, Trial


class TangentPenalty(Objective):
    """λΩ (5.128), for inputs x (N, D) and tangents τ (N, D), or (T, N, D) for T transformations.

    It needs no targets. The Jacobian is that of the output activations a_k. For regression that is
    the book's; for a classifier it keeps the penalty alive where the outputs y_k have saturated.
    """

    def __init__(self, network: Network, x: ArrayLike, tau: ArrayLike, strength: float = 1.0):
        self.network, self.strength = network, strength
        self.x = np.asfortranarray(as_table(x, "x", network.inputs))
        tangents = np.asarray(tau, dtype=np.float64)
        if tangents.shape[-2:] != self.x.shape or not np.isfinite(tangents).all():
            raise EngineError(f"The tangents must be finite, and shaped like x: {self.x.shape}.")
        self.tau = np.ascontiguousarray(tangents.reshape(-1, *self.x.shape).mT).mT

    def value(self, w: Array) -> Array:
        return self._total(self._sweep(w[..., None, :])[1].a[-1])

    def value_and_gradient(self, w: Array) -> tuple[Array, Array]:
        """∂Ω/∂w = Σ_k R{a_k} R{∂a_k/∂w}, where R differentiates along τ.

        So backpropagation is seeded with R{a_k}, held fixed, and differentiated along τ in turn.
        """
        network, w = self.network, w[..., None, :]  # an axis for the transformations
        signals, r_signals = self._sweep(w)
        seed = r_signals.a[-1]  # Σ_i J_ki τ_i (5.126)
        deltas = sweeps.backward(network, w, signals, seed)
        r_deltas = sweeps.r_backward(network, w, signals, deltas, r_signals, np.zeros_like(seed))
        gradient = sweeps.r_weight_gradient(network, signals, deltas, r_signals, r_deltas)
        return self._total(seed), self.strength * gradient.sum(axis=-2)

    def trial(self, w: Array) -> Trial:
        """Ω is a sum of squares, so it has an outer-product Hessian: seed each output in turn."""
        network = self.network
        signals, r_signals = self._sweep(w)
        seeds = one_seed_per_output(signals.a[-1])[:, None]
        deltas = sweeps.backward(network, w, signals, seeds)
        r_deltas = sweeps.r_backward(network, w, signals, deltas, r_signals, np.zeros_like(seeds))
        b = sweeps.weight_gradient_by_point(network, signals, r_deltas)
        b = b + sweeps.weight_gradient_by_point(network, r_signals, deltas, bias=False)
        slopes = r_signals.a[-1]
        gradient = (b @ slopes.swapaxes(0, 1)[..., None]).sum(axis=(0, 1, 3))
        outer_product = (b @ b.mT).sum(axis=(0, 1))
        return self._total(slopes), lambda: (
            self.strength * gradient,
            self.strength * outer_product,
        )

    def _sweep(self, w: Array) -> tuple[sweeps.Signals, sweeps.Signals]:
        signals = sweeps.forward(self.network, w, self.x)
        return signals, sweeps.r_forward(self.network, w, signals, tau=self.tau)

    def _total(self, slopes: Array) -> Array:
        return (0.5 * self.strength) * (slopes * slopes).sum(axis=(-3, -2, -1))  # (5.128)


def tikhonov(network: Network, x: ArrayLike, strength: float) -> TangentPenalty:
    """(λ/2) Σ_n ‖∇y‖² (5.135): the tangent penalty, with one tangent along each input."""
    table = as_table(x, "x", network.inputs)
    axes = np.eye(network.inputs)[:, None, :].repeat(len(table), axis=1)
    return TangentPenalty(network, table, axes, strength)


def noisy_copies(
    x: ArrayLike, t: ArrayLike, deviation: float, pairs: int, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Each point 2 · `pairs` times, at x ± ξ with ξ ~ N(0, deviation²), keeping its target.

    The mirror images make ξ average to exactly zero, as the expansion (5.131) assumes.
    """
    x, t = as_table(x, "x"), as_table(t, "t")
    xi = deviation * rng.standard_normal((pairs, *x.shape))
    return np.concatenate([*(x + xi), *(x - xi)]), np.tile(t, (2 * pairs, 1))
