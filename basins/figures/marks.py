"""What goes into a chart, as Plotly traces. A mark with a name has a legend entry, which hides it.

Marks that share a name share the entry. NaN leaves a gap. Sizes are pixels at 1280 × 720.
"""

from dataclasses import replace
from typing import Any

import contourpy
import numpy as np
from numpy.typing import ArrayLike

from basins import theme
from basins.figures.legends import levels, ramp
from basins.frames import Frames, Unsent, lift
from engine.arrays import Array

Mark = dict[str, Any]
Values = ArrayLike | Frames

ACROSS = "across"  # stands for an axis's whole range until the chart knows it


def line(
    x: Values,
    y: Values,
    name: str = "",
    colour: str = "fit",
    *,
    width: float = 3,
    dash: str = "solid",
    upto: Frames | None = None,
) -> Mark:
    """`upto` draws only as far as that index in each frame, so the line grows, and smoothly."""
    style = {"color": theme.colour(colour), "width": width, "dash": dash}
    growth = {} if upto is None else {"upto": replace(upto, glide=True)}
    return _scatter(x, y, name, mode="lines", line=style, **growth)


def lines(
    x: Values,
    y: Values,
    name: str = "",
    colour: str = "fit",
    *,
    width: float = 1.5,
    dash: str = "solid",
) -> Mark:
    """Many curves as one mark: y is (curves, n), and x is the same or just (n,)."""
    curves = lift(np.asarray, y)
    shape = (curves.values if isinstance(curves, Frames) else curves).shape[-2:]
    across = lift(lambda a: _end_to_end(np.broadcast_to(a, (*a.shape[:-2], *shape))), x)
    return line(across, lift(_end_to_end, y), name, colour, width=width, dash=dash)


def rule(
    name: str = "",
    colour: str = "muted",
    *,
    x: Values | None = None,
    y: Values | None = None,
    width: float = 2,
    dash: str = "dash",
) -> Mark:
    """A line right across the chart, at one x or one y."""
    at = lift(lambda value: np.stack([value, value], axis=-1), y if x is None else x)
    mark = line(at, at, name, colour, width=width, dash=dash)
    return mark | {"x" if x is None else "y": ACROSS}


def points(
    x: Values,
    y: Values,
    name: str = "",
    colour: str = "ink",
    *,
    size: Values = 9,
    symbol: str = "circle",
    outline: str | None = "paper",
    handles: bool = False,
    shade: Values | None = None,
    scale: theme.Scale = "amount",
    limits: tuple[float, float] = (0, 1),
) -> Mark:
    """Markers: `theme.SYMBOLS` or "star", hollow with "-open". `shade` colours each from `scale`.

    With `handles`, a gesture that begins on one of them reports its index.
    """
    marker: dict[str, Any] = {
        "color": theme.colour(colour),
        "size": size,
        "symbol": symbol,
        "opacity": 1,
    }
    hollow = symbol.endswith("-open")
    marker["line"] = {
        "color": theme.colour(outline or colour),
        "width": 2 if hollow else int(bool(outline)),
    }
    if shade is not None:
        marker |= {
            "color": levels(shade, limits),
            "colorscale": theme.colour_scale(scale),
            "cmin": 0,
            "cmax": 255,
        }
    mark = _scatter(_listed(x), _listed(y), name, mode="markers", marker=marker, handles=handles)
    return mark if shade is None else mark | {"entry": ramp(name, scale, limits)}


def polygon(x: Values, y: Values, name: str = "", colour: str = "fit/0.25") -> Mark:
    """A filled outline. NaN separates several."""
    return _scatter(x, y, name, mode="none", fill="toself", fillcolor=theme.colour(colour))


def band(x: Values, low: Values, high: Values, name: str = "", colour: str = "fit/0.25") -> Mark:
    return polygon(lift(_there_and_back, x, x), lift(_there_and_back, low, high), name, colour)


def bars(
    x: Values,
    height: Values,
    name: str = "",
    colour: str = "fit",
    *,
    width: float = 0.8,
    base: float = 0.0,
    horizontal: bool = False,
) -> Mark:
    """Bars centred on x, `width` wide in the axis's units, from `base` to `height`."""
    along = lift(lambda a: _end_to_end(a[..., None] + width * np.array([-0.5, -0.5, 0.5, 0.5])), x)
    up = lift(
        lambda h: _end_to_end(np.where([False, True, True, False], h[..., None], base)), height
    )
    return polygon(up, along, name, colour) if horizontal else polygon(along, up, name, colour)


