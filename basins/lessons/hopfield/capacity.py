"""Recall against load, beside the theory's cliff at 0.138."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from basins.figures import Axis, bars, chart, images, line, points, rule
from basins.lesson import Action, Gesture, Preset, View
from basins.lessons.hopfield.loads import distinct, nearest, over_loads
from basins.lessons.hopfield.memories import RULE_NAMES, square
from basins.scene import Figure, Readout, Scene
from basins.settings import Settings, choice, slider
from engine.arrays import Array
from engine.gaussian import log_density
from engine.randomness import random
from engine.spins import Spins
from engine.spins.capacity import paired_overlaps, trial_cues
from engine.spins.dynamics import TIE
from engine.spins.glyphs import picture_among_random
from engine.spins.mean_field import bit_error, cold_retrieval
from engine.spins.recall import RECALLED, settle
from engine.spins.storage import aligned_fields, store

LIGHTEST, HEAVIEST, STEP = 0.005, 0.3, 0.005
TRIALS = 20
SIDES = {"12": "144", "16": "256", "24": "576", "32": "1024"}
EDGES = np.linspace(-1, 3, 33)
THEORY_LOADS, THEORY_OVERLAPS = cold_retrieval()
CAPACITY = float(THEORY_LOADS[-1])


@dataclass(frozen=True)
class Capacity(Settings):
    load: float = slider("Load α = P/N", 0.12, LIGHTEST, HEAVIEST, "Patterns a unit.", step=STEP)
    side: str = choice("Units N", "24", SIDES, "The theory is for N → ∞.")
    noise: float = slider("Share flipped", 0, 0, 0.5, "Damage to each cue.", step=0.01)
    rule: str = choice("Learning rule", "hebb", RULE_NAMES, "The theory is for Hebb's.")


@dataclass(frozen=True, eq=False)
class Trials:
    overlaps: Array  # (TRIALS,): of each end state with its own pattern
    cue: Spins  # the picture's
    end: Spins
    density: Array  # of ξ_i h_i, between EDGES
    bit_error: float


def experiment(key: tuple[int, str, float, int], count: int) -> Trials:
    side, rule, noise, seed = key
    patterns = picture_among_random(count, side, random(seed, "patterns"))
    model = store(patterns, rule)
    targets, cues = trial_cues(patterns, TRIALS, noise, random(seed, "noise"))
    ends = settle(model, cues, random(seed, "order"))
    fields = aligned_fields(model, targets[:count])
    density = np.histogram(fields, EDGES)[0] / (fields.size * (EDGES[1] - EDGES[0]))
    wrong = float((fields < -TIE).mean())
    return Trials(paired_overlaps(ends, targets), cues[0], ends[0], density, wrong)


_sweep = over_loads(experiment)


def scene(settings: Capacity) -> Iterator[Scene]:
    key = (int(settings.side), settings.rule, settings.noise, settings.seed)
    counts, count = _counts(settings)
    for done, progress in _sweep(key, counts, count):
        yield _picture(settings, done, count, progress)


def _counts(settings: Capacity) -> tuple[tuple[int, ...], int]:
    """The numbers of patterns that are tried, and the one nearest the slider."""
    size = int(settings.side) ** 2
    counts = distinct(np.arange(LIGHTEST, HEAVIEST + STEP / 2, STEP) * size)
    return counts, nearest(counts, settings.load * size)


def _picture(settings: Capacity, done: dict[int, Trials], count: int, progress: float) -> Scene:
    size, now = int(settings.side) ** 2, done[count]
    load, loads = count / size, np.array(list(done)) / size
    overlaps = np.array([trials.overlaps for trials in done.values()])
    recalled = float((now.overlaps >= RECALLED).mean())
    theory = float(np.interp(load, THEORY_LOADS, THEORY_OVERLAPS, right=0))
    return Scene(
        figures={
            "cliff": _cliff(loads, overlaps, load, finished=progress == 1),
            "example": images(
                f"One picture among {count - 1} random patterns",
                square(np.array([now.cue, now.end])),
                captions=["Cue", f"Settled: m = {now.overlaps[0]:.2f}"],
            ),
            "crosstalk": _crosstalk(now.density, load),
        },
        layout="cliff example / cliff crosstalk",
        columns=(1.55, 1),
        rows=(1, 1.15),
        readouts={
            "patterns": Readout("Patterns P", count),
            "overlap": Readout("Mean overlap", now.overlaps.mean(), decimals=3, colour="fit"),
            "theory": Readout("Theory, Hebb", theory, decimals=3, colour="truth"),
            "recalled": Readout(f"Recalled, m ≥ {RECALLED}", recalled, percent=True),
            "bit_error": Readout("Units unstable", now.bit_error, 2, percent=True, colour="rival"),
            "bit_theory": Readout(
                "Theory, Hebb", float(bit_error(load)), 2, percent=True, colour="truth"
            ),
        },
        message=_message(settings, load, recalled),
        progress=progress,
        results={"capacity": {"load": loads, "overlap": overlaps.mean(axis=1)}},
    )


def _cliff(loads: Array, overlaps: Array, load: float, *, finished: bool) -> Figure:
    theory = (
        [0, *THEORY_LOADS[::-100][::-1], CAPACITY, HEAVIEST],
        [1, *THEORY_OVERLAPS[::-100][::-1], 0, 0],
    )
    # Until the sweep reaches the picked load, a line would bridge loads that have not been tried.
    joined = slice(None if finished or loads[-1] > load else -1)
    return chart(
        "What is left of a memory",
        Axis("Load α = P/N", (0, HEAVIEST + STEP)),
        Axis("Overlap after settling", (-0.03, 1.03)),
        [
            rule(colour="focus", x=load, dash="solid", width=3),
            points(
                loads.repeat(TRIALS),
                overlaps.ravel(),
                "One recall",
                "fit/0.3",
                size=6,
                outline=None,
            ),
            line(*theory, f"Theory for Hebb: {CAPACITY:.3f}", "truth", dash="dash"),
            line(loads[joined], overlaps.mean(axis=1)[joined], "Mean", width=4),
        ],
    )


def _crosstalk(density: Array, load: float) -> Figure:
    centres, fine = (EDGES[1:] + EDGES[:-1]) / 2, np.linspace(-1, 3, 161)
    width, wrong = 0.9 * (EDGES[1] - EDGES[0]), centres < 0
    return chart(
        "Signal 1, crosstalk √α",
        Axis("Support for a stored unit, ξᵢhᵢ", (-1, 3)),
        Axis("Density", (0, 2)),
        [
            bars(centres[~wrong], density[~wrong], "Holds", "fit/0.6", width=width),
            bars(centres[wrong], density[wrong], "Flips", "rival", width=width),
            rule(colour="rival", x=0, dash="solid"),
            line(fine, np.exp(log_density(fine, 1, load**0.5)), "Theory", "truth", dash="dash"),
        ],
    )


def _message(settings: Capacity, load: float, recalled: float) -> str:
    result = f"At α = {load:.3f}, {recalled:.0%} of {TRIALS} recalls succeed."
    if settings.rule != "hebb":
        return f"{result} This rule cancels crosstalk, so Hebb's limit does not bind it."
    if load <= CAPACITY:
        return f"{result} Below {CAPACITY:.3f}, theory keeps a valley beside each memory. Add more."
    return (
        f"{result} Past {CAPACITY:.3f} each wrong unit topples others. A finite network holds on a "
        "little longer than the theory, which is for N → ∞."
    )


def _pick(settings: Capacity, gesture: Gesture) -> Capacity:
    return replace(settings, load=round(float(np.clip(gesture.end[0], LIGHTEST, HEAVIEST)), 3))


def reproduce(side: int, learning: str, noise: float, seed: int, count: int) -> dict[str, float]:
    trials = experiment((side, learning, noise, seed), count)
    return {"overlap": trials.overlaps.mean(), "bit_error": trials.bit_error}


def _script(settings: Capacity) -> partial[dict[str, float]]:
    count = _counts(settings)[1]
    return partial(
        reproduce, int(settings.side), settings.rule, settings.noise, settings.seed, count
    )


VIEW = View(
    name="capacity",
    title="Capacity",
    settings=Capacity,
    scene=scene,
    script=_script,
    main=("load", "side", "noise", "rule"),
    gestures={"cliff": Action("Drag to set the load", _pick)},
    presets=(
        Preset(
            "Failure: overload",
            "The network starts exactly on a stored picture, and walks away from it. A few unstable "
            "units flip, which unsettles more. Memories are lost all together, not oldest first.",
            Capacity(load=0.25),
        ),
        Preset(
            "Storkey's rule holds more",
            "The same overload. Storkey's rule subtracts the crosstalk that a new pattern would meet, "
            "so the histogram is narrower and stays clear of zero.",
            Capacity(load=0.25, rule="storkey"),
        ),
    ),
)
