"""The data's distribution beside the machine's, and typical states of the two phases."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from basins.figures import Axis, bars, chart, heatmap, key, rule
from basins.frames import Frames
from basins.lesson import Action, Gesture, Preset, View
from basins.lessons.boltzmann_learning.pictures import (
    digits,
    pattern_axis,
    unit_axis,
    with_the_rest,
)
from basins.lessons.boltzmann_learning.training import (
    AFTER,
    Taught,
    data_of,
    machine_of,
    progress,
    recipe_of,
    reproduce,
    timeline_of,
    training,
    verdict,
)
from basins.scene import Figure, Readout, Scene
from basins.settings import SettingError, to_rows
from engine.arrays import Array
from engine.spins import total_variation
from engine.spins.boltzmann_learning import Divergence, Learning
from engine.spins.boltzmann_machine import BoltzmannMachine, equilibrium
from engine.spins.exact import typical_states

TYPICAL = 32
USUAL_TOP = 0.4  # of the probability axis


@dataclass(frozen=True)
class Dreams(Taught):
    """A view is known by its settings' class, so this one has its own."""


def scene(settings: Dreams) -> Iterator[Scene]:
    for run in training(**recipe_of(settings)):
        yield _compare(settings, run)


def _compare(settings: Dreams, run: Learning) -> Scene:
    machine, data, (cycles, timeline) = machine_of(settings), data_of(settings), timeline_of(run)
    conditional = settings.unlearning != "free"
    given = Divergence(machine, data, conditional).given
    seen, dreamt = (equilibrium(machine, run.weights[cycles], clamps) for clamps in (data, given))
    learned = dreamt.sum(axis=-1)
    return Scene(
        figures={
            "shares": _shares(machine, data, learned),
            "seen": _typical("Clamped: what it sees", machine, seen),
            "dreamt": _typical(
                "Given the data's inputs" if conditional else "Free: what it dreams",
                machine,
                dreamt,
            ),
        },
        layout="shares shares / seen dreamt",
        rows=(1, 1.15 if machine.units > 8 else 0.85),
        readouts={
            "divergence": Readout(
                "KL divergence", Frames(run.divergences[cycles]), 3, colour="fit"
            ),
            "misplaced": Readout(
                "Probability misplaced", Frames(total_variation(learned, data)), percent=True
            ),
            "weights": Readout("Weights and biases", machine.size),
        },
        message=verdict(settings, run)
        or (
            "Left to itself, the machine now shows each pattern about as often as the data does. "
            "The hidden rows are its own invention: the data never says what they should be."
        ),
        timeline=timeline,
        progress=progress(settings, run),
        results={
            "patterns": {"pattern": np.arange(len(data)), "data": data, "machine": learned[-1]}
        },
    )


def _shares(machine: BoltzmannMachine, data: Array, learned: Array) -> Figure:
    shown = np.arange(len(data)) if len(data) <= 16 else np.flatnonzero(data)
    names = [
        f"{digits(pattern >> machine.outputs, machine.inputs)} "
        f"{digits(pattern % 2**machine.outputs, machine.outputs)}"
        for pattern in shown
    ]
    wanted, got = with_the_rest(data, shown), with_the_rest(learned, shown)
    if len(shown) < len(data):
        names.append(f"The other {len(data) - len(shown)}")
    index = np.arange(len(names))
    top = USUAL_TOP if max(wanted.max(), got[-1].max()) <= 0.95 * USUAL_TOP else 1
    return chart(
        "How often each pattern appears",
        pattern_axis("Inputs, outputs", names),
        Axis("Probability", (0, top)),
        [
            bars(index, wanted, "Data", "truth/0.4", width=0.9),
            bars(index, Frames(got, glide=True), "Machine", "fit", width=0.42),
        ],
    )


def _typical(title: str, machine: BoltzmannMachine, laws: Array) -> Figure:
    states = typical_states(laws.reshape(len(laws), -1), TYPICAL).swapaxes(1, 2)[:, ::-1]
    across, up = np.arange(float(TYPICAL)), np.arange(float(machine.units))
    edges = (machine.hidden - 0.5, machine.hidden + machine.outputs - 0.5)
    return chart(
        title,
        Axis(f"{TYPICAL} typical states, sorted", (-0.5, TYPICAL - 0.5), ticks={}),
        unit_axis(machine, downwards=True),
        [
            heatmap(across, up, Frames(states), "", "ink", (-1, 1), smooth=False),
            *(rule(colour="sky", y=edge, width=3, dash="solid") for edge in edges),
        ],
        keys=[key("On", "ink"), key("Off", "grid")],
    )


def drag_bar(settings: Dreams, gesture: Gesture) -> Dreams:
    """The bar that was pressed takes the pointer's height, and the others share what is left."""
    if settings.task != "own":
        raise SettingError("This task is fixed. Choose “Your distribution” to drag the bars.")
    data = data_of(settings)
    pattern = int(np.clip(round(gesture.path[0, 0]), 0, len(data) - 1))
    height = 0.0 if gesture.remove else float(np.clip(gesture.end[1], 0, 0.99))
    others = np.where(np.arange(len(data)) == pattern, 0, data)
    if not others.any():
        return settings
    shares = others * (1 - height) / others.sum()
    shares[pattern] = height
    return replace(settings, shares=to_rows(np.column_stack([np.arange(len(data)), shares]), 4))


VIEW = View(
    name="dreams",
    title="Data and dreams",
    settings=Dreams,
    scene=scene,
    main=("rate", "hidden", "task", "statistics", "cycles"),
    gestures={"shares": Action("Drag a bar of your distribution", drag_bar)},
    after=AFTER,
    script=lambda settings: partial(reproduce, **recipe_of(settings)),
    presets=(
        Preset(
            "XOR with one hidden unit",
            "One hidden unit is enough. It learns to single out some of the patterns, and through it the "
            "three visible units can agree on a rule that no pair of them shows.",
            Dreams(task="xor", hidden=1, cycles=400),
        ),
        Preset(
            "Failure: XOR with no hidden units",
            "In XOR every pair of units is uncorrelated, just as in pure noise. The phases agree, learning "
            "stops, and half of the dreams are wrong: the divergence stays at ln 2 = 0.693.",
            Dreams(task="xor", hidden=0),
        ),
    ),
)
