"""Hamiltonian Monte Carlo (section 11.5) for p(w) ∝ exp(−E(w)), and a check of convergence."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.arrays import Array
from engine.objectives import Objective

TARGET_ACCEPTANCE = 0.8


@dataclass(frozen=True, eq=False)
class Transition:
    """Where the chains stand after one more trajectory."""

    w: Array  # (chains, W)
    acceptance: Array  # (chains,), the probability that the move had
    warming_up: bool


def leapfrog(
    objective: Objective, w: Array, r: Array, step: Array, count: int
) -> tuple[Array, Array]:
    """Position and momentum after `count` leapfrog steps, which are reversible and keep volume."""
    r = r - 0.5 * step * objective.gradient(w)  # (11.64)
    for remaining in range(count - 1, -1, -1):
        w = w + step * r  # (11.65)
        r = r - (step if remaining else 0.5 * step) * objective.gradient(w)  # (11.66)
    return w, r


def hmc(
    objective: Objective,
    starts: Array,
    rng: np.random.Generator,
    *,
    draws: int,
    warm_up: int,
    leapfrogs: int,
    step: float = 0.01,
) -> Iterator[Transition]:
    """Run one chain from each row of `starts`. Step lengths adapt during warm-up, then stay."""
    w, chains = starts, len(starts)
    energy = objective.value(w)
    log_step = np.full(chains, np.log(step))
    for iteration in range(warm_up + draws):
        r = rng.standard_normal(w.shape)
        # A varying step keeps a trajectory from returning to its start every time.
        steps = np.exp(log_step) * rng.uniform(0.7, 1.0, chains)
        with np.errstate(over="ignore", invalid="ignore"):  # an unstable trajectory is rejected
            proposal, final_r = leapfrog(objective, w, r, steps[:, None], leapfrogs)
            proposed_energy = objective.value(proposal)
            rise = proposed_energy - energy + 0.5 * (np.vecdot(final_r, final_r) - np.vecdot(r, r))
            acceptance = np.nan_to_num(np.exp(-np.maximum(rise, 0)))  # (11.67)
        accepted = rng.random(chains) < acceptance
        w = np.where(accepted[:, None], proposal, w)
        energy = np.where(accepted, proposed_energy, energy)
        if iteration < warm_up:
            log_step += (acceptance - TARGET_ACCEPTANCE) / (1 + iteration) ** 0.6
        yield Transition(w, acceptance, iteration < warm_up)


def split_r_hat(draws: Array) -> Array:
    """Gelman and Rubin's R-hat on half-chains, for draws of shape (draws, chains, ...).

    It is near 1 when the chains agree. Apply it to predictions, not to weights: chains in
    symmetric modes disagree on the weights while computing the same function.
    """
    half = len(draws) // 2
    halves = np.concatenate([draws[:half], draws[half : 2 * half]], axis=1)
    within = halves.var(axis=0, ddof=1).mean(axis=0)
    between = halves.mean(axis=0).var(axis=0, ddof=1)
    r_hat: Array = np.sqrt((half - 1) / half + between / np.maximum(within, 1e-300))
    return r_hat
