"""Marks, charts and readouts that several of the one-dimensional views show."""

from dataclasses import replace

import numpy as np

from basins import theme
from basins.figures import Axis, Mark, chart, heatmap, line, points, polygon, rule
from basins.lessons.mixture_density.fitting import Problem
from basins.lessons.mixture_density.replay import Moment
from basins.scene import Figure, Readout
from engine.arrays import Array
from engine.mixture import Mixture
from engine.scaling import Units

UNIT = np.linspace(0, 1, 401)


def data_mark(data: Problem, colour: str = "ink/0.7") -> Mark:
    size = 7 if len(data.x) < 100 else 4.5
    return points(data.x, data.t, "Data", colour, size=size, outline=None)


def truth_marks(data: Problem) -> list[Mark]:
    if data.curve is None:
        x, t = data.held_x[:150], data.held_t[:150]
        held = points(x, t, "Held out", "truth", size=5, symbol="diamond-open")
        return [held] if data.scored_on == "Held-out" else []
    return [line(data.curve.effect(UNIT), UNIT, "Truth", "truth", width=2.5, dash="dash")]


def slice_mark(cut: Array) -> Mark:
    return rule("", "focus", x=cut[0], width=3, dash="solid")


def component_line(k: int, x: Array, y: Array, width: float = 3.5) -> Mark:
    return line(x, y, f"k = {k + 1}", theme.SERIES[k], width=width, dash=theme.DASHES[k])


def tallest(data: Problem) -> float:
    """The density that gets full colour: that of a twelfth of the axis holding all the mass."""
    low, high = data.t_axis.limits
    return 12 / (high - low)


def terms(mixture: Mixture, levels: Array) -> Array:
    """Each π N at these t. A collapsed σ is widened to the grid, or it would slip between levels."""
    visible = np.maximum(mixture.sigma, 0.5 * (levels[1] - levels[0]))
    return mixture._replace(sigma=visible).terms(levels)


def density_map(data: Problem, moment: Moment, *, plain: bool = False) -> Mark:
    x, levels = data.grid[::2], np.linspace(*data.t_axis.limits, 121)
    density = terms((moment.gaussian if plain else moment.mixture)(x), levels).sum(axis=-3)
    colour = "rival" if plain else "fit"
    scale = (f"{colour}/0", f"{colour}/{0.27 if plain else 0.42}", f"{colour}/0.9")
    shade = moment.moving(
        np.sqrt(density / tallest(data))
    )  # the root keeps faint branches in sight
    return heatmap(x, levels, shade, "p(t | x)", scale, (0, 1), ends=("0", "high"))


def mixture_chart(data: Problem, moment: Moment, cut: Array, t_axis: Axis) -> Figure:
    marks = [density_map(data, moment), data_mark(data), *truth_marks(data), slice_mark(cut)]
    return chart("Mixture density (MDN)", data.x_axis, t_axis, marks)


def slice_chart(data: Problem, moment: Moment, cut: Array) -> Figure:
    """p(t | x) on its side, so that it shares the t axis of the chart beside it."""
    levels = np.interp(UNIT, (0, 1), data.t_axis.limits)
    mixture, gaussian = (
        terms(model, levels).sum(axis=-3)[..., 0]
        for model in (moment.mixture(cut), moment.gaussian(cut))
    )
    marks = [
        *_true_slice(data, cut, levels),
        line(moment.moving(gaussian), levels, "LS", "rival", dash="dash"),
        line(moment.moving(mixture), levels, "MDN", width=3.5),
    ]
    return chart(
        f"Slice at x = {on_axis(data.x_axis, cut[0])}",
        density_axis(data, moment, cut),
        replace(data.t_axis, title=""),
        marks,
    )


def density_axis(data: Problem, moment: Moment, cut: Array) -> Axis:
    """Room for the trained mixture's peak and the truth's, unless they are spikes."""
    final = moment.model.predict(moment.run.final, cut)
    peak = float(np.exp(final.log_density(final.mu[..., 0].T)).max())
    if data.curve is not None:
        peak = max(peak, data.curve.density(cut[0], UNIT).max())
    top = float(np.clip(1.15 * peak, 0.45 * tallest(data), 4 * tallest(data)))
    return Axis("p(t | x)", (0, top), follow=True, units=Units(0, 1 / data.scale))


def _true_slice(data: Problem, cut: Array, levels: Array) -> list[Mark]:
    if data.curve is not None:
        return [polygon(data.curve.density(cut[0], levels), levels, "Truth", "truth/0.3")]
    # With no truth to show, a histogram of the sixth of the points that lie nearest the slice.
    near = np.argsort(np.abs(data.x - cut[0]))[: max(3, len(data.x) // 6)]
    heights, edges = np.histogram(data.t[near], 24, data.t_axis.limits, density=True)
    return [polygon(np.pad(heights.repeat(2), 1), edges.repeat(2), "Data", "muted/0.35")]


def scores(data: Problem, moment: Moment, *, shown: bool = True) -> dict[str, Readout]:
    def readout(name: str, nll: Array | float, colour: str) -> Readout:
        value = nll + np.log(data.scale)
        label = f"{data.scored_on} NLL: {name}"
        return Readout(
            label, moment.moving(value) if np.ndim(value) else value, 2, colour=colour, shown=shown
        )

    held = data.held_x, data.held_t
    readouts = {
        "plain_nll": readout("least squares", moment.plain.nll(moment.plain_w, *held), "rival"),
        "mixture_nll": readout("mixture", moment.model.nll(moment.w, *held), "fit"),
    }
    if data.curve is not None:
        readouts["true_nll"] = readout("truth", data.true_nll, "truth")
    return readouts


def prediction(data: Problem, moment: Moment) -> dict[str, dict[str, Array]]:
    """For export, in the data's own units: a row for each x and a column for each component."""
    mixture = moment.model.predict(moment.run.final, data.grid)
    mixture = mixture.in_units(data.t_axis.units.centre, data.scale)
    columns = {"pi": mixture.pi.T, "mu": mixture.mu[:, 0].T, "sigma": mixture.sigma.T}
    return {"prediction": {"x": data.x_axis.units.restore(data.grid), **columns}}


def on_axis(axis: Axis, value: float) -> str:
    """A standardised value as the axis shows it, with enough figures to tell its places apart."""
    figures = 3 + int(np.log10(1 + abs(axis.units.centre) / axis.units.scale))
    return number(float(axis.units.restore(np.asarray(value))), f".{figures}g")


def number(value: float, spec: str) -> str:
    return format(value, spec).replace("-", "−")
