"""Hopfield's descent and the Boltzmann machine, from one start in one network."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from basins.figures import Axis, bars, chart, images, line, points, rule
from basins.frames import Frames
from basins.lesson import Action, Gesture, Preset, View
from basins.lessons.annealing.cooling import (
    HOTTEST,
    MELTING,
    START_FROM_THE_DAMAGED,
    Cooling,
    Plan,
    Started,
    both_runs,
    cued,
    melting_lines,
    plan_of,
    sigmoid_chart,
    start_of,
)
from basins.lessons.hopfield.memories import (
    Verdict,
    gallery,
    overlap_chart,
    square,
    stored,
    verdict,
)
from basins.scene import Figure, Readout, Scene, Timeline
from engine.arrays import Array
from engine.spins import Spins
from engine.spins.annealing import Cooled, flip_probability
from engine.spins.recall import Kind, overlaps
from engine.spins.storage import store


@dataclass(frozen=True)
class Escape(Cooling, Started):
    pass


def scene(settings: Escape) -> Scene:
    memory = stored(settings)
    model, patterns = memory.model, memory.patterns
    descent, cooled = both_runs(model, start_of(settings), plan_of(settings), settings.seed)
    rows = descent.rows_at(cooled.sweeps)
    rows[-1] = len(descent.states) - 1  # in case a short schedule finishes first
    seen, at = np.unique(rows, return_inverse=True)
    cold_states, T = descent.states[seen], cooled.temperatures
    cold_energy, hot_energy = model.energy(cold_states)[at], model.energy(cooled.states)
    cold_end, hot_end = verdict(cold_states[-1], memory), verdict(cooled.states[-1], memory)
    mu, frame = -np.arange(settings.stored), np.arange(len(T))
    cold_m = Frames(overlaps(cold_states, patterns), at=at)
    hot_m = Frames(overlaps(cooled.states, patterns), glide=True)
    stages = np.select([frame == frame[-1], T == 0, T >= 1, T >= MELTING], [4, 3, 2, 1], 0)
    return Scene(
        figures={
            "descent": images("Hopfield: only downhill", square(Frames(cold_states, at=at))),
            "machine": images("Boltzmann: heat, then cool", square(Frames(cooled.states))),
            "memories": gallery(
                "Memories", memory, cued(settings) if settings.source == "cue" else -1
            ),
            "overlaps": overlap_chart(
                "Overlaps",
                memory.names,
                [
                    bars(mu + 0.2, cold_m, "Hopfield", "rival", width=0.38, horizontal=True),
                    bars(mu - 0.2, hot_m, "Boltzmann", width=0.38, horizontal=True),
                ],
                named=4,
            ),
            "energy": _energy(cooled, cold_energy, hot_energy, model.energy(patterns).min()),
            "temperature": _temperature(settings, cooled),
            "sigmoid": sigmoid_chart(T),
        },
        layout="descent machine memories / descent machine overlaps / energy temperature sigmoid",
        columns=(1, 1, 1),
        rows=(1, 1.7, 2.1),
        timeline=Timeline("Sweep", np.round(cooled.sweeps, 1), seconds=10),
        readouts={
            "temperature": Readout("Temperature", Frames(T), decimals=2),
            "uphill": Readout("Chance of ΔE = +1", Frames(flip_probability(1, T)), percent=True),
            "cold_energy": Readout("Hopfield energy", Frames(cold_energy), 1, colour="rival"),
            "hot_energy": Readout("Boltzmann energy", Frames(hot_energy), 1, colour="fit"),
            "cold_end": Readout("Hopfield ends in", cold_end.word, colour="rival"),
            "hot_end": Readout("Boltzmann ends in", hot_end.word, colour="fit"),
        },
        message=Frames([*_stages(settings), _conclusion(settings, cold_end, hot_end)], at=stages),
        results={
            "run": {
                "sweep": cooled.sweeps,
                "T": T,
                "hopfield": cold_energy,
                "boltzmann": hot_energy,
            }
        },
    )


def _energy(cooled: Cooled, cold: Array, hot: Array, deepest: float) -> Figure:
    sweeps, upto = cooled.sweeps, Frames(np.arange(len(cold)))
    lowest, highest = min(cold.min(), hot.min(), deepest), max(cold.max(), hot.max())
    margin = 0.06 * (highest - lowest) or 1.0
    return chart(
        "Energy",
        Axis("Sweep", (0, sweeps[-1]), follow=True),
        Axis("", (lowest - margin, highest + margin), follow=True),
        [
            rule("Memory", "truth", y=deepest),
            line(sweeps, cold, "Hopfield", "rival", dash="dash", upto=upto),
            line(sweeps, hot, "Boltzmann", width=2.5, upto=upto),
        ],
    )


def _temperature(settings: Escape, cooled: Cooled) -> Figure:
    sweeps, T = cooled.sweeps, cooled.temperatures
    return chart(
        "Temperature",
        Axis("Sweep", (0, sweeps[-1]), follow=True),
        Axis("", (-0.03, HOTTEST + 0.03)),
        [
            *melting_lines(settings),
            line(sweeps, T),
            points(Frames(sweeps), Frames(T), colour="focus", size=13),
        ],
    )


def _stages(settings: Escape) -> list[str]:
    last = "The heat is off. Plain descent tidies up the last few units."
    if settings.rule != "hebb":
        return [
            *["Heat lets the Boltzmann machine flip uphill, the more often the hotter it is."] * 3,
            last,
        ]
    return [
        f"Below T = {MELTING:.2f} ever fewer flips go uphill, and whatever the state is near grows sharper.",
        f"Between T = {MELTING:.2f} and 1, a mixture melts while a memory holds. One memory can take over.",
        "Above T = 1 even the memories melt, and the state forgets where it began.",
        last,
    ]


def _conclusion(settings: Escape, cold: Verdict, hot: Verdict) -> str:
    if cold.phrase == hot.phrase:
        return f"Both end in {hot.phrase}. The heat has changed nothing."
    lost = settings.source == "cue" and (cold.kind, cold.nearest) == (Kind.MEMORY, cued(settings))
    remark = "The heat erased the cue." if lost else "Press Play to watch."
    return f"Descent stops in {cold.phrase}. With heat, the same network reaches {hot.phrase}. {remark}"


def _choose(settings: Escape, gesture: Gesture) -> Escape:
    return replace(settings, source="cue", target=gesture.handle or 0)


def reproduce(
    patterns: Spins, learning: str, start: Spins, plan: Plan, seed: int
) -> dict[str, float]:
    model = store(patterns, learning)
    descent, cooled = both_runs(model, start, plan, seed)
    cold, hot = model.energy(np.array([descent.states[-1], cooled.states[-1]]))
    return {"cold_energy": cold, "hot_energy": hot}


def _script(settings: Escape) -> partial[dict[str, float]]:
    patterns, start = stored(settings).patterns, start_of(settings)
    return partial(reproduce, patterns, settings.rule, start, plan_of(settings), settings.seed)


VIEW = View(
    name="escape",
    title="Side by side",
    settings=Escape,
    scene=scene,
    script=_script,
    main=("hot", "cold", "sweeps", "schedule", "source"),
    gestures={"memories": Action("Click one to cue it", _choose, replay=True)},
    after=START_FROM_THE_DAMAGED,
    presets=(
        Preset(
            "Heat is enough",
            "No cooling at all: a steady T = 0.6, then descent. The mixture melts just the same. Here "
            "the heat does the work; slow cooling earns its keep on max-cut.",
            Escape(schedule="constant", hot=0.6),
        ),
        Preset(
            "Failure: too cold",
            "Starting at T = 0.15, a few units flicker, but too few at once to tip the balance. The "
            "mixture survives, and annealing ends where descent did.",
            Escape(hot=0.15),
        ),
        Preset(
            "Failure: too hot to remember",
            "Descent mends this cue. Above T = 1 the machine forgets it, and then freezes into any "
            "memory or inverse at all. Try New seed: it is the cued one only by luck.",
            Escape(source="cue", noise=0.25, hot=1.6),
        ),
    ),
)
