"""One Newton step with a stored Hessian, against retraining, after a data point moves."""

from dataclasses import dataclass, replace

import numpy as np

from basins.caching import cached
from basins.figures import Axis, arrows, chart, line, points, rule, span
from basins.lesson import Action, Gesture, Preset, View
from basins.lessons.hessian.training import (
    GRID,
    REGENERATE,
    T_AXIS,
    X_AXIS,
    Trained,
    Training,
    data,
    data_points,
    hidden_units,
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

DESCENT_STEPS = 150
FURTHEST = 3.0
NEWTON, DESCENT, RETRAINED = "One Newton step", "One gradient step", "Retrained"


@dataclass(frozen=True)
class Retraining(Training):
    shift: float = slider(
        "Move the point by", -1, -FURTHEST, FURTHEST, "Added to its target.", step=0.02
    )
    place: float = slider(
        "The point nearest x", 0.5, *X_AXIS.limits, "Which point moves.", step=0.001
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


def with_moved_point(error: DataError, point: int, shift: float) -> DataError:
    t = error.t.copy()
    t[point] += shift
    return DataError(error.network, error.likelihood, error.x, t)


def retrain(moved: DataError, w: Array, decay: float) -> Array:
    objective = ExactCurvature(moved) + WeightDecay(decay)
    return minimise(objective, LevenbergMarquardt(1e-5), w, 40, tolerance=1e-9).final


@cached
def _stored(fit: Trained, hessian: str) -> tuple[Array, float]:
    """The inverse, and a learning rate that is half of the most that descent could bear."""
    limit = stability_limit(fit.error.gauss_newton(fit.w) + fit.decay * np.eye(len(fit.w)))
    return stored_inverse(fit.error, fit.w, fit.decay, hessian), limit / 2


def scene(settings: Retraining) -> Scene:
    fit = trained(settings)
    network, x = fit.error.network, fit.error.x
    point = int(np.abs(x[:, 0] - settings.place).argmin())
    moved = with_moved_point(fit.error, point, settings.shift)
    objective = moved + WeightDecay(fit.decay)
    inverse, rate = _stored(fit, settings.hessian)
    descent = minimise(objective, GradientDescent(rate), fit.w, DESCENT_STEPS, tolerance=0).weights
    newton = newton_update(objective, fit.w, inverse)
    weights = np.array([retrain(moved, fit.w, fit.decay), newton, *descent])
    wanted, *changes = predict(network, weights, x) - predict(network, fit.w, x)
    missed = np.array([relative_error(change, wanted) for change in changes])
    if not settings.shift:  # nothing to follow, so no share of it
        missed[:] = np.nan
    matched = np.flatnonzero(missed[1:] <= missed[0])
    worth = str(matched[0]) if len(matched) else f"over {len(descent) - 1}"
    first_step = min(1, len(descent) - 1)
    curves = fit.curves(np.array([fit.w, *weights[:2], descent[first_step]]))
    return Scene(
        figures={
            "fit": _fit(fit, point, settings.shift, curves),
            "change": _change(curves[1:] - curves[0], x[point, 0]),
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
        results={"weights": {"before": fit.w, "newton": newton, "retrained": weights[0]}},
    )


def _fit(fit: Trained, point: int, shift: float, curves: Array) -> Figure:
    x, t = fit.error.x[point, 0], fit.error.t[point, 0]
    return chart(
        "One point moves",
        X_AXIS,
        T_AXIS,
        [
            line(GRID, curves[0], "Before", "muted", dash="dot", width=2.5),
            line(GRID, curves[1], RETRAINED, "truth/0.45", width=9),
            line(GRID, curves[2], NEWTON),
            fit.data_mark(8) | {"name": ""},
            arrows([[x, t]], [[x, t + shift]], colour="focus"),
            points(x, t + shift, "Moved", "focus", size=15, symbol="diamond"),
        ],
    )


def _change(changes: Array, x: float) -> Figure:
    reach = span(np.abs(changes[0]), [0, 0.005], pad=0.3)[1]
    return chart(
        "How the fit changes",
        X_AXIS,
        Axis("Change in y", (-reach, reach)),
        [
            rule(colour="focus", x=x, width=1.5),
            line(GRID, changes[0], RETRAINED, "truth/0.45", width=9),
            line(GRID, changes[1], NEWTON),
            line(GRID, changes[2], DESCENT, "rival", dash="dash"),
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
    x, t = data(settings)
    if not len(x):
        return settings
    point = np.abs(x - gesture.path[0, 0]).argmin() if gesture.handle is None else gesture.handle
    point = min(point, len(x) - 1)
    shift = np.clip(gesture.end[1] - t[point], -FURTHEST, FURTHEST)
    place = np.clip(x[point], *X_AXIS.limits)
    return replace(settings, place=round(float(place), 3), shift=round(float(shift), 2))


VIEW = View(
    name="retraining",
    title="Retraining",
    settings=Retraining,
    scene=scene,
    main=("shift", "place", "decay", "hessian"),
    gestures={"fit": Action("Drag a point up or down", _drag)},
    after=REGENERATE,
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
