"""Generated classes in the square (−1, 1)²: inputs x (N, 2) and labels (N,) from 0 to K − 1.

Labels take turns, so any run of points is balanced. Noise is the standard deviation of a Gaussian
jitter of the inputs. As in `synthetic`, more points keep the first ones, and noise rescales.
"""

from collections.abc import Callable

import numpy as np

from engine.arrays import Array, Integers

Labelled = tuple[Array, Integers]


def circles(count: int, noise: float, rng: np.random.Generator, classes: int = 2) -> Labelled:
    """A disc inside rings."""
    labels, u, v, jitter = _draws(count, noise, rng, classes)
    band = 0.9 / (classes - 0.4)  # 60% of each is filled
    radius = band * (labels + 0.6 * np.sqrt(u))
    return _polar(radius, 2 * np.pi * v) + jitter, labels


def xor(count: int, noise: float, rng: np.random.Generator, classes: int = 2) -> Labelled:
    """Opposite quadrants share a class. With K classes, opposite sectors out of 2K do."""
    labels, u, v, jitter = _draws(count, noise, rng, classes)
    sector = labels + classes * (np.arange(count) // classes % 2)
    angle = np.pi / classes * (sector + 0.08 + 0.84 * v)
    to_the_edge = 1 / np.maximum(np.abs(np.cos(angle)), np.abs(np.sin(angle)))
    return _polar(to_the_edge * (0.15 + 0.75 * np.sqrt(u)), angle) + jitter, labels


def blobs(count: int, noise: float, rng: np.random.Generator, classes: int = 2) -> Labelled:
    """A round cloud for each class, which straight lines can separate."""
    labels, u, v, jitter = _draws(count, noise, rng, classes)
    centres = _polar(np.full(count, 0.55), np.pi / 4 + 2 * np.pi * labels / classes)
    return centres + _polar(0.33 * u**0.7, 2 * np.pi * v) + jitter, labels


def spirals(count: int, noise: float, rng: np.random.Generator, classes: int = 2) -> Labelled:
    """Interleaved arms, which lie equally far apart for any number of classes."""
    labels, u, _, jitter = _draws(count, noise, rng, classes)
    along = u**0.7  # the outer turns are longer, and need more of the points
    angle = 2 * np.pi * (3 * along + labels) / classes
    return _polar(0.08 + 0.84 * along, angle) + jitter, labels


CLASS_SHAPES: dict[str, Callable[[int, float, np.random.Generator, int], Labelled]] = {
    shape.__name__: shape for shape in (circles, xor, blobs, spirals)
}


def one_of_k(labels: Integers, classes: int) -> Array:
    """The 1-of-K targets that a softmax output needs, shape (N, K)."""
    targets: Array = np.eye(classes)[labels]
    return targets


def even_square(index: Integers, start: Array) -> Array:
    """Points of (0, 1)², shape (N, 2), that leave no wide gap however many are taken."""
    plastic = 1.324717957244746  # to the square what the golden ratio is to the line
    return (start + index[:, None] / np.array([plastic, plastic**2])) % 1.0


def _draws(
    count: int, noise: float, rng: np.random.Generator, classes: int
) -> tuple[Integers, Array, Array, Array]:
    """Labels, two coordinates that cover (0, 1)² evenly within each class, and the jitter."""
    turn, labels = np.divmod(np.arange(count), classes)
    u, v = even_square(turn, rng.random((classes, 2))[labels]).T
    return labels, u, v, noise * rng.standard_normal((count, 2))


def _polar(radius: Array, angle: Array) -> Array:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])
