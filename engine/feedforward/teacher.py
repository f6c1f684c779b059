"""Data made by a known network, so that a student's weights have a truth to be set beside."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from engine.arrays import Array
from engine.feedforward.derivatives import predict
from engine.feedforward.network import Network

TEACHER = Network.dense(10, 3, 1)


def teacher_weights(rng: np.random.Generator, *, clustered: bool) -> Array:
    """Each weight is −1, 0 or 1, or else Gaussian with the same variance. Every unit counts."""
    size = TEACHER.size
    w = (
        rng.integers(-1, 2, size).astype(np.float64)
        if clustered
        else rng.normal(0, (2 / 3) ** 0.5, size)
    )
    outgoing = TEACHER.matrices(w)[1][0, 1:]
    outgoing[:] = rng.choice([-1, 1], len(outgoing))
    return w


def examples(w: Array, count: int, noise: float, rng: np.random.Generator) -> tuple[Array, Array]:
    """Gaussian inputs (N, 10), and the teacher's outputs (N,) with Gaussian noise."""
    draws = rng.standard_normal((count, TEACHER.inputs + 1))
    x = draws[:, 1:]
    return x, predict(TEACHER, w, x)[:, 0] + noise * draws[:, 0]


def unit_rows(network: Network, w: Array) -> Array:
    """A row for each hidden unit, (..., M, D + 2): its bias, its weights in, and its weight out."""
    first, second = network.matrices(w)
    return np.concatenate([first, second[..., 0, 1:, None]], axis=-1)


def matched(rows: Array, final: Array, teacher: Array) -> Array:
    """`rows` reordered and negated so that `final` resembles `teacher`, with the spare units last.

    Neither change alters the function that tanh units compute (section 5.1.1).
    """
    likeness = teacher @ final.T
    which, partners = linear_sum_assignment(np.abs(likeness), maximize=True)
    signs = np.ones(len(final))
    signs[partners] = np.where(likeness[which, partners] < 0, -1, 1)
    order = np.concatenate([partners, np.setdiff1d(np.arange(len(final)), partners)])
    return (signs[:, None] * rows)[..., order, :]
