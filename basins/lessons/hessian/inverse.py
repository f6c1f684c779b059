"""The inverse Hessian, built one data point at a time by the Woodbury identity."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from basins.caching import cached
from basins.figures import Axis, band, chart, images, line, lines, points
from basins.frames import Frames, keyframes
from basins.lesson import Preset, View
from basins.lessons.hessian.training import (
    EDIT_POINTS,
    REGENERATE,
    Trained,
    Training,
    data,
    script_arguments,
    train,
    trained,
)
from basins.scene import Figure, Readout, Scene, Timeline
from basins.settings import choice, slider
from engine.arrays import Array, Integers
from engine.feedforward import weight_jacobian
from engine.feedforward.hessians import relative_error
from engine.feedforward.inverse_hessian import direct_inverse, sequential_inverses
from engine.gaussian import deviations_holding

ALPHAS = np.geomspace(1e-14, 10, 11)
REACH = deviations_holding(0.95)


@dataclass(frozen=True)
class Inverse(Training):
    alpha: float = slider(
        "Starting value α", 0.01, 1e-14, 10, "The updates begin from H₀ = αI.", log=True
    )
    order: str = choice(
        "Order",
        "along",
        {"along": "Left to right", "given": "Scattered"},
        "The order in which points are added. The end result is the same.",
    )
    beta: float = slider("Noise precision β", 45, 1, 2000, "Scales the band.", log=True)


@cached
def _slopes(fit: Trained, order: str) -> tuple[Integers, Array]:
    """The points in the order of their adding, and b_n for each."""
    x = fit.error.x[:, 0]
    sequence = np.argsort(x) if order == "along" else np.arange(len(x))
    return sequence, weight_jacobian(fit.error.network, fit.w, x[sequence])[:, 0]


@cached
def _rounding_errors(fit: Trained, order: str) -> Array:
    _, b = _slopes(fit, order)
    pairs = zip(sequential_inverses(b, ALPHAS)[-1], direct_inverse(b, ALPHAS), strict=True)
    return np.array([relative_error(*pair) for pair in pairs])


def scene(settings: Inverse) -> Scene:
    fit = trained(settings)
    sequence, b = _slopes(fit, settings.order)
    added = keyframes(len(b), 81)
    inverses = sequential_inverses(b, settings.alpha)[added]
    direct = direct_inverse(b, settings.alpha)
    rounding = relative_error(inverses[-1], direct)
    g = weight_jacobian(fit.error.network, fit.w, fit.given.grid)[:, 0]
    variances = np.vecdot(g @ np.array([*inverses, direct]), g) / settings.beta
    # Rounding can leave a variance below zero, and a tiny α one far beyond the picture.
    reaches = np.minimum(REACH * np.sqrt(np.maximum(variances, 0)), 50)
    return Scene(
        figures={
            "band": _band(fit, sequence, added, reaches),
            "matrices": _matrices(inverses, direct, added),
            "rounding": _rounding(_rounding_errors(fit, settings.order), settings.alpha, rounding),
        },
        layout="band matrices / band rounding",
        columns=(1.35, 1),
        rows=(1.1, 1),
        readouts={
            "added": Readout("Points added", Frames(added), colour="focus"),
            "mean_std": Readout(
                "Mean σ at the data",
                Frames(fit.given.scale * _mean_std(inverses, b, settings.beta)),
                colour="fit",
            ),
            "rounding": Readout("Final error, against direct", rounding, colour="truth"),
        },
        message=Frames([_message(count, len(b), rounding) for count in added]),
        timeline=Timeline("Points added", added, seconds=10),
        data=fit.given.own,
        results={"inverse": {"sequential": inverses[-1], "direct": direct}},
    )


def _mean_std(inverses: Array, b: Array, beta: float) -> Array:
    return np.sqrt(np.maximum(np.vecdot(b @ inverses, b), 0) / beta).mean(axis=-1)


def _band(fit: Trained, sequence: Integers, added: Integers, reaches: Array) -> Figure:
    mean, (*so_far, direct) = fit.curves(fit.w), reaches
    x, t, grid = fit.given.x, fit.given.t, fit.given.grid
    is_in = np.argsort(sequence) < added[:, None]
    size = 8 if fit.given.own else 12
    newest = sequence[added - 1]
    return chart(
        "Error bars from the inverse so far",
        fit.given.x_axis,
        fit.given.t_axis,
        [
            band(
                grid,
                Frames(mean - np.array(so_far), glide=True),
                Frames(mean + np.array(so_far), glide=True),
                "Woodbury, 95%",
                "fit/0.3",
            ),
            lines(grid, [mean - direct, mean + direct], "Direct", "truth", width=2, dash="dash"),
            line(grid, mean),
            *fit.given.marks()[:-1],
            points(x, t, "To come", "muted", size=size - 3, symbol="circle-open", handles=True),
            points(x, Frames(np.where(is_in, t, np.nan)), "Added", size=size),
            points(
                Frames(x[newest]),
                Frames(np.where(added > 0, t[newest], np.nan)),
                colour="focus",
                size=20,
                symbol="circle-open",
            ),
        ],
    )


def _matrices(inverses: Array, direct: Array, added: Integers) -> Figure:
    pairs = np.stack([inverses, np.broadcast_to(direct, inverses.shape)], axis=1)
    shades = np.sign(pairs) * np.sqrt(np.abs(pairs) / np.abs(pairs).max())
    return images(
        "(H + αI)⁻¹",
        Frames(shades, glide=True),
        "signed",
        captions=Frames([[f"Woodbury, {count} points", "Direct, all points"] for count in added]),
        name="Entry",
        ends=("−", "+"),
        columns=2,
    )


def _rounding(errors: Array, alpha: float, error: float) -> Figure:
    limits = (1e-17, 1.0)
    return chart(
        "Rounding error of the updates",
        Axis("Starting value α", (3e-15, 30), log=True),
        Axis("Relative error", limits, log=True),
        [
            line(ALPHAS, errors.clip(*limits)),
            points(alpha, np.clip(error, *limits), "This α", "focus", size=15),
        ],
    )


def _message(added: int, total: int, rounding: float) -> str:
    if not added:
        return "Before any data the inverse is I / α, and the band is the prior's."
    if added < total:
        return (
            "Each point subtracts one outer product from the inverse, which pinches the band at "
            "that point and near it. The weights stay as they were trained."
        )
    if rounding > 1e-10:
        return (
            "The first updates subtract numbers of size 1/α to leave ones of size 1. With α this "
            f"small, only about {max(0, -np.log10(rounding)):.0f} of the 16 digits survive."
        )
    return (
        f"After {total} updates, and with no matrix inverted, the result matches the direct inverse. "
        "Press play to see each point go in."
    )


def reproduce(
    alpha: float, beta: float, order: str, scale: float, **training: Any
) -> dict[str, float]:
    error, history = train(**training)
    x = training["x"]
    b = weight_jacobian(error.network, history[-1], np.sort(x) if order == "along" else x)[:, 0]
    inverses = sequential_inverses(b, alpha)
    return {"added": len(inverses) - 1, "mean_std": scale * _mean_std(inverses, b, beta)[-1]}


def _script(settings: Inverse) -> partial[dict[str, float]]:
    return partial(
        reproduce,
        **script_arguments(settings, "alpha", "beta", "order"),
        scale=data(settings).scale,
    )


VIEW = View(
    name="inverse",
    title="The inverse",
    settings=Inverse,
    scene=scene,
    main=("alpha", "size", "hidden", "order"),
    gestures={"band": EDIT_POINTS},
    after=REGENERATE,
    script=_script,
    presets=(
        Preset(
            "In another order",
            "Press play. Scattered points narrow the band everywhere at once, and the last few add "
            "little. H is a sum, so the order makes no difference in the end.",
            Inverse(order="given"),
        ),
        Preset(
            "Failure: α too small",
            "The updates give (H + αI)⁻¹, so a tiny α looks like the way to H⁻¹. But H is nearly "
            "singular, so the band explodes, and rounding takes about half of the result's digits.",
            Inverse(alpha=1e-12),
        ),
    ),
)
