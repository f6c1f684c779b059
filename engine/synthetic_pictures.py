"""Generated two-colour pictures of any size, with ink as +1."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Array, Mask
from engine.spins.dynamics import run
from engine.spins.image_field import denoising_field
from engine.spins.model import Spins, random_spins

Places = NDArray[np.complex128]

PRIOR_COUPLING = 0.4  # just short of 0.44, where one colour takes over the whole picture

# Pen strokes through points of the unit square, each written as across + down·j.
BAYES = (
    (0.1 + 0.42j, 0.1 + 0.1j, 0.23 + 0.1j, 0.27 + 0.18j, 0.21 + 0.26j, 0.1 + 0.26j),
    (0.21 + 0.26j, 0.28 + 0.34j, 0.24 + 0.42j, 0.1 + 0.42j),
    (0.41 + 0.42j, 0.53 + 0.1j, 0.65 + 0.42j),
    (0.44 + 0.35j, 0.62 + 0.35j),
    (0.71 + 0.1j, 0.81 + 0.27j, 0.91 + 0.1j),
    (0.81 + 0.27j, 0.81 + 0.42j),
    (0.42 + 0.58j, 0.22 + 0.58j, 0.22 + 0.9j, 0.42 + 0.9j),
    (0.22 + 0.74j, 0.38 + 0.74j),
    (0.77 + 0.58j, 0.61 + 0.58j, 0.56 + 0.66j, 0.61 + 0.74j, 0.73 + 0.74j),
    (0.73 + 0.74j, 0.78 + 0.82j, 0.73 + 0.9j, 0.56 + 0.9j),
)


def letters(side: int, rng: np.random.Generator) -> Spins:
    """A word in thick strokes."""
    return _ink(_distance_to_word(side) < 0.04)


def thin_letters(side: int, rng: np.random.Generator) -> Spins:
    """The same word, in strokes about one pixel wide."""
    return _ink(_distance_to_word(side) <= 0.55 / side)


def flower(side: int, rng: np.random.Generator) -> Spins:
    """Five petals on a narrow stem."""
    z = _centres(side)
    head = z - (0.5 + 0.38j)
    petals = np.abs(head) < 0.25 + 0.08 * np.sin(-5 * np.angle(head))
    leaf = np.abs(z - (0.54 + 0.88j)) + np.abs(z - (0.82 + 0.74j)) < 0.345
    return _ink(petals | leaf | (_distance(z, 0.5 + 0.5j, 0.5 + 0.95j) < 0.03))


def islands(side: int, rng: np.random.Generator) -> Spins:
    """Where a sum of random waves is high. The seed gives the same map at every size."""
    z, waves = _centres(side), rng.normal(0, 9, (24, 2))
    phases = rng.uniform(0, 2 * np.pi, len(waves))
    height = np.cos(np.dstack([z.real, z.imag]) @ waves.T + phases).sum(axis=-1)
    return _ink(height > np.quantile(height, 0.6))


def prior_draw(side: int, rng: np.random.Generator) -> Spins:
    """A sample of (8.42) with no data term: the one kind of picture for which the model is right."""
    prior = denoising_field(np.zeros((side, side), np.int8), PRIOR_COUPLING, 0.0)
    sampled = run(prior, random_spins(side**2, rng), np.ones(80), rng, shuffle=False)
    return sampled.final.reshape(side, side).copy()


def blank(side: int, rng: np.random.Generator) -> Spins:
    return np.full((side, side), -1, dtype=np.int8)


PICTURES: dict[str, Callable[[int, np.random.Generator], Spins]] = {
    picture.__name__: picture
    for picture in (letters, thin_letters, flower, islands, prior_draw, blank)
}


def _centres(side: int) -> Places:
    along = (np.arange(side) + 0.5) / side
    return along + 1j * along[:, None]


def _distance_to_word(side: int) -> Array:
    z = _centres(side)
    return np.min([_distance(z, *ends) for stroke in BAYES for ends in pairwise(stroke)], axis=0)


def _distance(z: Places, start: complex, end: complex) -> Array:
    """From each point to the nearest point of a line segment."""
    along = np.clip(((z - start) / (end - start)).real, 0, 1)
    return np.abs(z - start - along * (end - start))


def _ink(mask: Mask) -> Spins:
    return np.where(mask, 1, -1).astype(np.int8)
