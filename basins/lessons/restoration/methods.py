"""Four ways to a picture of low energy, and their replay."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from basins.figures import images, key
from basins.frames import Frames, lift
from basins.scene import Figure, Readout, Timeline
from basins.settings import slider
from engine.arrays import Array
from engine.randomness import random
from engine.spins import Run, SpinModel, Spins, run
from engine.spins.graph_cut import graph_cut
from engine.spins.image_field import iterated_conditional_modes
from engine.spins.schedules import linear

METHODS = {  # name: label, colour, dash
    "icm": ("ICM", "rival", "dot"),
    "gibbs": ("Gibbs", "extra", "dashdot"),
    "annealing": ("Annealing", "fit", "solid"),
    "cut": ("Graph cut", "truth", "dash"),
}
AT_ONCE = 64**2  # pixels that are few enough for every method to finish within one redraw
REPLAY_CELLS = 1_200_000  # what one picture's frames may add up to
WRONG = key("Wrong pixel", "rival")
PENDING = "…"


def starting_temperature() -> float:
    return slider("Annealing starts at T", 2.5, 0, 8, "It cools from there to 0 by equal steps.")


def gibbs(model: SpinModel, start: Spins, sweeps: int, seed: int, clamped: Any = None) -> Run:
    return _chain(model, start, np.ones(sweeps), random(seed, "gibbs"), clamped)


def solve(
    model: SpinModel, start: Spins, sweeps: int, hot: float, seed: int, clamped: Any = None
) -> Iterator[tuple[str, Run]]:
    """Each method's run in turn. The cut's has one state, since it does not pass through pictures."""
    free = None if clamped is None else clamped == 0
    yield "icm", iterated_conditional_modes(model, start, sweeps, free)
    yield "gibbs", gibbs(model, start, sweeps, seed, clamped)
    cooling = linear(hot, 0, sweeps)
    yield "annealing", _chain(model, start, cooling, random(seed, "annealing"), clamped)
    best = graph_cut(model, clamped)[None]
    yield "cut", Run(best, model.energy(best), np.empty((0, 0), np.int64))


def _chain(
    model: SpinModel, start: Spins, temperatures: Array, rng: np.random.Generator, clamped: Any
) -> Run:
    free = None if clamped is None else clamped == 0
    return run(model, start, temperatures, rng, free=free, shuffle=False)


def final_energies(runs: Iterator[tuple[str, Run]]) -> dict[str, float]:
    return {f"{name}_energy": float(each.energies[-1]) for name, each in runs}


@dataclass(frozen=True, eq=False)
class Course:
    """A method's pictures and energies: at the end alone, or in each frame."""

    states: Spins | Frames
    energy: float | Frames
    sweeps: Array  # with `energies`, its line in a chart
    energies: Array


@dataclass(frozen=True, eq=False)
class Stage:
    """The methods that have finished so far."""

    courses: dict[str, Course]
    runs: dict[str, Run] = field(default_factory=dict)
    progress: float | None = None
    timeline: Timeline | None = None


def stages(
    model: SpinModel, start: Spins, sweeps: int, hot: float, seed: int, clamped: Any = None
) -> Iterator[Stage]:
    """The end results as they come, and then the same with their replay."""
    runs: dict[str, Run] = {}
    courses: dict[str, Course] = {}
    for name, each in solve(model, start, sweeps, hot, seed, clamped):
        runs[name], elapsed = each, np.arange(len(each.energies), dtype=np.float64)
        courses[name] = Course(each.final, float(each.energies[-1]), elapsed, each.energies)
        if name == "cut" or model.size > AT_ONCE:
            progress = len(runs) / len(METHODS) if len(runs) < len(METHODS) else None
            yield Stage(dict(courses), dict(runs), progress)
    # Slow at first, since most of the change comes within the first sweep.
    elapsed = sweeps * np.linspace(0, 1, int(np.clip(REPLAY_CELLS // model.size, 24, 160))) ** 2
    for name in ("icm", "gibbs", "annealing"):
        courses[name] = _replayed(model, runs[name], elapsed)
    yield Stage(courses, runs, timeline=Timeline("Sweep", elapsed.round(2), seconds=4))


def _replayed(model: SpinModel, chain: Run, elapsed: Array) -> Course:
    sweeps, visited = chain.order.shape
    elapsed = elapsed[: np.searchsorted(elapsed, sweeps) + 1].clip(max=sweeps)
    if visited:
        states = chain.after_updates(np.round(elapsed * visited).astype(np.int64))
    else:  # every pixel is clamped
        states = chain.states[np.zeros(len(elapsed), np.int64)]
    energies = model.energy(states)
    return Course(Frames(states), Frames(energies), elapsed, energies)


def accuracy(states: Any, clean: Spins) -> Any:
    return lift(lambda s: np.mean(s == clean.ravel(), axis=-1), states)


def result_picture(
    label: str,
    states: Any,
    shape: tuple[int, ...],
    clean: Spins | None,
    marked: bool,
    *,
    keyed: bool = False,
) -> Figure:
    """A method's picture, with its wrong pixels marked and counted if the clean one is known."""
    keys = [key("Ink", "ink"), *([WRONG] if marked and clean is not None else [])] if keyed else []
    if states is None:
        return images(f"{label} {PENDING}", -np.ones(shape), keys=keys)
    pictures = lift(lambda s: s.reshape(*s.shape[:-1], *shape), states)
    if clean is None:
        return images(label, pictures, keys=keys)
    right = accuracy(states, clean)
    title: str | Frames = (
        Frames([f"{label}: {share:.1%} right" for share in right.values])
        if isinstance(right, Frames)
        else f"{label}: {right:.1%} right"
    )
    if not marked:
        return images(title, pictures, keys=keys)
    flagged = lift(lambda s: np.where(s == clean, s, np.float32(3)), pictures)
    return images(title, flagged, ("panel", "ink", "rival"), (-1, 3), keys=keys)


def method_pictures(
    stage: Stage, shape: tuple[int, ...], clean: Spins | None, marked: bool
) -> dict[str, Figure]:
    states = {name: course.states for name, course in stage.courses.items()}
    return {
        name: result_picture(label, states.get(name), shape, clean, marked, keyed=name == "cut")
        for name, (label, _, _) in METHODS.items()
    }


def method_readouts(stage: Stage, clean: Spins | None) -> dict[str, Readout]:
    readouts = {}
    for name, (label, colour, _) in METHODS.items():
        course = stage.courses.get(name)
        energy = course.energy if course else PENDING
        readouts[f"{name}_energy"] = Readout(f"{label} energy", energy, 0, colour=colour)
        if clean is not None:
            right = accuracy(course.states, clean) if course else PENDING
            readouts[f"{name}_right"] = Readout(
                f"{label} right", right, 1, percent=True, shown=False
            )
    return readouts


def method_results(stage: Stage, shape: tuple[int, ...]) -> dict[str, Any]:
    row, column = np.indices(shape).reshape(2, -1)
    return {"row": row, "column": column} | {name: each.final for name, each in stage.runs.items()}
