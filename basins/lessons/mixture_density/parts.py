"""The network's outputs, π, μ and σ, as functions of x."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from basins import theme
from basins.figures import Axis, Mark, band, chart, line, span
from basins.lesson import Preset, View
from basins.lessons.mixture_density import pictures
from basins.lessons.mixture_density.fitting import (
    BOOK,
    MOVE_SLICE,
    Slicing,
    moments,
    problem,
    script,
)
from basins.lessons.mixture_density.replay import Moment, replayed
from basins.scene import Readout, Scene
from engine.arrays import Array
from engine.scaling import Units

IN_USE = 0.05  # the π below which a component is drawn faintly


@dataclass(frozen=True)
class Parts(Slicing):
    pass


def scene(settings: Parts) -> Iterator[Scene]:
    yield from replayed(moments(settings), settings.steps, partial(_draw, settings))


def _draw(settings: Parts, moment: Moment) -> Scene:
    data = problem(settings)
    x, cut, moving = data.grid, data.cut(settings), moment.moving
    mixture = moment.mixture(x)
    pis, spreads = [], []
    means: list[Mark] = []
    widths: list[Mark] = []
    for k, colour in enumerate(theme.SERIES[: settings.components]):
        pi, mu, sigma = mixture.pi[..., k, :], mixture.mu[..., k, 0, :], mixture.sigma[..., k, :]
        used = np.where(pi > IN_USE, 1, np.nan)
        reach = np.where(pi > IN_USE, sigma, 0)
        pis.append(pictures.component_line(k, x, moving(pi)))
        spreads.append(
            band(x, moving(mu - reach), moving(mu + reach), f"k = {k + 1}", f"{colour}/0.22")
        )
        for marks, values in ((means, mu), (widths, sigma)):
            marks.append(pictures.component_line(k, x, moving(values * used), 4))
            marks.append(line(x, moving(values), f"k = {k + 1}", f"{colour}/0.5", width=1.2))
    here, marker = moment.mixture(cut), pictures.slice_mark(cut)
    floor = band(x[[0, -1]], np.zeros(2), np.full(2, moment.model.floor), "", "muted/0.3")
    final = moment.model.predict(moment.run.final, x)
    widest = span([0, 0.3 * moment.model.t_scale], final.sigma[final.pi > IN_USE], pad=0)[1]
    scores = pictures.scores(data, moment, shown=False)
    return Scene(
        figures={
            "means": chart(
                "Means μ, with ± σ",
                data.x_axis,
                data.t_axis,
                [pictures.data_mark(data, "ink/0.4"), *means, *spreads, marker],
            ),
            "weights": chart(
                "Mixing coefficients π",
                replace(data.x_axis, title=""),
                Axis("π", (-0.04, 1.04)),
                [*pis, marker],
                legend=False,
            ),
            "widths": chart(
                "Widths σ, above their grey floor",
                data.x_axis,
                Axis("σ", (0, widest), units=Units(0, data.scale)),
                [floor, *widths, marker],
                legend=False,
            ),
        },
        layout="means weights / means widths",
        columns=(1.15, 1),
        readouts={
            "pi": Readout("π in %", moment.each(_listed, here.pi[..., 0])),
            "in_use": Readout(
                "In use at the slice",
                moving((here.pi > IN_USE).sum(axis=(-2, -1)), glide=False),
                0,
            ),
            **scores,
            "mixture_nll": replace(scores["mixture_nll"], shown=True),
            "outputs": Readout("Network outputs", moment.model.likelihood.outputs, 0),
            "floor": Readout("Floor of σ", data.scale * moment.model.floor, shown=False),
        },
        message=(
            "Every output is a smooth function of x, yet the number of peaks changes: π switches "
            f"components on and off. A thin line has π below {IN_USE}, where no data hold it in place."
        ),
        results=pictures.prediction(data, moment),
        data=data.own,
    )


def _listed(values: Array) -> str:
    return "·".join(f"{100 * value:.0f}" for value in values)


VIEW = View(
    name="parts",
    title="π, μ, σ",
    settings=Parts,
    scene=scene,
    script=script,
    main=("fold", "components", "hidden", "alpha", "slice"),
    gestures=dict.fromkeys(("means", "weights", "widths"), MOVE_SLICE),
    presets=(
        Preset(
            "Three components (Fig. 5.21a, b)",
            "Each mean takes one branch. At either end one π is near 1 and the density has one peak; in "
            "the middle all three share the mass.",
            Parts(**BOOK, slice=0.5),
        ),
        Preset(
            "Components to spare",
            "Six components for three branches. The spare ones split a branch between them or fade out, "
            "and the held-out NLL hardly changes. A component need not mean anything.",
            Parts(components=6),
        ),
        Preset(
            "Failure: too strong a prior",
            "The prior holds the weights near zero, so π, μ and σ can barely depend on x. What is left is "
            "one broad density for every input, which does worse than least squares with a mild prior.",
            Parts(alpha=100),
        ),
    ),
)
