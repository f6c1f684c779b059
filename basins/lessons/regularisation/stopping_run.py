"""A long run of gradient descent, and at each checkpoint the weight decay that should match it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.early_stopping import matching_decay, parameters_after, parameters_under
from engine.feedforward import DataError, Gaussian, Network
from engine.objectives import Quadratic
from engine.optimisers import GradientDescent, LevenbergMarquardt, Stop, minimise, stability_limit
from engine.randomness import random

CHECKPOINTS = 110


class Checkpoint(NamedTuple):
    step: int
    decay: float
    weights: Array  # (2, W): by descent, and by decay
    parameters: tuple[float, float]  # their effective numbers


def checkpoints(
    x: Array, t: Array, hidden: int, share: float, steps: int, towards: str, seed: int
) -> Iterator[Checkpoint]:
    """`share` is the learning rate, as a share of the stability limit at the start.

    If descent diverges, the checkpoints end early.
    """
    network = Network.dense(1, hidden, 1)
    error = DataError(network, Gaussian(), x, t)
    # Steep hidden units and a faint second layer: the network starts near y = 0, free to bend.
    scales = np.array([10.0, 0.1])[network.layer_of_weight()]
    w = start = scales * network.initial_weights(random(seed, "start"))
    rate = share * stability_limit(error.gauss_newton(start))
    centre, ceiling = start * (towards == "start"), 1e3 * max(1.0, float(error.value(start)))
    done = 0
    for step in np.unique(np.geomspace(1, steps, CHECKPOINTS).round().astype(int)).tolist():
        run = minimise(error, GradientDescent(rate), w, step - done, tolerance=0)
        if done and (run.stop is Stop.DIVERGED or run.values[-1] > ceiling):
            return
        w, done, decay = run.final, step, float(matching_decay(rate, step))
        penalty = Quadratic(centre, 0.0, np.zeros(len(w)), decay * np.eye(len(w)))
        decayed = minimise(error + penalty, LevenbergMarquardt(), w, 30, tolerance=1e-4).final
        parameters = (
            parameters_after(error.gauss_newton(w), rate, step),
            parameters_under(error.gauss_newton(decayed), decay),
        )
        yield Checkpoint(step, decay, np.array([w, decayed]), parameters)


def split(x: Array, t: Array, validation: int) -> tuple[tuple[Array, Array], tuple[Array, Array]]:
    """Held-out points as a validation set, from their first half, and a test set, their second."""
    half = len(x) // 2
    used = min(validation, half)
    return (x[:used], t[:used]), (x[half:], t[half:])
