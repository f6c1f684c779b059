"""How the machine, its units and its learning curve are drawn in every view."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from basins.figures import Axis, Edges, Mark, Nodes, chart, graph, key, line
from basins.figures.legends import Entry
from basins.figures.marks import Values
from basins.frames import Frames, lift
from basins.scene import Figure
from engine.arrays import Array, Integers
from engine.spins.boltzmann_machine import BoltzmannMachine

SUBSCRIPTS = "₁₂₃₄"
LEAST = 1e-3  # a smaller divergence is drawn at this
LOG_NATS = Axis("Nats", (0.7 * LEAST, 20), log=True)


def unit_names(machine: BoltzmannMachine) -> list[str]:
    groups = {"i": machine.inputs, "o": machine.outputs, "h": machine.hidden}
    return [letter + SUBSCRIPTS[k] for letter, size in groups.items() for k in range(size)]


def unit_axis(machine: BoltzmannMachine, *, downwards: bool = False) -> Axis:
    """Unit k is at k, or at N − 1 − k on an axis that lists them from the top."""
    names = unit_names(machine)[:: -1 if downwards else 1]
    return Axis("", (-0.5, machine.units - 0.5), ticks={float(k): n for k, n in enumerate(names)})


def digits(pattern: int | np.integer[Any], units: int) -> str:
    return format(pattern, f"0{units}b") if units else "none"


def pattern_axis(title: str, names: list[str]) -> Axis:
    # A zero-width space stops Plotly from reading 0010 as a number.
    ticks = {float(k): "\u200b" + name for k, name in enumerate(names)}
    return Axis(title, (-0.6, len(names) - 0.4), ticks=ticks)


def with_the_rest(shares: Array, shown: Integers) -> Array:
    """The shown patterns' shares, and then the total of all the others, if there are any."""
    kept = shares[..., shown]
    if len(shown) == shares.shape[-1]:
        return kept
    return np.concatenate([kept, 1 - kept.sum(axis=-1, keepdims=True)], axis=-1)


def machine_figure(
    title: str,
    machine: BoltzmannMachine,
    w: Array | Frames,
    states: Values = -1.0,
    *,
    lit: Values = (),
    lit_edges: Values = (),
    radius: float = 17,
    keys: Iterable[Entry] = (),
) -> Figure:
    nodes = Nodes(
        _places(machine), states, "ink", radius=radius, inside=unit_names(machine), lit=lit
    )
    weights = lift(lambda values: values[..., : len(machine.pairs)], w)
    edges = Edges(machine.pairs, weights, full=8 if machine.binary else 2, lit=lit_edges)
    return graph(title, nodes, edges, [key("w > 0", "fit"), key("w < 0", "rival"), *keys])


def _places(machine: BoltzmannMachine) -> Array:
    """On a ring, so that no link passes through a unit: inputs left, outputs right, hidden between."""

    def fan(centre: float, count: int, apart: float) -> Array:
        return centre + apart * (np.arange(count) - (count - 1) / 2)

    apart, below = 56 if machine.inputs <= 2 else 29, machine.hidden // 2
    degrees = np.concatenate(
        [
            fan(180, machine.inputs, apart),
            fan(0, machine.outputs, -apart),
            fan(90, machine.hidden - below, -30),
            fan(270, below, 30),
        ]
    )
    angle = np.radians(degrees)
    return 0.5 + 0.5 * np.column_stack([np.cos(angle), -np.sin(angle)])


def curve(
    values: Array, cycles: Integers, name: str = "", colour: str = "fit", dash: str = "solid"
) -> Mark:
    upto = Frames(np.minimum(cycles, len(values) - 1))
    return line(
        np.arange(len(values)), np.maximum(values, LEAST), name, colour, dash=dash, upto=upto
    )


def divergence_chart(
    marks: list[Mark], cycles: int, *, conditional: bool, nats: Axis = LOG_NATS
) -> Figure:
    title = "KL divergence of outputs given inputs" if conditional else "KL(data ‖ machine)"
    return chart(
        f"{title}, exact",
        Axis("Cycle", (0, cycles), follow=True),
        nats,
        marks,
    )
