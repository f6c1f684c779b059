"""Clock times for Hv, measured on the computer that runs Basins.

This is the one step of any scene that does not follow from its settings. It is cached, so that
the picture holds still until it is measured again.
"""

import time
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from basins.caching import resumable
from engine.arrays import Array
from engine.feedforward import DataError, Gaussian, Network
from engine.feedforward.hessians import block_hessian
from engine.randomness import random
from engine.synthetic import noisy_sinusoid

LADDER = (1, 2, 4, 8, 16, 32, 64, 128)  # hidden units
ENOUGH_SECONDS = 0.03  # of repeats, for one time
MOST_REPEATS = 9


def problem(hidden: int, size: int, seed: int) -> tuple[DataError, Array, Array]:
    """An error, untrained weights and a random direction of length one."""
    network = Network.dense(1, hidden, 1)
    error = DataError(network, Gaussian(), *noisy_sinusoid(size, 0.15, random(seed, "data")))
    v = random(seed, "direction").standard_normal(network.size)
    return error, network.initial_weights(random(seed, "start")), v / np.linalg.norm(v)


@resumable
def timings(size: int, trial: int) -> Iterator[Array]:
    """Seconds for each of `_jobs` (columns) on each rung (rows). NaN until it is measured."""
    seconds = np.full((len(LADDER), 4), np.nan)
    yield seconds.copy()
    for row, hidden in enumerate(LADDER):
        for column, job in enumerate(_jobs(*problem(hidden, size, 0))):
            seconds[row, column] = _best_time(job)
            yield seconds.copy()


def _jobs(error: DataError, w: Array, v: Array) -> Sequence[Callable[[], Array]]:
    return (
        lambda: error.gradient(w),
        lambda: error.hessian_times(w, v),
        lambda: block_hessian(error, w) @ v,
        lambda: error.hessian(w) @ v,
    )


def _best_time(job: Callable[[], Array]) -> float:
    """The least of several tries, since other work on the computer can only add to a time."""
    tries: list[float] = []
    while len(tries) < MOST_REPEATS and sum(tries) < ENOUGH_SECONDS:
        start = time.perf_counter()
        job()
        tries.append(time.perf_counter() - start)
    return min(tries)
