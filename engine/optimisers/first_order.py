"""Methods that step along the gradient by a set learning rate (section 5.2.4).

Their `init` and `step` broadcast, so one state can carry many starts.
"""

import math
from dataclasses import dataclass

import numpy as np

from engine.arrays import Array
from engine.objectives import Objective
from engine.optimisers.loop import State


@dataclass(frozen=True)
class GradientDescent:
    """Batch descent (5.41); with a batch size, minibatch SGD (5.43); with momentum, heavy ball."""

    rate: float
    momentum: float = 0.0
    batch_size: int | None = None

    def init(self, objective: Objective, w: Array) -> State:
        return _start(objective, w, self.batch_size, np.zeros_like(w))

    def step(self, objective: Objective, state: State, rng: np.random.Generator) -> State:
        gradient, cost = _estimate(objective, state, self.batch_size, rng)
        velocity = self.momentum * state.memory - self.rate * gradient
        w = state.w + velocity  # (5.41)
        return State(w, *objective.value_and_gradient(w), state.evaluations + cost, velocity)


@dataclass(frozen=True)
class Adam:
    """Each weight's step is its mean gradient over its root-mean-square gradient."""

    rate: float
    batch_size: int | None = None
    mean_memory: float = 0.9
    square_memory: float = 0.999

    def init(self, objective: Objective, w: Array) -> State:
        return _start(objective, w, self.batch_size, (0, np.zeros_like(w), np.zeros_like(w)))

    def step(self, objective: Objective, state: State, rng: np.random.Generator) -> State:
        gradient, cost = _estimate(objective, state, self.batch_size, rng)
        count, mean, square = state.memory
        count += 1
        mean = mean + (1 - self.mean_memory) * (gradient - mean)
        square = square + (1 - self.square_memory) * (gradient * gradient - square)
        # Both averages start at zero; the divisors remove that bias.
        spread = np.sqrt(square / (1 - self.square_memory**count)) + 1e-8
        w = state.w - self.rate / (1 - self.mean_memory**count) * mean / spread
        memory = (count, mean, square)
        return State(w, *objective.value_and_gradient(w), state.evaluations + cost, memory)


def stability_limit(hessian: Array, momentum: float = 0.0) -> float:
    """The learning rate above which batch descent leaves a minimum with this Hessian."""
    steepest = float(np.linalg.eigvalsh(hessian)[-1])
    return 2 * (1 + momentum) / steepest if steepest > 0 else math.inf


def _start(objective: Objective, w: Array, batch_size: int | None, memory: object) -> State:
    return State(w, *objective.value_and_gradient(w), 1.0 if batch_size is None else 0.0, memory)


def _estimate(
    objective: Objective, state: State, batch_size: int | None, rng: np.random.Generator
) -> tuple[Array, float]:
    """The gradient to follow, and its cost. The full error in `state` is only for the record."""
    if batch_size is None:
        return state.gradient, 1.0
    batch, share = objective.minibatch(batch_size, rng)
    return batch.gradient(state.w), share
