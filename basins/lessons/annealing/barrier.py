"""The energy along real flips, from where descent stopped to where annealing did."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from basins.figures import Axis, chart, images, labels, line, points, rule, span
from basins.frames import Frames
from basins.lesson import Preset, View
from basins.lessons.annealing.cooling import (
    START_FROM_THE_DAMAGED,
    Cooling,
    Started,
    both_runs,
    plan_of,
    start_of,
)
from basins.lessons.hopfield.memories import SPIN_KEYS, square, stored, verdict
from basins.scene import Readout, Scene, Timeline
from basins.settings import slider
from engine.arrays import EngineError
from engine.spins import Spins
from engine.spins.annealing import barrier, easiest_flips, free_energy_between
from engine.spins.recall import along_flips, overlaps
from engine.spins.storage import store

WARMEST = 0.8


@dataclass(frozen=True)
class Barrier(Cooling, Started):
    warmth: float = slider("Temperature", 0.15, 0, WARMEST, "The T in F = E − TS.", step=0.01)


def ends_of(settings: Barrier) -> tuple[Spins, Spins]:
    """Where both stopped. If that is one state, the path goes on to the nearest other memory."""
    memory = stored(settings)
    descent, cooled = both_runs(memory.model, start_of(settings), plan_of(settings), settings.seed)
    stuck = descent.states[-1]
    by_distance = memory.patterns[np.argsort(-overlaps(stuck, memory.patterns))]
    for end in (cooled.states[-1], *by_distance):
        if (end != stuck).any():
            return stuck, end
    raise EngineError("Every pattern is the same, so there is no second valley to go to.")


def scene(settings: Barrier) -> Scene:
    memory, (stuck, end) = stored(settings), ends_of(settings)
    units = easiest_flips(memory.model, stuck, end)
    path, flips = along_flips(stuck, units), np.arange(len(units) + 1)
    E = memory.model.energy(path)
    F, lowest = (
        free_energy_between(memory.model, stuck, end, T) for T in (settings.warmth, WARMEST)
    )
    top, (low, high) = int(E.argmax()), span(E, F, lowest, pad=0.08)
    words = [verdict(state, memory).word for state in (stuck, end)]
    return Scene(
        figures={
            "path": chart(
                "One flip at a time",
                Axis("Units flipped", (-0.02 * len(units), 1.02 * len(units)), follow=True),
                Axis("Energy", (low, high)),
                [
                    rule("Where descent stopped", "muted", y=E[0], dash="dot"),
                    line(flips, F, "Free energy, E − TS", "extra", dash="dash", width=4),
                    line(flips, E, "Energy", width=4),
                    points(flips[[0, top, -1]], E[[0, top, -1]], colour="fit", size=12),
                    labels(top, E[top] + 0.04 * (high - low), [f"+{E[top] - E[0]:.1f}"]),
                    points(
                        Frames(flips, glide=True), Frames(E, glide=True), "Now", "focus", size=18
                    ),
                ],
            ),
            "state": images(
                "Now", square(Frames(path)), ringed=Frames(np.append(-1, units)), keys=SPIN_KEYS
            ),
            "ends": images(
                "Start, summit and end",
                square(path[[0, top, -1]]),
                captions=[words[0], "Summit", words[1]],
            ),
        },
        layout="path state / path ends",
        columns=(1.75, 1),
        rows=(2.1, 1),
        timeline=Timeline("Flip", flips, rests_at="start"),
        readouts={
            "energy": Readout("Energy now", Frames(E), decimals=1, colour="focus"),
            "barrier": Readout("Barrier in energy", barrier(E), decimals=1, colour="fit"),
            "free_barrier": Readout(
                "Barrier in free energy", barrier(F), decimals=1, colour="extra"
            ),
            "gain": Readout("The end is lower by", E[0] - E[-1], decimals=1),
            "climb": Readout("Flips to the summit", top),
        },
        message=f"Descent cannot climb the barrier of {barrier(E):.1f}. But there are far more states on "
        "the slope than in the valley, and heat counts them: "
        + (
            f"at T = {settings.warmth:.2f} a barrier of {barrier(F):.1f} is left. Warm it further."
            if barrier(F) > settings.warmth
            else f"at T = {settings.warmth:.2f} no climb larger than T is left in the free energy."
        ),
        results={"path": {"flips": flips, "energy": E, "free_energy": F}},
    )


def reproduce(
    patterns: Spins, learning: str, start: Spins, end: Spins, T: float
) -> dict[str, float]:
    model = store(patterns, learning)
    return {
        "barrier": barrier(model.energy(along_flips(start, easiest_flips(model, start, end)))),
        "free_barrier": barrier(free_energy_between(model, start, end, T)),
    }


def _script(settings: Barrier) -> partial[dict[str, float]]:
    network = (stored(settings).patterns, settings.rule)
    return partial(reproduce, *network, *ends_of(settings), settings.warmth)


VIEW = View(
    name="barrier",
    title="The barrier",
    settings=Barrier,
    scene=scene,
    script=_script,
    main=("warmth", "stored", "family", "rule", "source"),
    after=START_FROM_THE_DAMAGED,
    presets=(
        Preset(
            "Between two true memories",
            "From one memory to another the climb is over twice as high, and this heat leaves much of "
            "it standing. That is why a temperature can melt mixtures and spare memories.",
            Barrier(source="cue", noise=0.1, warmth=0.5),
        ),
    ),
)
