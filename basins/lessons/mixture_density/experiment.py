"""The experiments in plain numbers, for the views and their scripts alike."""

from typing import Any

import numpy as np

from engine.arrays import Array
from engine.feedforward.density_fitting import MixtureNetwork, PlainNetwork
from engine.inverse_problems import FoldedCurve
from engine.optimisers import Trajectory
from engine.randomness import random

HELD_OUT = 1000
PLAIN_STEPS = 30  # at most; least squares has settled long before


def folded_data(
    curve: FoldedCurve, size: int, rounding: float, seed: int
) -> tuple[Array, Array, Array, Array]:
    """x and t to train on, then x and t to hold out."""
    x, t = curve.sample(size, random(seed, "data"), rounding)
    return x, t, *curve.sample(HELD_OUT, random(seed, "held out"))


def mixture_network(
    x: Array, t: Array, components: int, hidden: int, alpha: float, floored: bool, seed: int
) -> MixtureNetwork:
    return MixtureNetwork(x, t, components, hidden, alpha, random(seed, "mixture"), floored)


def least_squares(
    x: Array, t: Array, hidden: int, alpha: float, steps: int, seed: int
) -> tuple[PlainNetwork, Trajectory]:
    plain = PlainNetwork(x, t, hidden, alpha, random(seed, "plain"))
    return plain, plain.fit(min(steps, PLAIN_STEPS))


def compare(
    x: Array,
    t: Array,
    held_x: Array,
    held_t: Array,
    components: int,
    hidden: int,
    alpha: float,
    floored: bool,
    steps: int,
    seed: int,
    scale: float = 1.0,
) -> dict[str, float]:
    """Both networks' held-out NLL, in units where the targets are `scale` times these."""
    model = mixture_network(x, t, components, hidden, alpha, floored, seed)
    plain, plain_run = least_squares(x, t, hidden, alpha, steps, seed)
    return {
        "mixture_nll": float(model.nll(model.fit(steps).final, held_x, held_t) + np.log(scale)),
        "plain_nll": float(plain.nll(plain_run.final, held_x, held_t) + np.log(scale)),
    }


def compare_on_the_fold(
    fold: float, noise: float, size: int, rounding: float, seed: int, **model: Any
) -> dict[str, float]:
    x, t, held_x, held_t = folded_data(FoldedCurve(fold, noise), size, rounding, seed)
    return compare(x, t, held_x, held_t, seed=seed, **model)
