"""The points that a network is fitted to, and the chart of its functions over them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from basins.figures import Axis, Mark, chart, points
from basins.lesson import Gesture
from basins.own_data import GENERATED, OwnData
from basins.scene import Figure
from engine.arrays import Array

MOST_ROWS = 60  # of a table: the error is a sum, so more rows would need a smaller learning rate


@dataclass(frozen=True, eq=False)
class Observations:
    x: Array
    t: Array
    x_axis: Axis
    t_axis: Axis
    own: OwnData | None = None

    @classmethod
    def of(cls, own: OwnData) -> "Observations":
        return cls(own.x[:, 0], own.t, own.inputs[0].axis(), own.target.axis(0.2), own)

    def under(self, title: str, curves: Callable[[Array], Iterable[Mark]]) -> Figure:
        """`curves` draws functions at the inputs that it is given."""
        marks = [
            *curves(np.linspace(*self.x_axis.limits, 49)),
            points(self.x, self.t, "Data", size=8),
        ]
        if self.own and len(self.own.held_t):
            held = self.own.held_x[:, 0], self.own.held_t
            marks.insert(0, points(*held, "Held out", "truth", size=6, symbol="diamond-open"))
        figure = chart(title, self.x_axis, self.t_axis, marks)
        # The map beside it names the curves.
        kept = ("Data", "Held out") if self.own else ()
        return figure | {"legend": [entry for entry in figure["legend"] if entry["name"] in kept]}


def suit_the_data(settings: Any, _: Gesture) -> Any:
    """A table's surface is steeper, and without decay its minima may lie off the map."""
    defaults = type(settings)()
    if settings.data == GENERATED:
        return replace(settings, rate=defaults.rate, decay=defaults.decay)
    return replace(settings, rate=defaults.rate / 4, decay=1.0)
