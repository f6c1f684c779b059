"""Points for a fit of one input: a noisy sinusoid, points placed by hand, or a table."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from basins.caching import cached
from basins.figures import Axis, Mark, line, points
from basins.gestures import edited_points
from basins.lesson import Action, Gesture
from basins.own_data import GENERATED, OwnData
from basins.settings import Rows, SettingError
from engine.arrays import Array
from engine.randomness import random
from engine.synthetic import noisy_sinusoid, sinusoid

MADE_UP = {"data": GENERATED}  # `when` for the generator's controls
FRESH_POINTS = 400


@dataclass(frozen=True, eq=False)
class CurveData:
    """Equal settings give the same object, so it can key the later steps of a scene."""

    x: Array
    t: Array
    held_x: Array  # fresh points from the generator, or a table's held-out rows, if any
    held_t: Array
    x_axis: Axis
    t_axis: Axis
    own: OwnData | None = None

    @cached_property
    def grid(self) -> Array:
        return np.linspace(*self.x_axis.limits, 121)

    @property
    def scale(self) -> float:
        """Converts a distance between targets to the file's units."""
        return self.t_axis.units.scale

    def truth_mark(self) -> Mark:
        if self.own:
            x, t = self.held_x[:200], self.held_t[:200]
            return points(x, t, "Held out", "truth/0.6", size=6, symbol="diamond-open")
        return line(self.grid, sinusoid(self.grid), "Truth", "truth", dash="dash", width=2.5)

    def data_mark(self, size: float = 10) -> Mark:
        return points(self.x, self.t, "Data", size=6 if self.own else size, handles=True)

    def marks(self, size: float = 10) -> list[Mark]:
        """The data, and any held-out rows, for a picture that has no need of the true curve."""
        return [*([self.truth_mark()] if self.own else []), self.data_mark(size)]

    def edited(self, gesture: Gesture) -> Rows:
        """The last point cannot be deleted, so that there is always a picture to click in."""
        if self.own:
            raise SettingError(
                "A table's points stay put. Choose generated data to place your own."
            )
        before = np.column_stack([self.x, self.t])
        return edited_points(before, gesture) or edited_points(before, Gesture(remove=True))


@cached
def from_table(own: OwnData, pad: float) -> CurveData:
    axes = own.inputs[0].axis(pad), own.target.axis(0.25)
    return CurveData(own.x[:, 0], own.t, own.held_x[:, 0], own.held_t, *axes, own)


@cached
def generated(
    size: int, noise: float, gap: float, placed: Rows | None, seed: int, edge: float
) -> CurveData:
    """The sinusoid's points lie between −1 and 1, and the picture reaches to ±`edge`."""
    x, t = noisy_sinusoid(size, noise, random(seed, "data"), gap)
    if placed is not None:
        if not placed:
            raise SettingError("There are no data to fit. Press Reset, or move Data points.")
        x, t = np.array(placed).T
    fresh = noisy_sinusoid(FRESH_POINTS, noise, random(seed, "fresh"), gap)
    return CurveData(x, t, *fresh, Axis("Input x", (-edge, edge)), Axis("Target t", (-2.2, 2.2)))


def regenerate(settings: Any, _: Gesture) -> Any:
    """For `after`: moving one of the generator's controls replaces points placed by hand."""
    return replace(settings, points=None)


def editing(data: Callable[[Any], CurveData]) -> Action[Any]:
    """The gesture that places points by hand, for settings whose points `data` gives."""

    def edit(settings: Any, gesture: Gesture) -> Any:
        return replace(settings, points=data(settings).edited(gesture))

    return Action("Click to add, drag to move, double-click to delete", edit, edits_points=True)
