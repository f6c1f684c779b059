"""Exact answers for small models, by listing every state."""

import numpy as np
from scipy.special import softmax

from engine.arrays import Array, EngineError, Integers
from engine.spins.dynamics import TIE
from engine.spins.model import SpinModel, Spins

MOST_UNITS = 22


def all_states(size: int) -> Spins:
    """Every state, shape (2^size, size). Row k is k in binary, unit 0 first, with 0 as −1."""
    if size > MOST_UNITS:
        raise EngineError(f"{size} units have too many states to list; the limit is {MOST_UNITS}.")
    states: Spins = 2 * np.indices((2,) * size, dtype=np.int8).reshape(size, 2**size).T - 1
    return states


def state_index(s: Spins) -> Integers:
    """Each state's row in `all_states`."""
    index: Integers = (s > 0) @ (1 << np.arange(s.shape[-1] - 1, -1, -1))
    return index


def boltzmann_distribution(model: SpinModel, temperature: float) -> Array:
    """P(s) ∝ exp(−E(s)/T) over `all_states`. At T = 0 the ground states share it equally."""
    energies = model.energy(all_states(model.size))
    excess = energies - energies.min()
    return softmax(-np.where(excess < TIE, 0.0, excess) / max(temperature, 1e-100))


def total_variation(p: Array, q: Array) -> Array:
    """½ Σ |p − q| over the last axis: the most that p and q differ on any event."""
    distance: Array = 0.5 * np.abs(p - q).sum(axis=-1)
    return distance
