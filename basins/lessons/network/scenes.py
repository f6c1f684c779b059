"""The scene that the three training views share: diagram, fit, learning curves and readouts."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from basins.figures import Axis, chart, line, span
from basins.frames import Frames
from basins.lessons.network.moments import Moments, frame_rows
from basins.lessons.network.training import runs, valid_edits
from basins.lessons.network.workbench import Data, Workbench
from basins.optimiser_choices import OPTIMISERS
from basins.scene import Figure, Readout, Scene, Timeline
from engine.arrays import Array
from engine.feedforward import predict
from engine.feedforward.tasks import input_features, mean_error
from engine.optimisers import Stop

Pictures = Callable[[Moments], dict[str, Figure]]  # "diagram" and "fit"

IN_USE = 0.02  # a smaller weight counts as switched off
SMALLEST_ERROR = 1e-9  # that the logarithmic axis shows
PAIRINGS = {
    0: "A linear output with the sum-of-squares error.",
    2: "A logistic output with the cross-entropy error.",
}


def training_scenes(settings: Workbench, pictures: Pictures) -> Iterator[Scene]:
    """The network as it now stands, and once training is over, the replay."""
    for run in runs(settings):
        scene = _scene(Moments(settings, run, animated=False), pictures)
        running = run.stop is Stop.RUNNING
        yield replace(scene, progress=run.steps[-1] / settings.steps if running else None)
    timeline = Timeline("Step", run.steps[frame_rows(run)], seconds=7)
    yield replace(_scene(Moments(settings, run, animated=True), pictures), timeline=timeline)


def _scene(moments: Moments, pictures: Pictures) -> Scene:
    settings, run = moments.settings, moments.run
    sets = dict(zip(("training", "test"), settings.split(), strict=True))
    rows = frame_rows(run)
    errors = {name: _errors(settings, data, run.weights[rows]) for name, data in sets.items()}
    colours = {"training": "fit", "test": "extra"}
    readouts = {}
    for name, data in sets.items():
        error = moments.shown(errors[name], glide=False) if len(data.t) else "no points"
        readouts[f"{name}_error"] = Readout(f"{name.title()} error", error, colour=colours[name])
    for name, data in sets.items():
        readouts |= _plain_score(moments, name, data)
    is_weight = ~settings.network.is_bias()
    in_use = (np.abs(moments.w[:, is_weight]) > IN_USE).sum(axis=-1)
    readouts["in_use"] = Readout(
        f"Edges in use, of {is_weight.sum()}", moments.shown(in_use, glide=False), decimals=0
    )
    curves = {name: np.maximum(values, SMALLEST_ERROR) for name, values in errors.items()}
    upto = Frames(np.arange(len(rows))) if moments.animated else None
    low, high = span(*curves.values(), log=True)
    last = settings.steps if run.stop is Stop.RUNNING else max(1, run.steps[-1])
    learning = chart(
        "",
        Axis("Step", (0, last), follow=True),
        Axis("E / N", (min(low, high / 100), high), log=True, follow=True),
        [
            line(run.steps[rows], curves["training"], "Training error", upto=upto),
            line(run.steps[rows], curves["test"], "Test error", "extra", dash="dot", upto=upto),
        ],
    )
    decades = np.ptp(learning["layout"]["yaxis"]["range"])
    learning["layout"]["yaxis"]["dtick"] = int(np.ceil(decades / 3.5))  # the chart is low
    return Scene(
        figures=pictures(moments) | {"learning": learning},
        layout="diagram fit / learning fit",
        columns=(1.12, 1),
        rows=(2.75, 1),
        readouts=readouts,
        data=settings.own,
        message=_message(moments, sets["training"]),
        results={
            "learning": {"step": run.steps[rows], **errors},
            "weights": {"w": run.weights[-1]},
        },
    )


def _errors(settings: Workbench, data: Data, w: Array) -> Array:
    if not len(data.t):
        return np.full(len(w), np.nan)
    x = input_features(data.x, settings.features)
    return mean_error(settings.network, settings.task, x, data.t).value(w)


def _plain_score(moments: Moments, name: str, data: Data) -> dict[str, Readout]:
    """The share of points classified right, or the root-mean-square miss."""
    settings = moments.settings
    task, score = settings.task, "no points"
    if len(data.t):
        unit = own.target.units.scale if (own := settings.own) else 1.0
        x = input_features(data.x, settings.features)
        y = predict(settings.network, moments.w, x, task.likelihood)
        values = (
            task.accuracy(y, data.t)
            if task.classes
            else unit * np.sqrt(np.mean((y[..., 0] - data.t) ** 2, axis=-1))
        )
        score = moments.shown(values, glide=False)
    if task.classes:
        return {f"{name}_accuracy": Readout(f"{name.title()} points right", score, percent=True)}
    return {f"{name}_rms": Readout(f"{name.title()} RMS miss", score)}


def _message(moments: Moments, train: Data) -> str:
    settings, run = moments.settings, moments.run
    method, steps = OPTIMISERS[settings.optimiser], run.steps[-1]
    if not len(train.t):
        return "With no training points, this is the network's random start. Click in the large picture to add some."
    if run.stop is Stop.DIVERGED:
        return (
            f"{method} diverged: each step overshot by more than the last. "
            "This is the last step before the error ran away. Lower the learning rate."
        )
    if edits := valid_edits(settings):
        step = int(max(edit[0] for edit in edits))
        sequel = (
            "Train longer to see it recover"
            if step == settings.steps
            else "Training went on from there"
        )
        return (
            f"You changed a weight at step {step}. {sequel}. Double-click that weight to undo it."
        )
    pairing = PAIRINGS.get(settings.task.classes, "Softmax outputs with the cross-entropy error.")
    if run.stop is Stop.RUNNING:
        return f"{pairing} {method} is at step {steps} of {settings.steps}."
    ending = (
        f"took {steps} steps"
        if run.stop is Stop.OUT_OF_STEPS
        else f"{run.stop.value} after {steps} steps"
    )
    return (
        "Each box shows one unit's response to every input: a weighted sum of the boxes on its left, "
        f"put through the activation. {pairing} {method} {ending}; press play to watch."
    )
