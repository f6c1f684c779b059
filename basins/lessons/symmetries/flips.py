"""Flip and swap hidden units by hand: the weights change, and the function does not."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from basins.figures import Axis, Edges, Nodes, bars, chart, graph, key, line, points
from basins.figures.legends import ramp
from basins.figures.networks import diagram
from basins.lesson import Action, Gesture, Preset, View
from basins.lessons.symmetries.specimen import X_AXIS, X, change_text, specimen, y_axis
from basins.scene import Figure, Readout, Scene
from basins.settings import Settings, choice, count, toggle
from engine.arrays import Array
from engine.feedforward import ACTIVATIONS, Network, predict, sweeps
from engine.feedforward.symmetries import Symmetry, all_symmetries, symmetry_count, transform

MOST_HIDDEN = 4
NAMES = "ABCD"
UNITS = {"tanh": "tanh", "logistic": "Logistic", "relu": "ReLU"}
DRAWN_HEIGHT = 0.8  # about this share of the diagram lies between its top and bottom nodes


@dataclass(frozen=True)
class Flips(Settings):
    number: int = count(
        "Arrangement number",
        103,
        1,
        symmetry_count(MOST_HIDDEN),
        "Runs through every order and choice of signs, and then begins again. 1 is the original.",
    )
    hidden: int = count("Hidden units M", 4, 2, MOST_HIDDEN, "There are M! 2^M arrangements.")
    activation: str = choice("Units", "tanh", UNITS, "The hidden units' activation function.")
    shift: bool = toggle(
        "Shift the output's bias",
        True,
        "Add a flipped unit's old output weight to it.",
        when={"activation": "logistic"},
    )


def numbered(hidden: int, number: int) -> Symmetry:
    orders, signs = all_symmetries(hidden)
    return Symmetry(orders[(number - 1) % len(orders)], signs[(number - 1) % len(orders)])


def rearranged(
    hidden: int, activation: str, number: int, shift: bool, seed: int
) -> tuple[Network, Array, Array]:
    """A network, its original weights, and their arrangement of that number."""
    network = Network.dense(1, hidden, 1, activation=ACTIVATIONS[activation])
    w = specimen(network, seed)
    return network, w, transform(network, w, numbered(hidden, number), shift=shift)


def changes(hidden: int, activation: str, number: int, shift: bool, seed: int) -> dict[str, float]:
    network, old, new = rearranged(hidden, activation, number, shift, seed)
    return {
        "moved": float(np.linalg.norm(new - old)),
        "change": float(np.abs(predict(network, new, X) - predict(network, old, X)).max()),
    }


def script(settings: Flips) -> partial[dict[str, float]]:
    return partial(
        changes,
        settings.hidden,
        settings.activation,
        settings.number,
        settings.shift,
        settings.seed,
    )


def scene(settings: Flips) -> Scene:
    call = script(settings)
    (network, old, new), measured = rearranged(*call.args), call()
    symmetry, total = numbered(settings.hidden, settings.number), symmetry_count(settings.hidden)
    names = [("−" if sign < 0 else "") + NAMES[unit] for unit, sign in zip(*symmetry, strict=True)]
    before, after = predict(network, np.array([old, new]), X)[..., 0]
    marks = [
        line(X, before, "Original", "truth/0.4", width=11),
        line(X, after, "Now", width=3.5),
    ]
    return Scene(
        figures={
            "network": _network(network, new, names),
            "function": chart("The function", X_AXIS, y_axis(before, after), marks),
            "weights": _weights(network, old, new),
        },
        layout="network function / network weights",
        columns=(1, 1.05),
        rows=(1.15, 1),
        readouts={
            "arrangement": Readout(
                "Arrangement", f"{(settings.number - 1) % total + 1} of {total}"
            ),
            "moved": Readout("Distance the weights moved", measured["moved"], decimals=1),
            "shown_change": Readout("Largest change in y", change_text(measured["change"])),
            "change": Readout("Largest change in y", measured["change"], shown=False),
        },
        message=_message(settings, names, measured["change"]),
        results={"weights": {"original": old, "now": new}},
    )


def _network(network: Network, w: Array, names: list[str]) -> Figure:
    layout, signals = diagram(network), sweeps.forward(network, w, X[:, None])
    responses = np.vstack(signals.z)[:, None, :]
    biases = [f"bias {_signed(bias)}" for bias in w[network.is_bias()]]
    nodes = Nodes(
        layout.at,
        responses,
        ("rival/0.6", "paper", "fit/0.6"),
        radius=27,
        inside=["x", *names, "y"],
        below=["", *biases],
        lit=[0, *(name != own for name, own in zip(names, NAMES, strict=False)), 0],
    )
    weights = w[layout.weight]
    edges = Edges(
        layout.pairs,
        weights,
        full=np.abs(weights).max(),
        text=[_signed(weight) for weight in weights],
    )
    keys = [
        ramp("Output across x", nodes.scale, (-1, 1)),
        key("Flipped or moved", "focus", "circle"),
    ]
    return graph("The network now", nodes, edges, keys)


def _weights(network: Network, old: Array, new: Array) -> Figure:
    hidden = network.layers[0].units
    # Each place's bias, weight in and weight out stand together; the output's bias comes last.
    into = np.arange(2 * hidden).reshape(-1, 2)
    order = [*np.column_stack([into, 2 * hidden + 1 + np.arange(hidden)]).ravel(), 2 * hidden]
    at = np.arange(network.size) + np.arange(network.size) // 3
    ticks = {4.0 * place + 1: f"Place {place + 1}" for place in range(hidden)}
    reach = max(5.5, 1.1 * np.abs(new).max())
    return chart(
        "The weights: each place's bias, in and out",
        Axis("", (-1, at[-1] + 1), ticks=ticks | {float(at[-1]): "y"}),
        Axis("Weight", (-reach, reach)),
        [
            bars(at, new[order], "Now"),
            points(at, old[order], "Original", "truth", size=11, symbol="diamond"),
        ],
    )


def _signed(weight: float) -> str:
    return f"{round(weight, 1) + 0.0:.1f}".replace("-", "−")


def _message(settings: Flips, names: list[str], change: float) -> str:
    if names == list(NAMES[: settings.hidden]):
        return "This is the original. Click a hidden unit to flip it, or drag it onto another to swap them."
    now = f"The hidden units are now {', '.join(names)}. "
    if change < 1e-12:
        return now + (
            "The weights are different and the function is identical, so no data could ever "
            "tell the two networks apart."
        )
    if settings.activation == "relu":
        return (
            now + "A flipped ReLU is on where it was off, and no other weight can make up for that."
        )
    return (
        now
        + "Each flipped logistic unit has moved y by a constant, which the output's bias must undo."
    )


def _renumbered(settings: Flips, symmetry: Symmetry) -> Flips:
    orders, signs = all_symmetries(settings.hidden)
    same = ((orders == symmetry.order) & (signs == symmetry.signs)).all(axis=1)
    return replace(settings, number=int(same.argmax()) + 1)


def flip(settings: Flips, place: int) -> Flips:
    order, signs = numbered(settings.hidden, settings.number)
    return _renumbered(
        settings, Symmetry(order, np.where(np.arange(len(signs)) == place, -signs, signs))
    )


def swap(settings: Flips, one: int, other: int) -> Flips:
    order, signs = numbered(settings.hidden, settings.number)
    places = np.arange(settings.hidden)
    places[[one, other]] = other, one
    return _renumbered(settings, Symmetry(order[places], signs[places]))


def _handle(settings: Flips, gesture: Gesture) -> Flips:
    """A hidden unit that is let go level with another swaps with it. Otherwise it flips."""
    if gesture.handle is None or not 1 <= gesture.handle <= settings.hidden:
        return settings
    heights = diagram(Network.dense(1, settings.hidden, 1)).at[1:-1, 1]
    place, fall = gesture.handle - 1, (gesture.end[1] - gesture.path[0, 1]) / DRAWN_HEIGHT
    target = int(np.abs(heights - heights[place] - fall).argmin())
    return flip(settings, place) if target == place else swap(settings, place, target)


VIEW = View(
    name="flips",
    title="Flip and swap",
    settings=Flips,
    scene=scene,
    script=script,
    main=("number", "hidden", "activation", "shift"),
    gestures={"network": Action("Click a unit to flip, drag to swap", _handle)},
    buttons={
        "flip": Action("Flip the top unit", lambda settings, _: flip(settings, 0)),
        "swap": Action("Swap the top two", lambda settings, _: swap(settings, 0, 1)),
        "original": Action("Back to the original", lambda settings, _: replace(settings, number=1)),
    },
    presets=(
        Preset(
            "One flip (section 5.1.1)",
            "Negating unit A's bias and input weight negates its output, since tanh is odd. Negating its "
            "output weight as well restores its contribution.",
            Flips(number=2, hidden=3),
        ),
        Preset(
            "One swap (section 5.1.1)",
            "Units A and B have changed places, each taking its three weights along. The output is a "
            "sum, and a sum does not depend on its order.",
            Flips(number=17, hidden=3),
        ),
        Preset(
            "Logistic units, with the shift",
            "A flipped logistic unit gives 1 − z in place of z. Adding its old output weight to the "
            "output's bias absorbs the 1, and the function is the same again.",
            Flips(number=2, hidden=3, activation="logistic"),
        ),
        Preset(
            "Failure: logistic units, no shift",
            "The logistic function is not odd, so a plain flip moves the whole curve by the unit's output "
            "weight. Tick the box to mend it.",
            Flips(number=2, hidden=3, activation="logistic", shift=False),
        ),
        Preset(
            "Failure: flipping a ReLU",
            "A flipped ReLU is on where it was off, which adds a V to the curve. No bias can undo that. "
            "ReLU units can still be swapped.",
            Flips(number=2, hidden=3, activation="relu"),
        ),
    ),
)
