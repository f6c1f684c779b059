"""Basis functions that training can move, against the same number that it cannot."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from basins.caching import resumable
from basins.figures import Axis, Mark, chart, line, lines, points, rule
from basins.frames import Frames
from basins.lesson import Preset, View
from basins.lessons.network import workbench as bench
from basins.lessons.network.workbench import MADE_UP
from basins.own_data import OwnData, WithTable, own_data
from basins.own_data.square import in_the_square
from basins.scene import Figure, Readout, Scene, Timeline
from basins.settings import choice, count, slider
from engine.arrays import Array
from engine.feedforward import DataError, Gaussian, Network, predict
from engine.feedforward.fixed_basis import as_network, even_basis, linear_fit, linear_prediction
from engine.feedforward.sweeps import forward
from engine.objectives import WeightDecay
from engine.optimisers import LevenbergMarquardt, minimise
from engine.randomness import random
from engine.synthetic_targets import blip, noisy_curve

FAMILIES = {"tanh": "tanh steps", "gaussian": "Gaussians", "polynomial": "Polynomials"}
GRID = np.linspace(-1, 1, 241)
COUNTS = tuple(range(1, 13))
DECAY, STEPS = 1e-6, 70


@dataclass(frozen=True)
class Basis(WithTable):
    centre: float = slider(
        "Where the detail is", 0.3, -0.8, 0.8, "The middle of the wiggle.", when=MADE_UP
    )
    spread: float = slider(
        "How wide it is", 0.1, 0.04, 0.5, "From its middle to its peak.", when=MADE_UP
    )
    units: int = count("Basis functions M", 5, 1, COUNTS[-1], "The same number for both.")
    family: str = choice("Fixed ones", "tanh", FAMILIES, "Spread evenly, before seeing the data.")
    noise: float = bench.noise(0.05)
    size: int = count("Data points", 70, 10, 150, "How many points are generated.", when=MADE_UP)


class Problem(NamedTuple):
    """Points to fit, and what to score the fit against: the truth, or a table's held-out rows."""

    x: Array
    t: Array
    test_x: Array
    test_t: Array
    unit: float = 1.0  # of the target

    def miss(self, y: Array) -> Array:
        return self.unit * np.sqrt(np.mean((y - self.test_t) ** 2, axis=-1))


def _own(settings: Basis) -> OwnData | None:
    own = own_data(settings, most=150)
    return own and in_the_square(own)


def problem(settings: Basis) -> Problem:
    if own := _own(settings):
        test_x, test_t = (own.held_x, own.held_t) if len(own.held_t) else (own.x, own.t)
        return Problem(own.x[:, 0], own.t, test_x[:, 0], test_t, own.target.units.scale)
    truth = partial(blip, centre=settings.centre, width=settings.spread)
    x, t = noisy_curve(truth, settings.size, settings.noise, random(settings.seed, "data"))
    return Problem(x[:, 0], t, GRID, truth(GRID))


def learn(x: Array, t: Array, units: int) -> Array:
    """The weights at every step, starting from the best model with fixed tanh units."""
    network, start = as_network(units, x, t, DECAY)
    objective = DataError(network, Gaussian(), x, t) + WeightDecay(DECAY)
    return minimise(objective, LevenbergMarquardt(), start, STEPS).weights


def fixed_fit(given: Problem, family: str, units: int, at: Array) -> Array:
    w = linear_fit(even_basis(family, units, given.x), given.t, DECAY)
    return linear_prediction(even_basis(family, units, at), w)


def fixed_miss(given: Problem, family: str, units: int) -> float:
    return float(given.miss(fixed_fit(given, family, units, given.test_x)))


def learned_miss(given: Problem, units: int, w: Array) -> Array:
    return given.miss(predict(Network.dense(1, units, 1), w, given.test_x)[..., 0])


def reproduce(family: str, units: int, **data: Any) -> dict[str, float]:
    given = Problem(**data)
    learned = learned_miss(given, units, learn(given.x, given.t, units)[-1])
    return {"fixed": fixed_miss(given, family, units), "learned": float(learned)}


@resumable
def _sweep(settings: Basis) -> Iterator[Array]:
    """The network's miss at every size, NaN where it is not yet known."""
    given, misses = problem(settings), np.full(len(COUNTS), np.nan)
    for units in COUNTS:
        misses[units - 1] = learned_miss(given, units, learn(given.x, given.t, units)[-1])
        if units % 3 == 0:
            yield misses.copy()


