"""Test error against network size, from many random starts (Fig. 5.10)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from basins.caching import resumable
from basins.curve_data import CurveData
from basins.figures import Axis, chart, line, lines, points, rule, span
from basins.lesson import Action, Gesture, Preset, View
from basins.lessons.regularisation.fitting import (
    REGENERATE,
    Fitting,
    data,
    decay_slider,
    decayed,
    known_noise,
)
from basins.scene import Figure, Readout, Scene
from basins.settings import count, slider
from engine.arrays import Array, Integers
from engine.feedforward import Network, predict
from engine.feedforward.generalisation import rms_error
from engine.randomness import random

SIZES = np.arange(1, 11)
MOST_STARTS = 30


@dataclass(frozen=True)
class Starts(Fitting):
    rank: int = count(
        "Run on show, best first", 1, 1, MOST_STARTS * len(SIZES), "Ranked by test error."
    )
    decay: float = decay_slider(0)
    starts: int = count("Starts for each size", 30, 1, MOST_STARTS, "Each has its own weights.")
    variance: float = slider(
        "Variance of the starts", 10, 0.01, 100, "Of the Gaussian starting weights.", log=True
    )


@dataclass(frozen=True, eq=False)
class Runs:
    errors: Array  # test RMS, (starts so far, sizes)
    curves: Array  # (starts so far, sizes, grid)

    @property
    def ranking(self) -> Integers:
        """Flat indices, best first."""
        return self.errors.argsort(axis=None, kind="stable")


def one_start(
    x: Array, t: Array, decay: float, variance: float, seed: int, start: int
) -> Iterator[tuple[Network, Array]]:
    """A trained network of each size."""
    for hidden in SIZES.tolist():
        network = Network.dense(1, hidden, 1)
        w = random(seed, f"start {start} of {hidden}").normal(0, variance**0.5, network.size)
        yield network, decayed(network, x, t, decay, w)


@resumable
def _training(
    given: CurveData, decay: float, variance: float, starts: int, seed: int
) -> Iterator[Runs]:
    errors = np.empty((starts, len(SIZES)))
    curves = np.empty((*errors.shape, len(given.grid)))
    yield Runs(errors[:0], curves[:0])
    for start in range(starts):
        for size, fit in enumerate(one_start(given.x, given.t, decay, variance, seed, start)):
            errors[start, size] = given.scale * rms_error(*fit, given.held_x, given.held_t)
            curves[start, size] = predict(*fit, given.grid)[:, 0]
        yield Runs(errors[: start + 1], curves[: start + 1])


def _runs(settings: Starts) -> Iterator[Runs]:
    given = data(settings, held_out=1)
    return _training(given, settings.decay, settings.variance, settings.starts, settings.seed)


def scene(settings: Starts) -> Iterator[Scene]:
    given = data(settings, held_out=1)
    floor = known_noise(settings)
    for runs in _runs(settings):
        progress = len(runs.errors) / settings.starts
        if not progress:  # one blank run, so that the legends and readouts are already in place
            blank = np.full((1, len(SIZES), len(given.grid)), np.nan)
            runs = Runs(blank[..., 0], blank)
        chosen = runs.ranking[min(settings.rank, runs.errors.size) - 1]
        start, size = divmod(int(chosen), len(SIZES))
        same_size = runs.errors[:, size]
        yield Scene(
            figures={
                "errors": _errors(runs.errors, start, size, floor),
                "fits": _fits(given, runs.curves[:, size], start, SIZES[size]),
            },
            columns=(1.15, 1),
            readouts={
                "hidden": Readout("On show: hidden units", SIZES[size], colour="focus"),
                "shown": Readout("On show: test RMS", same_size[start], colour="focus"),
                "best": Readout("Best of all runs", runs.errors.min()),
                "median": Readout("Median of all runs", float(np.median(runs.errors))),
                "worst": Readout("Worst of all runs", runs.errors.max()),
            },
            message=_message(same_size, SIZES[size], progress),
            progress=progress,
            data=given.own,
            results={"test_rms": {f"M={m}": e for m, e in zip(SIZES, runs.errors.T, strict=True)}},
        )


def _places(starts: int) -> Array:
    """Each run's place along the axis: its size, spread out so that equal errors show."""
    return SIZES + 0.5 * ((np.arange(starts)[:, None] + 0.5) / starts - 0.5)


