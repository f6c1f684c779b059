"""Generated regression data, whose truth is known.

Point n depends only on the generator and on n, so asking for more points keeps the first ones,
and changing the noise level rescales the same noise.
"""

import numpy as np

from engine.arrays import Array

GOLDEN = (5**0.5 - 1) / 2


def spread_out(count: int, rng: np.random.Generator) -> Array:
    """Points of (0, 1) that leave no wide gap at any count: steps of the golden ratio."""
    return (rng.random() + GOLDEN * np.arange(count)) % 1.0


def sinusoid(x: Array) -> Array:
    """One period of a sine on (−1, 1): the book's running example, centred."""
    return np.sin(np.pi * x)


def noisy_sinusoid(
    count: int, noise: float, rng: np.random.Generator, gap: float = 0.0
) -> tuple[Array, Array]:
    """x on (−1, 1) but outside (−gap, gap), and t = sin πx + N(0, noise²)."""
    u = 2 * spread_out(count, rng) - 1
    x = np.sign(u) * gap + (1 - gap) * u
    return x, sinusoid(x) + noise * rng.standard_normal(count)
