"""One Newton step with a stored Hessian, against retraining, after a data point moves."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from basins.caching import cached
from basins.curve_data import CurveData
from basins.figures import Axis, arrows, chart, line, points, rule, span
from basins.lesson import Action, Gesture, Preset, View
from basins.lessons.hessian.training import (
    REGENERATE,
    Trained,
    Training,
    data,
    data_points,
    hidden_units,
    script_arguments,
    train,
    trained,
    weight_decay,
)
from basins.scene import Figure, Readout, Scene
from basins.settings import choice, slider
from engine.arrays import Array
from engine.feedforward import DataError, predict
from engine.feedforward.hessians import (
    ExactCurvature,
    block_hessian,
    diagonal_hessian,
    relative_error,
)
from engine.feedforward.inverse_hessian import newton_update
from engine.objectives import WeightDecay
from engine.optimisers import GradientDescent, LevenbergMarquardt, minimise, stability_limit
from engine.scaling import Units

DESCENT_STEPS = 150
FURTHEST = 3.0
NEWTON, DESCENT, RETRAINED = "One Newton step", "One gradient step", "Retrained"


@dataclass(frozen=True)
class Retraining(Training):
    shift: float = slider(
        "Move the point by",
        -1,
        -FURTHEST,
        FURTHEST,
        "Added to its target; for a table, in standard deviations.",
        step=0.02,
    )
    place: float = slider(
        "Which point, %", 65, 0, 100, "Its place among the points, from left to right.", step=0.5
    )
    hessian: str = choice(
        "Stored Hessian",
        "exact",
        {"exact": "Exact", "outer": "Outer product", "diagonal": "Diagonal"},
        "The Hessian that was inverted before the point moved.",
    )
    hidden: int = hidden_units(3)
    decay: float = weight_decay(0.05)
    size: int = data_points(30)


def stored_inverse(error: DataError, w: Array, decay: float, hessian: str) -> Array:
    if hessian == "diagonal":
        curvature = np.diag(diagonal_hessian(error, w))
    else:
        curvature = block_hessian(error, w) if hessian == "exact" else error.gauss_newton(w)
    return np.asarray(np.linalg.pinv(curvature + decay * np.eye(len(w)), hermitian=True), float)


def point_at(x: Array, place: float) -> int:
    return int(np.argsort(x)[round(place / 100 * (len(x) - 1))])


def with_moved_point(error: DataError, point: int, shift: float) -> DataError:
    t = error.t.copy()
    t[point] += shift
    return DataError(error.network, error.likelihood, error.x, t)


def retrain(moved: DataError, w: Array, decay: float) -> Array:
    objective = ExactCurvature(moved) + WeightDecay(decay)
    return minimise(objective, LevenbergMarquardt(1e-5), w, 40, tolerance=1e-9).final


def shares_missed(moved: DataError, before: Array, retrained: Array, attempts: Array) -> Array:
    """How far each attempt's outputs are from the retrained ones, as a share of the way there."""
    y = predict(moved.network, np.array([before, retrained, *attempts]), moved.x)
    return np.array([relative_error(attempt - y[0], y[1] - y[0]) for attempt in y[2:]])


@cached
def _stored(fit: Trained, hessian: str) -> tuple[Array, float]:
    """The inverse, and a learning rate that is half of the most that descent could bear."""
    limit = stability_limit(fit.error.gauss_newton(fit.w) + fit.decay * np.eye(len(fit.w)))
    return stored_inverse(fit.error, fit.w, fit.decay, hessian), limit / 2


def scene(settings: Retraining) -> Scene:
    fit = trained(settings)
    point = point_at(fit.given.x, settings.place)
    moved = with_moved_point(fit.error, point, settings.shift)
    objective = moved + WeightDecay(fit.decay)
    inverse, rate = _stored(fit, settings.hessian)
    descent = minimise(objective, GradientDescent(rate), fit.w, DESCENT_STEPS, tolerance=0).weights
    newton = newton_update(objective, fit.w, inverse)
    retrained = retrain(moved, fit.w, fit.decay)
    missed = shares_missed(moved, fit.w, retrained, np.array([newton, *descent]))
    if not settings.shift:  # nothing to follow, so no share of it
        missed[:] = np.nan
    matched = np.flatnonzero(missed[1:] <= missed[0])
    worth = str(matched[0]) if len(matched) else f"over {len(descent) - 1}"
    first_step = min(1, len(descent) - 1)
    curves = fit.curves(np.array([fit.w, retrained, newton, descent[first_step]]))
    return Scene(
        figures={
            "fit": _fit(fit, point, settings.shift, curves),
            "change": _change(fit.given, curves[1:] - curves[0], point),
            "race": _race(missed),
        },
        layout="fit change / race race",
        rows=(1.9, 1),
        readouts={
            "newton": Readout(f"{NEWTON} misses", missed[0], percent=True, colour="fit"),
            "descent": Readout(
                f"{DESCENT} misses", missed[1 + first_step], percent=True, colour="rival"
            ),
            "worth": Readout("Descent needs, steps", worth if settings.shift else "–"),
        },
        message=_message(missed[0], settings.shift),
        data=fit.given.own,
        results={"weights": {"before": fit.w, "newton": newton, "retrained": retrained}},
    )


