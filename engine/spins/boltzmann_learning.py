"""Learning and unlearning: Δw_ij = η (⟨x_i x_j⟩ clamped − ⟨x_i x_j⟩ free), at T = 1.

With every unit free in the second phase, this is gradient descent on KL(data ‖ machine). With the
inputs clamped to the data's inputs, it descends the same divergence for p(outputs | inputs).
Clamping them at random, a popular shortcut, is that rule only if the data's inputs are uniform.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import entr

from engine.arrays import Array, EngineError
from engine.objectives import Objective
from engine.optimisers.loop import State, descend
from engine.spins.boltzmann_machine import (
    FREE,
    BoltzmannMachine,
    check_distribution,
    every_statistic,
    sample_phase,
    settle,
)

PUBLISHED_SLIPS = (0.15, 0.05)  # Ackley, Hinton and Sejnowski's noisy clamping


def second_phase(machine: BoltzmannMachine, data: Array, unlearning: str) -> Array:
    """What is clamped while unlearning: nothing ("free"), the data's "inputs", or "random" inputs."""
    inputs = data.reshape(2**machine.inputs, -1).sum(axis=1)
    phases = {"free": FREE, "inputs": inputs, "random": np.full(len(inputs), 1 / len(inputs))}
    if unlearning not in phases:
        raise EngineError(f"Unlearning must be one of {', '.join(phases)}, not {unlearning!r}.")
    return phases[unlearning]


@dataclass(frozen=True, eq=False)
class Divergence(Objective):
    """KL(data ‖ machine) over the visible units, in nats, or that of the outputs given the inputs."""

    machine: BoltzmannMachine
    data: Array  # a probability for each state of the visible units
    conditional: bool = False

    def __post_init__(self) -> None:
        check_distribution(self.machine, self.data)

    @cached_property
    def given(self) -> Array:
        return second_phase(self.machine, self.data, "inputs" if self.conditional else "free")

    @cached_property
    def entropy(self) -> float:
        return float(entr(self.data).sum() - entr(self.given).sum())

    def phases(self, w: Array) -> tuple[Array, Array, Array]:
        """The divergence, and the exact mean statistics of the clamped and the free phase."""
        statistics = every_statistic(self.machine)
        scores = w @ statistics.T
        clamped, log_clamped = settle(scores, self.data)
        free, log_free = settle(scores, self.given)
        return log_free - log_clamped - self.entropy, clamped @ statistics, free @ statistics

    def value_and_gradient(self, w: Array) -> tuple[Array, Array]:
        value, clamped, free = self.phases(w)
        return value, free - clamped


def mean_statistics(machine: BoltzmannMachine, w: Array, clamps: Array) -> Array:
    """⟨x_i x_j⟩ and ⟨x_i⟩ in any phase, exactly, shape (..., W)."""
    statistics = every_statistic(machine)
    return settle(w @ statistics.T, clamps)[0] @ statistics


def starting_weights(
    machine: BoltzmannMachine,
    data: Array,
    jitter: float,
    rng: np.random.Generator,
    *,
    correlations: bool = False,
) -> Array:
    """Zero, or Hebb's rule on the ±1 data, plus noise. Both codings start as the same machine."""
    spins = replace(machine, binary=False)
    w = jitter * rng.standard_normal(machine.size)
    if correlations:
        # At zero weights the hidden units are fair coins, and so correlate with nothing.
        w += mean_statistics(spins, np.zeros(machine.size), data) / machine.visible
    return machine.weights_of(spins.model(w))


@dataclass(frozen=True)
class Rule:
    """`runs` annealed runs estimate each phase. With none, the phases are exact."""

    rate: float
    unlearning: str = "free"
    runs: int = 0
    signs: bool = False  # step by the full rate, in the direction of the difference
    slips: tuple[float, float] = (0.0, 0.0)  # noise in the sampled clamped phase

    def change(self, clamped: Array, free: Array) -> Array:
        """Learn what happens with the data, and unlearn what happens without."""
        difference = clamped - free
        return self.rate * (np.sign(difference.round(12)) if self.signs else difference)


@dataclass(frozen=True, eq=False)
class Learning:
    """Row k is the machine after k cycles, and the statistics that it then measured."""

    weights: Array  # (cycles + 1, W)
    divergences: Array  # exact, whatever the rule; conditional unless unlearning is free
    clamped: Array
    free: Array


def learn(
    machine: BoltzmannMachine,
    data: Array,
    rule: Rule,
    start: Array,
    cycles: int,
    rng: np.random.Generator,
    *,
    every: int | None = None,
) -> Iterator[Learning]:
    """The history so far, after `every` cycles and at the end."""
    divergence = Divergence(machine, data, conditional=rule.unlearning != "free")
    cycle = _Cycle(rule, second_phase(machine, data, rule.unlearning), rng)
    # A zero gradient does not end the run, since sampling noise may yet carry it off a saddle.
    for path in descend(divergence, cycle, start, cycles, tolerance=-1, every=every or cycles + 1):
        clamped, free = np.array(cycle.measured[: path.steps + 1]).swapaxes(0, 1)
        yield Learning(path.weights, path.values, clamped, free)


@dataclass(frozen=True, eq=False)
class _Cycle:
    """The rule as an optimiser of a `Divergence`. It keeps what each cycle measured."""

    rule: Rule
    clamps: Array
    rng: np.random.Generator
    measured: list[tuple[Array, Array]] = field(default_factory=list)

    def init(self, objective: Any, w: Array) -> State:
        machine, rule = objective.machine, self.rule
        value, clamped, free = objective.phases(w)
        gradient = free - clamped
        if rule.runs:
            seen = sample_phase(machine, w, objective.data, rule.runs, self.rng, rule.slips)
            dreamt = sample_phase(machine, w, self.clamps, rule.runs, self.rng)
            clamped, free = machine.statistics(np.stack([seen, dreamt])).mean(axis=(1, 2))
        elif rule.unlearning == "random":
            free = mean_statistics(machine, w, self.clamps)
        self.measured.append((clamped, free))
        return State(w, value, gradient, len(self.measured), (clamped, free))

    def step(self, objective: Any, state: State, rng: np.random.Generator) -> State:
        return self.init(objective, state.w + self.rule.change(*state.memory))
