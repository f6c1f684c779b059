"""The one loop that every optimiser runs under."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple, Protocol

import numpy as np

from engine.arrays import Array, EngineError
from engine.objectives import Objective

DIVERGED_BEYOND = 1e12  # times the starting error


class State(NamedTuple):
    w: Array
    value: Array
    gradient: Array
    evaluations: float  # passes through the whole data set so far
    memory: Any = None  # whatever the optimiser carries from step to step


class Optimiser(Protocol):
    def init(self, objective: Objective, w: Array) -> State: ...

    def step(self, objective: Objective, state: State, rng: np.random.Generator) -> State | None:
        """The next state, or None if no step lowers the error."""


class Stop(Enum):
    RUNNING = "is still running"
    CONVERGED = "converged"
    OUT_OF_STEPS = "used all its steps"
    STALLED = "found no lower point"
    DIVERGED = "diverged"


@dataclass(frozen=True, eq=False)
class Trajectory:
    """Row 0 is the start. A run that diverged ends at its last finite step."""

    weights: Array  # (steps + 1, W)
    values: Array
    evaluations: Array
    stop: Stop

    @property
    def steps(self) -> int:
        return len(self.values) - 1

    @property
    def final(self) -> Array:
        final: Array = self.weights[-1]
        return final


def minimise(
    objective: Objective,
    optimiser: Optimiser,
    start: Array,
    steps: int,
    rng: np.random.Generator | None = None,
    tolerance: float = 1e-6,
) -> Trajectory:
    """Take up to `steps` steps, stopping early once ‖∇E‖ ≤ tolerance · max(1, |E|)."""
    *_, trajectory = descend(objective, optimiser, start, steps, rng, tolerance, every=steps + 1)
    return trajectory


def descend(
    objective: Objective,
    optimiser: Optimiser,
    start: Array,
    steps: int,
    rng: np.random.Generator | None = None,
    tolerance: float = 1e-6,
    *,
    every: int,
) -> Iterator[Trajectory]:
    """`minimise` in instalments: the trajectory so far after `every` steps, and at the end."""
    rng = rng or np.random.default_rng(0)
    state = optimiser.init(objective, np.array(start, dtype=np.float64))
    if not math.isfinite(state.value):
        raise EngineError("The error is not finite at the starting weights.")
    first = float(state.value)
    ceiling = DIVERGED_BEYOND * max(1.0, abs(first))
    history = [(state.w, state.value, state.evaluations)]
    stop = Stop.RUNNING
    while stop is Stop.RUNNING:
        # Overflow is how divergence shows itself, and is reported as the reason for stopping.
        with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
            for _ in range(every):
                slope = math.sqrt(state.gradient.dot(state.gradient))
                # A diverging error outgrows its gradient, so it must not loosen the tolerance.
                if slope <= tolerance * max(1.0, abs(min(float(state.value), first))):
                    stop = Stop.CONVERGED
                elif len(history) > steps:
                    stop = Stop.OUT_OF_STEPS
                elif (following := optimiser.step(objective, state, rng)) is None:
                    stop = Stop.STALLED
                elif not (
                    abs(following.value) < ceiling and following.w.dot(following.w) < math.inf
                ):
                    stop = Stop.DIVERGED
                else:
                    state = following
                    history.append((state.w, state.value, state.evaluations))
                    continue
                break
        weights, values, evaluations = map(np.array, zip(*history, strict=True))
        yield Trajectory(weights, values, evaluations, stop)
