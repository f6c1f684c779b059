"""The one spin model: units s_i = ±1 with energy E = −½ sᵀJs − θᵀs."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from engine.arrays import Array, EngineError, Integers

Spins = NDArray[np.int8]  # (..., N), each ±1


@dataclass(frozen=True, eq=False)
class SpinModel:
    """J_ij is the weight from unit j into unit i, dense or sparse, with a zero diagonal.

    The dynamics accept an asymmetric J, but only a symmetric one makes them respect the energy.
    """

    couplings: Array | csr_array
    biases: Array

    def __post_init__(self) -> None:
        if self.couplings.shape != (self.size, self.size):
            raise EngineError(f"{self.size} biases need a {self.size} × {self.size} weight matrix.")
        if self.couplings.diagonal().any():
            raise EngineError("No unit may feed itself: the weights' diagonal must be zero.")

    @classmethod
    def unbiased(cls, couplings: Array | csr_array) -> "SpinModel":
        return cls(couplings, np.zeros(couplings.shape[0]))

    @classmethod
    def from_edges(cls, edges: Integers, weights: Array, biases: Array) -> "SpinModel":
        """A sparse symmetric model. `edges` has shape (E, 2) and names each pair once."""
        both_ways = np.concatenate([edges, edges[:, ::-1]])
        entries = (np.tile(weights, 2).astype(np.float64), (both_ways[:, 0], both_ways[:, 1]))
        return cls(csr_array(entries, shape=(len(biases), len(biases))), biases)

    @classmethod
    def from_binary(cls, weights: Array, biases: Array) -> "SpinModel":
        """The same distribution as 0/1 units x = (s + 1)/2 with E = −½ xᵀWx − bᵀx."""
        return cls(weights / 4, biases / 2 + weights.sum(axis=1) / 4)

    def to_binary(self) -> tuple[Array | csr_array, Array]:
        """W = 4J and b = 2θ − 2J·1. The two energies differ by a constant."""
        return 4 * self.couplings, 2 * self.biases - 2 * (self.couplings @ np.ones(self.size))

    @property
    def size(self) -> int:
        return len(self.biases)

    @property
    def factors(self) -> Array | None:
        """A thin F, if one is known whose FFᵀ is J off the diagonal. Then Fᵀs gives every field."""
        return None

    def field(self, s: Spins) -> Array:
        """h_i = Σ_j J_ij s_j + θ_i. Flipping unit i changes the energy by 2 s_i h_i."""
        columns = s.reshape(-1, self.size).T.astype(np.float64)
        field: Array = (self.couplings @ columns).T.reshape(s.shape) + self.biases
        return field

    def energy(self, s: Spins) -> Array:
        """E = −½ sᵀJs − θᵀs, shape (...)."""
        energy: Array = -0.5 * np.vecdot(s, self.field(s) + self.biases)
        return energy


def random_spins(shape: int | tuple[int, ...], rng: np.random.Generator) -> Spins:
    return np.where(rng.random(shape) < 0.5, 1, -1).astype(np.int8)
