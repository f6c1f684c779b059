"""Every unit at once (Little's dynamics): each reads the old state, so the energy can rise.

At T = 0 symmetric weights end in a fixed point or a 2-cycle. At T > 0 the chain is not a Gibbs
sampler, and its stationary distribution is not Boltzmann's. A tie leaves the unit as it is.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logit

from engine.arrays import Array, EngineError
from engine.spins.dynamics import TIE
from engine.spins.model import SpinModel, Spins


def step(model: SpinModel, s: Spins, thresholds: Array | float = 0.0) -> Spins:
    """s_i ← sign(h_i − threshold_i), for all i together."""
    return np.where(s * (model.field(s) - thresholds) < -TIE, -s, s)


def run_synchronous(
    model: SpinModel, start: Spins, temperatures: ArrayLike, rng: np.random.Generator
) -> Spins:
    """The start (..., N), then the state after a step at each temperature: (steps + 1, ..., N)."""
    schedule = np.atleast_1d(np.asarray(temperatures, dtype=np.float64))
    if not (np.isfinite(schedule) & (schedule >= 0)).all():
        raise EngineError("Temperatures must be finite and not negative.")
    if start.shape[-1] != model.size or not (np.abs(start) == 1).all():
        raise EngineError(f"A state must be {model.size} values, each +1 or −1.")
    states = np.empty((len(schedule) + 1, *start.shape), dtype=np.int8)
    states[0] = start
    for k, T in enumerate(schedule):
        # h exceeds (T/2) logit(u) with probability σ(2h/T).
        thresholds = T / 2 * logit(rng.random(start.shape)) if T else 0.0
        states[k + 1] = step(model, states[k], thresholds)
    return states
