"""The data and the Bayesian fit that the band and HMC views share."""

from dataclasses import dataclass, fields, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from basins.caching import cached
from basins.figures import Axis, Mark, line, points
from basins.gestures import edited_points
from basins.lesson import Gesture
from basins.own_data import GENERATED, OwnData, WithTable, own_data
from basins.settings import Rows, SettingError, count, rows, slider, toggle
from engine.arrays import Array
from engine.feedforward import DataError, Gaussian, Network
from engine.feedforward.evidence import BayesianFit, evidence_fit, fit
from engine.randomness import random
from engine.synthetic import noisy_sinusoid, sinusoid

EDGE = 1.6  # of the picture, where the data span −1 to 1
BY_HAND = {"evidence": False}
MADE_UP = {"data": GENERATED}


@dataclass(frozen=True)
class Fitting(WithTable):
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
    size: int = count("Data points", 20, 1, 100, "How many points are generated.", when=MADE_UP)
    noise: float = slider(
        "True noise", 0.15, 0, 0.5, "The standard deviation of the generated noise.", when=MADE_UP
    )
    gap: float = slider(
        "Gap in the data", 0.35, 0, 0.8, "No point is generated this close to x = 0.", when=MADE_UP
    )
    points: Rows | None = rows("Points", ((-EDGE, EDGE), (-5, 5)), 150, "Points placed by hand.")


F = TypeVar("F", bound=Fitting)


@dataclass(frozen=True, eq=False)
class Problem:
    """Points to fit, points to test on, and the axes to draw them in."""

    x: Array
    t: Array
    test_x: Array
    test_t: Array
    x_axis: Axis
    t_axis: Axis
    own: OwnData | None = None

    def across(self, places: Array) -> Array:
        """The inputs at these places, from −EDGE to EDGE, of the picture."""
        return np.interp(places, (-EDGE, EDGE), self.x_axis.limits)

    def grid(self, count: int) -> Array:
        return np.linspace(*self.x_axis.limits, count)

    def marks(self) -> list[Mark]:
        if self.own:
            held = points(
                self.test_x, self.test_t, "Held out", "truth", size=7, symbol="diamond-open"
            )
            return [held, points(self.x, self.t, "Data", size=7)]
        grid = self.grid(161)
        truth = line(grid, sinusoid(grid), "Truth", "truth", dash="dash", width=2.5)
        return [truth, points(self.x, self.t, "Data", size=11, handles=True)]


def problem(settings: Fitting) -> Problem:
    if own := own_data(settings, most=500):
        axes = own.inputs[0].axis((EDGE - 1) / 2), own.target.axis(0.35)
        return Problem(own.x[:, 0], own.t, own.held_x[:, 0], own.held_t, *axes, own)
    x, t = noisy_sinusoid(
        settings.size, settings.noise, random(settings.seed, "data"), settings.gap
    )
    if settings.points is not None:
        x, t = np.array(settings.points).reshape(-1, 2).T
    fresh = noisy_sinusoid(400, settings.noise, random(settings.seed, "fresh"), settings.gap)
    return Problem(x, t, *fresh, Axis("Input x", (-EDGE, EDGE)), Axis("Target t", (-2.5, 2.5)))


def essentials(settings: Fitting) -> Fitting:
    """The settings that the fit depends on, and no others: the key of its cache."""
    names = (item.name for item in fields(Fitting) if item.name != "hide")
    return Fitting(**{name: getattr(settings, name) for name in names})


def bayesian_fit(
    x: Array,
    t: Array,
    hidden: int,
    alpha: float,
    beta: float,
    evidence: bool,
    seed: int,
    start: int = 0,
) -> BayesianFit:
    network = Network.dense(1, hidden, 1)
    w = network.initial_weights(random(seed, f"start {start}"))
    if evidence:
        return evidence_fit(network, Gaussian(50.0), x, t, w)
    return fit(DataError(network, Gaussian(beta), x, t), alpha, w)


def fit_arguments(settings: Fitting) -> dict[str, Any]:
    given = problem(settings)
    names = ("hidden", "alpha", "beta", "evidence", "seed")
    return {"x": given.x, "t": given.t} | {name: getattr(settings, name) for name in names}


@cached
def fitted(settings: Fitting, start: int) -> BayesianFit:
    return bayesian_fit(**fit_arguments(settings), start=start)


def reproduce(**arguments: Any) -> dict[str, float]:
    result = bayesian_fit(**arguments)
    return {
        "alpha": result.alpha[0],
        "beta": result.noise.beta,
        "gamma": result.gamma,
        "log_evidence": result.log_evidence,
    }


def script(settings: Fitting) -> partial[dict[str, float]]:
    return partial(reproduce, **fit_arguments(settings))


def edit(settings: F, gesture: Gesture) -> F:
    given = problem(settings)
    if given.own:
        raise SettingError(
            "A table's points cannot be moved here. Choose generated data to place your own."
        )
    return replace(settings, points=edited_points(np.column_stack([given.x, given.t]), gesture))


def _regenerate(settings: Any, _: Gesture) -> Any:
    return replace(settings, points=None)


def _by_hand(settings: Any, _: Gesture) -> Any:
    return replace(settings, evidence=False)


def _new_table(settings: Any, _: Gesture) -> Any:
    """Nobody knows a table's noise in advance, so the evidence takes over."""
    return replace(settings, evidence=settings.data != GENERATED)


AFTER = {
    **dict.fromkeys(("size", "noise", "gap"), _regenerate),
    **dict.fromkeys(("alpha", "beta"), _by_hand),
    "data": _new_table,
}
