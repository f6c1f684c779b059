"""A small machine's dynamics as a Markov chain, exactly: matrices over `all_states`, for T > 0.

Entry [a, b] is the probability of going from state a to state b.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax

from engine.arrays import Array, Integers
from engine.spins.dynamics import probability_up, run
from engine.spins.exact import all_states, total_variation
from engine.spins.model import SpinModel, Spins

FORGOTTEN = 0.25  # the customary distance at which a chain counts as mixed
DOUBLINGS = 30


def sweep_matrix(model: SpinModel, temperature: ArrayLike) -> Array:
    """One Gibbs update of each unit in turn. Shape (..., 2^N, 2^N), for temperatures (...)."""
    states = all_states(model.size)
    heat = np.asarray(temperature, dtype=np.float64)[..., None, None]
    # The chance of the value that unit i has in state b, given the rest of b.
    chance = probability_up(states * model.field(states), heat)
    matrix, index = np.eye(len(states)), np.arange(len(states))
    for unit in range(model.size):
        flipped = index ^ (1 << (model.size - 1 - unit))
        matrix = (matrix + matrix[..., flipped]) * chance[..., None, :, unit]
    return matrix


def after_sweeps(matrix: Array, law: Array, counts: Integers) -> Array:
    """Distributions (..., 2^N) after each number of sweeps: (counts, ..., 2^N)."""
    laws = np.repeat(law[None], len(counts), axis=0)
    for bit in range(int(counts.max()).bit_length()):
        due = (counts >> bit) % 2 == 1
        laws[due] = laws[due] @ matrix
        matrix = _squared(matrix)
    return laws


def mixing_time(matrix: Array, law: Array) -> float:
    """The fewest sweeps that bring every start within ¼ of `law`. Infinite beyond about 10⁹."""

    def remembers(power: Array) -> bool:
        return bool(total_variation(power, law).max() > FORGOTTEN)

    powers = [matrix]
    while remembers(powers[-1]):
        if len(powers) > DOUBLINGS:
            return np.inf
        powers.append(_squared(powers[-1]))
    # The distance never grows, so the last sweep that still remembers is found bit by bit.
    sweeps, reached = 0, np.eye(len(law))
    for bit in reversed(range(len(powers) - 1)):
        if remembers(further := reached @ powers[bit]):
            sweeps, reached = sweeps + 2**bit, further
    return sweeps + 1.0


def synchronous_law(model: SpinModel, temperature: float) -> Array:
    """Where updating all units at once settles: P(s) ∝ exp(θᵀs/T) Π_i cosh(h_i/T)."""
    states = all_states(model.size)
    h = model.field(states) / temperature
    return softmax(states @ model.biases / temperature + np.logaddexp(h, -h).sum(axis=-1))


def synchronous_chain(
    model: SpinModel, start: Spins, temperature: float, steps: int, rng: np.random.Generator
) -> Spins:
    """The state after each of many all-at-once steps, shape (steps, N), at compiled speed.

    Such a chain is a correct Gibbs sampler of a different machine: two copies of the units, each
    joined only to the other copy. One sweep of that machine is two steps.
    """
    crossed = np.kron([[0, 1], [1, 0]], model.couplings).astype(np.float64)
    twins = SpinModel(crossed, np.tile(model.biases, 2))
    schedule = np.full((steps + 1) // 2, temperature)
    sweeps = run(twins, np.tile(start, 2), schedule, rng, shuffle=False)
    return sweeps.states[1:].reshape(-1, model.size)[:steps]


def _squared(matrix: Array) -> Array:
    """Rows are put back to a sum of 1, or thirty squarings would multiply their rounding by 10⁹."""
    square = matrix @ matrix
    return square / square.sum(axis=-1, keepdims=True)
