"""How far to go along a downhill direction."""

import math

from engine.arrays import Array
from engine.objectives import Objective
from engine.optimisers.loop import State

SUFFICIENT_DECREASE = 1e-4
MOST_TRIALS = 30


def wolfe_search(
    objective: Objective, state: State, direction: Array, length: float, flatness: float
) -> State | None:
    """A point that is lower, and where the slope is at most `flatness` times what it was.

    These are the strong Wolfe conditions. If no trial meets both, the lowest is returned, or None
    if none was lower. `length` is the first step to try.
    """
    slope = float(state.gradient @ direction)
    low, low_value, low_slope = 0.0, float(state.value), slope
    high, high_value = math.inf, math.inf
    best, trials = None, 0
    while slope < 0 and trials < MOST_TRIALS and length not in (low, high):
        w = state.w + length * direction
        value, gradient = objective.value_and_gradient(w)
        trials += 1
        if value < low_value and value <= state.value + SUFFICIENT_DECREASE * length * slope:
            best = (w, value, gradient)
            new_slope = float(gradient @ direction)
            if abs(new_slope) <= -flatness * slope:
                break
            if new_slope * (high - low) > 0:  # overshot: the minimum lies back towards `low`
                high, high_value = low, low_value
            low, low_value, low_slope = length, float(value), new_slope
        else:
            high, high_value = length, float(value)
        length = (
            3 * low if high == math.inf else _vertex(low, low_value, low_slope, high, high_value)
        )
    return None if best is None else State(*best, state.evaluations + trials)


def _vertex(
    low: float, low_value: float, low_slope: float, high: float, high_value: float
) -> float:
    """The bottom of the parabola through both ends, kept clear of them."""
    width = high - low
    bend = high_value - low_value - low_slope * width
    share = -0.5 * low_slope * width / bend if bend > 0 else 0.1
    return low + width * min(max(share, 0.1), 0.9)
