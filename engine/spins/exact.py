"""Exact answers for small models, by listing every state."""

import numpy as np
from scipy.special import log_softmax, softmax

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
    return boltzmann_law(model.energy(all_states(model.size)), temperature)


def boltzmann_law(energies: Array, temperature: float) -> Array:
    """exp(−E/T)/Z for a list of energies. Adding a constant to all of them changes nothing."""
    excess = energies - energies.min()
    return softmax(-np.where(excess < TIE, 0.0, excess) / max(temperature, 1e-100))


def both_ways(s: Spins, unit: int) -> Spins:
    """The state with that unit off and with it on, shape (2, N)."""
    pair = np.stack([s, s])
    pair[:, unit] = -1, 1
    return pair


def conditional_from_joint(model: SpinModel, s: Spins, unit: int, temperature: float) -> float:
    """p(s_i = +1 | the rest) = P(on, rest) / [P(off, rest) + P(on, rest)], for T > 0.

    It never forms the field. The ratio is taken in logs, since both terms may underflow.
    """
    log_joint = log_softmax(-model.energy(all_states(model.size)) / temperature)
    off, on = log_joint[state_index(both_ways(s, unit))]
    return float(np.exp(on - np.logaddexp(off, on)))


def visit_shares(states: Spins, lengths: Integers) -> Array:
    """The share of a chain's first n states (steps, N) that fell on each of `all_states`.

    There is a row for each n in `lengths`, which ascend from 1 or more.
    """
    count, visited = 2 ** states.shape[-1], state_index(states[: lengths[-1]])
    stretch = np.repeat(np.arange(len(lengths)), np.diff(lengths, prepend=0))
    visits = np.bincount(stretch * count + visited, minlength=len(lengths) * count)
    return visits.reshape(-1, count).cumsum(axis=0) / lengths[:, None]


def total_variation(p: Array, q: Array) -> Array:
    """½ Σ |p − q| over the last axis: the most that p and q differ on any event."""
    distance: Array = 0.5 * np.abs(p - q).sum(axis=-1)
    return distance


def typical_states(law: Array, count: int) -> Spins:
    """States at evenly spaced quantiles of laws (..., 2^N): a sample with no noise, (..., count, N)."""
    rows = law.reshape(-1, law.shape[-1])
    # Each law adds up to 1, so one running total serves them all.
    quantiles = (np.arange(len(rows) * count) + 0.5) / count
    index = np.searchsorted(rows.cumsum(), quantiles) % rows.shape[1]
    return all_states(rows.shape[1].bit_length() - 1)[index.reshape(*law.shape[:-1], count)]
