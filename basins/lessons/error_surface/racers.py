"""Optimisers run from one start, and the marks that show them on any surface."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Protocol

import numpy as np

from basins.caching import cached
from basins.figures import Axis, Mark, chart, line, path_3d, points, span
from basins.figures.surfaces import points_3d
from basins.frames import Frames
from basins.lesson import Gesture
from basins.optimiser_choices import OPTIMISERS, build_optimiser
from basins.scene import Figure, Timeline
from basins.settings import count, several, slider
from engine.arrays import Array
from engine.objectives import Objective
from engine.optimisers import Optimiser, Stop, Trajectory, minimise
from engine.randomness import random

LOOKS = {  # colour, symbol, dash
    "gd": ("fit", "circle", "solid"),
    "sgd": ("sky", "cross", "dot"),
    "momentum": ("rival", "square", "dash"),
    "adam": ("extra", "diamond", "dashdot"),
    "cg": ("focus", "triangle-up", "solid"),
    "bfgs": ("ink", "triangle-down", "dot"),
    "lm": ("muted", "x", "longdash"),
}


def racers_setting(*default: str) -> tuple[str, ...]:
    return several("Optimisers", default, OPTIMISERS, "All leave from the same start.")


def rate_setting(default: float) -> float:
    help = "For gradient descent, SGD, momentum and Adam. The others choose their own step."
    return slider("Learning rate η", default, 1e-3, 1, help, log=True)


def momentum_setting(default: float) -> float:
    help = "The share of its last step that the momentum method keeps."
    return slider("Momentum μ", default, 0, 0.99, help, step=0.01)


def batch_setting(most: int) -> int:
    return count("Batch size, for SGD", 4, 1, most, "The points that SGD reads for each step.")


def _enter(word: str, settings: Any, _: Gesture) -> Any:
    return replace(
        settings, racers=tuple(name for name in OPTIMISERS if name in (word, *settings.racers))
    )


# For `after`. Moving a slider that only one optimiser reads enters that one, so it is never idle.
ENTER_THE_RACE = {"momentum": partial(_enter, "momentum"), "batch": partial(_enter, "sgd")}


def steps_setting(default: int) -> int:
    return count("Steps", default, 1, 250, "The most that each optimiser may take.")


class Tuning(Protocol):
    @property
    def seed(self) -> int: ...
    @property
    def rate(self) -> float: ...
    @property
    def momentum(self) -> float: ...
    @property
    def batch(self) -> int: ...


@dataclass(frozen=True, eq=False)
class Racer:
    word: str
    run: Trajectory

    @property
    def name(self) -> str:
        return OPTIMISERS[self.word]

    @property
    def colour(self) -> str:
        return LOOKS[self.word][0]

    @property
    def so_far(self) -> Frames:
        return Frames(np.arange(self.run.steps + 1.0), glide=True)

    def head(self, x: Array, y: Array, size: float = 15) -> Mark:
        """A marker that travels along (x, y), one entry a step."""
        across, up = Frames(x, glide=True), Frames(y, glide=True)
        return points(across, up, self.name, self.colour, size=size, symbol=LOOKS[self.word][1])

    def trail(self, path: Array) -> list[Mark]:
        """A path on a map, with a dot for each step taken."""
        x, y = path.T
        dots = points(x, y, self.name, self.colour, size=6.5, outline=None) | {"upto": self.so_far}
        trail = line(x, y, self.name, self.colour, width=2.5, upto=self.so_far)
        return [self.head(x, y), trail, dots, self.head(x, y)]

    def trail_3d(self, path: Array, z: Array, pieces: int = 1) -> list[Mark]:
        """A path with `pieces` segments a step."""
        x, y = path.T
        upto = Frames(pieces * self.so_far.values, glide=True)
        at_x, at_y, at_z = (Frames(part[::pieces, None], glide=True) for part in (x, y, z))
        return [
            path_3d(x, y, z, self.name, self.colour, upto=upto),
            points_3d(at_x, at_y, at_z, self.name, self.colour),
        ]

    def curve(self, x: Array, y: Array) -> Mark:
        """A function of x for each step."""
        dash = LOOKS[self.word][2]
        return line(x, Frames(y, glide=True), self.name, self.colour, width=3.5, dash=dash)


def optimiser_for(word: str, tuning: Tuning) -> Optimiser:
    return build_optimiser(word, tuning.rate, tuning.momentum, tuning.batch)


def tuning_of(tuning: Tuning) -> dict[str, Any]:
    return {name: getattr(tuning, name) for name in ("rate", "momentum", "batch", "seed")}


def race(
    objective: Objective, words: Sequence[str], tuning: Tuning, start: Sequence[float], steps: int
) -> list[Racer]:
    return [
        Racer(
            word, run_from(objective, optimiser_for(word, tuning), tuple(start), steps, tuning.seed)
        )
        for word in words
    ]


@cached
def run_from(
    objective: Objective, optimiser: Optimiser, start: tuple[float, ...], steps: int, seed: int
) -> Trajectory:
    return minimise(objective, optimiser, np.array(start), steps, random(seed, "batches"), 1e-5)


def timeline(racers: Sequence[Racer]) -> Timeline:
    steps = max(1, *(racer.run.steps for racer in racers))
    return Timeline("Step", np.arange(steps + 1), seconds=min(8.0, 2 + steps / 10))


def error_curves(
    title: str,
    racers: Sequence[Racer],
    against: str,
    steps: int,
    up: Axis,
    height: Callable[[Array], Array] = np.asarray,
    extra: Sequence[Mark] = (),
) -> Figure:
    """Each racer's error against "steps" or "evaluations". The map beside it names the racers."""
    marks, costs = list(extra), [steps]
    for racer in racers:
        run = racer.run
        x = run.evaluations if against == "evaluations" else np.arange(run.steps + 1.0)
        y = np.clip(height(run.values), *up.limits)
        marks += [line(x, y, racer.name, racer.colour, upto=racer.so_far), racer.head(x, y, 12)]
        costs.append(x[-1])
    longest = span(costs, 0)[1] if max(costs) > steps + 1 else 1.06 * steps
    across = Axis(against.capitalize(), (0, longest))
    return chart(title, across, up, marks, legend=False)


def divergences(racers: Sequence[Racer]) -> str:
    """A sentence about those that diverged, or nothing."""
    lost = [racer for racer in racers if racer.run.stop is Stop.DIVERGED]
    if not lost:
        return ""
    names = " and ".join(racer.name for racer in lost)
    return f"{names} diverged: each step overshot by more than the last. Lower η. "
