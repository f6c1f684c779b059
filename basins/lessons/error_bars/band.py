"""The Laplace predictive band, following the points as they are dragged."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from basins.curve_data import CurveData
from basins.figures import Axis, Mark, band, chart, line, lines
from basins.lesson import Preset, View
from basins.lessons.error_bars.fitting import (
    AFTER,
    EDIT_POINTS,
    Fitting,
    across,
    essentials,
    fitted,
    problem,
    script,
)
from basins.scene import Figure, Readout, Scene
from basins.settings import choice, count
from engine.arrays import Array
from engine.feedforward import predict
from engine.feedforward.evidence import BayesianFit
from engine.feedforward.laplace import (
    GaussianPosterior,
    NotAMaximumError,
    Prediction,
    laplace,
    linearised,
    predictive,
)
from engine.gaussian import deviations_holding
from engine.randomness import random
from engine.scaling import Units

HESSIANS = {"gauss_newton": "Gauss–Newton", "exact": "Exact"}
SAMPLES = {"linearised": "Linearised", "network": "Through the network"}
STARTS_A_STEP = 3
REACH = deviations_holding(0.95)


@dataclass(frozen=True)
class Band(Fitting):
    starts: int = count("Fits from other starts", 0, 0, 8, "Each start may find another mode.")
    hessian: str = choice("Hessian", "gauss_newton", HESSIANS, "The H in A = αI + βH.")
    samples: str = choice(
        "Samples", "linearised", SAMPLES, "How a sampled weight vector becomes a curve."
    )


def scene(settings: Band) -> Iterator[Scene]:
    """The other starts' fits join in a few at a time."""
    for starts in range(settings.starts % STARTS_A_STEP, settings.starts, STARTS_A_STEP):
        yield replace(_picture(settings, starts), progress=(1 + starts) / (1 + settings.starts))
    yield _picture(settings, settings.starts)


