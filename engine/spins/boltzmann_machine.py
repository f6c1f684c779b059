"""A Boltzmann machine whose weights are to be learned, and its two phases, at T = 1.

Units are numbered inputs, outputs, hidden. A phase is given by a distribution over the states of the
first k units, in the order of `all_states`: those are clamped to draws from it, and the rest run
free. So the data is the clamped phase, and the one-element distribution [1] is the free phase.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from engine.arrays import Array, EngineError, Integers
from engine.spins.binary import as_binary
from engine.spins.dynamics import run
from engine.spins.exact import all_states, boltzmann_law
from engine.spins.model import SpinModel, Spins, random_spins

FREE = np.ones(1)
# Ten sweeps of cooling, as in Ackley, Hinton and Sejnowski (1985), and then ten that are counted.
COOLING = np.repeat([2.0, 1.5, 1.2, 1.0], [2, 2, 2, 4])
COUNTED = 10


@dataclass(frozen=True)
class BoltzmannMachine:
    """A frozen shape. A weight vector (..., W) holds a weight for each of `pairs`, then the biases."""

    inputs: int
    outputs: int
    hidden: int
    direct: bool = True  # whether inputs are joined to outputs
    binary: bool = False  # 0/1 units in place of ±1

    @property
    def visible(self) -> int:
        return self.inputs + self.outputs

    @property
    def units(self) -> int:
        return self.visible + self.hidden

    @cached_property
    def pairs(self) -> Integers:
        """The joined units, shape (links, 2). Hidden units are not joined to each other."""
        i, j = np.triu_indices(self.units, 1)
        across = (i < self.inputs) & (j >= self.inputs) & (j < self.visible)
        return np.column_stack([i, j])[(i < self.visible) & (self.direct | ~across)]

    @property
    def size(self) -> int:
        return len(self.pairs) + self.units

    def statistics(self, s: Spins) -> Array:
        """x_i x_j for each weight and x_i for each bias, shape (..., W). The energy is −w · these."""
        x = as_binary(s) if self.binary else s.astype(np.float64)
        return np.concatenate([x[..., self.pairs[:, 0]] * x[..., self.pairs[:, 1]], x], axis=-1)

    def matrix(self, values: Array) -> Array:
        """A value for each weight, as symmetric matrices with the biases' on the diagonal."""
        units = np.arange(self.units)
        i, j = np.vstack([self.pairs, np.column_stack([units, units])]).T
        matrix = np.zeros((*values.shape[:-1], self.units, self.units))
        matrix[..., i, j] = matrix[..., j, i] = values
        return matrix

    def model(self, w: Array) -> SpinModel:
        weights = self.matrix(w)
        np.fill_diagonal(weights, 0)
        return (SpinModel.from_binary if self.binary else SpinModel)(weights, w[len(self.pairs) :])

    def weights_of(self, model: SpinModel) -> Array:
        """The inverse of `model`."""
        weights, biases = model.to_binary() if self.binary else (model.couplings, model.biases)
        return np.concatenate([weights[*self.pairs.T], biases])


@cache
def every_statistic(machine: BoltzmannMachine) -> Array:
    """`statistics` for each of `all_states`, shape (2^N, W)."""
    return machine.statistics(all_states(machine.units))


def check_distribution(machine: BoltzmannMachine, data: Array) -> None:
    if data.shape != (2**machine.visible,) or not (data >= 0).all() or abs(data.sum() - 1) > 1e-9:
        raise EngineError(f"The data must be {2**machine.visible} probabilities that add up to 1.")


def settle(scores: Array, clamps: Array) -> tuple[Array, Array]:
    """A phase's equilibrium, exactly, from each state's −E, shape (..., 2^N).

    Returns the distribution over all states, and the mean over the clamps of ln Σ_rest exp(−E).
    """
    grouped = scores.reshape(*scores.shape[:-1], len(clamps), -1)
    peaks = grouped.max(axis=-1, keepdims=True)
    odds = np.exp(grouped - peaks)
    sums = odds.sum(axis=-1, keepdims=True)
    law = odds * (clamps[:, None] / sums)
    return law.reshape(scores.shape), (peaks + np.log(sums))[..., 0] @ clamps


def equilibrium(machine: BoltzmannMachine, w: Array, clamps: Array = FREE) -> Array:
    """The probability of each state in that phase, shape (..., visible states, hidden states)."""
    law, _ = settle(w @ every_statistic(machine).T, clamps)
    return law.reshape(*w.shape[:-1], 2**machine.visible, 2**machine.hidden)


def sample_phase(
    machine: BoltzmannMachine,
    w: Array,
    clamps: Array,
    runs: int,
    rng: np.random.Generator,
    slips: tuple[float, float] = (0.0, 0.0),
) -> Spins:
    """A phase by annealing and Gibbs sampling, shape (COUNTED, runs, N).

    `slips` are the chances that a clamped unit which should be on is off, and the reverse.
    """
    held = len(clamps).bit_length() - 1
    start = random_spins((runs, machine.units), rng)
    if held:
        # Evenly spaced draws, so that each pattern has as nearly as possible its share of the runs.
        drawn = np.searchsorted(clamps.cumsum(), (np.arange(runs) + rng.random()) / runs)
        patterns = all_states(held)[np.minimum(drawn, len(clamps) - 1)]
        slipped = rng.random(patterns.shape) < np.where(patterns > 0, *slips)
        start[:, :held] = np.where(slipped, -patterns, patterns)
    schedule, free = np.append(COOLING, np.ones(COUNTED)), np.arange(machine.units) >= held
    return run(machine.model(w), start, schedule, rng, free=free).states[-COUNTED:]


def hidden_codes(machine: BoltzmannMachine, w: Array, patterns: Integers) -> Integers:
    """The likeliest hidden state while each of these visible states is clamped: (..., patterns)."""
    table = every_statistic(machine).reshape(2**machine.visible, -1, machine.size)[patterns]
    return np.tensordot(w, table, axes=(-1, -1)).argmax(axis=-1)


def completion(model: SpinModel, clamped: Spins, temperature: float) -> Array:
    """The distribution over `all_states`, given the units of `clamped` that are not 0."""
    states = all_states(model.size)
    agrees = (states * clamped >= 0).all(axis=-1)
    law = np.zeros(len(states))
    law[agrees] = boltzmann_law(model.energy(states[agrees]), temperature)
    return law
