"""The data and the trained network whose Hessian the views study."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from basins.caching import cached
from basins.curve_data import MADE_UP, CurveData, editing, from_table, generated, regenerate
from basins.own_data import WithTable, own_data
from basins.settings import Rows, count, rows, slider
from engine.arrays import Array
from engine.feedforward import DataError, Gaussian, Network, predict
from engine.feedforward.hessians import ExactCurvature
from engine.objectives import WeightDecay
from engine.optimisers import LevenbergMarquardt, minimise
from engine.randomness import random

EDGE = 1.5
MOST_POINTS = 80
REGENERATE = dict.fromkeys(("size", "noise", "gap"), regenerate)


def hidden_units(default: int) -> int:
    return count("Hidden units", default, 1, 10, "M tanh units make W = 3M + 1 weights.")


def weight_decay(default: float) -> float:
    help = "Training minimises E + ½λ‖w‖²."
    return slider("Weight decay λ", default, 1e-3, 3, help, log=True)


def data_points(default: int) -> int:
    return count("Data points", default, 1, 60, "How many points are generated.", when=MADE_UP)


@dataclass(frozen=True)
class Training(WithTable):
    hidden: int = hidden_units(5)
    decay: float = weight_decay(0.01)
    size: int = data_points(20)
    noise: float = slider(
        "Noise", 0.15, 0, 1, "The standard deviation of the generated noise.", when=MADE_UP
    )
    gap: float = slider(
        "Gap in the data", 0.3, 0, 0.8, "No point is generated this close to 0.", when=MADE_UP
    )
    points: Rows | None = rows(
        "Points", ((-EDGE, EDGE), (-5, 5)), MOST_POINTS, "Points placed by hand."
    )


@dataclass(frozen=True, eq=False)
class Trained:
    """Equal settings give the same object, so it can key the later steps of a scene."""

    given: CurveData
    error: DataError  # ½ Σ (y − t)², without the decay
    decay: float
    history: Array  # (steps + 1, W)

    @property
    def w(self) -> Array:
        return self.history[-1]

    def curves(self, w: Array) -> Array:
        return predict(self.error.network, w, self.given.grid)[..., 0]


def data(settings: Training) -> CurveData:
    if own := own_data(settings, most=MOST_POINTS):
        return from_table(own, (EDGE - 1) / 2)
    return generated(
        settings.size, settings.noise, settings.gap, settings.points, settings.seed, EDGE
    )


def train(x: Array, t: Array, hidden: int, decay: float, seed: int) -> tuple[DataError, Array]:
    """The error, and the weights at every step on the way to a minimum."""
    network = Network.dense(1, hidden, 1)
    error = DataError(network, Gaussian(), x, t)
    start = network.initial_weights(random(seed, "start"), scale=1.5)
    rough = minimise(error + WeightDecay(decay), LevenbergMarquardt(1.0), start, 50)
    # Outer-product steps crawl near a saddle. Exact ones leave it, and finish in a true minimum.
    exact = ExactCurvature(error) + WeightDecay(decay)
    polished = minimise(exact, LevenbergMarquardt(1e-5), rough.final, 40)
    return error, np.vstack([rough.weights, polished.weights[1:]])


def trained(settings: Training) -> Trained:
    return _trained(data(settings), settings.hidden, settings.decay, settings.seed)


@cached
def _trained(given: CurveData, hidden: int, decay: float, seed: int) -> Trained:
    error, history = train(given.x, given.t, hidden, decay, seed)
    return Trained(given, error, decay, history)


def script_arguments(settings: Training, *names: str) -> dict[str, Any]:
    """The arguments of `train`, and the named settings."""
    given = data(settings)
    chosen = {name: getattr(settings, name) for name in ("hidden", "decay", "seed", *names)}
    return {"x": given.x, "t": given.t} | chosen


EDIT_POINTS = editing(data)
