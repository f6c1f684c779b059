"""Cooling schedules: one temperature for each sweep, from `start` to `end`."""

from collections.abc import Callable

import numpy as np

from engine.arrays import Array, EngineError

Schedule = Callable[[float, float, int], Array]


def constant(start: float, end: float, sweeps: int) -> Array:
    """T_k = T_0. The end is ignored."""
    return np.full(sweeps, float(start))


def linear(start: float, end: float, sweeps: int) -> Array:
    """T falls by equal steps."""
    return np.linspace(start, end, sweeps)


def geometric(start: float, end: float, sweeps: int) -> Array:
    """T_k = T_0 r^k: T falls by equal ratios."""
    _require_positive("geometric", start, end)
    return np.geomspace(start, end, sweeps)


def logarithmic(start: float, end: float, sweeps: int) -> Array:
    """T_k = T_0 / (1 + a ln(1 + k)), with a chosen so that the last sweep is at `end`.

    This is the form for which Geman and Geman prove convergence, given a large enough T_0 / a.
    """
    _require_positive("logarithmic", start, end)
    elapsed = np.log1p(np.arange(sweeps)) / np.log(max(sweeps, 2))
    temperatures: Array = start / (1 + (start / end - 1) * elapsed)
    return temperatures


SCHEDULES: dict[str, Schedule] = {
    "constant": constant,
    "linear": linear,
    "geometric": geometric,
    "logarithmic": logarithmic,
}


def _require_positive(name: str, start: float, end: float) -> None:
    if min(start, end) <= 0:
        raise EngineError(f"A {name} schedule never reaches 0: both temperatures must be above it.")
