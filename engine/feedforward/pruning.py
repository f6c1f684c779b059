"""Removing weights from a trained network, the least important first (section 5.4)."""

from collections.abc import Callable, Iterator

import numpy as np

from engine.arrays import Array, EngineError, Mask
from engine.feedforward.error import DataError
from engine.feedforward.hessians import diagonal_hessian
from engine.objectives import Restricted, WeightDecay
from engine.optimisers import LevenbergMarquardt, minimise

# From the error, the decay λ, the weights and which of them remain: a score for each that remains,
# and in each row the change to those weights that removes it.
Criterion = Callable[[DataError, float, Array, Mask], tuple[Array, Array]]


def by_size(error: DataError, decay: float, w: Array, kept: Mask) -> tuple[Array, Array]:
    return np.abs(w[kept]), -np.diag(w[kept])


def by_diagonal(error: DataError, decay: float, w: Array, kept: Mask) -> tuple[Array, Array]:
    """Optimal brain damage: the rise in error, ½ H_ii w_i², if no other weight moves."""
    saliency = 0.5 * (diagonal_hessian(error, w) + decay) * w**2
    return saliency[kept], -np.diag(w[kept])


def by_inverse(error: DataError, decay: float, w: Array, kept: Mask) -> tuple[Array, Array]:
    """Optimal brain surgeon: the rise, ½ w_i² / (H⁻¹)_ii, if the others move to make up for it."""
    if decay <= 0:
        raise EngineError("Pruning by the inverse Hessian needs some decay, or there may be none.")
    hessian = (error + WeightDecay(decay)).quadratic(w)[2]
    inverse = np.linalg.inv(hessian[np.ix_(kept, kept)])
    ratio = w[kept] / inverse.diagonal()
    return 0.5 * w[kept] * ratio, -ratio[:, None] * inverse


def prune(
    error: DataError, decay: float, w: Array, criterion: Criterion, retraining: int = 0
) -> Iterator[tuple[Array, Mask]]:
    """The weights, and which remain, after 0, 1, … W removals. Each is scored afresh.

    `retraining` is the number of Levenberg–Marquardt steps after each removal.
    """
    kept = np.ones(len(w), dtype=bool)
    yield w, kept
    while kept.any():
        scores, changes = criterion(error, decay, w, kept)
        least = scores.argmin()
        w = w + changes[least] @ np.eye(len(w))[kept]
        kept = kept & (np.arange(len(w)) != np.flatnonzero(kept)[least])
        w = np.where(kept, w, 0.0)
        if retraining and kept.any():
            rest = Restricted(error + WeightDecay(decay), np.zeros(len(w)), np.eye(len(w))[kept])
            w = rest.weights(minimise(rest, LevenbergMarquardt(1e-4), w[kept], retraining).final)
        yield w, kept
