"""The trained machine with some visible units clamped, filling in the others by Gibbs sampling."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from basins.figures import Axis, bars, chart, key, table
from basins.frames import Frames
from basins.lesson import Action, Gesture, Preset, View
from basins.lessons.boltzmann_learning.pictures import (
    digits,
    machine_figure,
    pattern_axis,
    with_the_rest,
)
from basins.lessons.boltzmann_learning.training import (
    AFTER,
    AS_PUBLISHED,
    Taught,
    data_of,
    machine_of,
    progress,
    recipe_of,
    training,
)
from basins.scene import Figure, Readout, Scene, Timeline
from basins.settings import Rows, SettingError, rows, slider, to_rows
from engine.arrays import Array, Integers
from engine.randomness import random
from engine.spins import Spins, all_states, random_spins, run, state_index, total_variation
from engine.spins.boltzmann_learning import Learning
from engine.spins.boltzmann_machine import BoltzmannMachine, completion
from engine.spins.exact import visit_shares

SWEEPS = 3000
LENGTHS = np.unique(np.geomspace(1, SWEEPS, 260).round().astype(np.int64))


@dataclass(frozen=True)
class Completion(Taught):
    temperature: float = slider(
        "Temperature T", 1, 0.1, 10, "For recall only. The machine learned at T = 1.", log=True
    )
    clamps: Rows | None = rows(
        "Clamps", ((0, 7), (-1, 1)), 8, "Each clamped unit's number, and +1 for on or −1 for off."
    )


def clamps_of(settings: Completion) -> Spins:
    """±1 for a clamped unit and 0 for a free one. At first, the inputs of one of the patterns."""
    machine = machine_of(settings)
    clamped = np.zeros(machine.units, dtype=np.int8)
    if settings.clamps is None:
        known = _known_inputs(machine, data_of(settings))
        clamped[: machine.inputs] = all_states(machine.inputs)[known[len(known) // 2]]
    for unit, value in settings.clamps or ():
        if unit < machine.visible:
            clamped[int(unit)] = np.sign(value)
    return clamped


def _known_inputs(machine: BoltzmannMachine, data: Array) -> Integers:
    return np.flatnonzero(data.reshape(2**machine.inputs, -1).any(axis=1))


def asked_for(machine: BoltzmannMachine, clamped: Spins) -> slice:
    """The outputs, unless all of them are given: then the machine runs backwards, to the inputs."""
    outputs = slice(machine.inputs, machine.visible)
    return slice(0, machine.inputs) if clamped[outputs].all() else outputs


def marginal(law: Array, units: slice) -> Array:
    return law.reshape(2**units.start, 2 ** (units.stop - units.start), -1).sum(axis=(0, 2))


def recall(
    machine: BoltzmannMachine, w: Array, clamped: Spins, temperature: float, seed: int
) -> tuple[Spins, Array]:
    """A chain's state after each sweep, and the exact distribution of the units asked for."""
    model, rng = machine.model(w), random(seed, "recall")
    start = np.where(clamped, clamped, random_spins(machine.units, rng))
    chain = run(model, start, np.full(SWEEPS, temperature), rng, free=clamped == 0, shuffle=False)
    exact = marginal(completion(model, clamped, temperature), asked_for(machine, clamped))
    return chain.states[1:], exact


def reproduce(clamped: Spins, temperature: float, **recipe: Any) -> dict[str, float]:
    *_, learning = training(**recipe)
    machine = BoltzmannMachine(*recipe["shape"])
    _, exact = recall(machine, learning.weights[-1], clamped, temperature, recipe["seed"])
    return {"confidence": exact.max()}


def scene(settings: Completion) -> Iterator[Scene]:
    for learning in training(**recipe_of(settings)):
        yield _complete(settings, learning)


def _complete(settings: Completion, learning: Learning) -> Scene:
    machine, data, clamped = machine_of(settings), data_of(settings), clamps_of(settings)
    w, asked = learning.weights[-1], asked_for(machine, clamped)
    states, exact = recall(machine, w, clamped, settings.temperature, settings.seed)
    shares = visit_shares(states[:, asked], LENGTHS)
    fitting = data * (all_states(machine.visible) * clamped[: machine.visible] >= 0).all(axis=1)
    wanted = marginal(fitting, asked) / (fitting.sum() or np.nan)
    width, group = asked.stop - asked.start, "outputs" if asked.start else "inputs"
    best = digits(exact.argmax(), width)
    return Scene(
        figures={
            "machine": machine_figure(
                "The machine",
                machine,
                w,
                Frames(states[LENGTHS - 1]),
                lit=2.5 * np.abs(clamped),
                radius=24,
                keys=[key("On", "ink", "circle"), key("Clamped", "focus", "circle")],
            ),
            "answers": _answers(group, width, wanted, exact, shares),
            "codes": _every_input(settings, w, clamped),
        },
        layout="machine answers / machine codes",
        rows=(1.75, 1),
        readouts={
            "answer": Readout(f"Likeliest {group}", best),
            "confidence": Readout("Their probability", exact.max(), percent=True, colour="fit"),
            "wanted": Readout("In the data", wanted[exact.argmax()], percent=True, colour="truth"),
            "sampling": Readout("Sampling error", Frames(total_variation(shares, exact)), 3),
        },
        message=(
            f"With the ringed units held still, the rest keep tossing their coins, and the {group} are most "
            f"often {best}. Any visible units can be the question, and the others are the answer."
            if fitting.any()
            else f"The data never has these clamped values. The machine answers all the same, with {best}."
        ),
        timeline=Timeline("Sweep", LENGTHS, seconds=len(LENGTHS) / 20),
        progress=progress(settings, learning),
        results={
            "answers": {"pattern": np.arange(len(exact)), "exact": exact, "sampled": shares[-1]}
        },
    )


