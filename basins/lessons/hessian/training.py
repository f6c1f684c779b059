"""The data and the trained network whose Hessian the views study."""

from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from basins.caching import cached
from basins.figures import Axis, Mark, points
from basins.gestures import edited_points
from basins.lesson import Gesture
from basins.settings import Rows, SettingError, Settings, count, rows, slider
from engine.arrays import Array
from engine.feedforward import DataError, Gaussian, Network, predict
from engine.feedforward.hessians import ExactCurvature
from engine.objectives import WeightDecay
from engine.optimisers import LevenbergMarquardt, minimise
from engine.randomness import random
from engine.synthetic import noisy_sinusoid

X_AXIS = Axis("Input x", (-1.5, 1.5))
T_AXIS = Axis("Target t", (-2.2, 2.2))
GRID = np.linspace(*X_AXIS.limits, 101)


def hidden_units(default: int) -> int:
    return count("Hidden units", default, 1, 10, "M tanh units make W = 3M + 1 weights.")


def weight_decay(default: float) -> float:
    help = "Training minimises E + ½λ‖w‖²."
    return slider("Weight decay λ", default, 1e-3, 3, help, log=True)


def data_points(default: int) -> int:
    return count("Data points", default, 1, 60, "How many points are generated.")


@dataclass(frozen=True)
class Training(Settings):
    hidden: int = hidden_units(5)
    decay: float = weight_decay(0.01)
    size: int = data_points(20)
    noise: float = slider("Noise", 0.15, 0, 1, "The standard deviation of the generated noise.")
    gap: float = slider("Gap in the data", 0.3, 0, 0.8, "No point is generated this close to 0.")
    points: Rows | None = rows("Points", (X_AXIS.limits, (-5, 5)), 80, "Points placed by hand.")


T = TypeVar("T", bound=Training)


@dataclass(frozen=True, eq=False)
class Trained:
    """Equal settings give the same object, so it can key the later steps of a scene."""

    error: DataError  # ½ Σ (y − t)², without the decay
    decay: float
    history: Array  # (steps + 1, W)

    @property
    def w(self) -> Array:
        return self.history[-1]

    def curves(self, w: Array) -> Array:
        return predict(self.error.network, w, GRID)[..., 0]

    def data_mark(self, size: float = 10) -> Mark:
        return points(self.error.x[:, 0], self.error.t[:, 0], "Data", size=size, handles=True)


def data(settings: Training) -> tuple[Array, Array]:
    if settings.points is None:
        rng = random(settings.seed, "data")
        return noisy_sinusoid(settings.size, settings.noise, rng, settings.gap)
    placed = np.reshape(settings.points, (-1, 2))
    return placed[:, 0], placed[:, 1]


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
    x, t = data(settings)
    if not len(x):
        raise SettingError("With no data the error has no curvature. Reset, or move Data points.")
    return _trained(tuple(x), tuple(t), settings.hidden, settings.decay, settings.seed)


@cached
def _trained(
    x: tuple[float, ...], t: tuple[float, ...], hidden: int, decay: float, seed: int
) -> Trained:
    error, history = train(np.array(x), np.array(t), hidden, decay, seed)
    return Trained(error, decay, history)


def edit(settings: T, gesture: Gesture) -> T:
    """The last point stays, so that there is still a picture to click in."""
    edited = edited_points(np.column_stack(data(settings)), gesture)
    return replace(settings, points=edited) if edited else settings


# Moving one of these replaces points placed by hand.
REGENERATE = dict.fromkeys(
    ("size", "noise", "gap"), lambda settings, _: replace(settings, points=None)
)
