"""The clamped and the free phase side by side, and the weight change that is their difference."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from basins.figures import Mark, chart, heatmap, line, rule
from basins.frames import Frames
from basins.lesson import Action, Gesture, Preset, View
from basins.lessons.boltzmann_learning.pictures import (
    curve,
    divergence_chart,
    machine_figure,
    unit_axis,
    unit_names,
)
from basins.lessons.boltzmann_learning.training import (
    AFTER,
    AS_PUBLISHED,
    ENCODER,
    Taught,
    data_of,
    distinct_codes,
    machine_of,
    progress,
    recipe_of,
    reproduce,
    timeline_of,
    training,
    verdict,
)
from basins.scene import Figure, Readout, Scene
from basins.settings import SettingError, picked
from engine.arrays import Array
from engine.spins.boltzmann_learning import Learning, Rule
from engine.spins.boltzmann_machine import BoltzmannMachine

SECOND_PHASE = {
    "free": "Free: dreaming",
    "inputs": "Only inputs clamped",
    "random": "Random inputs",
}
FULL_COLOUR = 0.25  # the difference between the phases at the end of the change's scale


@dataclass(frozen=True)
class Phases(Taught):
    weight: int = picked(
        "Weight", 1, 0, 99, "The weight whose numbers are shown. Click to pick one."
    )


def scene(settings: Phases) -> Iterator[Scene]:
    for run in training(**recipe_of(settings)):
        yield _side_by_side(settings, run)


def _side_by_side(settings: Phases, run: Learning) -> Scene:
    machine, (cycles, timeline) = machine_of(settings), timeline_of(run)
    w, clamped, free = run.weights[cycles], run.clamped[cycles], run.free[cycles]
    change = Rule(settings.rate, signs=settings.signs).change(clamped, free)
    k = settings.weight % machine.size
    cell = np.argwhere(machine.matrix(1.0 * (np.arange(machine.size) == k)))[0]
    name = "".join(dict.fromkeys(unit_names(machine)[unit] for unit in cell))
    matrix = partial(_matrix, machine, cell)
    largest = settings.rate * (1 if settings.signs else FULL_COLOUR)
    marks = [curve(run.divergences, cycles)]
    readouts = {
        "clamped": Readout(f"⟨{name}⟩ clamped", Frames(clamped[:, k]), 3, colour="focus"),
        "free": Readout(f"⟨{name}⟩ unlearned", Frames(free[:, k]), 3, colour="focus"),
        "change": Readout("Its weight's change", Frames(change[:, k]), 3, colour="focus"),
        "divergence": Readout("KL divergence", Frames(run.divergences[cycles]), 3, colour="fit"),
    }
    if settings.task == "encoder":
        codes = distinct_codes(machine, data_of(settings), w)
        readouts["codes"] = Readout("Distinct hidden codes", Frames(codes))
    return Scene(
        figures={
            "clamped": matrix("Clamped: seeing data", clamped, "Mean product", 1),
            "free": matrix(SECOND_PHASE[settings.unlearning], free, "Mean product", 1),
            "change": matrix("Their difference", change, "Δw", largest),
            "machine": machine_figure(
                "The weights",
                machine,
                Frames(w, glide=True),
                lit=1.0 * np.isin(np.arange(machine.units), cell),
                lit_edges=1.0 * (np.arange(len(machine.pairs)) == k),
                radius=16 if machine.units <= 8 else 12,
            ),
            "divergence": divergence_chart(
                marks,
                settings.cycles,
                conditional=settings.unlearning != "free",
            ),
        },
        layout="clamped clamped free free change change / machine machine machine divergence divergence divergence",
        rows=(1.15, 1),
        readouts=readouts,
        message=verdict(settings, run)
        or (
            "Each weight moves by the difference between the two phases, until the dreams have the "
            "correlations of the data and the difference fades. Press play to watch them meet."
        ),
        timeline=timeline,
        progress=progress(settings, run),
        results={
            "learning": {"cycle": np.arange(len(run.weights)), "divergence": run.divergences},
            "weights": {"weights": machine.matrix(run.weights[-1])},
        },
    )


def _matrix(
    machine: BoltzmannMachine, cell: Array, title: str, values: Array, name: str, full: float
) -> Figure:
    last, places = machine.units - 1, np.arange(machine.units, dtype=np.float64)
    cells = Frames(machine.matrix(values)[:, ::-1], glide=True)
    marks: list[Mark] = [
        heatmap(places, places, cells, name, "signed", (-full, full), smooth=False)
    ]
    for edge in (machine.inputs - 0.5, machine.visible - 0.5):
        marks += [rule(x=edge, width=1, dash="solid"), rule(y=last - edge, width=1, dash="solid")]
    across, up = np.array([[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1]]) * 0.47
    marks.append(line(cell[1] + across, last - cell[0] + up, colour="focus", width=4))
    return chart(title, unit_axis(machine), unit_axis(machine, downwards=True), marks)


def pick_cell(settings: Phases, gesture: Gesture) -> Phases:
    machine = machine_of(settings)
    column, row = np.clip(np.round(gesture.end), 0, machine.units - 1).astype(int)
    number = machine.matrix(np.arange(1, machine.size + 1, dtype=np.float64))[
        machine.units - 1 - row, column
    ]
    if not number:
        raise SettingError("Those two units are not joined, so they have no weight to learn.")
    return replace(settings, weight=int(number) - 1)


def pick_link(settings: Phases, gesture: Gesture) -> Phases:
    """A unit stands for its bias."""
    if gesture.handle is not None:
        return replace(settings, weight=len(machine_of(settings).pairs) + gesture.handle)
    return settings if gesture.edge is None else replace(settings, weight=gesture.edge)


VIEW = View(
    name="phases",
    title="Two phases",
    settings=Phases,
    scene=scene,
    main=("rate", "hidden", "task", "statistics", "start"),
    gestures={
        "clamped": Action("", pick_cell),
        "free": Action("", pick_cell),
        "change": Action("Click a cell", pick_cell),
        "machine": Action("", pick_link),
    },
    after=AFTER,
    script=lambda settings: partial(reproduce, **recipe_of(settings)),
    presets=(
        Preset(
            "The 4-2-4 encoder, as in 1985",
            "Inputs reach outputs only through two hidden units, which must invent four codes. With "
            "sampled phases, noisy clamping and equal steps, most seeds find all four. "
            "The noise keeps the divergence up.",
            Phases(**AS_PUBLISHED, weight=3),
        ),
        Preset(
            "The encoder, by exact descent",
            "With no noise, gradient descent often stops where two patterns share a code, at a divergence "
            "of 0.4 or more. Press New seed a few times: only about one start in three finds all four.",
            Phases(**ENCODER, weight=3),
        ),
        Preset(
            "Starting from the correlations",
            "Hebb's rule sets the visible weights before the first cycle, and the divergence starts a "
            "little lower than from zero. It knows nothing of the hidden units, so learning is still needed.",
            Phases(start="correlations", jitter=0.05, cycles=600),
        ),
        Preset(
            "Sampled statistics",
            "Each phase is now estimated from 16 short runs, as in any machine too large to list. The "
            "difference never fades to nothing, and the weights tremble around good values.",
            Phases(statistics="sampled", rate=0.15, cycles=600),
        ),
        Preset(
            "Failure: hidden units left at zero",
            "With all their weights exactly zero, the hidden units are fair coins in both phases. Their "
            "gradient is zero too, so they never join in. Jitter or sampling noise breaks the tie.",
            Phases(jitter=0),
        ),
        Preset(
            "Failure: steps too long",
            "Each cycle overcorrects, so the dreams swing from one extreme to the other and the "
            "divergence stays high. Step through the cycles to see the colours alternate.",
            Phases(rate=1.8, cycles=60),
        ),
    ),
)