def _answers(group: str, width: int, wanted: Array, exact: Array, shares: Array) -> Figure:
    # Sixteen names do not fit side by side, so the encoder shows only its own four patterns.
    shown = np.arange(2**width) if width < 4 else 1 << np.arange(width)
    names = [digits(pattern, width) for pattern in shown] + ["Others"] * (width >= 4)
    index = np.arange(len(names))
    sampled = Frames(with_the_rest(shares, shown), glide=True)
    return chart(
        f"The {group} that it fills in",
        pattern_axis(group.capitalize(), names),
        Axis("Probability", (0, 1.02)),
        [
            bars(index - 0.28, with_the_rest(wanted, shown), "Data", "truth", width=0.26),
            bars(index, with_the_rest(exact, shown), "Machine, exact", "fit/0.4", width=0.26),
            bars(index + 0.28, sampled, "Sampled", "fit", width=0.26),
        ],
    )


def _every_input(settings: Completion, w: Array, clamped: Spins) -> Figure:
    machine = machine_of(settings)
    model, known = machine.model(w), _known_inputs(machine, data_of(settings))
    cells = []
    for pattern in known:
        held = np.pad(all_states(machine.inputs)[pattern], (0, machine.units - machine.inputs))
        law = completion(model, held, settings.temperature)
        outputs = marginal(law, slice(machine.inputs, machine.visible))
        hidden = marginal(law, slice(machine.visible, machine.units))
        cells.append(
            [
                digits(pattern, machine.inputs),
                digits(int(hidden.argmax()), machine.hidden),
                digits(int(outputs.argmax()), machine.outputs),
                f"{outputs.max():.0%}",
            ]
        )
    now = state_index(clamped[: machine.inputs]) if clamped[: machine.inputs].all() else -1
    lit = known.tolist().index(now) if now in known else -1
    header = ["Inputs", "Hidden code", "Outputs", "Probability"]
    return table("Its likeliest answer to each input", header, cells, lit=lit)


def click_unit(settings: Completion, gesture: Gesture) -> Completion:
    """Clamped off, then clamped on, then free."""
    clamped = clamps_of(settings)
    if gesture.handle is None:
        return settings
    if gesture.handle >= machine_of(settings).visible:
        raise SettingError(
            "Only inputs and outputs can be clamped: the data never sets a hidden unit."
        )
    clamped[gesture.handle] = {-1: 1, 1: 0, 0: -1}[int(clamped[gesture.handle])]
    return _clamping(settings, clamped)


def next_input(settings: Completion, _: Gesture) -> Completion:
    machine = machine_of(settings)
    known = _known_inputs(machine, data_of(settings))
    later = known[known > state_index(clamps_of(settings)[: machine.inputs])]
    return _clamping(settings, all_states(machine.inputs)[later[0] if len(later) else known[0]])


def _clamping(settings: Completion, clamped: Spins) -> Completion:
    units = np.flatnonzero(clamped)
    return replace(settings, clamps=to_rows(np.column_stack([units, clamped[units]])))


VIEW = View(
    name="completion",
    title="Completion",
    settings=Completion,
    scene=scene,
    main=("temperature", "hidden", "task"),
    gestures={"machine": Action("Click a unit: off, on, free", click_unit)},
    buttons={"next": Action("Next input", next_input)},
    after={"task": lambda s, gesture: replace(AFTER["task"](s, gesture), clamps=None)},
    script=lambda s: partial(reproduce, clamps_of(s), s.temperature, **recipe_of(s)),
    presets=(
        Preset(
            "XOR, answered",
            "Clamp the two inputs, and the output is nearly always their exclusive or. Press Next input "
            "for the others.",
            Completion(task="xor", cycles=400),
        ),
        Preset(
            "XOR, backwards",
            "The output is clamped on and the inputs are free. There are two right answers, and the "
            "machine gives each about half of the time, which a feed-forward network cannot do.",
            Completion(task="xor", cycles=400, clamps=((2, 1),)),
        ),
        Preset(
            "The encoder's code",
            "The table shows the two-bit code that the hidden units invented. With a new seed it is "
            "another code, and now and then two inputs still share one.",
            Completion(**AS_PUBLISHED),
        ),
    ),
)
