"""The small machine that the first four views share: its settings, its picture and its editing."""

from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from basins.figures import Axis, Edges, Nodes, graph, key, ring
from basins.figures.marks import Values
from basins.frames import Frames, lift
from basins.lesson import Gesture
from basins.scene import Figure
from basins.settings import Rows, SettingError, Settings, choice, count, rows, slider, to_rows
from engine.arrays import Array, Integers
from engine.randomness import random
from engine.spins import SpinModel, Spins, all_states

MOST_UNITS = 6
NAMES = "ABCDEF"
LARGEST = 50  # of a ±1 weight or bias
DRAG_REACH = 10  # the change in a 0/1 weight over the height of the picture
DRAG_WEIGHTS = "Drag a weight up or down"

MACHINES = {
    "mixed": "Mixed weights",
    "agree": "All agree",
    "ring": "A ring of rivals",
    "random": "Random",
}
CODINGS = {"binary": "0 and 1", "spin": "−1 and +1"}
# For 0/1 units, with the biases on the diagonal.
MIXED = np.array(
    [
        [-1.0, 3.0, 0.0, -1.5, 1.0, 0.0],
        [3.0, -1.0, -2.0, 0.0, 0.0, 0.0],
        [0.0, -2.0, 0.0, 2.5, 0.0, 1.0],
        [-1.5, 0.0, 2.5, 0.5, -2.0, 0.0],
        [1.0, 0.0, 0.0, -2.0, 0.5, 2.0],
        [0.0, 0.0, 1.0, 0.0, 2.0, -1.5],
    ]
)


def temperature_slider(default: float) -> float:
    help = "Heat evens out the odds. Cold favours low energy."
    return slider("Temperature T", default, 0.1, 10, help, log=True)


@dataclass(frozen=True)
class Machine(Settings):
    temperature: float = temperature_slider(1)
    machine: str = choice("Machine", "mixed", MACHINES, "The weights to start from.")
    size: int = count("Units", 5, 2, MOST_UNITS, "N units have 2ᴺ states.")
    coding: str = choice(
        "Units take the values", "binary", CODINGS, "The weights are converted, so nothing changes."
    )
    weights: Rows | None = rows(
        "Weights",
        ((0, MOST_UNITS - 1), (0, MOST_UNITS - 1), (-LARGEST, LARGEST)),
        MOST_UNITS * (MOST_UNITS + 1) // 2,
        "Weights set by hand, for ±1 units: two units and their weight, or one twice and its bias.",
    )


M = TypeVar("M", bound=Machine)


def model_of(settings: Machine) -> SpinModel:
    size = settings.size
    if settings.weights is not None:
        table = np.zeros((MOST_UNITS, MOST_UNITS))
        for i, j, value in settings.weights:
            table[int(i), int(j)] = table[int(j), int(i)] = value
        return _from_table(table[:size, :size], "spin")
    if settings.machine == "mixed":
        return _from_table(MIXED[:size, :size], "binary")
    if settings.machine == "agree":
        return SpinModel.unbiased(0.3 * (1 - np.eye(size)))
    if settings.machine == "ring":
        following = np.roll(np.eye(size), 1, axis=1)
        return SpinModel.unbiased(-0.75 * np.maximum(following, following.T))
    upper = np.triu(random(settings.seed, "weights").integers(-8, 9, MIXED.shape) / 10)
    return _from_table((upper + np.triu(upper, 1).T)[:size, :size], "spin")


def arguments(settings: Machine, *names: str) -> dict[str, Any]:
    """The machine, its temperature and the named settings, as a script takes them."""
    model = model_of(settings)
    named = {name: getattr(settings, name) for name in ("temperature", *names)}
    return {"couplings": model.couplings, "biases": model.biases} | named


def table_of(model: SpinModel, coding: str) -> Array:
    """The weights in that coding, with the biases on the diagonal."""
    weights, biases = model.to_binary() if coding == "binary" else (model.couplings, model.biases)
    return weights + np.diag(biases)


def _from_table(table: Array, coding: str) -> SpinModel:
    build = SpinModel.from_binary if coding == "binary" else SpinModel
    return build(table - np.diag(table.diagonal()), table.diagonal().copy())


