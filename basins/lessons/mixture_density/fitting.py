"""The data and the two fits that the one-dimensional views share."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np

from basins.caching import cached, resumable
from basins.figures import Axis
from basins.lesson import Action, Gesture
from basins.lessons.mixture_density import experiment
from basins.lessons.mixture_density.replay import Moment
from basins.own_data import GENERATED, OwnData, WithTable, own_data
from basins.settings import count, slider, toggle
from engine.arrays import Array
from engine.feedforward.density_fitting import PlainNetwork
from engine.inverse_problems import FoldedCurve
from engine.optimisers import Trajectory

STEPS = 16
MOST_POINTS = 600
INSTALMENT, STEP_OVERHEAD = 150_000_000, 500_000  # in multiplications
MADE_UP = {"data": GENERATED}
BOOK: dict[str, Any] = {"fold": 0.3, "noise": 0.1, "hidden": 5}  # as in Figs. 5.19 to 5.21


@dataclass(frozen=True)
class Fitting(WithTable):
    fold: float = slider(
        "Fold",
        0.4,
        0,
        0.6,
        "The c in x = t + c sin 2πt. Past 0.16 the curve doubles back.",
        step=0.005,
        when=MADE_UP,
    )
    components: int = count("Components K", 3, 1, 6, "The number of Gaussians in the mixture.")
    hidden: int = count("Hidden units", 6, 1, 12, "The number of tanh units, in both networks.")
    noise: float = slider(
        "Noise",
        0.06,
        0.01,
        0.25,
        "Each x is moved by up to this much, either way.",
        step=0.002,
        when=MADE_UP,
    )
    size: int = count(
        "Data points",
        300,
        10,
        MOST_POINTS,
        "How many points are generated.",
        log=True,
        when=MADE_UP,
    )
    alpha: float = slider(
        "Prior precision α", 1, 1e-3, 100, "Larger α keeps π, μ and σ smoother.", log=True
    )
    steps: int = count("Training steps", STEPS, 1, 300, "Damped Fisher steps.", log=True)
    floored: bool = toggle("Keep σ above a floor", True, "Without it, σ = exp(a) as in the book.")
    rounding: float = slider(
        "Round targets to",
        0,
        0,
        0.2,
        "Ties the training targets, as a coarse instrument would.",
        step=0.005,
        when=MADE_UP,
    )


@dataclass(frozen=True)
class Slicing(Fitting):
    slice: float = slider("Slice", 0.55, 0, 1, "Where p(t | x) is cut, across the range of x.")


@dataclass(frozen=True, eq=False)
class Problem:
    """Points to train on and points held out. `curve` is the truth, where that is known."""

    x: Array
    t: Array
    held_x: Array
    held_t: Array
    x_axis: Axis
    t_axis: Axis
    span: tuple[float, float]  # of x, for the slice
    grid: Array  # the x at which curves are drawn
    curve: FoldedCurve | None = None
    own: OwnData | None = None  # then all the arrays are standardised, and the axes hold the units

    @property
    def scale(self) -> float:
        """The targets' own units in one unit of `t`."""
        return self.t_axis.units.scale

    @property
    def scored_on(self) -> str:
        """A table with no rows to spare is scored on those that were fitted."""
        return "Training" if self.held_t is self.t else "Held-out"

    def cut(self, settings: Slicing) -> Array:
        """The slice's x, as an array of one."""
        return np.interp([settings.slice], (0, 1), self.span)

    @cached_property
    def true_nll(self) -> float:
        if self.curve is None:
            return np.nan
        return -float(np.log(self.curve.density(self.held_x, self.held_t)).mean())


def problem(settings: Fitting) -> Problem:
    if own := own_data(settings, most=MOST_POINTS):
        return _from_table(own)
    return _generated(
        settings.fold, settings.noise, settings.size, settings.rounding, settings.seed
    )


@cached
def _from_table(own: OwnData) -> Problem:
    x, t, (variable,) = own.x[:, 0], own.t, own.inputs
    held_x, held_t = (own.held_x[:, 0], own.held_t) if len(own.held_t) else (x, t)
    axes, grid = (variable.axis(0.02), own.target.axis()), np.linspace(*variable.limits, 241)
    return Problem(x, t, held_x, held_t, *axes, variable.limits, grid, own=own)


@cached
def _generated(fold: float, noise: float, size: int, rounding: float, seed: int) -> Problem:
    curve = FoldedCurve(fold, noise)
    axes = Axis("Input x", (-0.1, 1.1)), Axis("Target t", (-0.1, 1.1))
    grid = np.linspace(*axes[0].limits, 241)
    return Problem(*experiment.folded_data(curve, size, rounding, seed), *axes, (0, 1), grid, curve)


def script(settings: Fitting) -> partial[dict[str, float]]:
    def named(source: object, *names: str) -> dict[str, Any]:
        return {name: getattr(source, name) for name in names}

    data = problem(settings)
    model = named(settings, "components", "hidden", "alpha", "floored", "steps", "seed")
    if data.own:
        return partial(
            experiment.compare, **named(data, "x", "t", "held_x", "held_t", "scale"), **model
        )
    generator = named(settings, "fold", "noise", "size", "rounding")
    return partial(experiment.compare_on_the_fold, **generator, **model)


def moments(settings: Fitting) -> Iterator[Moment]:
    s = settings
    return _trained(problem(s), s.components, s.hidden, s.alpha, s.floored, s.steps, s.seed)


@resumable
def _trained(
    data: Problem, components: int, hidden: int, alpha: float, floored: bool, steps: int, seed: int
) -> Iterator[Moment]:
    model = experiment.mixture_network(data.x, data.t, components, hidden, alpha, floored, seed)
    plain = _least_squares(data, hidden, alpha, steps, seed)
    # A draft takes as long to draw as ten small steps, so cheap runs have fewer.
    every = max(STEPS + 1, INSTALMENT // (len(data.x) * len(model.start) ** 2 + STEP_OVERHEAD))
    return (Moment(model, run, *plain) for run in model.train(steps, every=every))


@cached
def _least_squares(
    data: Problem, hidden: int, alpha: float, steps: int, seed: int
) -> tuple[PlainNetwork, Trajectory]:
    return experiment.least_squares(data.x, data.t, hidden, alpha, steps, seed)


S = TypeVar("S", bound=Slicing)


def _move_slice(settings: S, gesture: Gesture) -> S:
    share = np.interp(gesture.end[0], problem(settings).span, (0, 1))
    return replace(settings, slice=round(float(share), 3))


MOVE_SLICE: Action[Any] = Action("Drag the slice", _move_slice)
