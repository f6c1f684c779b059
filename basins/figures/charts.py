"""Two-dimensional charts: marks on a pair of axes, as a Plotly figure."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from basins.figures.legends import Entry
from basins.figures.marks import ACROSS, Mark
from basins.frames import Frames, lift
from basins.scene import Figure
from engine.scaling import Units


@dataclass(frozen=True)
class Axis:
    """The stage holds `limits` still during a drag, unless they `follow` the slider."""

    title: str
    limits: tuple[float, float]
    log: bool = False
    ticks: Mapping[float, str] | None = None  # words in place of numbers
    follow: bool = False
    units: Units = Units()  # limits, marks and gestures are standardised; the axis shows these

    def shown(self, values: Any) -> Any:
        if self.units == Units():
            return values
        if isinstance(values, Frames) and isinstance(values.values, list):  # lengths may differ
            return replace(values, values=list(map(self.shown, values.values)))
        return lift(self.units.restore, values)

    def spec(self) -> dict[str, Any]:
        spec: dict[str, Any] = {
            "title": {"text": self.title},
            "range": list(self.shown(self.limits)),
            "type": "linear",
        }
        if self.log:
            low, high = np.log10(self.limits)
            decades = "D2" if high - low < 1.6 else math.ceil((high - low) / 6)
            spec |= {
                "type": "log",
                "range": [low, high],
                "dtick": decades,
                "minorloglabels": "complete",
            }
            if decades == "D2" and -3 <= low < high < 4:  # or Plotly writes 20 as "2x10"
                spec["exponentformat"] = "none"
        if self.ticks is not None:
            spec |= {
                "tickvals": list(self.ticks),
                "ticktext": list(self.ticks.values()),
                "showgrid": False,
            }
        return spec


def chart(
    title: str | Frames,
    x: Axis,
    y: Axis,
    marks: Iterable[Mark],
    *,
    equal: bool = False,
    legend: bool = True,
    keys: Iterable[Entry] = (),
) -> Figure:
    """Marks are drawn in order, over any heat maps. `equal` gives both axes one scale.

    Turn `legend` off where a neighbouring chart already explains the same names.
    """
    data = [_placed(mark, x, y) for mark in marks]
    entries: dict[str, Entry] = {}
    for mark in data:
        entry = mark.pop("entry", None) or {"name": mark["name"], "sample": _style(mark)}
        if mark["name"] and legend and mark.get("mode") != "text":
            entries.setdefault(mark["name"], entry | {"layer": True})
    return {
        "kind": "chart",
        "title": title,
        "legend": [*entries.values(), *keys],
        "data": data,
        "layout": {"xaxis": x.spec(), "yaxis": y.spec()},
        "equal": equal,
        "units": [x.units, y.units],
        "follow": {"xaxis": x.follow, "yaxis": y.follow},
        "left": 12 + 8 * _widest_tick(y) + 20 * bool(y.title),
    }


def span(*values: ArrayLike, log: bool = False, pad: float = 0.05) -> tuple[float, float]:
    """Round limits that hold all the finite values, so that an axis moves seldom."""
    joined = np.concatenate([np.ravel(np.asarray(part, dtype=np.float64)) for part in values])
    usable = joined[np.isfinite(joined) & ((joined > 0) | (not log))]
    if not len(usable):
        return (0.1, 10.0) if log else (-1.0, 1.0)
    if log:
        low, high = np.clip(np.log10([usable.min(), usable.max()]), -300, 300)
        return 10 ** (math.floor(2 * low - pad) / 2), 10 ** (math.ceil(2 * high + pad) / 2)
    low, high = float(usable.min()), float(usable.max())
    width = high - low if high - low > 1e-12 * abs(high) + 1e-300 else abs(high) or 1.0
    step = 10 ** math.floor(math.log10(width)) / 4
    margin = max(pad, 1e-3) * width
    return math.floor((low - margin) / step) * step, math.ceil((high + margin) / step) * step


def _placed(mark: Mark, x: Axis, y: Axis) -> Mark:
    axes = {"x": x, "y": y}
    return mark | {
        name: axis.shown(axis.limits if mark[name] is ACROSS else mark[name])
        for name, axis in axes.items()
    }


def _widest_tick(axis: Axis) -> int:
    """In characters."""
    if axis.ticks is not None:
        return max(map(len, axis.ticks.values()), default=0)
    if axis.units == Units():
        return 4
    centre, scale = abs(axis.units.centre), axis.units.scale
    return 4 + 3 * (not 0.1 < scale < 300) + max(0, round(math.log10(1 + centre / scale)) - 1)


def _style(mark: Mark) -> dict[str, Any]:
    """A mark's look without its data, for the legend."""
    style: dict[str, Any] = {
        name: mark[name] for name in ("mode", "line", "fill", "fillcolor") if name in mark
    }
    if "marker" in mark:
        style["marker"] = mark["marker"] | {"size": 11}
    return style
