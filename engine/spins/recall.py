"""Recall: damaging a pattern, letting the network settle, and naming what it settled in."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from engine.arrays import Array, EngineError, Integers
from engine.spins.dynamics import run
from engine.spins.model import SpinModel, Spins
from engine.spins.synchronous import step

RECALLED = 0.95  # the overlap from which a state counts as a pattern
MOST_SWEEPS = 500
SWEEPS_A_CHECK = 6


def overlaps(s: Spins, patterns: Spins) -> Array:
    """m_μ = (1/N) Σ_i ξ_i^μ s_i, shape (..., P): 1 at a pattern, −1 at its inverse."""
    return s.astype(np.float64) @ patterns.T.astype(np.float64) / s.shape[-1]


def corrupted(patterns: Spins, share: float, rng: np.random.Generator) -> Spins:
    """Each pattern with exactly that share flipped. A larger share flips the same units and more."""
    turn = rng.random(patterns.shape).argsort(axis=-1)
    return np.where(turn < round(share * patterns.shape[-1]), -patterns, patterns)


def mixture(patterns: Spins) -> Spins:
    """The majority vote, sign(Σ ξ), over axis −2. A tie follows the first pattern."""
    votes = patterns.sum(axis=-2) + patterns[..., 0, :] / 2
    return np.sign(votes).astype(np.int8)


def settle(model: SpinModel, start: Spins, rng: np.random.Generator) -> Spins:
    """Where descent, one unit at a time, stops for each start (..., N)."""
    states = start.reshape(-1, model.size).copy()
    moving = np.arange(len(states))
    for _ in range(0, MOST_SWEEPS, SWEEPS_A_CHECK):
        *_, before, after = run(model, states[moving], np.zeros(SWEEPS_A_CHECK), rng).states
        states[moving] = after
        moving = moving[(before != after).any(axis=1)]
        if not len(moving):
            return states.reshape(start.shape)
    raise EngineError(f"Descent had not stopped after {MOST_SWEEPS} sweeps.")


@dataclass(frozen=True, eq=False)
class Descent:
    """One recall. Row 0 is the cue, and the last row is where it ended."""

    states: Spins  # (rows, N)
    sweeps: Array  # (rows,): when each state was reached
    flipped: Integers  # (rows,): the one unit that changed, or −1 where there is no such unit
    period: int  # 1 at a fixed point, 2 in a 2-cycle

    def rows_at(self, sweeps: Array) -> Integers:
        """The row that holds at each of those times."""
        return np.searchsorted(self.sweeps, sweeps, side="right") - 1

    def by_sweeps(self) -> "Descent":
        """Only the states between one sweep and the next."""
        sweeps = np.arange(self.sweeps[-1] + 1)
        rows = self.rows_at(sweeps)
        return Descent(self.states[rows], sweeps, np.full(len(rows), -1), self.period)


def descend_by_flips(model: SpinModel, cue: Spins, rng: np.random.Generator) -> Descent:
    """s_i ← sign(h_i), one unit at a time in random order. There is a row for every flip.

    The last row follows the first whole sweep in which nothing flipped.
    """
    units, updates, s = [np.array([-1])], [np.array([0])], cue
    for first in range(0, MOST_SWEEPS, SWEEPS_A_CHECK):
        ran = run(model, s, np.zeros(SWEEPS_A_CHECK), rng)
        for k, order in enumerate(ran.order):
            turns = np.flatnonzero((ran.states[k] != ran.states[k + 1])[order])
            if not len(turns):
                flipped = np.concatenate([*units, [-1]])
                sweeps = np.append(np.concatenate(updates) / model.size, first + k + 1)
                return Descent(along_flips(cue, flipped[1:]), sweeps, flipped, 1)
            units.append(order[turns])
            updates.append((first + k) * model.size + turns + 1)
        s = ran.final
    raise EngineError(f"Descent had not stopped after {MOST_SWEEPS} sweeps.")


def descend_together(model: SpinModel, cue: Spins) -> Descent:
    """s ← sign(h) for all units at once, until a state comes round again."""
    states = [cue]
    for sweep in range(1, MOST_SWEEPS):
        states.append(step(model, states[-1]))
        for period in (1, 2):
            if sweep >= period and (states[-1] == states[-1 - period]).all():
                sweeps = np.arange(sweep + 1.0)
                return Descent(np.array(states), sweeps, np.full(sweep + 1, -1), period)
    raise EngineError(f"No state had come round again after {MOST_SWEEPS} sweeps.")


def along_flips(start: Spins, units: Integers) -> Spins:
    """The start, then the state after flipping each of `units` in turn. −1 flips nothing."""
    signs = np.where(np.append(-1, units)[:, None] == np.arange(len(start)), -1, 1).astype(np.int8)
    return start * np.cumprod(signs, axis=0, dtype=np.int8)


class Kind(IntEnum):
    MEMORY = 0
    INVERSE = 1
    MIXTURE = 2
    OTHER = 3


@dataclass(frozen=True, eq=False)
class Identity:
    """What states (..., N) are."""

    kind: Integers  # (...): a `Kind`
    ranked: Integers  # (..., P): the patterns, by the size of their overlap
    signs: Integers  # (..., P): the signs of those overlaps, in that order
    parts: Integers  # (...): how many of them make up the best match
    match: Array  # (...): the overlap with that match


def identify(s: Spins, patterns: Spins) -> Identity:
    """Match states to the nearest pattern, and to the vote of the nearest 3, 5 or 7, with signs."""
    m = overlaps(s, patterns)
    ranked = np.argsort(-np.abs(m), axis=-1, kind="stable")
    signs = np.where(np.take_along_axis(m, ranked, axis=-1) < 0, -1, 1)
    signed = patterns[ranked[..., :7]] * signs[..., :7, None].astype(np.int8)
    sizes = np.arange(1, signed.shape[-2] + 1, 2)
    matches = np.stack([(mixture(signed[..., :n, :]) * s).mean(axis=-1) for n in sizes], axis=-1)
    parts, match = sizes[matches.argmax(axis=-1)], matches.max(axis=-1)
    kind = np.select(
        [match < RECALLED, parts > 1, signs[..., 0] < 0],
        [Kind.OTHER, Kind.MIXTURE, Kind.INVERSE],
        Kind.MEMORY,
    )
    return Identity(kind, ranked, signs, parts, match)
