"""The data and the Bayesian fit that the band and HMC views share."""

from dataclasses import dataclass, fields, replace
from typing import TypeVar

import numpy as np

from basins.caching import cached
from basins.figures import Axis, Mark, line, points
from basins.gestures import edited_points
from basins.lesson import Gesture
from basins.settings import Rows, Settings, count, rows, slider, toggle
from engine.arrays import Array
from engine.feedforward import DataError, Gaussian, Network
from engine.feedforward.evidence import BayesianFit, evidence_fit, fit
from engine.randomness import random
from engine.synthetic import noisy_sinusoid, sinusoid

X_AXIS = Axis("Input x", (-1.6, 1.6))
T_AXIS = Axis("Target t", (-2.5, 2.5))
GRID = np.linspace(*X_AXIS.limits, 161)
BY_HAND = {"evidence": False}


@dataclass(frozen=True)
class Fitting(Settings):
    alpha: float = slider(
        "Prior precision α",
        0.1,
        1e-3,
        100,
        "Larger α pulls the weights harder to zero.",
        log=True,
        when=BY_HAND,
    )
    beta: float = slider(
        "Noise precision β",
        45,
        1,
        2000,
        "One over the noise variance that the model assumes.",
        log=True,
        when=BY_HAND,
    )
    hidden: int = count("Hidden units", 8, 1, 20, "The number of tanh units.")
    evidence: bool = toggle(
        "Let the evidence choose α and β", False, "Re-estimate both from the data alone."
    )
    size: int = count("Data points", 20, 1, 100, "How many points are generated.")
    noise: float = slider(
        "True noise", 0.15, 0, 0.5, "The standard deviation of the generated noise."
    )
    gap: float = slider(
        "Gap in the data", 0.35, 0, 0.8, "No point is generated this close to x = 0."
    )
    points: Rows | None = rows("Points", (X_AXIS.limits, (-5, 5)), 150, "Points placed by hand.")


F = TypeVar("F", bound=Fitting)


def data(settings: Fitting) -> tuple[Array, Array]:
    if settings.points is not None:
        x, t = np.array(settings.points).reshape(-1, 2).T
        return x, t
    return noisy_sinusoid(
        settings.size, settings.noise, random(settings.seed, "data"), settings.gap
    )


def essentials(settings: Fitting) -> Fitting:
    """The settings that the fit depends on, and no others: the key of its cache."""
    names = (item.name for item in fields(Fitting) if item.name != "hide")
    return Fitting(**{name: getattr(settings, name) for name in names})


@cached
def fitted(settings: Fitting, start: int) -> BayesianFit:
    network = Network.dense(1, settings.hidden, 1)
    w = network.initial_weights(random(settings.seed, f"start {start}"))
    if settings.evidence:
        return evidence_fit(network, Gaussian(50.0), *data(settings), w)
    return fit(DataError(network, Gaussian(settings.beta), *data(settings)), settings.alpha, w)


def data_marks(settings: Fitting) -> list[Mark]:
    truth = line(GRID, sinusoid(GRID), "Truth", "truth", dash="dash", width=2.5)
    return [truth, points(*data(settings), "Data", size=11, handles=True)]


def edit(settings: F, gesture: Gesture) -> F:
    return replace(settings, points=edited_points(np.column_stack(data(settings)), gesture))


def regenerate(settings: F, _: Gesture) -> F:
    return replace(settings, points=None)


GENERATORS = ("size", "noise", "gap")  # moving one of these replaces points placed by hand
