"""The one-input data, and the re-estimation loop on it, that the first three views share."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from basins.caching import cached
from basins.figures import Axis, band, chart, line, points
from basins.frames import Frames
from basins.lessons.evidence.held_out import rms_error
from basins.own_data import GENERATED, OwnData, WithTable, own_data
from basins.scene import Figure
from basins.settings import count, slider
from engine.arrays import Array, Integers
from engine.feedforward import Gaussian, Network
from engine.feedforward.evidence import BayesianFit, evidence_rounds
from engine.feedforward.laplace import predictive
from engine.gaussian import deviations_holding
from engine.randomness import random
from engine.synthetic import noisy_sinusoid, sinusoid

MADE_UP = {"data": GENERATED}
AXES = Axis("Input x", (-1.2, 1.2)), Axis("Target t", (-2.2, 2.2))
ALPHA_RANGE, BETA_RANGE = (1e-3, 1000), (1, 2000)
REACH = deviations_holding(0.95)


def starting_alpha(default: float) -> float:
    help = "The prior precision of the first round."
    return slider("Starting α", default, *ALPHA_RANGE, help, log=True)


def starting_beta(default: float) -> float:
    help = "The noise precision of the first round."
    return slider("Starting β", default, *BETA_RANGE, help, log=True)


@dataclass(frozen=True)
class Sinusoid(WithTable):
    size: int = count("Data points", 30, 3, 100, "How many points are generated.", when=MADE_UP)
    noise: float = slider(
        "True noise", 0.2, 0.03, 0.8, "The standard deviation of the generated noise.", when=MADE_UP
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
    own: OwnData | None = None

    @property
    def scale(self) -> float:
        """One unit of the fitted targets, in the table's own."""
        return self.own.target.units.scale if self.own else 1.0


def data(settings: Sinusoid) -> Curve:
    """The same object for the same data, so that it can key a cache."""
    own = own_data(settings)
    return _from_table(own) if own else _generated(settings.size, settings.noise, settings.seed)


@cached
def _from_table(own: OwnData) -> Curve:
    return Curve(own.x[:, 0], own.t, own.held_x[:, 0], own.held_t, own)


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


def _arguments(settings: Reestimation) -> tuple[Array, Array, int, float, float, int, int]:
    curve, begin = data(settings), (settings.alpha, settings.beta)
    return curve.x, curve.t, settings.hidden, *begin, settings.rounds, settings.seed


def rounds_of(settings: Reestimation) -> list[BayesianFit]:
    return reestimation(*_arguments(settings))


def reproduce(
    x: Array, t: Array, hidden: int, alpha: float, beta: float, rounds: int, seed: int
) -> dict[str, float]:
    last = reestimation(x, t, hidden, alpha, beta, rounds, seed)[-1]
    return {
        "alpha_now": last.alpha[0],
        "beta_now": last.noise.beta,
        "log_evidence": last.log_evidence,
    }


def script(settings: Reestimation) -> partial[dict[str, float]]:
    return partial(reproduce, *_arguments(settings))


def reference_beta(settings: Reestimation, last: BayesianFit) -> tuple[str, float]:
    """What β ought to be: the truth, or else one over the held-out squared error."""
    curve = data(settings)
    if curve.own is None:
        return "True β", settings.noise**-2
    return "Held-out β", 1 / (rms_error(last, curve.held_x, curve.held_t) ** 2 + 1e-12)


def collapsed(result: BayesianFit) -> bool:
    """The prior has taken every weight, and the data are all put down to noise."""
    return result.gamma < 0.5


def fit_chart(
    title: str | Frames, curve: Curve, fits: Sequence[BayesianFit], at: Integers | None = None
) -> Figure:
    """The predictive band of one fit, or of one for each frame."""
    axes = (curve.own.inputs[0].axis(), curve.own.target.axis(0.3)) if curve.own else AXES
    grid = np.linspace(*axes[0].limits, 121)
    truth = (
        points(curve.held_x, curve.held_t, "Held out", "truth", size=7, symbol="diamond-open")
        if curve.own
        else line(grid, sinusoid(grid), "Truth", "truth", dash="dash", width=2.5)
    )
    found = [predictive(each.error.network, each.posterior, each.noise, grid) for each in fits]
    means = np.array([each.mean[:, 0] for each in found])
    reach = REACH * np.array([each.std[:, 0] for each in found])
    low, mean, high = (
        Frames(rows, glide=True, at=at) if len(fits) > 1 else rows[0]
        for rows in (means - reach, means, means + reach)
    )
    marks = [
        band(grid, low, high, "95% band", "fit/0.2"),
        truth,
        line(grid, mean, "Fit", width=4),
        points(curve.x, curve.t, "Data", size=9 if len(curve.x) <= 100 else 6),
    ]
    return chart(title, *axes, marks)
