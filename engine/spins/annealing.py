"""Simulated annealing, and the barriers that it has to cross."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln

from engine.arrays import Array, Integers
from engine.spins.dynamics import probability_up, run
from engine.spins.model import SpinModel, Spins
from engine.spins.recall import descend_by_flips, settle


def flip_probability(energy_change: ArrayLike, temperature: ArrayLike) -> Array:
    """σ(−ΔE/T): a visited unit's chance of flipping. It is σ(2h/T) again, since ΔE = 2sh."""
    return probability_up(-np.asarray(energy_change) / 2, temperature)


def anneal(model: SpinModel, start: Spins, schedule: Array, rng: np.random.Generator) -> Spins:
    """A sweep at each temperature, then descent, so that every chain ends in a local minimum."""
    return settle(model, run(model, start, schedule, rng).final, rng)


@dataclass(frozen=True, eq=False)
class Cooled:
    """One chain of `anneal`, seen at even intervals."""

    sweeps: Array
    temperatures: Array  # of the sweep about to be made, or under way
    states: Spins


def watch_anneal(
    model: SpinModel, start: Spins, schedule: Array, looks_a_sweep: int, rng: np.random.Generator
) -> Cooled:
    hot = run(model, start, schedule, rng)
    cold = descend_by_flips(model, hot.final, rng)
    sweeps = np.arange((len(schedule) + cold.sweeps[-1]) * looks_a_sweep + 1) / looks_a_sweep
    during, after = np.split(sweeps, [len(schedule) * looks_a_sweep])
    states = [
        hot.after_updates((during * model.size).astype(int)),
        cold.states[cold.rows_at(after - len(schedule))],
    ]
    temperatures = np.append(schedule.repeat(looks_a_sweep), np.zeros(len(after)))
    return Cooled(sweeps, temperatures, np.concatenate(states))


def easiest_flips(model: SpinModel, start: Spins, end: Spins) -> Integers:
    """The units in which two states differ, always taking next the one that costs least."""
    units = np.flatnonzero(start != end)
    s = start[units].astype(np.float64)
    cost, J = 2 * s * model.field(start)[units], model.couplings[np.ix_(units, units)]
    order = np.empty(len(units), dtype=np.int64)
    for turn in range(len(units)):
        order[turn] = i = cost.argmin()
        cost -= 4 * s * J[:, i] * s[i]
        cost[i] = np.inf
    return units[order]


def free_energy_between(model: SpinModel, start: Spins, end: Spins, temperature: float) -> Array:
    """F_k = ⟨E⟩ − T ln C(n, k), over the states with k of the n differing units flipped.

    E is quadratic in s, so its mean over those states is a parabola in k, fixed by the two ends
    and by the mean cost of a first flip.
    """
    differs = start != end
    n = int(differs.sum())
    k = np.arange(n + 1)
    first, last = model.energy(np.array([start, end]))
    slope = (2 * start * model.field(start))[differs].sum() / max(n, 1)
    mean = first + slope * k + (last - first - slope * n) * k * (k - 1) / max(n * (n - 1), 1)
    return mean - temperature * (gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1))


def barrier(heights: Array) -> float:
    """The longest climb along a path: the most that it ever stands above an earlier point."""
    return float((heights - np.minimum.accumulate(heights)).max())
