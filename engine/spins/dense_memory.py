"""Dense associative memory (Krotov and Hopfield): E = −Σ_μ F(ξ^μ · s), with F(x) = xⁿ or eˣ.

A steeper F lets the nearest pattern drown out the rest. With n = 2 it is Hebb's network again.
Beyond that the energy is no longer pairwise, so there is no weight matrix: the patterns are kept.
"""

import math

import numpy as np
from numba import njit

from engine.arrays import Array, Integers
from engine.spins.model import Spins
from engine.spins.recall import MOST_SWEEPS

EXPONENTIAL = math.inf  # the degree that stands for F(x) = eˣ


def interaction(size: int, degree: float) -> Array:
    """F(x) for x = −N … N, scaled so that F(N) = 1."""
    x = np.arange(-size, size + 1)
    return np.exp(x - size) if degree == EXPONENTIAL else (x / size) ** int(degree)


def dense_energy(s: Spins, patterns: Spins, degree: float) -> Array:
    """E = −Σ_μ F(ξ^μ · s), in units of one pattern's depth."""
    N = patterns.shape[1]
    return -interaction(N, degree)[s.astype(np.int64) @ patterns.T + N].sum(axis=-1)


def dense_capacity(size: int, degree: int) -> float:
    """About how many patterns are stored without an error: N^(n−1) / (2 (2n − 3)!! ln N)."""
    return size ** (degree - 1) / (2 * math.prod(range(1, 2 * degree - 2, 2)) * math.log(size))


def dense_settle(patterns: Spins, cues: Spins, degree: float, rng: np.random.Generator) -> Spins:
    """Flip one unit at a time, whenever that lowers the energy, until none does. Cues are (..., N)."""
    N = patterns.shape[1]
    states = cues.reshape(-1, N).copy()
    by_unit = np.ascontiguousarray(patterns.T)
    _descend(by_unit, states, interaction(N, degree), rng.permutation(N), MOST_SWEEPS)
    return states.reshape(cues.shape)


@njit(cache=True, nogil=True, fastmath=True)
def _descend(by_unit: Spins, states: Spins, F: Array, order: Integers, sweeps: int) -> None:
    N, P = by_unit.shape
    for s in states:
        x = np.full(P, N, dtype=np.int32)  # ξ^μ · s, as an index into F
        for i in range(N):
            for mu in range(P):
                x[mu] += by_unit[i, mu] * s[i]
        depth = F[x].sum()
        for _ in range(sweeps):
            before = depth
            for i in order:
                xi, change, flipped = by_unit[i], -2 * s[i], 0.0
                for mu in range(P):
                    flipped += F[np.uint32(x[mu] + change * xi[mu])]
                if flipped - depth > 1e-12 * abs(depth):  # a tie leaves the unit as it is
                    s[i], depth = -s[i], flipped
                    for mu in range(P):
                        x[mu] += change * xi[mu]
            if depth == before:
                break
