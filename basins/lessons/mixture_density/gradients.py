"""Which component answers for each point, and how one point pulls on the outputs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.special import entr

from basins import theme
from basins.figures import Mark, chart, line, points, rule, table
from basins.lesson import Action, Gesture, Preset, View
from basins.lessons.mixture_density import pictures
from basins.lessons.mixture_density.fitting import Fitting, Problem, moments, problem, script
from basins.lessons.mixture_density.replay import Moment, replayed
from basins.scene import Figure, Readout, Scene
from basins.settings import picked
from engine.arrays import Array

ROWS = ("Prior π", "Posterior γ", "Mean μ", "Width σ", "∂E/∂a for π", "∂E/∂a for μ", "∂E/∂a for σ")


@dataclass(frozen=True)
class Gradients(Fitting):
    point: int = picked("Point", -1, -1, 99_999, "The point in the table; −1 is the most disputed.")


def scene(settings: Gradients) -> Iterator[Scene]:
    yield from replayed(moments(settings), settings.steps, partial(_draw, settings))


def _draw(settings: Gradients, moment: Moment) -> Scene:
    data, model = problem(settings), moment.model
    n = settings.point if 0 <= settings.point < len(data.x) else _most_disputed(data, moment)
    x, t = data.x[n : n + 1], data.t[n : n + 1]
    here = moment.mixture(x)
    gamma, log_density = here.posterior(t[None])
    deltas, differences = model.output_gradients(moment.w, x, t)
    by_pi, by_sigma, by_mu = model.likelihood.split(deltas)
    here, by_mu = here.in_units(data.t_axis.units.centre, data.scale), by_mu / data.scale
    columns = (here.pi, gamma, here.mu[..., 0, :], here.sigma, by_pi, by_mu[..., 0, :], by_sigma)
    numbers = np.stack(columns, axis=-3)[..., 0]
    ring = points(x, t, "Picked", "ink", size=22, symbol="circle-open")
    header = ["", *(f"k = {k + 1}" for k in range(settings.components))]
    return Scene(
        figures={
            "points": chart(
                "Points, coloured by responsibility γ",
                data.x_axis,
                data.t_axis,
                [*_coloured(data, moment), ring],
            ),
            "terms": _terms(data, moment, x, t[0]),
            "numbers": table(
                "The picked point's gradients",
                header,
                moment.each(partial(_cells, data.scale), numbers),
            ),
        },
        layout="points terms / points numbers",
        columns=(1, 1.05),
        rows=(1, 1.4),
        readouts={
            **pictures.scores(data, moment, shown=False),
            "picked_x": Readout("Picked x", data.x_axis.units.restore(x)[0]),
            "picked_t": Readout("Picked t", data.t_axis.units.restore(t)[0]),
            "error": Readout(
                "Its error −ln p(t | x)", moment.moving(np.log(data.scale) - log_density[..., 0]), 2
            ),
            "gap": Readout(
                "Gradient check",
                moment.moving(np.abs(deltas - differences).max(axis=(-2, -1)), glide=False),
                colour="truth",
            ),
        },
        message=moment.each(_message, numbers),
        results=pictures.prediction(data, moment),
        data=data.own,
    )


def _most_disputed(data: Problem, moment: Moment) -> int:
    gamma, _ = moment.model.predict(moment.run.final, data.x).posterior(data.t[None])
    return int(entr(gamma).sum(axis=0).argmax())


def _coloured(data: Problem, moment: Moment) -> list[Mark]:
    """A marker for every component at every point, whose area is the responsibility."""
    gamma, _ = moment.mixture(data.x).posterior(data.t[None])
    sizes = np.where(gamma > 0.05, 8.5 * np.sqrt(gamma), 0)
    curves = moment.mixture(data.grid)
    means = np.where(curves.pi > 0.05, curves.mu[..., 0, :], np.nan)
    marks = []
    for k, colour in enumerate(theme.SERIES[: gamma.shape[-2]]):
        name, size = f"k = {k + 1}", moment.moving(sizes[..., k, :])
        marks += [
            points(
                data.x,
                data.t,
                name,
                f"{colour}/0.75",
                size=size,
                symbol=theme.SYMBOLS[k],
                outline=None,
            ),
            line(data.grid, moment.moving(means[..., k, :]), name, colour, width=2),
        ]
    return marks


def _terms(data: Problem, moment: Moment, x: Array, t: float) -> Figure:
    levels = np.interp(pictures.UNIT, (0, 1), data.t_axis.limits)
    terms = pictures.terms(moment.mixture(x), levels)[..., 0]
    marks = [
        pictures.component_line(k, levels, moment.moving(terms[..., k, :]), 3)
        for k in range(terms.shape[-2])
    ]
    return chart(
        "Each π N at the picked x. Heights at the line give γ",
        replace(data.t_axis, title=""),
        pictures.density_axis(data, moment, x),
        [*marks, rule("", "ink", x=t, dash="solid")],
        legend=False,
    )


def _cells(scale: float, numbers: Array) -> list[list[str]]:
    def text(value: float, label: str) -> str:
        if label in ("Mean μ", "Width σ") or (label.endswith("μ") and not 1e-3 < scale < 30):
            return pictures.number(value, "#.4g")
        return pictures.number(value, "z.3f" if abs(value) < 1e4 else ".2e")

    return [
        [label, *(text(value, label) for value in row)]
        for label, row in zip(ROWS, numbers, strict=True)
    ]


def _message(numbers: Array) -> str:
    k = int(numbers[1].argmax())
    _, gamma, _, _, by_pi, by_mu, by_sigma = numbers[:, k]
    share = "keeps its π" if abs(by_pi) < 5e-4 else f"{'raises' if by_pi < 0 else 'lowers'} its π"
    return (
        f"Component {k + 1} takes {gamma:.0%} of the responsibility. Against the gradient, this point {share}, "
        f"pulls its mean {'up' if by_mu < 0 else 'down'} and {'widens' if by_sigma < 0 else 'narrows'} "
        "it. A component with γ near 0 keeps its μ and σ."
    )


def _pick(settings: Gradients, gesture: Gesture) -> Gradients:
    data = problem(settings)
    sides = np.ptp([data.x_axis.limits, data.t_axis.limits], axis=1)
    offsets = (np.column_stack([data.x, data.t]) - gesture.end) / sides
    return replace(settings, point=int(np.vecdot(offsets, offsets).argmin()))


VIEW = View(
    name="gradients",
    title="Gradients",
    settings=Gradients,
    scene=scene,
    script=script,
    main=("fold", "components", "noise", "size", "floored"),
    gestures={"points": Action("Click one", _pick)},
    presets=(
        Preset(
            "The book's gradients (5.155–5.157)",
            "With no floor under σ, the last three rows are exactly π − γ, γ(μ − t)/σ² and "
            "γ(1 − (t − μ)²/σ²). Check them from the first four.",
            Gradients(floored=False),
        ),
        Preset(
            "After one step",
            "The components still overlap, so many points are shared between two of them. Training "
            "sharpens the responsibilities, much as EM does.",
            Gradients(steps=1),
        ),
    ),
)
