"""The data and the Bayesian fit that the band and HMC views share."""

from dataclasses import dataclass, fields, replace
from functools import partial
from typing import Any

import numpy as np

from basins.caching import cached
from basins.curve_data import MADE_UP, CurveData, editing, from_table, generated, regenerate
from basins.lesson import Gesture
from basins.own_data import GENERATED, WithTable, own_data
from basins.settings import Rows, choice, count, rows, slider
from engine.arrays import Array
from engine.feedforward import DataError, Gaussian, Network
from engine.feedforward.evidence import BayesianFit, evidence_fit, fit
from engine.randomness import random

EDGE = 1.6  # of the picture, where the data span −1 to 1
CHOSEN = {"neither": "Neither", "both": "Both α and β", "alpha": "α alone", "beta": "β alone"}


@dataclass(frozen=True)
class Fitting(WithTable):
    alpha: float = slider(
        "Prior precision α",
        0.1,
        1e-3,
        100,
        "Larger α pulls the weights harder to zero.",
        log=True,
        when={"evidence": ("neither", "beta")},
    )
    beta: float = slider(
        "Noise precision β",
        45,
        1,
        2000,
        "One over the noise variance that the model assumes.",
        log=True,
        when={"evidence": ("neither", "alpha")},
    )
    hidden: int = count("Hidden units", 8, 1, 20, "The number of tanh units.")
    evidence: str = choice(
        "The evidence sets", "neither", CHOSEN, "Re-estimated from the data alone."
    )
    size: int = count("Data points", 20, 1, 100, "How many points are generated.", when=MADE_UP)
    noise: float = slider(
        "True noise", 0.15, 0, 0.5, "The standard deviation of the generated noise.", when=MADE_UP
    )
    gap: float = slider(
        "Gap in the data", 0.35, 0, 0.8, "No point is generated this close to x = 0.", when=MADE_UP
    )
    points: Rows | None = rows("Points", ((-EDGE, EDGE), (-5, 5)), 150, "Points placed by hand.")


def problem(settings: Fitting) -> CurveData:
    if own := own_data(settings, most=500):
        return from_table(own, (EDGE - 1) / 2)
    made = generated(settings.size, settings.noise, settings.gap, None, settings.seed, EDGE)
    if settings.points is None:
        return made
    x, t = np.array(settings.points).reshape(-1, 2).T  # there may be none: that shows the prior
    return replace(made, x=x, t=t)


def across(given: CurveData, places: Array) -> Array:
    """The inputs at these places of the picture, in which the data span −1 to 1."""
    return np.interp(places, (-EDGE, EDGE), given.x_axis.limits)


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
    evidence: str,
    seed: int,
    start: int = 0,
) -> BayesianFit:
    network = Network.dense(1, hidden, 1)
    w = network.initial_weights(random(seed, f"start {start}"))
    if evidence == "both":
        return evidence_fit(network, Gaussian(50.0), x, t, w)
    if evidence == "alpha":
        return evidence_fit(network, Gaussian(beta), x, t, w, held="beta")
    if evidence == "beta":
        return evidence_fit(network, Gaussian(50.0), x, t, w, alpha, held="alpha")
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


EDIT_POINTS = editing(problem)


def _set_by_hand(name: str, settings: Any, _: Gesture) -> Any:
    other = "beta" if name == "alpha" else "alpha"
    return replace(settings, evidence=other if settings.evidence in ("both", other) else "neither")


def _new_table(settings: Any, _: Gesture) -> Any:
    """Nobody knows a table's noise in advance, so the evidence takes over."""
    return replace(settings, evidence="neither" if settings.data == GENERATED else "both")


AFTER: dict[str, Any] = {
    **dict.fromkeys(("size", "noise", "gap"), regenerate),
    **{name: partial(_set_by_hand, name) for name in ("alpha", "beta")},
    "data": _new_table,
}
