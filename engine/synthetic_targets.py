"""Functions for a network to learn, of one input or of two, on (−1, 1)."""

from collections.abc import Callable

import numpy as np

from engine.arrays import Array
from engine.synthetic import sinusoid
from engine.synthetic_classes import even_square

CURVES: dict[str, Callable[[Array], Array]] = {
    "square": np.square,  # this and the next three are Fig. 5.3
    "sin": np.sin,
    "abs": np.abs,
    "step": lambda x: np.heaviside(x, 0.5),
    "period": sinusoid,
    "waves": lambda x: sinusoid(3 * x),
}

SURFACES: dict[str, Callable[[Array], Array]] = {
    "plane": lambda x: x.mean(axis=-1),
    "saddle": lambda x: x.prod(axis=-1),
    "bump": lambda x: 2 * np.exp(-3 * (x * x).sum(axis=-1)) - 1,
    "hills": lambda x: np.sin(1.5 * np.pi * x[..., 0] + np.pi / 2) * sinusoid(x[..., 1]),
}


def blip(x: Array, centre: float, width: float) -> Array:
    """A gentle slope with all its detail in one place: a peak and a trough, `width` from `centre`."""
    u = (x - centre) / width
    return 0.3 * x - u * np.exp(0.5 * (1 - u * u))


def noisy_curve(
    curve: Callable[[Array], Array], count: int, noise: float, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Evenly spaced x (N, 1), and t = curve(x) + N(0, noise²)."""
    x = np.linspace(-1, 1, count)
    return x[:, None], curve(x) + noise * rng.standard_normal(count)


def noisy_surface(
    surface: Callable[[Array], Array], count: int, noise: float, rng: np.random.Generator
) -> tuple[Array, Array]:
    """x (N, 2) all over the square, and t = surface(x) + N(0, noise²)."""
    x = 2 * even_square(np.arange(count), rng.random(2)) - 1
    return x, surface(x) + noise * rng.standard_normal(count)
