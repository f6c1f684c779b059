"""The two-class data, and the evidence's classifier, that the last two views share."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from basins.caching import cached, resumable
from basins.figures import Axis, Mark, heatmap, points
from basins.settings import Settings, choice, count
from engine.arrays import Array
from engine.class_mixtures import ONE_AGAINST_TWO, RIPLEY
from engine.feedforward import Bernoulli, Network
from engine.feedforward.evidence import BayesianFit, evidence_rounds
from engine.objectives import grid
from engine.randomness import random

MIXTURES = {"book": ONE_AGAINST_TWO, "ripley": RIPLEY}
ROUNDS = 8
SIDE = np.linspace(-3, 3, 81)
PLANE = grid(SIDE, SIDE).reshape(-1, 2)
AXES = Axis("Input x₁", (-3, 3)), Axis("Input x₂", (-3, 3))


@dataclass(frozen=True)
class Classes(Settings):
    problem: str = choice(
        "Classes",
        "book",
        {"book": "As in the book", "ripley": "Ripley's"},
        "The mixture of Gaussians that makes the points. The inputs are standardised.",
    )
    size: int = count("Data points", 200, 10, 300, "How many points are generated.")
    hidden: int = count("Hidden units", 8, 1, 12, "The number of tanh units.")


@dataclass(frozen=True, eq=False)
class Labelled:
    """Standardised inputs with 0/1 targets, and the true log odds."""

    x: Array
    t: Array
    held_x: Array
    held_t: Array
    true_plane: Array
    least_error: float


def data(settings: Classes) -> Labelled:
    """The same object for the same data, so that it can key a cache."""
    return _generated(settings.problem, settings.size, settings.seed)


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
        on_plane(mixture.log_odds(centre + scale * PLANE)),
        float(np.mean((mixture.log_odds(held_x) > 0) != held_t)),
    )


def classifier_rounds(x: Array, t: Array, hidden: int, seed: int) -> Iterator[BayesianFit]:
    network = Network.dense(2, hidden, 1)
    start = network.initial_weights(random(seed, "start"))
    return evidence_rounds(network, Bernoulli(), x, t, 0.01, start, rounds=ROUNDS, steps=25)


@resumable
def chosen(labelled: Labelled, hidden: int, seed: int) -> Iterator[tuple[BayesianFit, float]]:
    """Each round's classifier, and the share of the rounds done."""
    for done, result in enumerate(classifier_rounds(labelled.x, labelled.t, hidden, seed), 1):
        yield result, done / ROUNDS


def on_plane(values: Array) -> Array:
    return values.reshape(len(SIDE), len(SIDE))


def shading(probability: Array) -> Mark:
    return heatmap(SIDE, SIDE, on_plane(probability), "p(t = 1)", "classes", (0, 1))


def data_marks(labelled: Labelled, size: int = 7) -> list[Mark]:
    zeros, ones = labelled.x[labelled.t == 0], labelled.x[labelled.t == 1]
    return [
        points(zeros[:, 0], zeros[:, 1], "t = 0", "rival", symbol="square", size=size),
        points(ones[:, 0], ones[:, 1], "t = 1", "fit", size=size),
    ]
