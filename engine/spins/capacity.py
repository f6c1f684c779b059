"""Experiments on how much a memory holds, to set beside `mean_field`."""

import numpy as np

from engine.arrays import Array
from engine.spins.dynamics import run
from engine.spins.model import SpinModel, Spins
from engine.spins.recall import corrupted


def trial_cues(
    patterns: Spins, trials: int, noise: float, rng: np.random.Generator
) -> tuple[Spins, Spins]:
    """The first patterns, repeated if there are too few, and a noisy cue for each."""
    targets = patterns[np.arange(trials) % len(patterns)]
    return targets, corrupted(targets, noise, rng)


def paired_overlaps(states: Spins, targets: Spins) -> Array:
    """Each state's overlap with its own target."""
    return (states * targets).mean(axis=-1)


def held_at(
    model: SpinModel, memories: Spins, temperature: float, sweeps: int, rng: np.random.Generator
) -> Spins:
    """Start in each memory and stay at one temperature: (sweeps + 1, memories, N)."""
    return run(model, memories, np.full(sweeps, temperature), rng).states


def order_parameters(history: Spins) -> tuple[float, float]:
    """Of `held_at`'s second half: the overlap m with the start, and how frozen the units are, q.

    q = ⟨s_i⟩² is a product of two separate time averages, since squaring one would count its noise.
    """
    early, late = (part.mean(axis=0) for part in np.array_split(history[len(history) // 2 :], 2))
    m = np.abs(((early + late) / 2 * history[0]).mean(axis=-1))
    return float(m.mean()), float((early * late).mean())