def _picture(settings: Band, starts: int) -> Scene:
    key, given = essentials(settings), problem(settings)
    result, grid = fitted(key, 0), given.grid
    network = result.error.network
    posterior, refusal = _posterior(result, settings.hessian)
    predict_at = partial(predictive, network, posterior, result.noise)
    prediction = predict_at(grid)
    mean, total, weights = prediction.mean[:, 0], prediction.std[:, 0], prediction.weight_std[:, 0]
    marks = [
        band(grid, mean - REACH * total, mean + REACH * total, "With noise, 95%", "muted/0.25"),
        band(grid, mean - REACH * weights, mean + REACH * weights, "Weights alone", "sky/0.35"),
        _samples(settings, result, posterior, grid),
        *_other_fits(key, starts, grid),
        line(grid, mean, "Most probable", width=4),
        given.truth_mark(),
        given.data_mark(11),
    ]
    covered = (
        predict_at(given.held_x).coverage(given.held_t, REACH) if len(given.held_t) else np.nan
    )
    over_data = across(given, np.linspace(-1, 1, 201))
    exported, units = predict_at(over_data), given.t_axis.units
    return Scene(
        figures={
            "band": chart("Predictive distribution", given.x_axis, given.t_axis, marks),
            "parts": _parts(given, grid, prediction),
        },
        layout="band / parts",
        rows=(2.6, 1),
        readouts={
            "alpha": Readout("Prior precision α", result.alpha[0]),
            "beta": Readout("Noise precision β", result.noise.beta),
            "gamma": Readout(f"Weights in use γ, of {network.size}", result.gamma, decimals=1),
            "log_evidence": Readout("Log evidence", result.log_evidence, decimals=1),
            "coverage": Readout("New points in the band", covered, percent=True, colour="truth"),
            "hessian": Readout(
                "Hessian", HESSIANS["gauss_newton" if refusal else settings.hessian]
            ),
            "noise_variance": Readout("Noise variance", prediction.noise_variance, shown=False),
            "centre_variance": Readout(
                "Weights' variance at 0", weights[len(grid) // 2] ** 2, shown=False
            ),
        },
        message=refusal or _message(prediction, len(result.error.x)),
        results={
            "prediction": {
                "x": given.x_axis.units.restore(over_data),
                "mean": units.restore(exported.mean[:, 0]),
                "std": units.scale * exported.std[:, 0],
            }
        },
        data=given.own,
    )


def _posterior(result: BayesianFit, hessian: str) -> tuple[GaussianPosterior, str]:
    if hessian == "gauss_newton":
        return result.posterior, ""
    try:
        return laplace(result.error, result.alpha, result.w, "exact"), ""
    except NotAMaximumError as refusal:
        return (
            result.posterior,
            f"{refusal} The Gauss–Newton Hessian is shown in place of the exact one.",
        )


def _samples(
    settings: Band, result: BayesianFit, posterior: GaussianPosterior, grid: Array
) -> Mark:
    network, w = result.error.network, posterior.sample(8, random(settings.seed, "samples"))
    straight = settings.samples == "linearised"
    curves = linearised(network, result.w, w, grid) if straight else predict(network, w, grid)
    return lines(grid, curves[..., 0], "Samples", "fit/0.5", width=1.2)


def _other_fits(key: Fitting, starts: int, grid: Array) -> list[Mark]:
    others = [fitted(key, start) for start in range(1, starts + 1)]
    if not others:
        return []
    curves = predict(others[0].error.network, np.array([other.w for other in others]), grid)
    return [lines(grid, curves[..., 0], "Other starts", "rival", width=2, dash="dot")]


def _parts(given: CurveData, grid: Array, prediction: Prediction) -> Figure:
    noise = np.full(len(grid), prediction.noise_variance**0.5)
    return chart(
        "Where the width comes from",
        given.x_axis,
        Axis("Std dev.", (0, 1), units=Units(0.0, given.t_axis.units.scale)),
        [
            line(grid, noise, "Noise: the same everywhere", "muted", dash="dash"),
            line(grid, prediction.weight_std[:, 0], "Weights: small only near data", "fit"),
        ],
    )


def _message(prediction: Prediction, points: int) -> str:
    if not points:
        return "With no data this is the prior, linearised at w = 0. Click in the picture to add a point."
    unsure = float(np.mean(prediction.weight_variance > prediction.noise_variance))
    return (
        f"Across {unsure:.0%} of the picture, not knowing the weights matters more than the noise. "
        "More data there would narrow the blue band, but the noise would remain."
    )


VIEW = View(
    name="band",
    title="The band",
    settings=Band,
    scene=scene,
    main=("alpha", "beta", "hidden", "starts", "evidence"),
    gestures={"band": EDIT_POINTS},
    after=AFTER,
    script=script,
    presets=(
        Preset(
            "The evidence chooses (5.178, 5.180)",
            "Nobody told the network the noise level. The data were made with β = 44, and the evidence "
            "lands near it without any held-out points.",
            Band(evidence="both", size=60),
        ),
        Preset(
            "Four points (after Fig. 3.8)",
            "Four points determine at most four directions in weight space, so γ stays below 4. "
            "The band pinches at each point, and the prior rules everywhere else.",
            Band(size=4, gap=0),
        ),
        Preset(
            "Several starts",
            "Each start finds its own mode. The fits agree where there are data and part company "
            "outside them. The band describes one mode only.",
            Band(starts=8, alpha=0.01, hide=("Samples",)),
        ),
        Preset(
            "Failure: confidently wrong",
            "One hidden unit cannot bend twice, and β claims almost no noise. The band only measures "
            "doubt within the model, so it is thin, and most new points miss it.",
            Band(hidden=1, beta=2000, gap=0),
        ),
        Preset(
            "Failure: samples through the network",
            "The same Gaussian weights, put through the real network, miss even the data. The posterior "
            "is a thin curved valley, and the Gaussian runs straight out of it. Laplace needs (5.169).",
            Band(samples="network"),
        ),
    ),
)
