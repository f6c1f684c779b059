"""Least squares beside the mixture, on a problem with several right answers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from basins.figures import chart, line
from basins.lesson import Preset, View
from basins.lessons.mixture_density import pictures
from basins.lessons.mixture_density.fitting import (
    BOOK,
    MOVE_SLICE,
    Problem,
    Slicing,
    moments,
    problem,
    script,
)
from basins.lessons.mixture_density.replay import Moment, replayed
from basins.scene import Readout, Scene
from engine.arrays import Array


@dataclass(frozen=True)
class Density(Slicing):
    pass


def scene(settings: Density) -> Iterator[Scene]:
    yield from replayed(moments(settings), settings.steps, partial(_draw, settings))


def _draw(settings: Density, moment: Moment) -> Scene:
    data = problem(settings)
    cut = data.cut(settings)
    fit = moment.moving(moment.gaussian(data.grid).mean()[..., 0, :])
    plain_marks = [
        pictures.density_map(data, moment, plain=True),
        pictures.data_mark(data),
        line(data.grid, fit, "Fit", "rival", width=4.5),
        pictures.slice_mark(cut),
    ]
    answer = data.t_axis.units.restore(moment.gaussian(cut).mean()[..., 0, 0])
    mixture = pictures.mixture_chart(data, moment, cut, replace(data.t_axis, title=""))
    return Scene(
        figures={
            "plain": chart("Least squares (LS)", data.x_axis, data.t_axis, plain_marks),
            "mixture": mixture,
            "slice": pictures.slice_chart(data, moment, cut),
        },
        columns=(1.05, 1, 0.7),
        readouts={
            **pictures.scores(data, moment),
            "answer": Readout("Least squares at the slice", moment.moving(answer), shown=False),
        },
        message=_message(data, moment, cut),
        results=pictures.prediction(data, moment),
        data=data.own,
    )


def _message(data: Problem, moment: Moment, cut: Array) -> str:
    if data.curve is None:
        return (
            "Least squares gives one Gaussian of one width. The mixture can split, and can change "
            "its width. Lower NLL is better. The grey histogram is of the points nearest the slice."
        )
    t = pictures.UNIT
    possible = data.curve.density(cut[0], t) > 0
    branches = int(np.count_nonzero(np.diff(possible, prepend=False) & possible))
    still = replace(moment, replay=False)
    plain, mixture = (
        max(0, 1 - np.trapezoid(possible * pictures.terms(model, t).sum(axis=0)[:, 0], t))
        for model in (still.gaussian(cut), still.mixture(cut))
    )
    truth = f"{branches} separate branches" if branches > 1 else "one unbroken stretch"
    return (
        f"At this slice the right answers form {truth}. Least squares has one Gaussian, and puts "
        f"{plain:.0%} of it where t never falls. The trained mixture wastes {mixture:.0%}. Lower NLL is better."
    )


VIEW = View(
    name="density",
    title="Mean or mixture",
    settings=Density,
    scene=scene,
    script=script,
    main=("fold", "components", "hidden", "noise", "size"),
    gestures={"plain": MOVE_SLICE, "mixture": MOVE_SLICE},
    presets=(
        Preset(
            "The inverse problem (Figs. 5.19, 5.21c)",
            "The book's curve, with five hidden units and three components. Its noise is so wide that the "
            "three branches just touch at x = 0.5. The mixture follows the bends; least squares cuts across.",
            Density(**BOOK, slice=0.5),
        ),
        Preset(
            "No fold, no need",
            "With one answer for each x, least squares is as good. The components share the one "
            "branch between them, and the two held-out errors all but tie.",
            Density(fold=0),
        ),
        Preset(
            "A deep fold",
            "Near the turn, the average of the branches lies in the empty space between them. Least squares "
            "has not failed to converge: it has found the conditional mean, as it was asked to.",
            Density(fold=0.55, noise=0.05, slice=0.83),
        ),
        Preset(
            "Failure: one component",
            "A single Gaussian can widen where the curve folds, which gains a little. But it cannot "
            "split, so it still puts its mass in the gaps between the branches.",
            Density(components=1),
        ),
        Preset(
            "Failure: two components, three branches",
            "One component has to cover two branches at the slice, and so it covers the gap between them "
            "too. K must be at least the number of answers that one x can have.",
            Density(components=2, slice=0.5),
        ),
    ),
)
