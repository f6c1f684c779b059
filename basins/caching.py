"""Remembered steps of a scene, so that a display option never retrains.

The caches are bounded and shared by all visitors. Arguments must be hashable, and what comes
back must not be changed.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache, wraps
from threading import Lock
from typing import Generic, ParamSpec, TypeVar, cast

P = ParamSpec("P")
T = TypeVar("T")

ENTRIES = 12


def cached(step: Callable[P, T]) -> Callable[P, T]:
    return cast(Callable[P, T], lru_cache(ENTRIES)(step))


def resumable(steps: Callable[P, Iterator[T]]) -> Callable[P, Iterator[T]]:
    """`cached` for a generator of improving results: a later call starts from the latest one."""

    @cached
    def shared(*args: P.args, **kwargs: P.kwargs) -> _SharedRun[T]:
        return _SharedRun(steps(*args, **kwargs))

    @wraps(steps)
    def follow(*args: P.args, **kwargs: P.kwargs) -> Iterator[T]:
        return shared(*args, **kwargs).follow()

    return follow


class _SharedRun(Generic[T]):
    def __init__(self, steps: Iterator[T]) -> None:
        self._steps, self._lock = steps, Lock()
        self._latest: list[T] = []
        self._count = 0
        self._failure: Exception | None = None

    def follow(self) -> Iterator[T]:
        seen = 0
        while True:
            with self._lock:
                if seen == self._count and not self._advance():
                    return
                seen, (latest,) = self._count, self._latest
            yield latest

    def _advance(self) -> bool:
        # A generator that has raised looks finished, so its failure is kept for later followers.
        if self._failure:
            raise self._failure
        try:
            self._latest = [next(self._steps)]
        except StopIteration:
            return False
        except Exception as failure:
            self._failure = failure
            raise
        self._count += 1
        return True
