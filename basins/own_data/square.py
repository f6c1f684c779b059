"""A table rescaled for pictures that are drawn on (−1, 1), as the generated data are."""

from dataclasses import replace

import numpy as np

from basins.caching import cached
from basins.own_data.selection import OwnData, Variable
from engine.scaling import Units


@cached
def in_the_square(own: OwnData) -> OwnData:
    """The same rows, with every input, and a target that is not a class, running from −1 to 1."""
    ranges = np.array([variable.limits for variable in own.inputs]).T
    middle, half = ranges.mean(axis=0), np.ptp(ranges, axis=0) / 2
    moved = replace(
        own,
        x=(own.x - middle) / half,
        held_x=(own.held_x - middle) / half,
        inputs=tuple(map(_stretched, own.inputs)),
    )
    if own.labels:
        return moved
    t, held_t = (np.interp(t, own.target.limits, (-1, 1)) for t in (own.t, own.held_t))
    return replace(moved, t=t, held_t=held_t, target=_stretched(own.target))


def _stretched(variable: Variable) -> Variable:
    low, high = variable.units.restore(np.array(variable.limits)).tolist()
    return Variable(variable.name, Units((low + high) / 2, (high - low) / 2), (-1.0, 1.0))
