"""The two-class data, and the evidence's classifier, that the last two views share."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from basins.caching import cached, resumable
from basins.figures import Axis, Mark, contours, heatmap, points
from basins.lessons.evidence.regression import MADE_UP
from basins.own_data import OwnData, WithClasses, own_data
from basins.settings import choice, count
from engine.arrays import Array
from engine.class_mixtures import ONE_AGAINST_TWO, RIPLEY
from engine.feedforward import Bernoulli, Network
from engine.feedforward.evidence import BayesianFit, evidence_rounds
from engine.objectives import grid
from engine.randomness import random

MIXTURES = {"book": ONE_AGAINST_TWO, "ripley": RIPLEY}
ROUNDS = 8
# From a much weaker prior the first fit chases single points, and the loop can stay in that mode.
FIRST_ALPHA = 0.3
CELLS = 81
REACH = 3  # of the picture, in standard deviations of the inputs
AXES = Axis("Input x₁", (-REACH, REACH)), Axis("Input x₂", (-REACH, REACH))


@dataclass(frozen=True)
class Classes(WithClasses):
    problem: str = choice(
        "Classes",
        "book",
        {"book": "As in the book", "ripley": "Ripley's"},
        "The mixture of Gaussians that makes the points. The inputs are standardised.",
        when=MADE_UP,
    )
    size: int = count("Data points", 200, 10, 300, "How many points are generated.", when=MADE_UP)
    hidden: int = count("Hidden units", 8, 1, 12, "The number of tanh units.")


@dataclass(frozen=True, eq=False)
class Labelled:
    """Standardised inputs with 0/1 targets, and the plane that they are drawn on."""

    x: Array
    t: Array
    held_x: Array
    held_t: Array
    axes: tuple[Axis, ...] = AXES
    names: tuple[str, ...] = ("t = 0", "t = 1")
    true_log_odds: Callable[[Array], Array] | None = None
    own: OwnData | None = None

    @cached_property
    def sides(self) -> tuple[Array, Array]:
        across, up = (np.linspace(*axis.limits, CELLS) for axis in self.axes)
        return across, up

    @cached_property
    def plane(self) -> Array:
        return grid(*self.sides).reshape(-1, 2)

    @cached_property
    def least_error(self) -> float:
        if self.true_log_odds is None:
            return np.nan
        return float(np.mean((self.true_log_odds(self.held_x) > 0) != self.held_t))

    @cached_property
    def optimal(self) -> list[Mark]:
        if self.true_log_odds is None:
            return []
        return [self.level(self.true_log_odds(self.plane), 0, "Optimal", "truth", 3, "dash")]

    def level(
        self, z: Array, at: ArrayLike, name: str, colour: str, width: float, dash: str = "solid"
    ) -> Mark:
        """Level lines of values on `plane`."""
        return contours(
            *self.sides, z.reshape(CELLS, CELLS), at, name, colour, width=width, dash=dash
        )

    def shading(self, probability: Array) -> Mark:
        return heatmap(*self.sides, probability.reshape(CELLS, CELLS), "p", "classes", (0, 1))

    def marks(self, size: int) -> list[Mark]:
        zeros, ones = self.x[self.t == 0], self.x[self.t == 1]
        return [
            points(zeros[:, 0], zeros[:, 1], self.names[0], "rival", symbol="square", size=size),
            points(ones[:, 0], ones[:, 1], self.names[1], "fit", size=size),
        ]


def data(settings: Classes) -> Labelled:
    """The same object for the same data, so that it can key a cache."""
    own = own_data(settings, inputs=2, classes=2)
    return _from_table(own) if own else _generated(settings.problem, settings.size, settings.seed)


@cached
def _from_table(own: OwnData) -> Labelled:
    axes = tuple(
        replace(each.axis(), limits=(min(low, -REACH), max(high, REACH)))
        for each in own.inputs
        for low, high in [each.padded(0.03)]
    )
    return Labelled(own.x, own.t, own.held_x, own.held_t, axes, own.labels, own=own)


@cached
def _generated(problem: str, size: int, seed: int) -> Labelled:
    mixture = MIXTURES[problem]
    x, t = mixture.sample(size, random(seed, "data"))
    held_x, held_t = mixture.sample(3000, random(seed, "held out"))
    centre, scale = held_x.mean(axis=0), held_x.std(axis=0)
    return Labelled(
        (x - centre) / scale,
        t,
        (held_x - centre) / scale,
        held_t,
        true_log_odds=lambda standardised: mixture.log_odds(centre + scale * standardised),
    )


def classifier_rounds(x: Array, t: Array, hidden: int, seed: int) -> Iterator[BayesianFit]:
    network = Network.dense(2, hidden, 1)
    start = network.initial_weights(random(seed, "start"))
    return evidence_rounds(network, Bernoulli(), x, t, FIRST_ALPHA, start, rounds=ROUNDS, steps=25)


@resumable
def chosen(labelled: Labelled, hidden: int, seed: int) -> Iterator[tuple[BayesianFit, float]]:
    """Each round's classifier, and the share of the rounds done."""
    for done, result in enumerate(classifier_rounds(labelled.x, labelled.t, hidden, seed), 1):
        yield result, done / ROUNDS
