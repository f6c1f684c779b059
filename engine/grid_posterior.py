"""A posterior over one or two weights, computed exactly by summing over a grid."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from engine.arrays import Array
from engine.objectives import Objective


@dataclass(frozen=True, eq=False)
class GridPosterior:
    """p(w) ∝ exp(−E(w)) at evenly spaced weights (..., W), which must cover nearly all of it."""

    weights: Array
    mass: Array  # (...), adding up to one

    @classmethod
    def of(cls, energy: Objective, weights: Array) -> "GridPosterior":
        return cls(weights, softmax(-energy.value(weights), axis=None))

    def likely(self, share: float = 1 - 1e-4) -> "GridPosterior":
        """The fewest cells that hold this share of the mass, as a flat list."""
        kept = self.mass >= self.level(share)
        return GridPosterior(self.weights[kept], self.mass[kept] / self.mass[kept].sum())

    def level(self, share: float) -> float:
        """The height of the contour that encloses this share of the mass."""
        descending = np.sort(self.mass, axis=None)[::-1]
        return float(
            descending[min(int(descending.cumsum().searchsorted(share)), self.mass.size - 1)]
        )

    def moments(self, values: Array) -> tuple[Array, Array]:
        """The posterior mean and standard deviation of values (..., N), given at every cell."""
        flat, mass = values.reshape(self.mass.size, -1), self.mass.ravel()
        mean = mass @ flat  # (5.168)
        return mean, np.sqrt(mass @ (flat - mean) ** 2)
