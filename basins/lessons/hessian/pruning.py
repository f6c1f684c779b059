"""Pruning by saliency against pruning by size."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from basins.caching import resumable
from basins.figures import Axis, Edges, Nodes, chart, graph, line, rule, span
from basins.figures.networks import diagram
from basins.lesson import Preset, View
from basins.lessons.hessian.training import (
    EDIT_POINTS,
    REGENERATE,
    Trained,
    Training,
    data,
    hidden_units,
    script_arguments,
    train,
    trained,
)
from basins.scene import Figure, Readout, Scene
from basins.settings import count, slider
from engine.arrays import Array
from engine.feedforward.generalisation import rms_error
from engine.feedforward.pruning import Criterion, by_diagonal, by_inverse, by_size, prune

TOLERATED = 1.25  # times the unpruned RMS error


class Method(NamedTuple):
    name: str
    title: str
    criterion: Criterion
    colour: str
    dash: str


METHODS = (
    Method("by_size", "By size", by_size, "rival", "dash"),
    Method("by_diagonal", "Diagonal saliency", by_diagonal, "extra", "dot"),
    Method("by_inverse", "Full saliency", by_inverse, "fit", "solid"),
)


@dataclass(frozen=True)
class Pruning(Training):
    share: float = slider("Weights removed, %", 50, 0, 100, "Biases count as weights.", step=1)
    hidden: int = hidden_units(6)
    retraining: int = count(
        "Retraining steps", 0, 0, 10, "Levenberg–Marquardt steps after each removal."
    )


@resumable
def pruned(fit: Trained, retraining: int) -> Iterator[Array]:
    """Each method's weights after 0 … W removals, shape (3, W + 1, W). NaN until they are known."""
    paths = np.full((len(METHODS), len(fit.w) + 1, len(fit.w)), np.nan)
    runs = (prune(fit.error, fit.decay, fit.w, m.criterion, retraining) for m in METHODS)
    for removed, states in enumerate(zip(*runs, strict=True)):
        paths[:, removed] = [w for w, _ in states]
        if removed == len(fit.w) or (retraining and removed % 4 == 0):
            yield paths.copy()


def scene(settings: Pruning) -> Iterator[Scene]:
    fit = trained(settings)
    removed = round(settings.share / 100 * len(fit.w))
    for paths in pruned(fit, settings.retraining):
        errors = fit.given.scale * rms_error(fit.error.network, paths, fit.given.x, fit.given.t)
        # How many removals pass before the error first leaves the tolerance.
        spare = np.cumprod(errors[:, 1:] <= TOLERATED * errors[:, :1], axis=1).sum(axis=1)
        figures = {"fits": _fits(fit, paths[:, removed]), "errors": _errors(errors, removed)}
        readouts = {
            "removed": Readout(f"Removed, of {len(fit.w)}", removed, colour="focus"),
            "unpruned": Readout("Unpruned: RMS", errors[0, 0]),
        }
        for method, w, error in zip(METHODS, paths[:, removed], errors[:, removed], strict=True):
            figures[method.name] = _network(method, fit, w)
            readouts[method.name] = Readout(f"{method.title}: RMS", error, colour=method.colour)
        yield Scene(
            figures=figures,
            layout="fits fits fits errors errors errors / "
            + " ".join(2 * f"{method.name} " for method in METHODS),
            rows=(1.6, 1),
            readouts=readouts,
            message=(
                f"Weights that can go before the RMS error rises by a quarter: {spare[0]} by size, "
                f"{spare[1]} by diagonal saliency, and {spare[2]} by full saliency, which also moves "
                "the other weights to make up for each loss."
            ),
            progress=float(np.isfinite(errors).mean()),
            data=fit.given.own,
            results={
                "rms": {m.name: row for m, row in zip(METHODS, errors, strict=True)},
                "spare": {m.name: number for m, number in zip(METHODS, spare, strict=True)},
            },
        )


def _fits(fit: Trained, weights: Array) -> Figure:
    marks = [
        line(fit.given.grid, curve, method.title, method.colour, dash=method.dash, width=3.5)
        for method, curve in zip(METHODS, fit.curves(weights), strict=True)
    ]
    *held_out, data_mark = fit.given.marks(8)
    unnamed = [*held_out, data_mark | {"name": ""}]  # so that the legend keeps to one line
    whole = line(fit.given.grid, fit.curves(fit.w), "Unpruned", "muted/0.35", width=9)
    return chart(
        "The pruned networks",
        fit.given.x_axis,
        fit.given.t_axis,
        [whole, *marks, *unnamed],
    )


def _errors(errors: Array, removed: int) -> Figure:
    counts = np.arange(errors.shape[1])
    marks = [
        line(counts, row, method.title, method.colour, dash=method.dash, width=3.5)
        for method, row in zip(METHODS, errors, strict=True)
    ]
    return chart(
        "The price of each removal",
        Axis("Weights removed", (0, counts[-1]), follow=True),
        Axis("RMS error", span(errors, log=True), log=True),
        [rule(colour="focus", x=removed, dash="solid"), *marks],
    )


def _network(method: Method, fit: Trained, w: Array) -> Figure:
    plan = diagram(fit.error.network, biases=True)
    kinds = np.where(plan.unit == 0, "1", np.array(["x", "", "y"])[plan.layer])
    # Every weight that remains is drawn alike, so that a small one can be told from a missing one.
    edges = Edges(plan.pairs, np.abs(np.sign(w)), 1, colours=(method.colour,) * 2, widest=2.5)
    return graph(
        f"{method.title}: what is left", Nodes(plan.at, radius=9, inside=kinds.tolist()), edges
    )


def reproduce(share: float, retraining: int, scale: float, **training: Any) -> dict[str, float]:
    error, history = train(**training)
    x, t, decay = training["x"], training["t"], training["decay"]
    removed = round(share / 100 * error.network.size)
    errors = {}
    for criterion in (by_size, by_diagonal, by_inverse):
        w, _ = list(prune(error, decay, history[-1], criterion, retraining))[removed]
        errors[criterion.__name__] = scale * float(rms_error(error.network, w, x, t))
    return errors


def _script(settings: Pruning) -> partial[dict[str, float]]:
    return partial(
        reproduce, **script_arguments(settings, "share", "retraining"), scale=data(settings).scale
    )


VIEW = View(
    name="pruning",
    title="Pruning",
    settings=Pruning,
    scene=scene,
    main=("share", "hidden", "decay", "retraining"),
    gestures={"fits": EDIT_POINTS},
    after=REGENERATE,
    script=_script,
    presets=(
        Preset(
            "With retraining",
            "A few steps of training after each removal repair most of what size and the diagonal "
            "get wrong. Full saliency's advantage is that it makes the repair without the training.",
            Pruning(retraining=10),
        ),
        Preset(
            "Failure: nothing left to spare",
            "Saliency trusts a quadratic model of the error. Once the spare units are gone, every "
            "removal is a long step, the model fails, and no method keeps the fit.",
            Pruning(share=85),
        ),
    ),
)
