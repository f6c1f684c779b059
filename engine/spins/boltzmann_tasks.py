"""Small things to learn, as a probability for each state of the inputs and outputs."""

import numpy as np

from engine.arrays import Array, EngineError
from engine.spins.exact import all_states


def encoder(width: int = 4) -> Array:
    """One input is on, and so is the output in the same place."""
    one_hot = 1 << np.arange(width)
    data = np.zeros(4**width)
    data[(one_hot << width) + one_hot] = 1 / width
    return data


def exclusive_or() -> Array:
    """Two inputs, and an output that is on when they differ."""
    return (all_states(3).prod(axis=1) < 0) / 4


def from_shares(shares: Array) -> Array:
    if not shares.sum() > 0:
        raise EngineError("There is nothing to learn: give at least one pattern some probability.")
    return shares / shares.sum()


def with_uneven_inputs(data: Array, inputs: int, ratio: float) -> Array:
    """The same p(outputs | inputs), with the first input pattern `ratio` times as common as the last."""
    table = data.reshape(2**inputs, -1).copy()
    used = table.any(axis=1)
    table[used] *= (np.geomspace(ratio, 1, used.sum()) / table[used].sum(axis=1))[:, None]
    return from_shares(table.ravel())
