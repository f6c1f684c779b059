"""What can be read off the density: its mean, its mode, its variance and samples."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from basins.figures import Axis, band, chart, line, points, span
from basins.lesson import Preset, View
from basins.lessons.mixture_density import pictures
from basins.lessons.mixture_density.fitting import BOOK, Fitting, Problem, moments, problem, script
from basins.lessons.mixture_density.replay import Moment, replayed
from basins.scene import Figure, Readout, Scene
from basins.settings import choice
from engine.arrays import Array
from engine.mixture import Mixture
from engine.randomness import random
from engine.scaling import Units

MODES = {"component": "Likeliest component", "peak": "Highest peak"}
SAMPLES = 900
SCORED = 300  # held-out points


@dataclass(frozen=True)
class Summaries(Fitting):
    mode: str = choice(
        "Mode", "component", MODES, "The book takes the mean of the component with the largest π."
    )


def scene(settings: Summaries) -> Iterator[Scene]:
    yield from replayed(moments(settings), settings.steps, partial(_draw, settings))


def _draw(settings: Summaries, moment: Moment) -> Scene:
    data = problem(settings)
    x, moving = data.grid, moment.moving
    mixture = moment.mixture(x)
    mode = moving(_mode(settings, mixture)[..., ::2], glide=False)
    plain = moving(moment.gaussian(x).mean()[..., 0, :])
    answers = [
        pictures.data_mark(data, "ink/0.3"),
        line(x, moving(mixture.mean()[..., 0, :]), "Mean", "extra", width=5),
        line(x, plain, "Least squares", "rival", dash="dash"),
        points(x[::2], mode, "Mode", "fit", size=7, outline=None),
    ]
    places = np.resize(np.concatenate([data.x, data.held_x]), SAMPLES)
    drawn = moment.mixture(places).sample(random(settings.seed, "samples"))[..., 0, :]
    samples = points(places, moving(drawn), "Samples", "fit/0.75", size=4, outline=None)
    return Scene(
        figures={
            "answers": chart("One answer for each x", data.x_axis, data.t_axis, answers),
            "samples": chart(
                "Samples from the mixture",
                replace(data.x_axis, title=""),
                data.t_axis,
                [samples],
                legend=False,
            ),
            "variance": _variance(data, moment, mixture),
        },
        layout="answers samples / answers variance",
        columns=(1.1, 1),
        readouts=_scores(settings, data, moment),
        message=(
            "The mixture's mean is the least-squares answer again. It is the best bet under squared error, "
            "even where it is impossible. The mode jumps from branch to branch, and stays with the data."
        ),
        results=pictures.prediction(data, moment),
        data=data.own,
    )


def _mode(settings: Summaries, mixture: Mixture) -> Array:
    return (mixture.mode(8) if settings.mode == "peak" else mixture.likeliest_mean())[..., 0, :]


def _variance(data: Problem, moment: Moment, mixture: Mixture) -> Figure:
    x, moving = data.grid, moment.moving
    within, between = mixture.variance()
    marks = [
        band(x, 0 * x, moving(within), "Within components", "fit/0.8"),
        band(x, moving(within), moving(within + between), "Between", "extra/0.45"),
    ]
    if data.curve is not None:
        marks.append(line(x, data.curve.moments(x)[1], "Truth", "truth", dash="dash", width=2.5))
    top = span([0, 1.5 * moment.model.t_scale**2], pad=0)[1]
    return chart(
        "Variance", data.x_axis, Axis("s²(x)", (0, top), units=Units(0, data.scale**2)), marks
    )


def _scores(settings: Summaries, data: Problem, moment: Moment) -> dict[str, Readout]:
    x, t = data.held_x[:SCORED], data.held_t[:SCORED]
    mixture = moment.mixture(x)
    readouts = pictures.scores(data, moment, shown=False)
    for name, colour, answer in (
        ("mean", "extra", mixture.mean()[..., 0, :]),
        ("mode", "fit", _mode(settings, mixture)),
    ):
        rms = moment.moving(data.scale * np.sqrt(np.square(answer - t).mean(axis=-1)))
        readouts[f"{name}_rms"] = Readout(f"RMS error of the {name}", rms, colour=colour)
        if data.curve is not None:
            share = moment.moving((data.curve.density(x, answer) > 0).mean(axis=-1))
            label = f"The {name} is a possible t"
            readouts[f"{name}_possible"] = Readout(label, share, percent=True, colour=colour)
    return readouts


VIEW = View(
    name="summaries",
    title="Mean and mode",
    settings=Summaries,
    scene=scene,
    script=script,
    main=("fold", "components", "noise", "size", "mode"),
    presets=(
        Preset(
            "The approximate mode (Fig. 5.21d)",
            "The mean of the likeliest component. No network with one continuous output could draw this, "
            "because it jumps wherever another π takes the lead.",
            Summaries(**BOOK, hide=("Least squares", "Mean")),
        ),
        Preset(
            "Failure: the mean of a deep fold",
            "The mean's RMS error is no worse than the mode's, yet for over a third of the inputs it names a t "
            "that cannot occur. Which summary is right depends on what a miss costs.",
            Summaries(fold=0.55, noise=0.05),
        ),
    ),
)
