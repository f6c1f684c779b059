"""One optimiser from many starts, and where each of them ends."""

from copy import deepcopy

import numpy as np

from engine.arrays import Array, Integers
from engine.objectives import Objective
from engine.optimisers.first_order import Adam, GradientDescent
from engine.optimisers.loop import DIVERGED_BEYOND, Optimiser, minimise

UNSETTLED, DIVERGED = -1, -2  # the fates that are not a minimum's index


def moves_in_step(optimiser: Optimiser) -> bool:
    """Whether one state can carry many starts. A line search is different for each."""
    return isinstance(optimiser, GradientDescent | Adam)


def paths_from(
    objective: Objective, optimiser: Optimiser, starts: Array, steps: int, rng: np.random.Generator
) -> Array:
    """Weights of shape (steps + 1, starts, W), NaN once a run has diverged.

    Every start sees the same minibatches, so each path is the one it would have taken alone.
    """
    paths = np.empty((steps + 1, *starts.shape))
    if not isinstance(optimiser, GradientDescent | Adam):
        for index, start in enumerate(starts):
            run = minimise(objective, optimiser, start, steps, deepcopy(rng), tolerance=1e-4)
            paths[:, index] = run.final
            paths[: run.steps, index] = run.weights[:-1]
        return paths
    state, paths[0] = optimiser.init(objective, starts), starts
    values = np.empty(paths.shape[:2])
    values[0] = state.value
    with np.errstate(over="ignore", invalid="ignore"):
        for step in range(1, steps + 1):
            state = optimiser.step(objective, state, rng)
            paths[step], values[step] = state.w, state.value
    bounded = np.abs(values) < DIVERGED_BEYOND * np.maximum(1.0, np.abs(values[0]))
    paths[~np.logical_and.accumulate(bounded)] = np.nan
    return paths


def fates(paths: Array, minima: Array, radius: float) -> tuple[Integers, Integers]:
    """Each path's minimum (or `UNSETTLED`, `DIVERGED`), and the step at which that was decided.

    A path has settled from the step after which it stays within `radius` of one minimum.
    """
    nearest = np.linalg.norm(paths[-1][:, None] - minima, axis=-1).argmin(axis=1)
    offsets = paths - minima[nearest]
    away = np.vecdot(offsets, offsets) > radius**2
    lost = np.isnan(paths[..., 0])
    settled_at = (away * np.arange(1, len(paths) + 1)[:, None]).max(axis=0)
    fate = np.select([lost[-1], away[-1]], [DIVERGED, UNSETTLED], nearest)
    return fate, np.where(lost[-1], lost.argmax(axis=0), settled_at)
