"""Several slow computations in one scene."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def side_by_side(runs: Iterable[Iterator[T]]) -> Iterator[list[T]]:
    """Every run's latest result, at once and then after each step. They finish in turn."""
    runs = list(runs)
    latest = [next(run) for run in runs]
    yield list(latest)
    for index, run in enumerate(runs):
        for latest[index] in run:
            yield list(latest)
