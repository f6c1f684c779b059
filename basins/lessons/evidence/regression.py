"""The one-input data, and the re-estimation loop on it, that the first three views share."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from basins.caching import cached
from basins.figures import Axis, band, chart, line, points
from basins.frames import Frames
from basins.scene import Figure
from basins.settings import Settings, count, slider
from engine.arrays import Array, Integers
from engine.feedforward import Gaussian, Network
from engine.feedforward.evidence import BayesianFit, evidence_rounds
from engine.feedforward.laplace import predictive
from engine.gaussian import deviations_holding
from engine.randomness import random
from engine.synthetic import noisy_sinusoid, sinusoid

GRID = np.linspace(-1.2, 1.2, 97)
ALPHA_RANGE, BETA_RANGE = (1e-3, 1000), (1, 2000)
REACH = deviations_holding(0.95)


def starting_alpha(default: float) -> float:
    help = "The prior precision of the first round."
    return slider("Starting α", default, *ALPHA_RANGE, help, log=True)


def starting_beta(default: float) -> float:
    help = "The noise precision of the first round."
    return slider("Starting β", default, *BETA_RANGE, help, log=True)


@dataclass(frozen=True)
class Sinusoid(Settings):
    size: int = count("Data points", 30, 3, 100, "How many points are generated.")
    noise: float = slider(
        "True noise", 0.2, 0.03, 0.8, "The standard deviation of the generated noise."
    )


@dataclass(frozen=True)
class Reestimation(Sinusoid):
    alpha: float = starting_alpha(0.003)
    beta: float = starting_beta(1000)
    hidden: int = count("Hidden units", 6, 1, 12, "The number of tanh units.")
    rounds: int = count("Rounds", 8, 2, 15, "Each fits the weights, then re-estimates α and β.")


@dataclass(frozen=True, eq=False)
class Curve:
    """Training points, and points held out from every fit."""

    x: Array
    t: Array
    held_x: Array
    held_t: Array


def data(settings: Sinusoid) -> Curve:
    """The same object for the same data, so that it can key a cache."""
    return _generated(settings.size, settings.noise, settings.seed)


@cached
def _generated(size: int, noise: float, seed: int) -> Curve:
    return Curve(
        *noisy_sinusoid(size, noise, random(seed, "data")),
        *noisy_sinusoid(400, noise, random(seed, "held out")),
    )


def reestimation(
    x: Array, t: Array, hidden: int, alpha: float, beta: float, rounds: int, seed: int
) -> list[BayesianFit]:
    network = Network.dense(1, hidden, 1)
    start = network.initial_weights(random(seed, "start"))
    return list(
        evidence_rounds(network, Gaussian(beta), x, t, alpha, start, rounds=rounds, steps=10)
    )


def rounds_of(settings: Reestimation) -> list[BayesianFit]:
    curve = data(settings)
    begin = (settings.alpha, settings.beta)
    return reestimation(curve.x, curve.t, settings.hidden, *begin, settings.rounds, settings.seed)


def collapsed(result: BayesianFit) -> bool:
    """The prior has taken every weight, and the data are all put down to noise."""
    return result.gamma < 0.5


def fit_chart(
    title: str | Frames, curve: Curve, fits: Sequence[BayesianFit], at: Integers | None = None
) -> Figure:
    """The predictive band of one fit, or of one for each frame."""
    found = [predictive(each.error.network, each.posterior, each.noise, GRID) for each in fits]
    means = np.array([each.mean[:, 0] for each in found])
    reach = REACH * np.array([each.std[:, 0] for each in found])
    low, mean, high = (
        Frames(rows, glide=True, at=at) if len(fits) > 1 else rows[0]
        for rows in (means - reach, means, means + reach)
    )
    marks = [
        band(GRID, low, high, "95% band", "fit/0.2"),
        line(GRID, sinusoid(GRID), "Truth", "truth", dash="dash", width=2.5),
        line(GRID, mean, "Fit", width=4),
        points(curve.x, curve.t, "Data"),
    ]
    return chart(title, Axis("Input x", (-1.2, 1.2)), Axis("Target t", (-2.2, 2.2)), marks)
