"""The forward and backward passes, one unit at a time, on weights that can be typed."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from basins.figures import Edges, Nodes, graph, key, table
from basins.frames import Frames
from basins.lesson import Action, Gesture, Preset, View
from basins.lessons.backprop.narration import Move, moves
from basins.lessons.backprop.placing import label_shares, places
from basins.lessons.backprop.worked import Worked, factor, number, one_point
from basins.scene import Figure, Readout, Scene, Timeline
from basins.settings import (
    Rows,
    SettingError,
    Settings,
    choice,
    count,
    picked,
    rows,
    slider,
    to_rows,
)
from engine.arrays import Array
from engine.feedforward import ACTIVATIONS, DataError
from engine.feedforward.gradient_check import central_differences
from engine.randomness import random

OUTPUTS = {
    "linear": "Linear, squares",
    "logistic": "Logistic, cross-entropy",
    "softmax": "Softmax, cross-entropy",
    "squared": "Logistic, squares",
}
HEAVIEST, MOST_WEIGHTS = 100, 32


@dataclass(frozen=True)
class Steps(Settings):
    x1: float = slider("Input x₁", 0.8, -5, 5, "The one training point.")
    x2: float = slider("Input x₂", -0.5, -5, 5, "Its second input.", when={"inputs": (2, 3)})
    x3: float = slider("Input x₃", 0.5, -5, 5, "Its third input.", when={"inputs": 3})
    t1: float = slider("Target t₁", 1, -5, 5, "From 0 to 1, unless the output is linear.")
    t2: float = slider(
        "Target t₂",
        0,
        -5,
        5,
        "With softmax it is 1 − t₁.",
        when={"outputs": 2, "output": ("linear", "logistic", "squared")},
    )
    activation: str = choice(
        "Hidden", "tanh", {name: name for name in ACTIVATIONS}, "The hidden units' h(a)."
    )
    output: str = choice("Output", "linear", OUTPUTS, "The output function and the error.")
    rate: float = slider("Learning rate η", 0.1, 0.001, 10, "For one step of descent.", log=True)
    inputs: int = count("Inputs", 2, 1, 3, "The size of the network.")
    depth: int = count("Hidden layers", 1, 1, 2, "The size of the network.")
    hidden: int = count("Units in a layer", 2, 1, 3, "The size of the network.")
    outputs: int = count("Outputs", 2, 1, 2, "Softmax always has two.")
    edge: int = picked("Chosen edge", 4, 0, MOST_WEIGHTS - 1, "Whose chain rule is shown.")
    weights: Rows | None = rows(
        "Weights", ((-HEAVIEST, HEAVIEST),), MOST_WEIGHTS, "Weights typed by hand."
    )


def _arguments(settings: Steps) -> dict[str, Any]:
    softmax = settings.output == "softmax"
    t = (
        [settings.t1, 1 - settings.t1]
        if softmax
        else [settings.t1, settings.t2][: settings.outputs]
    )
    if settings.output != "linear" and not 0 <= min(t) <= max(t) <= 1:
        raise SettingError("This output is a probability, so its targets must lie between 0 and 1.")
    return {
        "widths": (settings.inputs, *[settings.hidden] * settings.depth, len(t)),
        "activation": settings.activation,
        "output": settings.output,
        "x": np.array([settings.x1, settings.x2, settings.x3][: settings.inputs]),
        "t": np.array(t),
    }


def _problem(settings: Steps) -> tuple[DataError, Array]:
    """Untouched weights have one decimal and are never zero, so that the sums can be done by hand."""
    error, rng = one_point(**_arguments(settings)), random(settings.seed, "weights")
    w = rng.integers(2, 10, MOST_WEIGHTS) / 10 * rng.choice([-1, 1], MOST_WEIGHTS)
    typed = np.ravel(settings.weights or ())
    w[: len(typed)] = typed
    return error, w[: error.network.size]


def reproduce(w: Array, edge: int, rate: float, **point: Any) -> dict[str, float]:
    error = one_point(**point)
    value, gradient = error.value_and_gradient(w)
    after = error.value(w - rate * gradient)
    return {"error": float(value), "slope": gradient[edge], "after": float(after)}


def _script(settings: Steps) -> partial[dict[str, float]]:
    _, w = _problem(settings)
    return partial(reproduce, w, settings.edge % len(w), settings.rate, **_arguments(settings))


def scene(settings: Steps) -> Scene:
    error, w = _problem(settings)
    worked, edge = Worked.of(error, w), settings.edge % len(w)
    story = moves(worked, settings.output)
    tail, head = worked.plan.pairs[edge]
    checked = central_differences(error.value, w, 1e-5)
    stepped = w - settings.rate * worked.gradient

    def after(phase: str, value: float) -> Frames:
        first = next(index for index, move in enumerate(story) if move.phase == phase)
        return Frames(["…"] * first + [float(value)])

    return Scene(
        figures={
            "network": _network(worked, story, edge),
            "chain": _chain(worked, story, edge),
            "weights": _weights(worked, stepped, edge, len(story)),
        },
        layout="network weights / chain weights",
        columns=(2.15, 1),
        rows=(3.05, 1),
        readouts={
            "error": Readout("Error E", after("Error", worked.value), decimals=4),
            "after": Readout(
                "E after one step", after("Gradient", float(error.value(stepped))), decimals=4
            ),
            "slope": Readout(
                f"∂E/∂w, {worked.edge_name(edge)}",
                after("Gradient", worked.gradient[edge]),
                decimals=5,
                colour="focus",
            ),
            "checked": Readout("By central differences", checked[edge], decimals=5, colour="truth"),
            "delta": Readout("δ at its head", worked.delta[head], shown=False),
            "z": Readout("z at its tail", worked.z[tail], shown=False),
        },
        message=Frames([move.sentence for move in story]),
        timeline=Timeline("", [move.phase for move in story], seconds=2.0 * len(story)),
        results={"gradient": {"w": w, "backprop": worked.gradient, "differences": checked}},
    )


def _reached(story: list[Move], nodes: int, *phases: str) -> Array:
    """For each frame and node, whether a move of these phases has worked it out yet."""
    done = np.zeros((len(story), nodes))
    for frame, move in enumerate(story):
        done[frame:, move.nodes] += move.phase in phases
    return done


def _network(worked: Worked, story: list[Move], edge: int) -> Figure:
    plan, count = worked.plan, len(worked.z)
    is_bias = plan.unit == 0
    has_z, has_delta = (
        _reached(story, count, "Inputs", "Forward"),
        _reached(story, count, "Backward"),
    )

    def texts(known: Array, values: Array, before: list[str], blank: list[str]) -> Frames:
        full = [words + number(value) for words, value in zip(before, values, strict=True)]
        return Frames(np.where(known, full, blank).tolist())

    blank, names = [""] * count, worked.names
    lit = np.array([np.isin(np.arange(len(worked.w)), move.edges) for move in story])
    lit[-1, edge] = True
    last = np.arange(len(story)) // (len(story) - 1)  # the edges show weights until the last frame
    sizes = np.array([worked.w, worked.gradient])
    nodes = Nodes(
        places(worked.error.network),
        Frames(has_z * worked.z),
        ("rival/0.45", "paper/0.45", "fit/0.45"),
        radius=np.where(is_bias, 14, 29 if plan.unit.max() < 3 else 25),
        inside=texts(has_z, worked.z, [name + "\n" for name in names], names),
        above=texts(has_z * (plan.layer > 0), worked.a, ["a = "] * count, blank),
        below=texts(has_delta, worked.delta, ["δ = "] * count, [" "] * count),
        lit=Frames(np.array([np.isin(np.arange(count), move.nodes) for move in story])),
    )
    edges = Edges(
        plan.pairs,
        Frames(sizes / np.maximum(np.abs(sizes).max(axis=1, keepdims=True), 1e-12), at=last),
        full=1,
        text=Frames([list(map(number, values)) for values in sizes], at=last),
        text_at=label_shares(worked.error.network),
        lit=Frames(lit),
        widest=5,
    )
    keys = [key("Positive", "fit"), key("Negative, dashed", "rival"), key("In use", "focus")]
    return graph(Frames(["Edges show w", "Edges show ∂E/∂w"], at=last), nodes, edges, keys)


def _chain(worked: Worked, story: list[Move], edge: int) -> Figure:
    tail, head = worked.plan.pairs[edge]
    name, delta = worked.names[head], worked.delta[head]
    rule, numbers = worked.delta_rule(head)
    lines = [
        [f"δ of {name} = {rule}", numbers, number(delta, 4)],
        [
            f"∂E/∂w = δ × {worked.names[tail]}",
            f"{factor(delta)} × {factor(worked.z[tail])}",
            number(worked.gradient[edge], 4),
        ],
    ]
    waiting = [[line[0], "", "…"] for line in lines]
    known = _reached(story, len(worked.z), "Backward")[:, head].astype(int)
    cells = Frames([waiting, lines], at=known)
    return table(
        f"The chain rule for {worked.edge_name(edge)}", ["Rule", "In numbers", "Result"], cells
    )


def _weights(worked: Worked, stepped: Array, edge: int, frames: int) -> Figure:
    lines = [
        [worked.edge_name(index), *(number(value, 4) for value in values)]
        for index, values in enumerate(zip(worked.w, worked.gradient, stepped, strict=True))
    ]
    waiting = [[*line[:2], "…", "…"] for line in lines]
    return table(
        "Type your own weights",
        ["Edge", "w", "∂E/∂w", "New w"],
        Frames([waiting, lines], at=np.arange(frames) // (frames - 1)),
        editable=np.tile([False, True, False, False], (len(lines), 1)),
        lit=edge,
    )


def _pick(settings: Steps, gesture: Gesture) -> Steps:
    """A unit stands for its bias."""
    worked = Worked.of(*_problem(settings))
    edges = worked.into(gesture.handle or 0).tolist() if gesture.edge is None else [gesture.edge]
    return replace(settings, edge=edges[0]) if edges else settings


def _type(settings: Steps, gesture: Gesture) -> Steps:
    _, w = _problem(settings)
    edge = (gesture.handle or 0) % len(w)
    w[edge] = gesture.value
    return replace(settings, weights=to_rows(w[:, None], 9), edge=edge)


def _descend(settings: Steps, _: Gesture) -> Steps:
    error, w = _problem(settings)
    return replace(settings, weights=to_rows((w - settings.rate * error.gradient(w))[:, None], 9))


def _reshape(settings: Steps, _: Gesture) -> Steps:
    return replace(settings, weights=None)


def _probabilities(settings: Steps, _: Gesture) -> Steps:
    if settings.output == "linear":
        return settings
    return replace(settings, t1=min(max(settings.t1, 0), 1), t2=min(max(settings.t2, 0), 1))


def _typed(*weights: float) -> Rows:
    return to_rows(np.array(weights)[:, None])


VIEW = View(
    name="steps",
    title="Step through",
    settings=Steps,
    scene=scene,
    main=("x1", "x2", "t1", "activation", "output"),
    gestures={"network": Action("Click one", _pick), "weights": Action("", _type)},
    buttons={"descend": Action("Take one step downhill", _descend)},
    after=dict.fromkeys(("inputs", "depth", "hidden", "outputs"), _reshape)
    | dict.fromkeys(("output", "t1", "t2"), _probabilities),
    script=_script,
    presets=(
        Preset(
            "The book's example (5.3.2)",
            "tanh hidden units, a linear output and the sum of squares. The slope of tanh is 1 − z², "
            "so the backward pass reuses the forward pass's numbers.",
            Steps(hidden=3, outputs=1),
        ),
        Preset(
            "Two hidden layers",
            "The same rule, applied once more. Each layer needs only the δs of the layer after it.",
            Steps(depth=2, outputs=1),
        ),
        Preset(
            "Failure: a saturated unit",
            "z₁ is pushed far along the flat end of tanh. Its slope is almost zero, so however large the "
            "error, next to no gradient reaches the weights that put it there.",
            Steps(weights=_typed(2, 3, -2), edge=1),
        ),
        Preset(
            "Failure: all weights equal",
            "The two hidden units compute the same thing, so they get the same δ and the same step. "
            "Take as many steps as you like: they stay twins. That is why weights start at random.",
            Steps(weights=_typed(*[0.5] * 12)),
        ),
    ),
)
