"""Where every state of a tiny network leads at T = 0. States are rows of `all_states`."""

import numpy as np

from engine.arrays import Array, Integers
from engine.spins.dynamics import TIE
from engine.spins.exact import all_states, state_index
from engine.spins.model import SpinModel
from engine.spins.synchronous import step


def successors(model: SpinModel, *, together: bool = False) -> Integers:
    """Each state's next: all units update `together`, or the one most at odds with its field flips."""
    s = all_states(model.size)
    if together:
        return state_index(step(model, s))
    agreement = np.round(s * model.field(s), 9)  # so that equals go to the first of them
    worst = np.arange(model.size) == agreement.argmin(axis=1, keepdims=True)
    return state_index(np.where(worst & (agreement < -TIE), -s, s))


def orbit(following: Integers, start: int) -> tuple[list[int], list[int]]:
    """The states on the way in, and then those of the attractor: one if it is a fixed point."""
    visited = [start]
    while (state := int(following[visited[-1]])) not in visited:
        visited.append(state)
    entry = visited.index(state)
    return visited[:entry], visited[entry:]


def attractors(following: Integers) -> tuple[list[list[int]], Integers]:
    """Every fixed point and cycle, and for each state which of them it reaches."""
    reached = [min(orbit(following, state)[1]) for state in range(len(following))]
    firsts, basin = np.unique(reached, return_inverse=True)
    return [orbit(following, int(first))[1] for first in firsts], basin


def ring_twist(size: int) -> Array:
    """Antisymmetric weights: each unit copies the one before it, and the first opposes the last.

    They add nothing to the energy, since sᵀAs = 0 when Aᵀ = −A, but they change the fields.
    """
    forward = np.eye(size, k=-1) - np.eye(size, k=size - 1)
    return forward - forward.T
