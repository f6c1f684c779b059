"""Experiments repeated over many loads, of which a slider picks one to look at."""

from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np

from basins.caching import resumable
from engine.arrays import Array

K = TypeVar("K")
T = TypeVar("T")

Sweep = Callable[[K, tuple[int, ...], int], Iterator[tuple[dict[int, T], float]]]


def nearest(counts: tuple[int, ...], wanted: float) -> int:
    return min(counts, key=lambda count: abs(count - wanted))


def distinct(counts: Array) -> tuple[int, ...]:
    return tuple(np.unique(np.maximum(1, np.round(counts)).astype(int)).tolist())


def over_loads(experiment: Callable[[K, int], T]) -> Sweep[K, T]:
    """Yields the results so far, by number of patterns, and the share done.

    The picked load is in every yield. Moving it restarts nothing, and is free once it is reached.
    """

    @resumable
    def ascending(key: K, counts: tuple[int, ...]) -> Iterator[dict[int, T]]:
        done: dict[int, T] = {}
        yield done
        for count in counts:
            done = done | {count: experiment(key, count)}
            yield done

    def sweep(key: K, counts: tuple[int, ...], picked: int) -> Iterator[tuple[dict[int, T], float]]:
        early: dict[int, T] = {}
        for done in ascending(key, counts):
            if picked not in done and not early:
                early = {picked: experiment(key, picked)}
            yield dict(sorted((early | done).items())), len(done) / len(counts)

    return sweep