def _limits(errors: Array, floor: float | None) -> tuple[float, float]:
    """A few wild runs would flatten all the rest, so they are held at the top."""
    if floor is not None:
        return 0.9 * floor, floor + 0.6
    return span([errors.min(), 2 * np.median(errors)])


def _errors(errors: Array, start: int, size: int, floor: float | None) -> Figure:
    places = _places(len(errors))
    low, top = _limits(errors, floor)
    shown = np.minimum(errors, top)
    marks = [
        *([] if floor is None else [rule("Noise", "truth", y=floor)]),
        points(places.ravel(), shown.ravel(), "A run", "fit/0.6", size=8),
        points(
            places[errors > top],
            shown[errors > top],
            "Higher still",
            "rival",
            size=14,
            symbol="triangle-up",
        ),
        line(SIZES, np.median(errors, axis=0), "Median", "ink", width=2.5),
        points(places[start, size], shown[start, size], "On show", "focus", size=22, symbol="star"),
    ]
    sizes = Axis(
        "Hidden units M", (0.4, SIZES[-1] + 0.6), ticks={m: str(m) for m in SIZES.tolist()}
    )
    return chart("Every start", sizes, Axis("Test RMS", (low, top + 0.04 * (top - low))), marks)


def _fits(given: CurveData, curves: Array, start: int, hidden: int) -> Figure:
    marks = [
        lines(given.grid, curves, "Other starts", "fit/0.3"),
        given.truth_mark(),
        line(given.grid, curves[start], "On show", "focus", width=5),
        given.data_mark(11),
    ]
    return chart(f"The fits with M = {hidden}", given.x_axis, given.t_axis, marks)


def _message(errors: Array, hidden: int, progress: float) -> str:
    if progress < 1:
        return f"Training every size from every start: {progress:.0%} done."
    spread = f"With M = {hidden}, the test error runs from {errors.min():.3g} to {errors.max():.3g}"
    if errors.max() < 1.1 * errors.min():
        return f"{spread}: here the start hardly matters."
    return (
        f"{spread}, on the same data. Only the start differs, so one run says little about a size."
    )


def _pick(settings: Starts, gesture: Gesture) -> Starts:
    runs = next(_runs(settings))
    if not runs.errors.size:
        return settings
    low, top = _limits(runs.errors, known_noise(settings))
    across = (_places(len(runs.errors)) - gesture.end[0]) / len(SIZES)
    up = (np.minimum(runs.errors, top) - gesture.end[1]) / (top - low)
    chosen = np.hypot(across, up).argmin()
    return replace(settings, rank=1 + int(np.flatnonzero(runs.ranking == chosen)[0]))


def reproduce(
    x: Array,
    t: Array,
    held: tuple[Array, Array],
    decay: float,
    variance: float,
    starts: int,
    seed: int,
    scale: float,
) -> dict[str, float]:
    errors = [
        scale * float(rms_error(*fit, *held))
        for start in range(starts)
        for fit in one_start(x, t, decay, variance, seed, start)
    ]
    return {"best": min(errors), "median": float(np.median(errors)), "worst": max(errors)}


def _script(s: Starts) -> partial[dict[str, float]]:
    given = data(s)
    arrays = given.x, given.t, (given.held_x, given.held_t)
    return partial(reproduce, *arrays, s.decay, s.variance, s.starts, s.seed, given.scale)


VIEW = View(
    name="starts",
    title="Many starts",
    settings=Starts,
    scene=scene,
    main=("rank", "decay", "variance", "size"),
    gestures={"errors": Action("Click a run to see it", _pick)},
    after=REGENERATE,
    script=_script,
    presets=(
        Preset(
            "Fig. 5.10",
            "Thirty starts for each size, drawn with variance 10. The spread within one size rivals the "
            "differences between sizes, and the winning size changes with the data: press New seed.",
            Starts(size=10),
        ),
        Preset(
            "Failure: the unluckiest start",
            "The worst of 300 runs on the same points. Without decay, nothing holds a network down where "
            "it has no data, so a fit can go anywhere between the points or beyond them.",
            Starts(rank=MOST_STARTS * len(SIZES)),
        ),
        Preset(
            "With decay",
            "Decay pulls nearly every start to the same function. Once there are enough units, neither "
            "the size nor the start matters much.",
            Starts(decay=0.01),
        ),
    ),
)
