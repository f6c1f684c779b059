"""The inverse Hessian (section 5.4.3), and retraining with one that has been kept."""

import numpy as np

from engine.arrays import Array, EngineError
from engine.objectives import Objective


def sequential_inverses(b: Array, alpha: float | Array) -> Array:
    """(αI + Σ b_n b_nᵀ)⁻¹ before and after each row of b (N, W), with nothing inverted.

    The shape is (N + 1, ..., W, W), for α of shape (...).
    """
    if np.any(np.asarray(alpha) <= 0):
        raise EngineError("The inverse needs α > 0 to start from: a zero matrix has none.")
    inverses = [np.eye(b.shape[1]) / np.asarray(alpha)[..., None, None]]  # H₀ = αI
    for b_n in b:
        mapped = inverses[-1] @ b_n
        shrunk = mapped / (1 + mapped @ b_n)[..., None]
        inverses.append(inverses[-1] - shrunk[..., :, None] * mapped[..., None, :])  # (5.89)
    return np.array(inverses)


def direct_inverse(b: Array, alpha: float | Array) -> Array:
    """(αI + Σ b_n b_nᵀ)⁻¹, shape (..., W, W). Singular values keep it accurate at small α."""
    padded = np.vstack([b, np.zeros((max(0, b.shape[1] - len(b)), b.shape[1]))])
    _, singular, axes = np.linalg.svd(padded, full_matrices=False)
    return (axes.T / (singular**2 + np.asarray(alpha)[..., None])[..., None, :]) @ axes


def newton_update(changed: Objective, w: Array, inverse: Array) -> Array:
    """The new minimum, to first order, after the error has changed a little around the old one, w.

    `inverse` is the old error's inverse Hessian, so the update costs one gradient.
    """
    return w - inverse @ changed.gradient(w)  # where the gradient (5.31) vanishes
