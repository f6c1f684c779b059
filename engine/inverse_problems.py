"""Problems whose forward direction is a function, and whose inverse is not (section 5.6)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Array, Integers
from engine.synthetic import spread_out

CELLS = (np.arange(4096) + 0.5) / 4096  # of t, for integrals over it


@dataclass(frozen=True)
class FoldedCurve:
    """x = t + fold · sin 2πt + U(−noise, noise), for t uniform on (0, 1) (Fig. 5.19).

    Past a fold of 1/2π the curve doubles back, and some x come from three different t.
    """

    fold: float = 0.3
    noise: float = 0.1

    def effect(self, t: Array) -> Array:
        return t + self.fold * np.sin(2 * np.pi * t)

    def sample(
        self, count: int, rng: np.random.Generator, rounding: float = 0
    ) -> tuple[Array, Array]:
        """x and t. With `rounding`, t is recorded to the nearest multiple of it."""
        t = spread_out(count, rng)
        x = self.effect(t) + self.noise * rng.uniform(-1, 1, count)
        return x, rounding * np.round(t / rounding) if rounding else t

    def density(self, x: Array | float, t: Array) -> Array:
        """p(t | x), which is uniform over every t that the noise could have carried to x."""
        possible = (np.abs(self.effect(t) - x) <= self.noise) & (t >= 0) & (t <= 1)
        low, high = self._causes(x)
        return possible * len(CELLS) / np.maximum(high - low, 1)

    def moments(self, x: Array) -> tuple[Array, Array]:
        """The mean and variance of t at each x. NaN where no t leads to x."""
        low, high = self._causes(x)
        sums = np.cumsum(np.append(0, CELLS[self._by_effect[0]]) ** [[1], [2]], axis=1)
        mean, square = (sums[:, high] - sums[:, low]) / np.where(high > low, high - low, np.nan)
        return mean, np.maximum(square - mean**2, 0)

    def _causes(self, x: Array | float) -> Integers:
        """The run of cells, in the order of their effects, that can lead to x."""
        return np.searchsorted(self._by_effect[1], np.array([x - self.noise, x + self.noise]))

    @cached_property
    def _by_effect(self) -> tuple[Integers, Array]:
        effects = self.effect(CELLS)
        order = np.argsort(effects, kind="stable")
        return order, effects[order]


@dataclass(frozen=True)
class Arm:
    """Two links in a plane (Fig. 5.18). Angles (..., 2) are the shoulder's and the elbow's bend."""

    upper: float = 1.0
    lower: float = 0.7
    shoulder: tuple[float, float] = (0.0, np.pi)
    bend: float = 2.3  # the furthest that the elbow turns either way

    def joints(self, angles: Array) -> Array:
        """The shoulder, the elbow and the hand, shape (..., 3, 2)."""
        headings = np.cumsum(angles, axis=-1)
        links = np.stack([np.cos(headings), np.sin(headings)], -1) * [[self.upper], [self.lower]]
        return np.concatenate([0 * links[..., :1, :], np.cumsum(links, axis=-2)], axis=-2)

    def hand(self, angles: Array) -> Array:
        return self.joints(angles)[..., -1, :]

    def miss(self, angles: Array, target: Array) -> Array:
        return np.linalg.norm(self.hand(angles) - target, axis=-1)

    def solutions(self, hand: Array) -> Array:
        """Both sets of angles (..., 2, 2) that reach `hand`, NaN where the joints do not allow one."""
        squared = np.vecdot(hand, hand)
        cosine = (squared - self.upper**2 - self.lower**2) / (2 * self.upper * self.lower)
        elbow = np.arccos(np.clip(cosine, -1, 1))[..., None] * np.array([-1.0, 1.0])
        bearing = np.pi / 2 - np.arctan2(hand[..., :1], hand[..., 1:])  # with its cut straight down
        lead = np.arctan2(self.lower * np.sin(elbow), self.upper + self.lower * np.cos(elbow))
        shoulder, (low, high) = bearing - lead, self.shoulder
        within = (low <= shoulder) & (shoulder <= high) & (np.abs(elbow) <= self.bend)
        allowed = within & (np.abs(cosine) <= 1)[..., None]
        return np.where(allowed[..., None], np.stack([shoulder, elbow], axis=-1), np.nan)

    def outline(self, side: int) -> Array:
        """The edge (n, 2) of what the hand can reach with the elbow bent to one side, −1 or 1."""
        (low, high), bend = self.shoulder, side * self.bend
        corners = np.array([[low, 0], [high, 0], [high, bend], [low, bend], [low, 0]])
        return self.hand(np.linspace(corners[:-1], corners[1:], 40, axis=1).reshape(-1, 2))

    def sample(self, count: int, noise: float, rng: np.random.Generator) -> tuple[Array, Array]:
        """The hand's places and the measured angles, for poses uniform within the joints' limits."""
        poses, errors = rng.spawn(2)
        low, high = self.shoulder
        angles = poses.uniform((low, -self.bend), (high, self.bend), (count, 2))
        return self.hand(angles), angles + noise * errors.standard_normal((count, 2))
