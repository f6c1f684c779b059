"""Long runs on large networks, where a record of every step would fill the memory."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.arrays import Array
from engine.objectives import Objective
from engine.optimisers.first_order import Adam
from engine.optimisers.loop import minimise


def in_rounds(
    objective: Objective, adam: Adam, w: Array, rounds: int, steps: int, rng: np.random.Generator
) -> Iterator[Array]:
    """The weights after each round of `steps` steps. The rate falls, so that the noise dies away."""
    for done in range(rounds):
        slower = replace(adam, rate=adam.rate * (1 - done / rounds))
        w = minimise(objective, slower, w, steps, rng, tolerance=0).final.copy()
        yield w
