"""Every weight: its path through training, and its place beside the teacher's."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from basins.figures import Axis, chart, images, lines, rule
from basins.lesson import Preset, View
from basins.lessons.weight_sharing.fitting import AFTER, Fits, Fitting, script, with_replay
from basins.scene import Figure, Readout, Scene
from engine.arrays import Array
from engine.feedforward.teacher import TEACHER, matched, unit_rows

IDLE = 0.15  # a weight smaller than this carries next to nothing


@dataclass(frozen=True)
class Weights(Fitting):
    pass


def scene(settings: Weights) -> Iterator[Scene]:
    yield from with_replay(settings, _draw)


def _draw(fits: Fits) -> Scene:
    paths = fits.objective.split(fits.sharing_history)[0].T
    marks = [
        lines(fits.steps, paths, "One weight", "fit/0.5", width=1.3),
        rule("Sharing begins", "ink", x=fits.decay.steps),
        rule("", "focus", x=fits.now(), width=3, dash="solid"),
    ]
    network, teacher = fits.error.network, fits.data.teacher
    truth = None if teacher is None else unit_rows(TEACHER, teacher)
    students = {}
    for name, w in (("sharing", fits.shared), ("decay", fits.decayed)):
        rows = unit_rows(network, w)
        students[name] = (
            rows if truth is None else matched(rows, rows[-1] if fits.replay else rows, truth)
        )
    figures = {
        "paths": chart(
            "Weights under sharing",
            Axis("Training step", (0, 145)),
            Axis("Value", (-1.6, 1.6)),
            marks,
        ),
        **({} if truth is None else {"teacher": _matrix("Teacher: a row for each unit", truth)}),
        "sharing": _matrix("Sharing", fits.moving(students["sharing"]), key=True),
        "decay": _matrix("Decay", fits.moving(students["decay"])),
    }
    in_use = {
        f"{name}_units": Readout(
            f"Units in use: {name}",
            fits.moving(_in_use(rows)),
            0,
        )
        for name, rows in students.items()
    }
    return Scene(
        figures=figures,
        layout=" / ".join(f"paths {name}" for name in list(figures)[1:]),
        columns=(1.75, 1),
        rows=(1, 1) if truth is None else (0.62, 1.12, 1),
        readouts={**fits.scores(), **in_use},
        message=(
            "A row holds one hidden unit's bias, its weights in and, past the line, its weight out."
            + (truth is not None)
            * " The students' units are put in the teacher's order and sign, which changes no output."
        ),
    )


def _in_use(rows: Array) -> Array:
    """The number of units with a weight in from some input, and a weight out."""
    carries = np.abs(rows) > IDLE
    return (carries[..., 1:-1].any(axis=-1) & carries[..., -1]).sum(axis=-1, dtype=np.float64)


def _matrix(title: str, rows: Array, *, key: bool = False) -> Figure:
    columns = np.shape(getattr(rows, "values", rows))[-1]
    return images(
        title, rows, "signed", (-1.2, 1.2), name="Weight" if key else "", dividers=[columns - 1]
    )


VIEW = View(
    name="weights",
    title="Every weight",
    settings=Weights,
    scene=scene,
    script=script,
    after=AFTER,
    main=("strength", "components", "hidden", "size", "teacher"),
    presets=(
        Preset(
            "Units to spare",
            "Eight hidden units for a teacher with three. Decay spreads the work over more units than it needs. "
            "Sharing finds the teacher's three, and cuts the others off with weights from the group at zero.",
            Weights(hidden=8),
        ),
        Preset(
            "Failure: too few points",
            "Forty points cannot tell which group a weight belongs to. The weights may still gather, but "
            "the pattern is not the teacher's, and the error stays far above the noise.",
            Weights(size=40),
        ),
    ),
)