def with_weight(settings: M, i: int, j: int, value: float, coding: str) -> M:
    """Change one weight, or a bias if i = j, and keep that coding's other numbers."""
    table = table_of(model_of(settings), coding)
    table[i, j] = table[j, i] = value
    spin = table_of(_from_table(table, coding), "spin")
    if np.abs(spin).max() > LARGEST:
        raise SettingError(f"Weights and biases must stay within ±{LARGEST}, for ±1 units.")
    units = np.argwhere(np.triu(spin.round(6)))
    return replace(settings, weights=to_rows(np.column_stack([units, spin[*units.T]]), 6))


def drag_weight(settings: M, gesture: Gesture) -> M:
    """Up raises the weight under the pointer, or a unit's bias. A double click clears a weight."""
    pairs = _pairs(settings.size)
    if gesture.edge is not None and gesture.edge < len(pairs):
        i, j = pairs[gesture.edge]
    elif gesture.handle is not None and gesture.handle < settings.size:
        i = j = gesture.handle
    else:
        return settings
    change = round(DRAG_REACH * (gesture.path[0, 1] - gesture.end[1]), 1)
    if not change and not gesture.remove:
        return settings
    value = table_of(model_of(settings), settings.coding)[i, j]
    value += change if settings.coding == "binary" else change / 2
    return with_weight(settings, i, j, 0 if gesture.remove else value, settings.coding)


def forget_edits(settings: M, _: Gesture) -> M:
    return replace(settings, weights=None)


AFTER = {"machine": forget_edits}


def number(value: float, decimals: int = 2) -> str:
    return f"{round(value, decimals) + 0.0:g}".replace("-", "−")


def value_names(coding: str) -> tuple[str, str]:
    return ("0", "1") if coding == "binary" else ("−1", "+1")


def state_name(s: Spins, coding: str) -> str:
    return "".join(("01" if coding == "binary" else "↓↑")[int(value > 0)] for value in s)


def state_axis(size: int, coding: str, most_ticks: int = 8) -> Axis:
    states = all_states(size)
    named = range(0, len(states), max(1, len(states) // most_ticks))
    # A zero-width space stops Plotly from reading 00100 as a number.
    ticks = {float(index): "\u200b" + state_name(states[index], coding) for index in named}
    return Axis(f"State of {NAMES[:size]}", (-0.8, len(states) - 0.2), ticks=ticks)


def probability_axis(*laws: Array) -> Axis:
    """The top moves in a few large steps, so that it is mostly still while a slider moves."""
    highest = max(float(law.max()) for law in laws)
    top = next((top for top in (0.1, 0.2, 0.4, 0.6) if 1.1 * highest <= top), 1.1)
    return Axis("Probability", (0, top), follow=True)


def machine_figure(
    title: str | Frames,
    model: SpinModel,
    coding: str,
    states: Spins | Frames,
    *,
    lit: Values = (),
    lit_edges: Values = (),
    numbers: bool = True,
) -> Figure:
    table, pairs = table_of(model, coding), _pairs(model.size)
    weights, at = table[*pairs.T], ring(model.size)
    off, on = value_names(coding)
    biases = [f"bias {number(bias)}" if numbers else "" for bias in table.diagonal()]
    upper = at[:, 1] < 0.5
    nodes = Nodes(
        at,
        lift(np.asarray, states),
        "ink",
        radius=23 if numbers else 16,
        inside=list(NAMES[: model.size]),
        above=[text if high else "" for text, high in zip(biases, upper, strict=True)],
        below=["" if high else text for text, high in zip(biases, upper, strict=True)],
        lit=lit,
    )
    edges = Edges(
        pairs,
        weights.round(9),
        full=4 if coding == "binary" else 1,
        text=[number(weight) if numbers and round(weight, 2) else "" for weight in weights],
        text_at=0.45,
        lit=lit_edges,
    )
    keys = [key(f"On: {on}", "ink", "circle"), key(f"Off: {off}", "grid", "circle")]
    keys += [key("w > 0", "fit"), key("w < 0", "rival")]
    return graph(title, nodes, edges, keys)


def _pairs(size: int) -> Integers:
    """Every pair, joined or not, so that a missing weight can be dragged into being."""
    return np.column_stack(np.triu_indices(size, 1))


def touching(model: SpinModel, unit: int) -> Array:
    """1 for each edge of the picture that joins `unit` to a neighbour."""
    pairs = _pairs(model.size)
    return 1.0 * ((pairs == unit).any(axis=1) & (np.abs(model.couplings[*pairs.T]) > 1e-9))