def scene(settings: Basis) -> Iterator[Scene]:
    given = problem(settings)
    w = learn(given.x, given.t, settings.units)
    yield _scene(settings, w[-1], np.full(len(COUNTS), np.nan))
    for sweep in _sweep(replace(settings, units=1, family="tanh", hide=())):
        yield replace(_scene(settings, w[-1], sweep), progress=float(np.isfinite(sweep).mean()))
    yield replace(_scene(settings, w, sweep), timeline=Timeline("Step", np.arange(len(w))))


def _scene(settings: Basis, w: Array, sweep: Array) -> Scene:
    def shown(values: Array) -> Any:
        return Frames(values, glide=True) if w.ndim > 1 else values

    given, own, units, family = problem(settings), _own(settings), settings.units, settings.family
    signals = forward(Network.dense(1, units, 1), w, GRID[:, None])
    learned, fixed = signals.a[-1][..., 0, :], fixed_fit(given, family, units, GRID)
    miss = shown(learned_miss(given, units, w))
    same, generous = ([fixed_miss(given, family, times * m) for m in COUNTS] for times in (1, 3))
    x_axis = own.inputs[0].axis(0) if own else Axis("Input x", (-1, 1))
    t_axis = own.target.axis(0.2) if own else Axis("Target t", (-1.6, 1.6))
    reference = "the truth" if not own else "held-out rows" if len(own.held_t) else "the data"

    def fit(title: str, y: Any, colour: str) -> Figure:
        marks = [
            points(given.x, given.t, "Data", size=6),
            line(GRID, y, "Fit", colour, width=4),
            points(own.held_x[:, 0], own.held_t, "Held out", "truth", size=6, symbol="diamond")
            if own
            else line(GRID, given.test_t, "Truth", "truth", width=2.5, dash="dot"),
        ]
        return chart(title, replace(x_axis, title=""), t_axis, marks)

    def basis(mark: Mark) -> Figure:
        return chart("Made of these", x_axis, Axis("φ(x)", (-1.1, 1.1)), [mark])

    misses = [
        rule(x=units, colour="focus", dash="solid"),
        line(COUNTS, same, "M fixed", "rival", dash="dash"),
        line(COUNTS, generous, "3M fixed", "extra", dash="dot"),
        line(COUNTS, sweep, "M learned"),
        points(units, same[units - 1], colour="rival", size=13, symbol="square"),
        points(units, miss, colour="fit", size=13),
    ]
    return Scene(
        figures={
            "fixed": fit(f"{units} fixed functions", fixed, "rival"),
            "learned": fit(f"{units} learned functions", shown(learned), "fit"),
            "fixed_basis": basis(
                lines(GRID, even_basis(family, units, GRID).T, colour="rival", width=2)
            ),
            "learned_basis": basis(lines(GRID, shown(signals.z[1]), width=2)),
            "sizes": chart(
                "Miss against size",
                Axis("Basis functions M", (0.5, 12.5)),
                Axis(f"RMS distance from {reference}", (0.005 * given.unit, given.unit), log=True),
                misses,
            ),
        },
        layout="fixed learned sizes / fixed_basis learned_basis sizes",
        columns=(1.25, 1.25, 1),
        rows=(1.7, 1),
        readouts={
            "fixed": Readout(f"Fixed, {units + 1} weights", same[units - 1], colour="rival"),
            "learned": Readout(f"Learned, {3 * units + 1} weights", miss, colour="fit"),
            "generous": Readout(
                f"Fixed, {3 * units + 1} weights", generous[units - 1], colour="extra"
            ),
        },
        message="The network starts as the model with fixed tanh steps, and is then allowed to move them. "
        f"Press play to see where they go. Each readout is an RMS distance from {reference}.",
        data=own,
        results={
            "fits": {
                "x": x_axis.units.restore(GRID),
                "fixed": t_axis.units.restore(fixed),
                "learned": t_axis.units.restore(np.atleast_2d(learned)[-1]),
            }
        },
    )


VIEW = View(
    name="basis",
    title="Learned or fixed",
    settings=Basis,
    scene=scene,
    main=("centre", "spread", "units", "family", "noise"),
    script=lambda s: partial(reproduce, s.family, s.units, **problem(s)._asdict()),
    presets=(
        Preset(
            "Against polynomials",
            "Every polynomial reaches across the whole range, so chasing one sharp detail makes ripples everywhere.",
            Basis(family="polynomial", units=10),
        ),
        Preset(
            "Failure: freedom to fit the noise",
            "The truth is smooth, so fixed functions already do well. The learned ones use their "
            "freedom to chase single noisy points, and end up further from the truth.",
            Basis(spread=0.5, noise=0.3, size=30, units=6),
        ),
    ),
)
