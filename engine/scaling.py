"""Moving data to and from the unit scale at which networks train well."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Array


@dataclass(frozen=True)
class Units:
    """original = centre + scale · standardised."""

    centre: float = 0.0
    scale: float = 1.0

    @classmethod
    def of(cls, values: Array) -> "Units":
        """The units in which these values have mean 0 and, unless constant, variance 1."""
        centre = float(values.mean())
        reach = float(np.abs(values - centre).max())
        if np.ptp(values) == 0:
            return cls(centre, abs(centre) or 1.0)
        return cls(centre, reach * float(((values - centre) / reach).std()))  # no square overflows

    def standardise(self, values: Array) -> Array:
        return (values - self.centre) / self.scale

    def restore(self, values: Array) -> Array:
        return self.centre + self.scale * values

    def restore_nll(self, nll: float) -> float:
        """A negative log density per point, from the standardised scale to the original."""
        return nll + float(np.log(self.scale))


def two_tone(grey: Array) -> Array:
    """+1 above and −1 below the threshold that best splits the values in two (Otsu's)."""
    ordered = np.sort(grey, axis=None)
    below = np.arange(1, len(ordered))
    apart = (ordered - ordered.mean()).cumsum()[:-1] ** 2 / (below * (len(ordered) - below))
    return np.where(grey > ordered[apart.argmax()], 1.0, -1.0)
