"""Early stopping beside weight decay, for a quadratic error (section 5.5.2, exercise 5.25).

Along an eigenvector of the Hessian, each leaves the weights some share of the way from the origin
to the minimum. The shares add up to the effective number of parameters.
"""

import numpy as np

from engine.arrays import Array


def descent_shares(eigenvalues: Array, rate: float, steps: float | Array) -> Array:
    """After τ steps of gradient descent at the rate η."""
    return 1 - (1 - rate * eigenvalues) ** steps  # (5.197)


def decay_shares(eigenvalues: Array, decay: float | Array) -> Array:
    """At the minimum of E + ½λ‖w‖²."""
    return eigenvalues / (eigenvalues + decay)  # the terms of (3.91)


def matching_decay(rate: float, steps: float | Array) -> Array:
    """λ = 1/(ητ). Both then learn the directions stiffer than λ, and leave the softer ones."""
    return 1 / (rate * np.asarray(steps, dtype=np.float64))


def parameters_after(hessian: Array, rate: float, steps: int) -> float:
    """The effective number of parameters after τ steps of descent.

    A direction so stiff that one step overshoots it counts once, like any other that is learned.
    """
    eigenvalues = np.linalg.eigvalsh(hessian).clip(0, 1 / rate)
    return float(descent_shares(eigenvalues, rate, steps).sum())


def parameters_under(hessian: Array, decay: float) -> float:
    """The effective number of parameters under weight decay: γ of (3.91)."""
    return float(decay_shares(np.linalg.eigvalsh(hessian).clip(0), decay).sum())
