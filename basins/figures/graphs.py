"""Units joined by weights: network diagrams, small machines, state graphs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from basins import theme
from basins.figures.legends import Entry, levels
from basins.figures.marks import Values
from basins.frames import Frames, lift
from basins.scene import Figure
from engine.arrays import Array, Integers

Texts = Sequence[str] | Frames  # one for each, "" for none; "\n" breaks a line


@dataclass(frozen=True, eq=False)
class Nodes:
    at: Array  # (n, 2), from (0, 0) at the top left to (1, 1)
    values: Values = 0.0  # (n,) fills each from `scale`; (n, rows, columns) draws a picture in each
    scale: theme.Scale = "signed"
    limits: tuple[float, float] = (-1, 1)
    radius: float = 20
    inside: Texts = ()
    above: Texts = ()
    below: Texts = ()
    lit: Values = ()  # (n,): 1 rings a node in the focus colour, 2 more heavily


@dataclass(frozen=True, eq=False)
class Edges:
    """Width shows a weight's size. Positive is solid blue, negative dashed orange."""

    pairs: Integers  # (e, 2): from, to
    weights: Values  # (e,); zero or NaN is not drawn
    full: float = 2.0  # the size that gets the widest line
    text: Texts = ()
    text_at: float = 0.5  # how far along the edge its text sits
    lit: Values = ()  # (e,): nonzero glows in the focus colour
    arrows: bool = False  # a pair with both directions is drawn side by side
    colours: tuple[str, str] = ("fit", "rival")
    widest: float = 7


def graph(
    title: str | Frames,
    nodes: Nodes,
    edges: Edges,
    keys: Iterable[Entry] = (),
    *,
    equal: bool = False,
) -> Figure:
    """`equal` keeps the layout square, as a ring needs. `Gesture.handle` or `.edge` says what was hit."""
    count = len(nodes.at)
    fills = lift(
        lambda values: np.full(count, values) if values.ndim == 0 else values, nodes.values
    )
    return {
        "kind": "graph",
        "title": title,
        "legend": list(keys),
        "equal": equal,
        "nodes": {
            "at": nodes.at,
            "levels": levels(fills, nodes.limits),
            "colorscale": theme.colour_scale(nodes.scale),
            **{
                name: getattr(nodes, name) for name in ("radius", "inside", "above", "below", "lit")
            },
        },
        "edges": {
            "strengths": lift(lambda weights: np.clip(weights / edges.full, -1, 1), edges.weights),
            "positive": {"color": theme.colour(edges.colours[0])},
            "negative": {"color": theme.colour(edges.colours[1])},
            **{
                name: getattr(edges, name)
                for name in ("pairs", "text", "text_at", "lit", "arrows", "widest")
            },
        },
    }


def ring(count: int) -> Array:
    """Places for nodes round a circle, clockwise from the top."""
    angle = 2 * np.pi * np.arange(count) / count
    return 0.5 + 0.5 * np.column_stack([np.sin(angle), -np.cos(angle)])
