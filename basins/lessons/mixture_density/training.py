"""A long run: the error on the training points and on new ones, and what keeps them together."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from basins.caching import cached
from basins.figures import Axis, chart, line, points, rule
from basins.frames import keyframes
from basins.lesson import Preset, View
from basins.lessons.mixture_density import pictures
from basins.lessons.mixture_density.fitting import (
    MOVE_SLICE,
    Problem,
    Slicing,
    moments,
    problem,
    script,
)
from basins.lessons.mixture_density.replay import MOST_FRAMES, Moment, replayed
from basins.scene import Figure, Readout, Scene
from basins.settings import count
from engine.arrays import Array
from engine.feedforward.density_fitting import MixtureNetwork
from engine.optimisers import Trajectory
from engine.scaling import Units


@dataclass(frozen=True)
class Training(Slicing):
    steps: int = count("Training steps", 60, 1, 300, "Damped Fisher steps.", log=True)


def scene(settings: Training) -> Iterator[Scene]:
    yield from replayed(moments(settings), settings.steps, partial(_draw, settings))


def _draw(settings: Training, moment: Moment) -> Scene:
    data = problem(settings)
    cut = data.cut(settings)
    trained, held = _history(data, moment.model, moment.run)
    narrowest = moment.model.narrowest(moment.w)
    scores = pictures.scores(data, moment)
    return Scene(
        figures={
            "mixture": pictures.mixture_chart(data, moment, cut, data.t_axis),
            "slice": pictures.slice_chart(data, moment, cut),
            "errors": _errors(settings, data, moment),
        },
        columns=(1, 0.7, 1.05),
        readouts={
            "training_nll": Readout(
                "Training NLL",
                moment.latest(trained + np.log(data.scale)),
                2,
                colour="extra",
            ),
            "mixture_nll": scores["mixture_nll"],
            "plain_nll": scores["plain_nll"],
            "narrowest": Readout("Narrowest σ in use", moment.moving(data.scale * narrowest)),
            "floor": Readout("Floor of σ", data.scale * moment.model.floor),
        },
        message=_message(data, moment, held),
        results=pictures.prediction(data, moment),
        data=data.own,
    )


@cached
def _history(data: Problem, model: MixtureNetwork, run: Trajectory) -> tuple[Array, Array]:
    w = run.weights[keyframes(run.steps, MOST_FRAMES, slow_start=True)]
    return model.nll(w, data.x, data.t), model.nll(w, data.held_x, data.held_t)


def _errors(settings: Training, data: Problem, moment: Moment) -> Figure:
    steps, (trained, held) = moment.recorded, _history(data, moment.model, moment.run)
    plain = moment.plain.nll(moment.plain_run.final, data.held_x, data.held_t)
    # Standardised targets have an NLL of about 1.4 before anything is learned.
    level = np.log(moment.model.t_scale)
    low = np.floor(2 * min(level - 0.5, trained.min() - 0.1)) / 2
    high = np.ceil(2 * np.clip(held.max(), level + 1.5, level + 4)) / 2
    marks = [
        rule("LS", "rival", y=plain),
        *([] if data.curve is None else [rule("Truth", "truth", y=data.true_nll, dash="dot")]),
        line(steps, trained, "Training", "extra", dash="dashdot"),
        line(steps, np.minimum(held, high + 100), "Held out", width=4),
        points(moment.latest(steps.astype(float)), moment.latest(held), "", "focus", size=13),
    ]
    return chart(
        "Error for each point",
        Axis("Training step", (0, settings.steps)),
        Axis("NLL", (low, high), units=Units(float(np.log(data.scale)))),
        marks,
    )


def _message(data: Problem, moment: Moment, held: Array) -> str:
    if data.scored_on == "Training":
        return "No rows are held out, so both curves show the training error, and overfitting cannot be seen."
    best = int(held.argmin())
    if held[-1] - held[best] > 0.15:
        return (
            f"The held-out error was lowest at step {moment.recorded[best]}. Since then the mixture has been "
            "closing in on the training points themselves, and new points fall between its ridges."
        )
    return (
        "The held-out error stays near its lowest to the end of this run. A prior keeps the outputs "
        "smooth, and a floor stops any σ from shrinking onto a few points. Try taking them away."
    )


VIEW = View(
    name="training",
    title="Overfitting",
    settings=Training,
    scene=scene,
    script=script,
    main=("slice", "alpha", "size", "rounding", "floored"),
    gestures={"mixture": MOVE_SLICE},
    presets=(
        Preset(
            "Failure: a variance collapses",
            "With few points, hardly any prior and no floor, a component threads a handful of points and "
            "its σ heads for zero. The training error has no lower bound, and new points pay for it.",
            Training(size=40, alpha=0.001, floored=False, steps=100),
        ),
        Preset(
            "Failure: tied targets",
            "The targets are rounded to 0.2. A component that sits on one of those values gains without "
            "limit by narrowing, so the mixture learns the rounding and not the curve.",
            Training(rounding=0.2, components=6, floored=False, steps=100),
        ),
        Preset(
            "Tied targets, with the floor",
            "The same data. The floor rises to half the rounding step, where narrowing onto a tied value "
            "no longer pays, and the mixture beats least squares again.",
            Training(rounding=0.2, components=6, steps=100),
        ),
    ),
)
