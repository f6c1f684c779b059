"""A network's error on a data set, as an objective."""

from copy import copy

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array, EngineError, as_table
from engine.feedforward import gauss_newton, sweeps
from engine.feedforward.likelihoods import Likelihood
from engine.feedforward.network import Network
from engine.objectives import Objective, Trial

# Numbers in one layer's signals that still fit in the processor's cache.
CHUNK = 98_304


class DataError(Objective):
    """E(w) = Σ_n E_n(w) (5.44), for inputs x (N, D) and targets t (N, L)."""

    def __init__(self, network: Network, likelihood: Likelihood, x: ArrayLike, t: ArrayLike):
        self.network, self.likelihood, self.scale = network, likelihood, 1.0
        # Column order, so that the sweeps' (units, N) view of the data is contiguous.
        self.x = np.asfortranarray(as_table(x, "x", network.inputs))
        self.t = np.asfortranarray(as_table(t, "t", likelihood.target_columns(network.outputs)))
        if len(self.x) != len(self.t):
            raise EngineError(f"There are {len(self.x)} inputs but {len(self.t)} targets.")
        self._suits_blocks = gauss_newton.suits_blocks(network)

    def value(self, w: Array) -> Array:
        if w.ndim == 1:
            return self._total(sweeps.forward(self.network, w, self.x))
        batch = w.reshape(-1, w.shape[-1])
        totals = [
            self._total(sweeps.forward(self.network, part, self.x)) for part in self._cut(batch)
        ]
        return np.concatenate(totals).reshape(w.shape[:-1])

    def value_and_gradient(self, w: Array) -> tuple[Array, Array]:
        signals = sweeps.forward(self.network, w, self.x)
        total, delta = self.likelihood.total_and_delta(signals.a[-1], self.t.T)
        return self.scale * total, self._gradient(w, signals, self.scale * delta)

    def backpropagate(self, w: Array) -> tuple[sweeps.Signals, list[Array]]:
        """Every a, z and δ."""
        signals = sweeps.forward(self.network, w, self.x)
        output_delta = self.scale * self.likelihood.delta(signals.a[-1], self.t.T)
        return signals, sweeps.backward(self.network, w, signals, output_delta)

    def trial(self, w: Array) -> Trial:
        """The curvature is the outer-product (Gauss–Newton) Σ_n B_nᵀ M_n B_n, never indefinite."""
        network, scale, t = self.network, self.scale, self.t.T
        signals = sweeps.forward(network, w, self.x)
        blocks = self._suits_blocks
        error, output_terms = self.likelihood.trial(signals.a[-1], t, roots=not blocks)

        def derivatives() -> tuple[Array, Array]:
            delta, curvature = output_terms()
            if scale != 1:
                delta, curvature = scale * delta, (scale if blocks else scale**0.5) * curvature
            if not blocks and curvature.size == len(self.x) == np.count_nonzero(curvature):
                # With one output, ∇E = Σ_n δ_n b_n comes from the same rows as H: one sweep fewer.
                b = gauss_newton.rows(network, w, signals, curvature[0])
                return b.dot(delta[0] / curvature[0, 0]), b.dot(b.T)
            route = gauss_newton.in_blocks if blocks else gauss_newton.by_rows
            return self._gradient(w, signals, delta), route(network, w, signals, curvature)

        return scale * error, derivatives

    def gauss_newton(self, w: Array) -> Array:
        return self.quadratic(w)[2]

    def hessian_times(self, w: Array, v: Array) -> Array:
        """Hv by the R operator (section 5.4.6), for v of shape (..., W). H is never formed."""
        network = self.network
        signals, deltas = self.backpropagate(w)
        r_signals = sweeps.r_forward(network, w, signals, v)
        curvature = self.scale * self.likelihood.curvature(signals.a[-1], self.t.T)
        r_output_delta = (curvature * r_signals.a[-1][..., None, :, :]).sum(axis=-2)  # (5.106)
        r_deltas = sweeps.r_backward(network, w, signals, deltas, r_signals, r_output_delta, v)
        return sweeps.r_weight_gradient(network, signals, deltas, r_signals, r_deltas)

    def hessian(self, w: Array) -> Array:
        """The exact Hessian: H times each column of the identity."""
        return np.concatenate([self.hessian_times(w, v) for v in self._cut(np.eye(len(w)))])

    def minibatch(self, size: int, rng: np.random.Generator) -> tuple[Objective, float]:
        if size >= len(self.x):
            return self, 1.0
        chosen = rng.permutation(len(self.x))[:size]
        share = size / len(self.x)
        batch = copy(self)
        batch.x, batch.t, batch.scale = self.x[chosen], self.t[chosen], self.scale / share
        return batch, share

    def _gradient(self, w: Array, signals: sweeps.Signals, output_delta: Array) -> Array:
        deltas = sweeps.backward(self.network, w, signals, output_delta)
        return sweeps.weight_gradient(self.network, signals, deltas)

    def _total(self, signals: sweeps.Signals) -> Array:
        return self.scale * self.likelihood.total(signals.a[-1], self.t.T)

    def _cut(self, batch: Array) -> list[Array]:
        """A batch of weight vectors, in pieces whose signals stay in the cache."""
        widest = max(layer.units for layer in self.network.layers)
        rows = max(1, CHUNK // max(1, widest * len(self.x)))
        return [batch[start : start + rows] for start in range(0, len(batch), rows)]
