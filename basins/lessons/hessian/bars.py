"""What each Hessian does to the Laplace error bars."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from basins.figures import band, chart, line, lines
from basins.lesson import Preset, View
from basins.lessons.hessian.routes import ROUTES, Route, Routes, four_hessians
from basins.lessons.hessian.training import (
    EDIT_POINTS,
    REGENERATE,
    Trained,
    data,
    script_arguments,
    train,
    trained,
)
from basins.scene import Figure, Readout, Scene
from basins.settings import count, slider
from engine.arrays import Array
from engine.feedforward import DataError, Gaussian
from engine.feedforward.hessians import block_hessian
from engine.feedforward.laplace import GaussianPosterior, NotAMaximumError, predictive
from engine.gaussian import deviations_holding

REACH = deviations_holding(0.95)


@dataclass(frozen=True)
class Bars(Routes):
    beta: float = slider(
        "Noise precision β", 45, 1, 2000, "Scales every band alike. α is λβ.", log=True
    )
    steps: int = count("Training steps, at most", 90, 0, 90, "Stop short of the minimum.")


def weight_std(
    error: DataError, w: Array, hessian: Array, decay: float, beta: float, x: Array
) -> Array:
    """The doubt about y(x) that comes from the weights. NaN if no Gaussian has this curvature."""
    try:
        posterior = GaussianPosterior.from_precision(w, beta * (hessian + decay * np.eye(len(w))))
    except NotAMaximumError:
        return np.full(len(x), np.nan)
    return predictive(error.network, posterior, Gaussian(beta), x).weight_std[:, 0]


def scene(settings: Bars) -> Scene:
    fit = trained(settings)
    grid, scale = fit.given.grid, fit.given.scale
    w = fit.history[min(settings.steps, len(fit.history) - 1)]
    hessians = four_hessians(fit.error, w, settings.epsilon, settings.differences)
    stds = np.array([weight_std(fit.error, w, h, fit.decay, settings.beta, grid) for h in hessians])
    mean, ratios = fit.curves(w), stds / stds[0]
    worst = np.take_along_axis(ratios, np.abs(np.log(ratios)).argmax(axis=1)[:, None], 1)[:, 0]
    readouts = {
        "centre": Readout("Exact σ in the middle", scale * stds[0, len(grid) // 2], colour="truth")
    }
    readouts |= {
        route.name: Readout(f"{route.title}: worst ratio", ratio, 2, colour=route.colour)
        for route, ratio in zip(ROUTES[1:], worst[1:], strict=True)
    }
    return Scene(
        figures={
            route.name: _panel(route, fit, mean, std, stds[0])
            for route, std in zip(ROUTES, stds, strict=True)
        },
        layout="exact diagonal / outer differences",
        readouts=readouts,
        message=_message(ratios),
        data=fit.given.own,
        results={
            "std": {"x": fit.given.x_axis.shown(grid)}
            | {r.name: scale * s for r, s in zip(ROUTES, stds, strict=True)}
        },
    )


def _panel(route: Route, fit: Trained, mean: Array, std: Array, exact: Array) -> Figure:
    edges = mean + REACH * np.array([-exact, exact])
    given, grid = fit.given, fit.given.grid
    lower_row = route in ROUTES[2:]
    return chart(
        route.title + (": no Gaussian fits" if np.isnan(std).any() else ""),
        given.x_axis if lower_row else replace(given.x_axis, title=""),
        given.t_axis,
        [
            band(grid, mean - REACH * std, mean + REACH * std, "95%", f"{route.colour}/0.4"),
            lines(grid, edges, "Exact", "truth", width=2, dash="dash"),
            line(grid, mean, colour="ink", width=1.5),
            *given.marks(7),
        ],
    )


def _message(ratios: Array) -> str:
    if np.isnan(ratios[0]).any():
        return (
            "At these weights the exact H + λI has a negative eigenvalue, so it gives no error bars. "
            "The outer product always gives some, whether or not they mean anything."
        )
    diagonal, outer = ratios[1:3]
    if np.isnan(diagonal).any():
        return (
            "Here a diagonal entry of H + λI is not positive, so the diagonal gives no error bars."
        )
    return (
        f"The outer product's band is {outer.min():.2f} to {outer.max():.2f} times the exact width, and "
        f"the diagonal's {diagonal.min():.2f} to {diagonal.max():.2f}. A diagonal cannot know that "
        "weights may change together."
    )


def reproduce(
    steps: int, beta: float, middle: float, scale: float, **training: Any
) -> dict[str, float]:
    error, history = train(**training)
    decay = training["decay"]
    w = history[min(steps, len(history) - 1)]
    std = weight_std(error, w, block_hessian(error, w), decay, beta, np.array([middle]))
    return {"centre": scale * std[0]}


def _script(settings: Bars) -> partial[dict[str, float]]:
    given = data(settings)
    place = {"middle": given.grid[len(given.grid) // 2], "scale": given.scale}
    return partial(reproduce, **script_arguments(settings, "steps", "beta"), **place)


VIEW = View(
    name="bars",
    title="Error bars",
    settings=Bars,
    scene=scene,
    main=("decay", "hidden", "gap", "steps", "epsilon"),
    gestures={route.name: EDIT_POINTS for route in ROUTES},
    after=REGENERATE,
    script=_script,
    presets=(
        Preset(
            "Failure: the diagonal is overconfident",
            "Weights can change together in ways that cancel at the data and add up away from it. "
            "The diagonal sees none of those directions, so its band barely widens where it should.",
            Bars(gap=0.55, decay=0.003),
        ),
        Preset(
            "Failure: not at a minimum",
            "After one step the error still curves downwards in some directions. No Gaussian has such "
            "a precision, so the exact Hessian gives no band, while the outer product hides the trouble.",
            Bars(steps=1),
        ),
    ),
)
