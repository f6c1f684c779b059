"""Early stopping on a validation set, beside weight decay (Fig. 5.12)."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from basins.caching import cached, resumable
from basins.curve_data import FRESH_POINTS, CurveData
from basins.figures import Axis, Mark, chart, line, points, rule, span
from basins.frames import Frames
from basins.lesson import Preset, View
from basins.lessons.regularisation.fitting import (
    EDIT_POINTS,
    REGENERATE,
    Fitting,
    data,
    noise_slider,
)
from basins.lessons.regularisation.stopping_run import Checkpoint, checkpoints, split
from basins.scene import Figure, Readout, Scene, Timeline
from basins.settings import choice, count, hidden_layers, slider
from engine.arrays import Array
from engine.feedforward import Network, predict
from engine.feedforward.generalisation import rms_error

DESCENT, DECAY = "Descent", "Decay"


@dataclass(frozen=True)
class Stopping(Fitting):
    validation: int = count(
        "Validation points", 100, 1, FRESH_POINTS // 2, "They choose when to stop.", log=True
    )
    hidden: int = count("Hidden units", 20, 1, 24, "The number of tanh units.")
    noise: float = noise_slider(0.4)
    steps: int = count("Training steps", 10_000, 10, 30_000, "Of batch gradient descent.", log=True)
    towards: str = choice(
        "Decay towards",
        "start",
        {"start": "The start", "zero": "Zero"},
        "Stopping early keeps the weights near their start, which cannot be the origin.",
    )
    share: float = slider(
        "Learning rate η ÷ limit", 0.4, 0.01, 1.5, "As a share of 2/λmax at the start.", step=0.01
    )
    hide: tuple[str, ...] = hidden_layers("Validation")


@dataclass(frozen=True, eq=False)
class Run:
    network: Network
    steps: Array
    decays: Array
    weights: Array  # (checkpoints, 2, W): by descent, and by decay
    parameters: Array  # (checkpoints, 2)
    finished: bool


@resumable
def _training(
    given: CurveData, hidden: int, share: float, steps: int, towards: str, seed: int
) -> Iterator[Run]:
    network = Network.dense(1, hidden, 1)
    so_far: list[Checkpoint] = []

    def run(*, finished: bool) -> Run:
        step, decay, weights, parameters = map(np.array, zip(*so_far, strict=True))
        return Run(network, step, decay, weights, parameters, finished)

    for checkpoint in checkpoints(given.x, given.t, hidden, share, steps, towards, seed):
        so_far.append(checkpoint)
        if len(so_far) % 8 == 1 or checkpoint.step > 5000:
            yield run(finished=False)
    yield run(finished=True)


@cached
def _curves(given: CurveData, run: Run) -> Array:
    return predict(run.network, run.weights, given.grid)[..., 0]


def scene(settings: Stopping) -> Iterator[Scene]:
    given = data(settings, held_out=2)
    arguments = settings.hidden, settings.share, settings.steps, settings.towards, settings.seed
    for run in _training(given, *arguments):
        yield _scene(settings, given, run)


def _scene(settings: Stopping, given: CurveData, run: Run) -> Scene:
    def moving(values: Array, *, glide: bool = True) -> Any:
        return Frames(values, glide=glide) if run.finished else values[-1]

    def rms(w: Array, x: Array, t: Array) -> Array:
        return given.scale * rms_error(run.network, w, x, t)

    validation_set, test_set = split(given.held_x, given.held_t, settings.validation)
    validation = rms(run.weights, *validation_set)
    stop, best_decay = validation.argmin(axis=0)
    stopped, decayed, last = rms(run.weights[[stop, best_decay, -1], [0, 1, 0]], *test_set)
    curves = _curves(given, run)
    fits = [
        given.truth_mark(),
        line(given.grid, curves[stop, 0], "Stopped", "focus/0.55", width=9),
        line(given.grid, moving(curves[:, 1]), DECAY, "rival", dash="dash"),
        line(given.grid, moving(curves[:, 0]), DESCENT),
        points(*validation_set, "Validation", "muted", size=7, symbol="square-open"),
        given.data_mark(11),
    ]
    step_axis = Axis("Step τ", (1, settings.steps), log=True)
    guides = [
        rule("Stop", "focus/0.55", x=run.steps[stop], width=6, dash="solid"),
        rule(colour="ink", x=moving(run.steps.astype(float)), width=1.5, dash="solid"),
    ]
    training = rms(run.weights, given.x, given.t)
    return Scene(
        figures={
            "fit": chart("The fit", given.x_axis, given.t_axis, fits),
            "validation": _validation(step_axis, guides, run.steps, validation),
            "training": _training_error(step_axis, guides, run.steps, training),
            "parameters": _parameters(step_axis, guides, run, len(given.x)),
        },
        layout="fit validation / training parameters",
        rows=(1.7, 1),
        readouts={
            "stop": Readout("Stop at step", run.steps[stop], colour="focus"),
            "stopped": Readout("Test RMS, stopped", stopped, colour="focus"),
            "last": Readout("Test RMS, never stopped", last, colour="fit"),
            "decayed": Readout("Test RMS, best decay", decayed, colour="rival"),
            "parameters": Readout(
                f"In use, of {run.network.size} weights", moving(run.parameters[:, 0]), 1
            ),
            "decay": Readout("Matching λ", moving(run.decays, glide=False), shown=False),
        },
        message=_message(run, int(stop), settings.steps),
        timeline=Timeline("Step", run.steps, seconds=10) if run.finished else None,
        progress=1.0 if run.finished else 0.99 * run.steps[-1] / settings.steps,
        data=given.own,
        results={
            "training": {
                "step": run.steps,
                "training_rms": training[:, 0],
                "validation_rms": validation[:, 0],
                "decay_validation_rms": validation[:, 1],
                "parameters": run.parameters[:, 0],
                "decay_parameters": run.parameters[:, 1],
            }
        },
    )


def _both(steps: Array, values: Array) -> list[Mark]:
    return [
        line(steps, values[:, 1], DECAY, "rival", dash="dash"),
        line(steps, values[:, 0], DESCENT),
    ]


def _validation(axis: Axis, guides: list[Mark], steps: Array, errors: Array) -> Figure:
    limits = span(errors[:, 0], [errors.min()], pad=0.1)
    marks = [*guides, *_both(steps, errors)]
    return chart("Validation error; decay has λ = 1/ητ", axis, Axis("RMS", limits), marks)


def _training_error(axis: Axis, guides: list[Mark], steps: Array, errors: Array) -> Figure:
    limits = (0, span([0], errors[0])[1])
    marks = [*guides, *_both(steps, errors)]
    return chart("Training error", axis, Axis("RMS", limits), marks, legend=False)


def _parameters(axis: Axis, guides: list[Mark], run: Run, size: int) -> Figure:
    limits = (0, span([0, min(size, run.network.size, 15)], run.parameters)[1])
    marks = [*guides, *_both(run.steps, run.parameters)]
    title = "Effective number of parameters"
    return chart(title, axis, Axis("Number", limits), marks, legend=False)


def _message(run: Run, stop: int, steps: int) -> str:
    if not run.finished:
        return f"Gradient descent is at step {run.steps[-1]:,} of {steps:,}."
    if run.steps[-1] < steps:
        return f"Descent diverged after step {run.steps[-1]:,}: the learning rate is too high."
    if stop == len(run.steps) - 1:
        return "The validation error is lowest at the very end, so there is no reason to stop yet."
    return (
        f"The validation error is lowest at step {run.steps[stop]:,}, with {run.parameters[stop, 0]:.1f} "
        f"parameters in use. Training on raises that to {run.parameters[-1, 0]:.1f}, and the extra ones "
        "do not help on those points. Press play."
    )


def reproduce(
    training: tuple[Any, ...], held: tuple[Array, Array], validation: int, scale: float
) -> dict[str, float]:
    run = list(checkpoints(*training))
    network, weights = Network.dense(1, training[2], 1), np.array([c.weights[0] for c in run])
    validation_set, test_set = split(*held, validation)
    stop = int(rms_error(network, weights, *validation_set).argmin())
    stopped, last = scale * rms_error(network, weights[[stop, -1]], *test_set)
    return {"stop": run[stop].step, "stopped": stopped, "last": last}


def _script(s: Stopping) -> partial[dict[str, float]]:
    given = data(s)
    training = given.x, given.t, s.hidden, s.share, s.steps, s.towards, s.seed
    return partial(reproduce, training, (given.held_x, given.held_t), s.validation, given.scale)


VIEW = View(
    name="stopping",
    title="Early stopping",
    settings=Stopping,
    scene=scene,
    main=("validation", "hidden", "size", "noise", "towards"),
    gestures={"fit": EDIT_POINTS},
    after=REGENERATE,
    script=_script,
    presets=(
        Preset(
            "Fig. 5.12",
            "The training error only falls. The validation error falls while the network learns the "
            "curve, and turns up once it starts on the noise. The place to stop is the turn: press play.",
            Stopping(),
        ),
        Preset(
            "Ordinary decay, towards zero",
            "Stopping keeps the weights near their start, and ordinary decay near zero. The two still "
            "grow in complexity together, but λ = 1/ητ no longer gives the same fit. Press play.",
            Stopping(towards="zero"),
        ),
        Preset(
            "Failure: one validation point",
            "One noisy point is a poor judge. Training stops wherever the curve happens to pass nearest "
            "to it, which may be far too early or too late. Press New seed a few times.",
            Stopping(validation=1, hide=()),
        ),
    ),
)