def arrows(
    tails: Values, heads: Values, name: str = "", colour: str = "ink", *, width: float = 2.5
) -> Mark:
    """Arrows between points of shape (arrows, 2)."""

    def coordinate(axis: int) -> Any:
        return lift(
            lambda a, b: _end_to_end(np.stack(np.broadcast_arrays(a, b), -1)[..., axis, :]),
            tails,
            heads,
        )

    count = (tails.values if isinstance(tails, Frames) else np.asarray(tails)).shape[-2]
    marker = {
        "symbol": "arrow",
        "angleref": "previous",
        "size": np.tile([0, 6 + 2.5 * width, 0], count),
        "color": theme.colour(colour),
        "opacity": 1,
        "line": {"width": 0},
    }
    mark = line(coordinate(0), coordinate(1), name, colour, width=width)
    return mark | {"mode": "lines+markers", "marker": marker}


def labels(
    x: Values,
    y: Values,
    text: list[str] | Frames,
    colour: str = "ink",
    *,
    position: str = "middle center",
    name: str = "",
) -> Mark:
    """Text at points. `position` is top, middle or bottom, then left, center or right."""
    font = {"color": theme.colour(colour), "size": 15}
    style = {"mode": "text", "text": text, "textfont": font, "textposition": position}
    return _scatter(_listed(x), _listed(y), name, **style)


def heatmap(
    x: Array,
    y: Array,
    z: Values,
    name: str,
    scale: theme.Scale,
    limits: tuple[float, float],
    *,
    ends: tuple[str, str] | None = None,
    smooth: bool = True,
) -> Mark:
    """z[row, column] at (x[column], y[row]). x and y ascend evenly as the axes show them."""
    return {
        "type": "heatmap",
        "name": name,
        "x": x,
        "y": y,
        "z": levels(z, limits),
        "values": Unsent(z),
        "zmin": 0,
        "zmax": 255,
        "zsmooth": "fast" if smooth else False,
        "colorscale": theme.colour_scale(scale),
        "showscale": False,
        "hoverinfo": "skip",
        "entry": ramp(name, scale, limits, ends),
    }


def contours(
    x: Array,
    y: Array,
    z: Array | Frames,
    heights: ArrayLike,
    name: str = "",
    colour: str = "ink/0.3",
    *,
    width: float = 1,
    dash: str = "solid",
) -> Mark:
    """Level lines of z[row, column]."""

    def trace(field: Array) -> Array:
        tracer = contourpy.contour_generator(x, y, field, line_type="ChunkCombinedNan")
        found: Any = tracer.multi_lines(np.atleast_1d(heights))
        gap = np.full((1, 2), np.nan)
        return np.concatenate(
            [gap, *(part for ((level,),) in found if level is not None for part in (level, gap))]
        ).T

    across: Values
    up: Values
    if isinstance(z, Frames):
        traced = [trace(field) for field in z.values]
        across, up = (Frames([frame[axis] for frame in traced], at=z.at) for axis in (0, 1))
    else:
        across, up = trace(z)
    return line(across, up, name, colour, width=width, dash=dash) | {"hoverinfo": "skip"}


def _scatter(x: Values, y: Values, name: str, **style: Any) -> Mark:
    return {"type": "scatter", "name": name, "x": x, "y": y, **style}


def _listed(values: Values) -> Values:
    """A lone number, still or in each frame, as a list of one."""
    rank = 2 if isinstance(values, Frames) else 1
    return lift(lambda array: array if array.ndim == rank else array[..., None], values)


def _end_to_end(curves: Array) -> Array:
    """(..., curves, n) as (..., curves · (n + 1)), with NaN after each."""
    gap = np.full((*curves.shape[:-1], 1), np.nan)
    length = curves.shape[-2] * (curves.shape[-1] + 1)
    return np.concatenate([curves, gap], axis=-1).reshape(*curves.shape[:-2], length)


def _there_and_back(out: Array, back: Array) -> Array:
    out, back = np.broadcast_arrays(out, back)
    return np.concatenate([out, back[..., ::-1]], axis=-1)
