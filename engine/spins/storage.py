"""Rules that turn patterns ξ, shape (P, N), into symmetric weights with a zero diagonal."""

from collections.abc import Callable

import numpy as np

from engine.arrays import Array
from engine.spins.model import SpinModel, Spins

STORKEY_BLOCK = 32


def hebb(patterns: Spins) -> Array:
    """J = (1/N) Σ ξξᵀ. A diagonal would let every unit vote for itself, and hide errors."""
    xi = patterns.astype(np.float64)
    return _without_diagonal(xi.T @ xi / xi.shape[1])


def storkey(patterns: Spins) -> Array:
    """ΔJ_ij = (ξ_i ξ_j − ξ_i h_ji − h_ij ξ_j)/N, with h_ij = Σ_{k≠i,j} J_ik ξ_k, pattern by pattern.

    With h = Jξ that is J ← gJ + uξᵀ + ξuᵀ off the diagonal, for g = 1 + 2/N and u = (ξ/2 − h)/N.
    A block's rank-two terms are kept as vectors and added to J together, which is far faster.
    """
    N = patterns.shape[1]
    J, g = np.zeros((N, N)), 1 + 2 / N
    for first in range(0, len(patterns), STORKEY_BLOCK):
        block = patterns[first : first + STORKEY_BLOCK].astype(np.float64)
        earlier, u, diagonal = block @ J, np.zeros_like(block), np.zeros(N)
        for k, xi in enumerate(block):
            h = g**k * (earlier[k] + (block @ xi) @ u + (u @ xi) @ block - diagonal * xi)
            u[k] = (xi / 2 - h) / (N * g ** (k + 1))
            diagonal += 2 * u[k] * xi
        J += np.vstack([u, block]).T @ np.vstack([block, u])
        J *= g ** len(block)
        _without_diagonal(J)
    return J


def pseudo_inverse(patterns: Spins) -> Array:
    """J = Ξ⁺Ξ projects onto the patterns' span, so each is a fixed point however alike they are.

    Once they span everything the projection is I, and no weight is left off the diagonal.
    """
    xi = patterns.astype(np.float64)
    few = len(xi) < xi.shape[1]
    values, vectors = np.linalg.eigh(xi @ xi.T if few else xi.T @ xi)
    kept = values > 1e-10 * values.max()
    basis = xi.T @ (vectors[:, kept] / np.sqrt(values[kept])) if few else vectors[:, kept]
    return _without_diagonal(basis @ basis.T)


RULES: dict[str, Callable[[Spins], Array]] = {
    "hebb": hebb,
    "storkey": storkey,
    "pseudo_inverse": pseudo_inverse,
}


class _FewPatterns(SpinModel):
    """Hebb's network, which remembers that J = ξᵀξ/N. Its J is read-only, so that stays true."""

    def __init__(self, patterns: Spins):
        super().__init__(hebb(patterns), np.zeros(patterns.shape[1]))
        np.asarray(self.couplings).flags.writeable = False
        self._factors = np.ascontiguousarray(patterns.T) / np.sqrt(self.size)

    @property
    def factors(self) -> Array:
        return self._factors


def store(patterns: Spins, rule: str = "hebb") -> SpinModel:
    """The Hopfield network that holds `patterns` by one of `RULES`."""
    P, N = patterns.shape
    # Overlaps cost P at every visit. J costs N at every flip, and more once it outgrows the cache.
    if rule == "hebb" and 0 < P <= N * min(N / 12_000, 1 / 7):
        return _FewPatterns(patterns)
    # J is symmetric, and in column order a sweep reads a unit's outgoing weights without a copy.
    return SpinModel.unbiased(RULES[rule](patterns).T)


def aligned_fields(model: SpinModel, patterns: Spins) -> Array:
    """ξ_i h_i with the network in each pattern. Where it is negative, that unit flips."""
    return patterns * model.field(patterns)


def _without_diagonal(J: Array) -> Array:
    np.fill_diagonal(J, 0)
    return J
