"""The experiment in plain numbers, for the views and their scripts alike."""

from typing import Any

import numpy as np

from engine.arrays import Array
from engine.feedforward import DataError, Gaussian, Network, predict
from engine.feedforward.mixture_density import MixtureDensity
from engine.feedforward.soft_sharing import SoftSharing
from engine.feedforward.teacher import examples, teacher_weights
from engine.objectives import WeightDecay
from engine.optimisers import Adam, LevenbergMarquardt, Trajectory, minimise
from engine.randomness import random

DECAY_STEPS, SHARING_STEPS = 24, 120
HELD_OUT = 400


def teacher_of(clustered: bool, seed: int) -> Array:
    return teacher_weights(random(seed, "teacher"), clustered=clustered)


def taught(
    clustered: bool, size: int, noise: float, seed: int
) -> tuple[Array, Array, Array, Array]:
    """x and t to train on, then x and t to hold out."""
    teacher = teacher_of(clustered, seed)
    x, t = examples(teacher, size, noise, random(seed, "data"))
    return x, t, *examples(teacher, HELD_OUT, noise, random(seed, "held out"))


def student(x: Array, t: Array, hidden: int, noise: float) -> DataError:
    return DataError(Network.dense(x.shape[1], hidden, 1), Gaussian(1 / noise**2), x, t)


def decay(error: DataError, alpha: float, seed: int) -> Trajectory:
    start = error.network.initial_weights(random(seed, "start"), scale=0.5)
    return minimise(error + WeightDecay(alpha), LevenbergMarquardt(), start, DECAY_STEPS)


def share(
    error: DataError, w: Array, strength: float, components: int, floor: float
) -> tuple[SoftSharing, Trajectory]:
    """Adam's long strides carry weights between components, where cautious steps leave them stuck."""
    objective = SoftSharing(error, MixtureDensity(components, floor=floor), strength)
    return objective, minimise(objective, Adam(0.15), objective.start(w), SHARING_STEPS)


def rms_error(network: Network, w: Array, x: Array, t: Array) -> Array:
    return np.sqrt(np.square(predict(network, w, x)[..., 0] - t).mean(axis=-1))


def compare(
    x: Array,
    t: Array,
    held_x: Array,
    held_t: Array,
    hidden: int,
    noise: float,
    alpha: float,
    strength: float,
    components: int,
    floor: float,
    seed: int,
    scale: float = 1.0,
) -> dict[str, float]:
    """Both held-out RMS errors, in units where the targets are `scale` times these."""
    error = student(x, t, hidden, noise)
    decayed = decay(error, alpha, seed).final
    objective, run = share(error, decayed, strength, components, floor)
    shared, _ = objective.split(run.final)
    return {
        "decay_error": scale * float(rms_error(error.network, decayed, held_x, held_t)),
        "sharing_error": scale * float(rms_error(error.network, shared, held_x, held_t)),
    }


def compare_on_a_teacher(
    clustered: bool, size: int, noise: float, seed: int, **model: Any
) -> dict[str, float]:
    x, t, held_x, held_t = taught(clustered, size, noise, seed)
    return compare(x, t, held_x, held_t, noise=noise, seed=seed, **model)
