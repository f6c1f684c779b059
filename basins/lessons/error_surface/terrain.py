"""The two-weight network's data and error surface, which four views share."""

from dataclasses import dataclass, fields, replace
from typing import Any, TypeVar

import numpy as np

from basins.caching import cached
from basins.figures import Axis, Mark, points
from basins.lesson import Action, Gesture
from basins.lessons.error_surface.observations import MOST_ROWS, Observations
from basins.lessons.error_surface.relief_map import ReliefMap
from basins.own_data import GENERATED, WithTable, own_data
from basins.settings import Rows, choice, rows, slider, to_rows
from engine.arrays import Array
from engine.feedforward import DataError, Gaussian, predict
from engine.feedforward.two_weights import NETWORK, full_weights, without_biases
from engine.landscape import local_minima
from engine.objectives import Objective, WeightDecay, grid
from engine.randomness import random

REACH = 4.0
W1_AXIS = Axis("Input weight w₁", (-REACH, REACH))
W2_AXIS = Axis("Output weight w₂", (-REACH, REACH))
POINTS = 20
START = (3.3, -3.2)
TICKS = np.linspace(-REACH, REACH, 101)
MADE_UP = {"data": GENERATED}
SHAPES = {"bend": "An S-bend", "line": "A straight line", "zigzag": "A zigzag"}


@dataclass(frozen=True)
class Problem(WithTable):
    shape: str = choice(
        "Targets", "bend", SHAPES, "Each shape carves its own surface.", when=MADE_UP
    )
    decay: float = slider("Weight decay λ", 0.1, 0, 20, "Adds the bowl ½λ‖w‖².", log=True)
    noise: float = slider(
        "Noise", 0.15, 0, 0.6, "The standard deviation of the targets' noise.", when=MADE_UP
    )


@dataclass(frozen=True)
class Started(Problem):
    start: Rows | None = rows("Start", (W1_AXIS.limits, W2_AXIS.limits), 1, "Where runs begin.")


S = TypeVar("S", bound=Started)


@dataclass(frozen=True, eq=False)
class Terrain:
    seen: Observations
    objective: Objective
    minima: Array  # deepest first, each followed by its mirror image
    depths: Array
    relief: ReliefMap

    def stars(self, name: str = "Minima") -> Mark:
        w1, w2 = self.minima.T
        return points(w1, w2, name, "truth", size=17, symbol="star")

    def nearest_minimum(self, w: Array) -> int:
        return nearest(self.minima, w)


def nearest(places: Array, w: Array) -> int:
    return int(np.linalg.norm(places - w, axis=1).argmin())


def data(settings: Problem) -> Observations:
    if own := own_data(settings, most=MOST_ROWS):
        return Observations.of(own)
    u = np.linspace(-1, 1, POINTS)
    # The zigzag's points crowd at its centre, so that its rise competes with its fall.
    x = 2 * u * (np.abs(u) if settings.shape == "zigzag" else 1)
    truth = {
        "bend": 1.6 * np.tanh(1.3 * x),
        "line": 0.7 * x,
        "zigzag": 4 * np.tanh(4 * x) - 3.42 * x,
    }[settings.shape]
    t = truth + settings.noise * random(settings.seed, "data").standard_normal(POINTS)
    reach = 3.8 if settings.shape == "zigzag" else 2.6
    return Observations(x, t, Axis("Input x", (-2.1, 2.1)), Axis("Output y", (-reach, reach)))


def two_weight_error(x: Array, t: Array, decay: float) -> Objective:
    return without_biases(DataError(NETWORK, Gaussian(), x, t)) + WeightDecay(decay)


def terrain(settings: Problem) -> Terrain:
    names = (item.name for item in fields(Problem) if item.name != "hide")
    return _surveyed(Problem(**{name: getattr(settings, name) for name in names}))


@cached
def _surveyed(settings: Problem) -> Terrain:
    seen = data(settings)
    objective = two_weight_error(seen.x, seen.t, settings.decay)
    errors, minima = errors_and_minima(objective)
    depths = objective.value(minima)
    return Terrain(seen, objective, minima, depths, ReliefMap(TICKS, errors, depths[0], 0.25))


def errors_and_minima(objective: Objective) -> tuple[Array, Array]:
    # E(−w) = E(w), so the upper half of the plane tells all.
    upper = grid(TICKS, TICKS[len(TICKS) // 2 :])
    errors = objective.value(upper)
    minima = _with_mirror_images(local_minima(objective, upper, errors, most=5))
    return np.vstack([errors[:0:-1, ::-1], errors]), minima


def _with_mirror_images(minima: Array) -> Array:
    kept: list[Array] = []
    for w in minima * np.where(minima[:, 1:] < 0, -1, 1):
        for twin in (w, -w):
            if all(np.linalg.norm(twin - other) > 0.05 for other in kept):
                kept.append(twin)
    return np.array(kept)


def start_of(settings: Started) -> tuple[float, ...]:
    return settings.start[0] if settings.start else START


def curves(w: Array, x: Array) -> Array:
    return predict(NETWORK, full_weights(w), x)[..., 0]


def _drop(settings: S, gesture: Gesture) -> S:
    return replace(settings, start=to_rows([gesture.end], 2))


DROP_START: Action[Any] = Action("Click or drag to drop a start", _drop, replay=True)
