"""The Ising model: a periodic square lattice with J = 1 between neighbours, and one field for all.

On a checkerboard, squares of one colour are neighbours only of the other. So a whole colour can be
updated together and it is still Gibbs sampling, which lets the processor take many units a step.
"""

from dataclasses import dataclass

import numpy as np
from numba import njit
from numpy.typing import ArrayLike, NDArray

from engine.arrays import Array, EngineError
from engine.spins.dynamics import probability_up
from engine.spins.model import SpinModel, Spins

Bytes = NDArray[np.uint8]
Words = NDArray[np.uint32]

NEIGHBOUR_SUMS = np.array([-4, -2, 0, 2, 4])


@dataclass(frozen=True, eq=False)
class LatticeRun:
    """Row k is the lattice after sweep k + 1. Energy and magnetisation are for each spin."""

    states: Spins  # (sweeps, L, L), or only the last of them
    energies: Array
    magnetisations: Array

    @property
    def final(self) -> Spins:
        final: Spins = self.states[-1]
        return final


def ising_model(side: int, field: float = 0.0) -> SpinModel:
    """The same lattice as a general model, its units numbered row by row."""
    sites = np.arange(side**2).reshape(side, side)
    bonds = [np.column_stack([sites.flat, np.roll(sites, -1, axis).flat]) for axis in (0, 1)]
    return SpinModel.from_edges(np.vstack(bonds), np.ones(2 * side**2), np.full(side**2, field))


def checkerboard(
    start: Spins,
    temperatures: ArrayLike,
    rng: np.random.Generator,
    field: ArrayLike = 0.0,
    *,
    keep_states: bool = True,
) -> LatticeRun:
    """One sweep at each temperature, from `start` (L, L). `field` may change with each sweep too."""
    schedule, fields = np.broadcast_arrays(np.atleast_1d(temperatures), field)
    if not (schedule.size and (schedule > 0).all() and np.isfinite(schedule + fields).all()):
        raise EngineError("The lattice needs temperatures above zero, and a finite field.")
    side = len(start)
    if start.shape != (side, side) or side % 2 or not side or not (np.abs(start) == 1).all():
        raise EngineError("A lattice must be a square with an even side, of values +1 or −1.")
    # A spin has 0 to 4 neighbours up, so a sweep needs only five probabilities.
    chances = probability_up(NEIGHBOUR_SUMS + fields[:, None], schedule[:, None])
    tables = np.round(chances * 2**31).astype(np.uint32)
    keys = rng.integers(2**32, size=(len(schedule), 2), dtype=np.uint32)
    states = np.empty((len(schedule) if keep_states else 1, side, side), dtype=np.int8)
    ups, unlike = _sweeps(start, tables, keys, states) / side**2
    magnetisations = 2 * ups - 1
    # Each spin has two bonds, worth −1 when their ends agree and +1 when they differ.
    return LatticeRun(states, 2 * unlike - 2 - fields * magnetisations, magnetisations)


def averages(
    start: Spins, temperature: float, rng: np.random.Generator, settle: int, sweeps: int
) -> tuple[float, float]:
    """The mean energy and mean |magnetisation| in zero field, after `settle` sweeps are left out."""
    run = checkerboard(start, np.full(settle + sweeps, temperature), rng, keep_states=False)
    return float(run.energies[settle:].mean()), float(np.abs(run.magnetisations[settle:]).mean())


@njit(cache=True, nogil=True)
def _sweeps(start: Spins, tables: Words, keys: Words, states: Spins) -> NDArray[np.int64]:
    """Fill in `states`. Returns each sweep's count of up spins, and of bonds between unlike spins.

    The grid is flat, holds 0 or 1, and has a border that repeats its far sides. Every inner loop
    is then one straight pass with no branch, which the compiler turns into vector instructions.
    """
    side, width = len(start), len(start) + 2
    work = np.zeros((5, width * width), dtype=np.uint8)
    grid, halfway, needed, black, inside = work[0], work[1], work[2], work[3], work[4]
    for row in range(side):
        for column in range(side):
            site = (row + 1) * width + column + 1
            grid[site], black[site], inside[site] = start[row, column] > 0, (row + column) % 2, 1
    _wrap(grid, width)
    counts = np.empty((2, len(tables)), dtype=np.int64)
    for sweep in range(len(tables)):
        _draw(tables[sweep], keys[sweep], needed)
        _update(grid, halfway, needed, black, 0, width)
        _update(halfway, grid, needed, black, 1, width)
        counts[0, sweep], counts[1, sweep] = _count(grid, inside, width)
        kept = sweep - (len(tables) - len(states))
        for row in range(side if kept >= 0 else 0):
            cells, spins = grid[(row + 1) * width + 1 :], states[kept, row]
            for column in range(side):
                spins[column] = 2 * cells[column] - 1
    return counts


@njit(cache=True, nogil=True)
def _draw(table: Words, key: Words, needed: Bytes) -> None:
    """Each site's coin, as the number of up neighbours that it takes for that coin to land up.

    The coin is a keyed hash of the site's number: a generator's draws would have to come in turn.
    """
    p0, p1, p2, p3, p4 = table[0], table[1], table[2], table[3], table[4]
    first, second = key[0], key[1]
    for site in range(len(needed)):
        u = np.uint32(_mix(np.uint32(_mix(np.uint32(site + first)) ^ second)) >> 1)
        needed[site] = (u >= p0) + (u >= p1) + (u >= p2) + (u >= p3) + (u >= p4)


@njit(cache=True, nogil=True, inline="always")
def _mix(x: np.uint32) -> np.uint32:
    """MurmurHash3's 32-bit finaliser. The casts stop Numba from widening to 64 bits."""
    x = np.uint32(np.uint32(x ^ (x >> 16)) * np.uint32(0x85EBCA6B))
    x = np.uint32(np.uint32(x ^ (x >> 13)) * np.uint32(0xC2B2AE35))
    return np.uint32(x ^ (x >> 16))


@njit(cache=True, nogil=True)
def _update(old: Bytes, new: Bytes, needed: Bytes, black: Bytes, colour: int, width: int) -> None:
    """Resample the squares of one colour, and copy the others."""
    above, left, here = old, old[width - 1 :], old[width:]
    right, below = old[width + 1 :], old[2 * width :]
    result, bar, shade, turn = new[width:], needed[width:], black[width:], np.uint8(colour)
    for i in range(len(below)):
        up, same = np.uint8(np.uint8(above[i] + left[i] + right[i] + below[i]) >= bar[i]), here[i]
        result[i] = up if shade[i] == turn else same
    _wrap(new, width)


@njit(cache=True, nogil=True)
def _wrap(grid: Bytes, width: int) -> None:
    square = grid.reshape(width, width)
    for k in range(1, width - 1):
        square[0, k], square[-1, k] = square[-2, k], square[1, k]
        square[k, 0], square[k, -1] = square[k, -2], square[k, 1]


@njit(cache=True, nogil=True)
def _count(grid: Bytes, inside: Bytes, width: int) -> tuple[int, int]:
    right, below = grid[1:], grid[width:]
    ups = unlike = np.uint32(0)
    for i in range(len(below)):
        ups = np.uint32(ups + (inside[i] & grid[i]))
        differ = (inside[i] & (grid[i] ^ right[i])) + (inside[i] & (grid[i] ^ below[i]))
        unlike = np.uint32(unlike + np.uint8(differ))
    return int(ups), int(unlike)
