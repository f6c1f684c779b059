"""Four or five units: few enough to do the arithmetic, and to draw every state."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from basins.figures import (
    Axis,
    Edges,
    Mark,
    Nodes,
    arrows,
    chart,
    graph,
    key,
    labels,
    points,
    ring,
    table,
)
from basins.frames import Frames
from basins.lesson import Action, Gesture, Preset, View
from basins.scene import Figure, Readout, Scene, Timeline
from basins.settings import (
    Rows,
    SettingError,
    Settings,
    choice,
    picked,
    rows,
    slider,
    to_rows,
    toggle,
)
from engine.arrays import Array, Integers
from engine.spins import SpinModel, Spins, all_states
from engine.spins.attractors import attractors, orbit, ring_twist, successors

LARGEST = 9.0
# Row i: the weights into unit i, then its bias.
WEIGHTS = np.array(
    [
        [0, 2, -1, 1, 1, 0.5],
        [2, 0, 0.5, -1, -0.5, 0],
        [-1, 0.5, 0, 1.5, 0.5, 0.2],
        [1, -1, 1.5, 0, 1, 0],
        [1, -0.5, 0.5, 1, 0, 0],
    ]
)
UPDATES = {"single": "One at a time", "together": "All at once"}
SUBSCRIPTS = "₁₂₃₄₅"
BASIN_COLOURS = ("fit", "rival", "extra", "sky", "muted")


@dataclass(frozen=True)
class Blackboard(Settings):
    twist: float = slider(
        "Asymmetry",
        0,
        0,
        3,
        "Added to each weight one way round the ring, taken from the other.",
        step=0.05,
    )
    units: str = choice("Units", "4", {"4": "Four", "5": "Five"}, "16 states, or 32.")
    update: str = choice(
        "Updates", "single", UPDATES, "One at a time, the most contrary unit goes first."
    )
    mirror: bool = toggle("Type Jᵢⱼ and Jⱼᵢ together", True, "Keeps typed weights symmetric.")
    start: int = picked("Starting state", 5, 0, 31, "Click a state, or a unit to flip it.")
    weights: Rows | None = rows("Weights", ((-LARGEST, LARGEST),) * 6, 5, "Typed in the table.")


def network(settings: Blackboard) -> SpinModel:
    size, typed = int(settings.units), _typed(settings)
    return SpinModel(typed[:size, :size] + settings.twist * ring_twist(size), typed[:size, -1])


def scene(settings: Blackboard) -> Scene:
    model = network(settings)
    states = all_states(model.size)
    energies = model.energy(states)
    following = successors(model, together=settings.update == "together")
    ends, basin = attractors(following)
    approach, end = orbit(following, settings.start % len(states))
    path = np.array(approach + end + end[:1] * (len(end) > 1))
    s, h = states[path], model.field(states[path])
    flipping = s != states[following[path]]
    places = np.column_stack([_columns(following, ends), energies])
    cycles = [len(cycle) for cycle in ends if len(cycle) > 1]
    return Scene(
        figures={
            "network": _diagram(model, s, flipping),
            "landscape": _landscape(states, places, following, ends, basin, path),
            "weights": _weight_table(model),
            "fields": _arithmetic(model, s, h, flipping),
        },
        layout="network landscape / weights fields",
        columns=(1, 1.95) if model.size == 4 else (1, 1.55),
        rows=(2, 1) if model.size == 4 else (1.55, 1),
        timeline=Timeline("Step", np.arange(len(path)), max(1.0, 1.2 * (len(path) - 1)), "start"),
        readouts={
            "energy": Readout("Energy", Frames(energies[path]), decimals=2, colour="focus"),
            "fixed": Readout("Fixed points", len(ends) - len(cycles)),
            "cycles": Readout("Cycles", len(cycles)),
            "uphill": Readout("Arrows uphill", int((energies[following] > energies + 1e-9).sum())),
            "period": Readout("Period from this start", len(end)),
            "field": Readout("Field of unit 1", Frames(h[:, 0]), shown=False),
        },
        message=Frames(
            [
                _step(flips, change, len(end))
                for flips, change in zip(
                    flipping, energies[following[path]] - energies[path], strict=True
                )
            ]
        ),
    )


def _typed(settings: Blackboard) -> Array:
    typed = WEIGHTS.copy()
    if settings.weights:
        typed[: len(settings.weights)] = settings.weights
    np.fill_diagonal(typed, 0)
    return typed


def _columns(following: Integers, ends: list[list[int]]) -> Array:
    """Each basin as a tree, with a column for every state, amid the states that lead to it."""
    at_rest = {state for end in ends for state in end}

    def tree(state: int) -> list[int]:
        feeders = [int(k) for k in np.flatnonzero(following == state) if k not in at_rest]
        branches = [tree(feeder) for feeder in feeders]
        branches.insert((len(branches) + 1) // 2, [state])
        return [member for branch in branches for member in branch]

    left_to_right = [member for end in ends for state in end for member in tree(state)]
    return (np.argsort(left_to_right) + 0.7) / (len(following) + 0.4)


def _landscape(
    states: Spins,
    places: Array,
    following: Integers,
    ends: list[list[int]],
    basin: Integers,
    path: Integers,
) -> Figure:
    x, E = places.T
    margin = 0.15 * np.ptp(E) or 1.0
    low, high = E.min() - margin, E.max() + 0.8 * margin
    resting = np.isin(np.arange(len(states)), np.concatenate(ends))
    fixed = following == np.arange(len(states))
    cycling = resting & ~fixed
    # Arrows stop short of their states, by about the same distance on screen.
    way = places[following] - places
    length = np.hypot(2.4 * way[:, 0], way[:, 1] / (high - low))[:, None]
    heads = places[following] - way * np.minimum(0.4, 0.04 / np.maximum(length, 1e-9))
    marks: list[Mark] = []
    for index, colour in enumerate(BASIN_COLOURS):
        inside = basin % len(BASIN_COLOURS) == index
        if (moving := inside & ~fixed).any():
            marks.append(arrows(places[moving], heads[moving], colour=colour, width=2))
        marks.append(points(x[inside], E[inside], colour=colour, size=10))
    named = resting | np.isin(np.arange(len(states)), path) | (len(states) <= 16)
    words = np.array(["".join("●" if spin > 0 else "○" for spin in state) for state in states])
    marks += [
        points(x, E, colour="ink/0", outline=None, handles=True),
        points(x[fixed], E[fixed], "Fixed point", "ink", size=17, symbol="circle-open"),
        points(x[cycling], E[cycling], "On a cycle", "ink", size=17, symbol="diamond-open"),
        points(Frames(x[path], glide=True), Frames(E[path], glide=True), "Now", "focus", size=17),
    ]
    lift = np.where(fixed, -0.07, 0.055) * (high - low)
    marks.append(labels(x[named], (E + lift)[named], words[named].tolist()))
    return chart(
        f"All {len(states)} states (● is +1), coloured by basin",
        Axis("", (0, 1), ticks={}),
        Axis("Energy", (low, high)),
        marks,
    )


def _diagram(model: SpinModel, s: Spins, flipping: Integers) -> Figure:
    J = np.asarray(model.couplings)
    directed = not np.allclose(J, J.T)
    pairs = np.argwhere(~np.eye(model.size, dtype=bool) if directed else np.tri(model.size, k=-1))
    inside = [[f"s{SUBSCRIPTS[i]} {'+' if v > 0 else '−'}" for i, v in enumerate(row)] for row in s]
    return graph(
        "The network",
        Nodes(
            ring(model.size),
            Frames(s),
            "ink",
            radius=24,
            inside=Frames(inside),
            lit=Frames(2 * flipping),
        ),
        Edges(pairs, J[pairs[:, 1], pairs[:, 0]], full=3, arrows=directed),
        [key("J > 0", "fit"), key("J < 0", "rival"), key("Flips next", "focus", "circle")],
        equal=True,
    )


def _weight_table(model: SpinModel) -> Figure:
    numbers = np.column_stack([np.asarray(model.couplings), model.biases])
    cells = [[f"to {i + 1}", *map(_number, row)] for i, row in enumerate(numbers)]
    editable = ~np.eye(model.size, model.size + 2, 1, dtype=bool)
    editable[:, 0] = False
    header = ["from", *map(str, range(1, model.size + 1)), "θ"]
    return table("Weights", header, cells, editable=editable)


def _arithmetic(model: SpinModel, s: Spins, h: Array, flipping: Integers) -> Figure:
    J, names = np.asarray(model.couplings), SUBSCRIPTS[: model.size]

    def row(frame: int, i: int) -> list[str]:
        terms = ["" if i == j else _number(term, "+") for j, term in enumerate(J[i] * s[frame])]
        agreement = round(s[frame, i] * h[frame, i], 9)
        stays = "agrees" if agreement > 0 else "waits" if agreement < 0 else "tie: stays"
        sums = [_number(value, "+") for value in (model.biases[i], h[frame, i], s[frame, i])]
        return [f"i = {i + 1}", *terms, *sums, "flips" if flipping[frame, i] else stays]

    return table(
        "Each unit's field, term by term",
        ["", *(f"Jᵢ{j}s{j}" for j in names), "θᵢ", "= hᵢ", "sᵢ", "So it"],
        Frames([[row(frame, i) for i in range(model.size)] for frame in range(len(s))]),
        lit=Frames(np.where(flipping.sum(axis=1) == 1, flipping.argmax(axis=1), -1)),
    )


def _number(value: float, sign: str = "") -> str:
    return f"{round(float(value), 3):{sign}g}".replace("-", "−") if round(value, 3) else "0"


def _step(flipping: Integers, change: float, period: int) -> str:
    if not flipping.any():
        return "No unit disagrees with its field, so nothing flips: this is a fixed point."
    units = ", ".join(str(i + 1) for i in np.flatnonzero(flipping))
    who = f"Units {units} flip" if flipping.sum() > 1 else f"Unit {units} flips"
    fate = "a fixed point" if period == 1 else f"a cycle of {period} states"
    return (
        f"{who} next, and the energy changes by {_number(change, '+')}. The arrows lead to {fate}."
    )


def _type(settings: Blackboard, gesture: Gesture) -> Blackboard:
    size, typed = int(settings.units), _typed(settings)
    i, j = gesture.handle or 0, (gesture.column or 1) - 1
    if abs(gesture.value) > LARGEST:
        raise SettingError(f"A weight or a bias must be from −{LARGEST:g} to {LARGEST:g}.")
    if j >= size:
        typed[i, -1] = gesture.value
    else:
        typed[i, j] = gesture.value - settings.twist * ring_twist(size)[i, j]
        typed[j, i] = typed[i, j] if settings.mirror else typed[j, i]
    return replace(settings, weights=to_rows(typed))


def _flip(settings: Blackboard, gesture: Gesture) -> Blackboard:
    size = int(settings.units)
    bit = 0 if gesture.handle is None else 1 << (size - 1 - gesture.handle)
    return replace(settings, start=(settings.start % 2**size) ^ bit)


def _start_at(settings: Blackboard, gesture: Gesture) -> Blackboard:
    return settings if gesture.handle is None else replace(settings, start=gesture.handle)


def reproduce(couplings: Array, biases: Array, together: bool, start: int) -> dict[str, float]:
    following = successors(SpinModel(couplings, biases), together=together)
    periods = [len(end) for end in attractors(following)[0]]
    return {
        "fixed": periods.count(1),
        "cycles": len(periods) - periods.count(1),
        "period": len(orbit(following, start)[1]),
    }


def _script(settings: Blackboard) -> partial[dict[str, float]]:
    model, together = network(settings), settings.update == "together"
    start = settings.start % 2**model.size
    return partial(reproduce, np.asarray(model.couplings), model.biases, together, start)


VIEW = View(
    name="blackboard",
    title="Blackboard",
    settings=Blackboard,
    scene=scene,
    script=_script,
    main=("twist", "units", "update", "mirror"),
    gestures={
        "network": Action("Click to flip the start", _flip),
        "landscape": Action("Click one to start there", _start_at, replay=True),
        "weights": Action("Type to change", _type),
    },
    seeded=False,
    presets=(
        Preset(
            "Failure: asymmetric weights cycle",
            "Each unit now follows its neighbour, which does not return the favour. The energies are "
            "as before, since they see only (Jᵢⱼ + Jⱼᵢ)/2, but arrows point uphill and nothing ever rests.",
            Blackboard(twist=1.5),
        ),
        Preset(
            "All at once: 2-cycles",
            "The weights are symmetric, and the fixed points are the same. But units that flip together "
            "can undo each other's reasons, so pairs of states now swap for ever.",
            Blackboard(update="together"),
        ),
    ),
)
