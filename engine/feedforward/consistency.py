"""What a change of units does to a network's weights, and to their decay (section 5.5.1)."""

from dataclasses import dataclass

from engine.arrays import Array, EngineError
from engine.feedforward.network import Network


@dataclass(frozen=True)
class ChangeOfUnits:
    """x → ax + b (5.115) for every input, and t → ct + d (5.118) for every target."""

    a: float = 1.0
    b: float = 0.0
    c: float = 1.0
    d: float = 0.0

    def __post_init__(self) -> None:
        if self.a == 0 or self.c == 0:
            raise EngineError("A scale of zero is no change of units: it erases the data.")

    def inputs(self, x: Array) -> Array:
        return self.a * x + self.b

    def targets(self, t: Array) -> Array:
        return self.c * t + self.d

    def weights(self, network: Network, w: Array) -> Array:
        """The weights (..., W) that compute the same function in the new units."""
        matrices = [matrix.copy() for matrix in network.matrices(w)]
        first, last = matrices[0], matrices[-1]
        first[..., 0] -= self.b / self.a * first[..., 1:].sum(axis=-1)  # (5.117)
        first[..., 1:] /= self.a  # (5.116)
        last[..., 1:] *= self.c  # (5.119)
        last[..., 0] = self.c * last[..., 0] + self.d  # (5.120)
        return network.join(matrices)

    def decays(self, first: float, second: float) -> tuple[float, float]:
        """The λ₁ and λ₂ that leave the penalty (5.121) unchanged.

        The first printing has a^½ and c^−½. The squared error grows by c², so the minimum is kept
        only if β is divided by c² as well.
        """
        return first * self.a**2, second / self.c**2
