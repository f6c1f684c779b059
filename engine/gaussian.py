"""The one-dimensional Gaussian."""

import numpy as np
from scipy.special import ndtri

from engine.arrays import Array


def deviations_holding(mass: float) -> float:
    """How many standard deviations either side of the mean hold this mass."""
    return float(ndtri(0.5 + mass / 2))


def log_density(t: Array, mean: Array | float, std: Array | float) -> Array:
    return -0.5 * ((t - mean) / std) ** 2 - np.log(std) - 0.5 * np.log(2 * np.pi)  # (1.46)