def _fit(fit: Trained, point: int, shift: float, curves: Array) -> Figure:
    x, t = fit.error.x[point, 0], fit.error.t[point, 0]
    return chart(
        "One point moves",
        fit.given.x_axis,
        fit.given.t_axis,
        [
            line(fit.given.grid, curves[0], "Before", "muted", dash="dot", width=2.5),
            line(fit.given.grid, curves[1], RETRAINED, "truth/0.45", width=9),
            line(fit.given.grid, curves[2], NEWTON),
            *fit.given.marks(8),
            arrows([[x, t]], [[x, t + shift]], colour="focus"),
            points(x, t + shift, "Moved", "focus", size=15, symbol="diamond"),
        ],
    )


def _change(given: CurveData, changes: Array, point: int) -> Figure:
    reach = span(np.abs(changes[0]), [0, 0.005], pad=0.3)[1]
    return chart(
        "How the fit changes",
        given.x_axis,
        Axis("Change in y", (-reach, reach), units=Units(0.0, given.scale)),
        [
            rule(colour="focus", x=given.x[point], width=1.5),
            line(given.grid, changes[0], RETRAINED, "truth/0.45", width=9),
            line(given.grid, changes[1], NEWTON),
            line(given.grid, changes[2], DESCENT, "rival", dash="dash"),
        ],
    )


def _race(missed: Array) -> Figure:
    shown = np.clip(100 * missed, 0, 145)
    return chart(
        "Share of the change missed",
        Axis("Gradient steps", (0, DESCENT_STEPS)),
        Axis("Missed, %", (0, 150 if shown[0] > 100 else 100), follow=True),
        [
            line(np.arange(len(shown) - 1), shown[1:], "Descent", "rival", dash="dash"),
            rule(NEWTON, "fit", y=shown[0], width=3, dash="solid"),
        ],
    )


def _message(missed: float, shift: float) -> str:
    if not shift:
        return "The point has not moved, so there is nothing to retrain. Drag any point up or down."
    if missed > 0.5:
        return (
            f"One Newton step misses the true change by {missed:.0%} of its size: the stored quadratic "
            "does not describe the error as far out as this step goes."
        )
    return (
        f"With the inverse Hessian already at hand, one gradient and one product give {1 - missed:.0%} "
        "of what full retraining would change at the data."
    )


def _drag(settings: Retraining, gesture: Gesture) -> Retraining:
    """The point nearest the press follows the pointer up and down."""
    given = data(settings)
    x, t = given.x, given.t
    point = int(np.hypot(x - gesture.path[0, 0], t - gesture.path[0, 1]).argmin())
    shift = float(np.clip(gesture.end[1] - t[point], -FURTHEST, FURTHEST))
    rank = int(np.flatnonzero(np.argsort(x) == point)[0])
    return replace(settings, place=round(100 * rank / max(1, len(x) - 1), 1), shift=round(shift, 2))


def reproduce(place: float, shift: float, hessian: str, **training: Any) -> dict[str, float]:
    error, history = train(**training)
    x, decay = training["x"], training["decay"]
    w, moved = history[-1], with_moved_point(error, point_at(x, place), shift)
    newton = newton_update(moved + WeightDecay(decay), w, stored_inverse(error, w, decay, hessian))
    return {"newton": shares_missed(moved, w, retrain(moved, w, decay), newton[None])[0]}


def _script(settings: Retraining) -> partial[dict[str, float]]:
    return partial(reproduce, **script_arguments(settings, "place", "shift", "hessian"))


VIEW = View(
    name="retraining",
    title="Retraining",
    settings=Retraining,
    scene=scene,
    main=("shift", "place", "decay", "hessian"),
    gestures={"fit": Action("Drag a point up or down", _drag)},
    after=REGENERATE,
    script=_script,
    presets=(
        Preset(
            "A small move",
            "The Newton step is right to first order, so the smaller the move, the smaller the share "
            "that it misses. A gradient step misses about the same share at any size.",
            Retraining(shift=-0.1),
        ),
        Preset(
            "Failure: a flat valley",
            "With little decay some directions are almost flat, so the inverse is huge along them. The "
            "step runs straight on where the valley bends, and the fit is worse than with no step at all.",
            Retraining(decay=0.001, shift=-1.2, hidden=6),
        ),
    ),
)
