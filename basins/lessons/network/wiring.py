"""The diagram: every unit's response in its box, and every weight as an edge."""

from dataclasses import dataclass

import numpy as np

from basins.figures import Edges, Nodes, graph, key
from basins.figures.graphs import Button, Editor
from basins.figures.legends import ramp
from basins.figures.networks import diagram
from basins.lessons.network.moments import Moments
from basins.lessons.network.workbench import Workbench
from basins.scene import Figure
from engine.arrays import Array, Integers
from engine.feedforward.tasks import input_features

CLASS_NAMES = "ABCD"
RESPONSE = ("rival/0.8", "paper/0.8", "fit/0.8")


@dataclass(frozen=True, eq=False)
class Wiring:
    """Nodes are all the features on offer, used or not, and then the units."""

    at: Array
    radius: Array
    pairs: Integers
    weight: Integers  # of each edge
    bias: Integers  # of each node; −1 for a feature


def wiring(settings: Workbench) -> Wiring:
    network, offered = settings.network, list(settings.FEATURES)
    widths = [len(offered), *settings.hidden, network.outputs]
    at = [
        (
            layer / (len(widths) - 1),
            0.5 + min(0.3, 1 / max(1, width - 1)) * (unit - (width - 1) / 2),
        )
        for layer, width in enumerate(widths)
        for unit in range(width)
    ]
    radius = np.minimum(125 / np.array(widths), min(34, 125 / len(widths)))
    radius[-1] = min(radius[-1], 72 / widths[-1])  # classes need room for their names
    used = [offered.index(name) for name in settings.features]
    node = np.array([*used, *range(len(offered), len(at))])
    plain = diagram(network)
    bias = np.concatenate([np.full(len(offered), -1), np.flatnonzero(network.is_bias())])
    return Wiring(np.array(at), np.repeat(radius, widths), node[plain.pairs], plain.weight, bias)


def wiring_figure(
    moments: Moments, x: Array, layers: list[Array], shape: tuple[int, ...]
) -> Figure:
    """`layers` holds the responses to inputs x, which make a curve or a picture of this `shape`."""
    settings, plan, w = moments.settings, wiring(moments.settings), moments.w
    features = input_features(x, list(settings.FEATURES)).T.astype(np.float32)
    *hidden, y = layers
    if settings.task.classes == 2:
        y = 2 * y - 1
    units = np.concatenate([np.broadcast_to(features, (len(w), *features.shape)), *hidden, y], 1)
    with np.errstate(invalid="ignore"):  # unbounded units are scaled down to fit their boxes
        units /= np.maximum(1, np.abs(units).max(axis=-1, keepdims=True))
    classes = list(CLASS_NAMES[: y.shape[1]]) if y.shape[1] > 1 else []
    blanks = [""] * (len(plan.at) - len(settings.FEATURES))
    nodes = Nodes(
        plan.at,
        moments.shown(units.reshape(*units.shape[:2], *shape)),
        RESPONSE,
        radius=plan.radius,
        before=[*settings.FEATURES.values(), *blanks],
        below=[""] * (len(plan.at) - len(classes)) + classes,
        faded=[name not in settings.features for name in settings.FEATURES],
        lit=(plan.bias == settings.weight) & (plan.bias >= 0),
    )
    edges = Edges(
        plan.pairs,
        moments.shown(w[:, plan.weight]),
        full=4,
        lit=plan.weight == settings.weight,
        widest=6 if max(settings.hidden, default=0) < 6 else 3.5,
        curved=True,
    )
    return graph(
        "Network",
        nodes,
        edges,
        [
            ramp("Response", RESPONSE, (-1, 1), ("−", "+")),
            key("Weight > 0", "fit"),
            key("Weight < 0, dashed", "rival"),
        ],
        buttons=[
            Button(sign, (layer + 1) / (settings.depth + 1), shift)
            for layer in range(settings.depth)
            for sign, shift in (("−", -0.5), ("+", 0.5))
        ],
        editor=_editor(moments, plan),
    )


def _editor(moments: Moments, plan: Wiring) -> Editor | None:
    weight = moments.settings.weight
    if not 0 <= weight < moments.settings.network.size:
        return None
    text = moments.shown([f"{value:.3g}" for value in moments.w[:, weight]], glide=False)
    if weight in plan.weight:
        return Editor("Weight", text, edge=plan.weight.tolist().index(weight))
    return Editor("Bias", text, handle=plan.bias.tolist().index(weight))
