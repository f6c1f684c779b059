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
    # (n,) fills each from `scale`; (n, samples) draws a curve in each, (n, rows, columns) a picture
    values: Values = 0.0
    scale: theme.Scale = "signed"
    limits: tuple[float, float] = (-1, 1)
    radius: float | Array = 20  # curves and pictures shrink where they would overlap
    inside: Texts = ()
    above: Texts = ()
    below: Texts = ()
    lit: Values = ()  # (n,): 1 rings a node in the focus colour, 2 more heavily
    before: Texts = ()  # on the left
    faded: Values = ()  # (n,): nonzero dims a node that is not in use


@dataclass(frozen=True, eq=False)
class Edges:
    """Width shows a weight's size. Positive is solid blue, negative dashed orange."""

    pairs: Integers  # (e, 2): from, to
    weights: Values  # (e,); zero or NaN is not drawn
    full: float = 2.0  # the size that gets the widest line
    text: Texts = ()
    text_at: float | Array = 0.5  # how far along the edge its text sits
    lit: Values = ()  # (e,): nonzero glows in the focus colour
    arrows: bool = False  # a pair with both directions is drawn side by side
    colours: tuple[str, str] = ("fit", "rival")
    widest: float = 7
    curved: bool = False  # from one node's right side to the next one's left


@dataclass(frozen=True)
class Button:
    """A round button above the graph. Its `Gesture.handle` counts on from the last node's."""

    label: str  # one character
    x: float  # as for a node
    shift: float = 0  # sideways, in buttons


@dataclass(frozen=True, eq=False)
class Editor:
    """A box for typing a number, beside one edge or node.

    Typing sends a `Gesture` with that target, `column` 0 and `value`. Closing sends only `remove`.
    """

    label: str
    text: str | Frames
    edge: int | None = None
    handle: int | None = None


def graph(
    title: str | Frames,
    nodes: Nodes,
    edges: Edges,
    keys: Iterable[Entry] = (),
    *,
    equal: bool = False,
    buttons: Iterable[Button] = (),
    editor: Editor | None = None,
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
        "buttons": [vars(button) for button in buttons],
        "editor": editor and vars(editor),
        "nodes": {
            "at": nodes.at,
            "levels": levels(fills, nodes.limits),
            "colorscale": theme.colour_scale(nodes.scale),
            **{
                name: getattr(nodes, name)
                for name in ("radius", "inside", "above", "below", "before", "lit", "faded")
            },
        },
        "edges": {
            "strengths": lift(lambda weights: np.clip(weights / edges.full, -1, 1), edges.weights),
            "positive": {"color": theme.colour(edges.colours[0])},
            "negative": {"color": theme.colour(edges.colours[1])},
            **{
                name: getattr(edges, name)
                for name in ("pairs", "text", "text_at", "lit", "arrows", "widest", "curved")
            },
        },
    }


def ring(count: int) -> Array:
    """Places for nodes round a circle, clockwise from the top."""
    angle = 2 * np.pi * np.arange(count) / count
    return 0.5 + 0.5 * np.column_stack([np.sin(angle), -np.cos(angle)])
