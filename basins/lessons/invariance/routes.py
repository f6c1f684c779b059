"""Five digit classifiers: a plain one, and one for each route to invariance."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.ndimage import zoom

from engine import warps
from engine.arrays import Array, Integers
from engine.feedforward import RELU, Categorical, DataError, Network, predict
from engine.feedforward.convolution import convolutional_network
from engine.feedforward.resampled import ResampledError
from engine.feedforward.tangent import TangentPenalty
from engine.objectives import Objective, WeightDecay
from engine.optimisers import Adam
from engine.optimisers.rounds import in_rounds
from engine.randomness import random

SIDE = 16


class Recipe(NamedTuple):
    """A route, with the options that it reads."""

    route: str
    seed: int
    strength: float = 0.0  # λ
    blur: float = 0.0
    angle: float = 0.0  # the largest in the augmented data
    shift: float = 0.0
    maps: int = 0
    window: int = 0


@dataclass(frozen=True, eq=False)
class Classifier:
    network: Network
    w: Array
    prepare: Callable[[Array], Array]
    progress: float = 0.0

    def inputs(self, images: Array) -> Array:
        return as_rows(self.prepare(images))

    def probabilities(self, images: Array) -> Array:
        x = self.inputs(images)
        parts = np.array_split(x, len(x) // 25 + 1)  # so that feature maps stay in the cache
        return np.vstack([predict(self.network, self.w, part, Categorical()) for part in parts])

    def accuracy(self, images: Array, labels: Integers) -> float:
        return float(np.mean(self.probabilities(images).argmax(axis=1) == labels))


def as_rows(images: Array) -> Array:
    return images.reshape(*images.shape[:-2], SIDE * SIDE)


def with_margin(images: Array) -> Array:
    """8 × 8 digits enlarged to 12 × 12, on a 16 × 16 canvas that leaves them room to move."""
    stretch = zoom(np.eye(8), (1.5, 1), order=1)
    return np.pad(stretch @ images @ stretch.T, ((0, 0), (2, 2), (2, 2)))


def contrast(images: Array) -> Array:
    """Each pixel less its surroundings. On raw ink, many filters learn to find only blank paper.

    The gain sharpens the smooth maximum.
    """
    return 8 * (images - warps.blurred(images, 2, wrap=True))


def train(recipe: Recipe, images: Array, labels: Integers) -> Iterator[Classifier]:
    """The classifier before training, and after each round of it."""
    route, t, rng = recipe.route, np.eye(10)[labels], random(recipe.seed, "training")
    network = Network.dense(SIDE * SIDE, 40, 10)
    prepare: Callable[[Array], Array] = partial(warps.blurred, width=recipe.blur)
    objective: Objective
    if route == "augmentation":
        network, prepare = Network.dense(SIDE * SIDE, 40, 10, activation=RELU), np.asarray
        objective = ResampledError(
            network,
            Categorical(),
            images,
            t,
            lambda x, rng: warps.jostled(x, recipe.angle, recipe.shift, rng),
        )
        adam, rounds, steps, decay = Adam(0.02, 64), 24, 45, 0.05
    elif route == "convolution":
        network = convolutional_network(SIDE, 7, recipe.maps, 10, recipe.window)
        prepare = contrast
        objective = ResampledError(network, Categorical(), prepare(images), t, monitored=1)
        adam, rounds, steps, decay = Adam(0.02, 16), 20, 22, 0.3
    elif route == "tangent":
        x = prepare(images)
        objective = DataError(network, Categorical(), as_rows(x), t)
        tau = as_rows(warps.rigid_tangents(x))
        objective += TangentPenalty(network, as_rows(x), tau, recipe.strength)  # (5.127)
        adam, rounds, steps, decay = Adam(0.03), 8, 25, 0.01
    else:
        prepare = warps.upright if route == "features" else np.asarray
        objective = DataError(network, Categorical(), as_rows(prepare(images)), t)
        adam, rounds, steps, decay = Adam(0.02), 2, 50, 0.1
    start = Classifier(network, network.initial_weights(rng), prepare)
    yield start
    run = in_rounds(objective + WeightDecay(decay), adam, start.w, rounds, steps, rng)
    for done, w in enumerate(run, 1):
        yield replace(start, w=w, progress=done / rounds)
