"""The Laplace band beside Hamiltonian Monte Carlo's, which assumes no shape for the posterior."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from basins.caching import resumable
from basins.figures import Axis, band, bars, chart, line, lines, rule
from basins.lesson import Preset, View
from basins.lessons.error_bars.fitting import (
    AFTER,
    EDGE,
    EDIT_POINTS,
    Fitting,
    across,
    bayesian_fit,
    essentials,
    fit_arguments,
    fitted,
    problem,
)
from basins.scene import Figure, Readout, Scene
from basins.settings import count, hidden_layers, slider
from engine.arrays import Array
from engine.feedforward import predict
from engine.feedforward.evidence import BayesianFit
from engine.feedforward.laplace import predictive
from engine.gaussian import deviations_holding, log_density
from engine.hmc import Transition, hmc, split_r_hat
from engine.objectives import WeightDecay
from engine.randomness import random

CHAINS = 8
AGREED = 1.05  # R-hat below this is taken as agreement
REACH = deviations_holding(0.95)


@dataclass(frozen=True)
class Sampled(Fitting):
    probe: float = slider("Compare at", 0, -EDGE, EDGE, "The data span −1 to 1.", step=0.02)
    draws: int = count("Trajectories a chain", 600, 10, 1500, "Each gives one draw.", log=True)
    leapfrogs: int = count("Leapfrog steps", 200, 1, 400, "The length of a trajectory.", log=True)
    hide: tuple[str, ...] = hidden_layers("HMC draws")


@dataclass(frozen=True, eq=False)
class Draws:
    weights: Array  # (draws, chains, W)
    curves: Array  # a few of them across the picture
    interval: Array  # the 2.5% and 97.5% points across the picture
    r_hat: float
    acceptance: float


def transitions(result: BayesianFit, draws: int, leapfrogs: int, seed: int) -> Iterator[Transition]:
    rng = random(seed, "hmc")
    # Chains start apart, so that their agreement means something.
    starts = result.error.network.initial_weights(rng, (CHAINS,))
    energy = result.error + WeightDecay(result.alpha)
    return hmc(energy, starts, rng, draws=draws, warm_up=warm_up(draws), leapfrogs=leapfrogs)


def warm_up(draws: int) -> int:
    return max(10, draws // 4)


def reproduce(
    probe: float, scale: float, draws: int, leapfrogs: int, **arguments: Any
) -> dict[str, float]:
    result = bayesian_fit(**arguments)
    network = result.error.network
    moves = transitions(result, draws, leapfrogs, arguments["seed"])
    weights = np.array([move.w for move in moves if not move.warming_up])
    laplace_std = predictive(network, result.posterior, result.noise, [probe]).weight_std.item()
    return {
        "laplace_std": scale * laplace_std,
        "hmc_std": scale * predict(network, weights, [probe]).std(),
    }


def script(settings: Sampled) -> partial[dict[str, float]]:
    given = problem(settings)
    probe, scale = across(given, np.array(settings.probe)).item(), given.t_axis.units.scale
    return partial(
        reproduce, probe, scale, settings.draws, settings.leapfrogs, **fit_arguments(settings)
    )


@resumable
def sampling(settings: Fitting, draws: int, leapfrogs: int) -> Iterator[tuple[float, Draws | None]]:
    """The share of the work done, and the draws so far."""
    yield 0.0, None
    result, grid = fitted(settings, 0), problem(settings).grid
    network = result.error.network
    kept, curves, acceptance, summary = [], [], [], None
    for done, move in enumerate(transitions(result, draws, leapfrogs, settings.seed), start=1):
        if not move.warming_up:
            kept.append(move.w)
            curves.append(predict(network, move.w, grid)[..., 0])
            acceptance.append(move.acceptance.mean())
            if len(kept) == draws or len(kept) % max(20, draws // 16) == 0:
                y = np.array(curves)
                interval = np.quantile(y, [0.025, 0.975], axis=(0, 1))
                r_hat = float(split_r_hat(y).max())
                summary = Draws(np.array(kept), y[-1], interval, r_hat, float(np.mean(acceptance)))
        yield done / (warm_up(draws) + draws), summary


def scene(settings: Sampled) -> Iterator[Scene]:
    key = essentials(settings)
    shown = -1.0
    for progress, draws in sampling(key, settings.draws, settings.leapfrogs):
        if progress == 1 or progress - shown >= 0.002:
            shown = progress
            yield _compare(settings, draws, progress)


def _compare(settings: Sampled, draws: Draws | None, progress: float) -> Scene:
    result = fitted(essentials(settings), 0)
    network, given = result.error.network, problem(settings)
    grid, probe = given.grid, across(given, np.array([settings.probe]))
    scale = given.t_axis.units.scale
    prediction = predictive(network, result.posterior, result.noise, np.append(grid, probe))
    mean, std = prediction.mean[:, 0], prediction.weight_std[:, 0]
    # Until the first draws, HMC's marks are there but empty, so that the legend does not shift.
    nothing = np.full((2, len(grid)), np.nan)
    at_probe = predict(network, draws.weights, probe).ravel() if draws else np.empty(0)
    marks = [
        band(grid, (mean - REACH * std)[:-1], (mean + REACH * std)[:-1], "Laplace 95%", "fit/0.27"),
        lines(grid, draws.curves if draws else nothing, "HMC draws", "rival/0.4", width=1.2),
        lines(grid, draws.interval if draws else nothing, "HMC 95%", "rival", width=3),
        rule(colour="focus", x=probe[0], dash="solid"),
        given.truth_mark(),
        given.data_mark(11),
    ]
    hmc_std = float(at_probe.std()) if draws else np.nan
    return Scene(
        figures={
            "bands": chart(
                "Doubt about y(x), without the noise", given.x_axis, given.t_axis, marks
            ),
            "slice": _slice(given.x_axis.shown(probe)[0], mean[-1], std[-1], at_probe),
        },
        columns=(2.1, 1),
        readouts={
            "laplace_std": Readout("Laplace σ here", scale * std[-1], colour="fit"),
            "hmc_std": Readout("HMC σ here", scale * hmc_std, colour="rival"),
            "r_hat": Readout("R-hat, worst x", draws.r_hat if draws else np.nan, decimals=3),
            "acceptance": Readout(
                "Moves accepted", draws.acceptance if draws else np.nan, percent=True
            ),
            "hessian": Readout("Hessian", "Gauss–Newton"),
        },
        message=_verdict(draws, hmc_std / std[-1], progress),
        progress=progress,
        data=given.own,
    )


def _slice(probe: float, mean: float, std: float, sampled: Array) -> Figure:
    """Both distributions of y at the probe, in units of Laplace's σ so that the axes stay put."""
    edges, z = np.linspace(-5, 5, 41), np.linspace(-5, 5, 121)
    width = edges[1] - edges[0]
    density = np.histogram((sampled - mean) / std, edges)[0] / (max(1, len(sampled)) * width)
    return chart(
        f"y at x = {probe:.4g}",
        Axis("Laplace σ from the mode", (-5, 5)),
        Axis("Density", (0, 0.8)),
        [
            bars(edges[:-1] + width / 2, density, "HMC", "rival/0.6", width=0.9 * width),
            line(z, np.exp(log_density(z, 0, 1)), "Laplace"),
        ],
    )


def _verdict(draws: Draws | None, ratio: float, progress: float) -> str:
    if draws is None or progress < 1:
        return f"{CHAINS} chains are exploring the true posterior: {progress:.0%} done."
    if draws.r_hat > AGREED:
        return (
            f"R-hat is {draws.r_hat:.2f}: the chains still disagree, so HMC's band is not yet the truth. "
            "Give them more trajectories, or longer ones."
        )
    return (
        f"The {CHAINS} chains agree, so HMC's band can stand for the truth. At this x it is "
        f"{ratio:.2f} times as wide as Laplace's. Slide between the data, the gap and the edges."
    )


VIEW = View(
    name="hmc",
    title="Against HMC",
    settings=Sampled,
    scene=scene,
    main=("probe", "alpha", "hidden", "draws", "leapfrogs"),
    gestures={"bands": EDIT_POINTS},
    after=AFTER,
    script=script,
    presets=(
        Preset(
            "Failure: chains that have not mixed",
            "Two leapfrog steps make HMC a slow random walk. It still draws a band, but R-hat is far "
            "above 1: each chain has seen only its own corner of the posterior.",
            Sampled(leapfrogs=2),
        ),
    ),
)
