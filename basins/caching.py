"""Remembered steps of a scene, so that a display option never retrains.

The caches are shared by all visitors, and bounded in entries and in bytes. Arguments must be
hashable, and what comes back must not be changed.
"""

from collections import Counter, OrderedDict
from collections.abc import Callable, Hashable, Iterator
from functools import partial, wraps
from threading import Lock
from typing import Any, Generic, ParamSpec, TypeVar

from basins.footprint import Block, footprint

P = ParamSpec("P")
T = TypeVar("T")

ENTRIES = 60  # for each step: a class's worth
MOST_BYTES = 250_000_000  # for all steps together


class _Shelf:
    """One step's results, the least recently used first."""

    def __init__(self) -> None:
        self.entries: OrderedDict[Hashable, tuple[Any, set[Block]]] = OrderedDict()
        self.size = 0


class _Store:
    """Room is made on the heaviest shelf, so large results never push out small ones that took long."""

    def __init__(self) -> None:
        self._shelves: list[_Shelf] = []
        self._holders: Counter[Block] = Counter()  # an upload that many entries hold counts once
        self._size, self._lock = 0, Lock()

    def new_shelf(self) -> _Shelf:
        self._shelves.append(_Shelf())
        return self._shelves[-1]

    def get(self, shelf: _Shelf, key: Hashable, compute: Callable[[], T]) -> T:
        with self._lock:
            if found := shelf.entries.get(key):
                shelf.entries.move_to_end(key)
                return found[0]
        value = compute()
        self.put(shelf, key, value)
        return value

    def put(self, shelf: _Shelf, key: Hashable, value: object) -> None:
        blocks = footprint(key) | footprint(value)
        with self._lock:
            if key in shelf.entries:
                self._drop(shelf, key)
            shelf.entries[key] = value, blocks
            self._count(shelf, blocks, +1)
            if len(shelf.entries) > ENTRIES:
                self._drop(shelf, next(iter(shelf.entries)))
            while self._size > MOST_BYTES:
                # The newest entry stays however large, or its scene could never finish.
                spare = [each for each in self._shelves if len(each.entries) > (each is shelf)]
                if not spare:
                    break
                heaviest = max(spare, key=lambda each: each.size)
                self._drop(heaviest, next(iter(heaviest.entries)))

    def _drop(self, shelf: _Shelf, key: Hashable) -> None:
        self._count(shelf, shelf.entries.pop(key)[1], -1)

    def _count(self, shelf: _Shelf, blocks: set[Block], change: int) -> None:
        for block in blocks:
            before = self._holders.pop(block, 0)
            if after := before + change:
                self._holders[block] = after
            self._size += block[1] * (bool(after) - bool(before))
            shelf.size += block[1] * change


_store = _Store()


def cached(step: Callable[P, T]) -> Callable[P, T]:
    shelf = _store.new_shelf()

    @wraps(step)
    def recall(*args: P.args, **kwargs: P.kwargs) -> T:
        return _store.get(shelf, (args, *kwargs.items()), partial(step, *args, **kwargs))

    return recall


def resumable(steps: Callable[P, Iterator[T]]) -> Callable[P, Iterator[T]]:
    """`cached` for a generator of improving results: a later call starts from the latest one."""
    shelf = _store.new_shelf()

    @wraps(steps)
    def follow(*args: P.args, **kwargs: P.kwargs) -> Iterator[T]:
        key = (args, *kwargs.items())
        run = _store.get(shelf, key, lambda: _SharedRun(steps(*args, **kwargs)))
        return run.follow(lambda: _store.put(shelf, key, run))

    return follow


class _SharedRun(Generic[T]):
    def __init__(self, steps: Iterator[T]) -> None:
        self._steps, self._lock = steps, Lock()
        self._latest: list[T] = []
        self._count, self._finished = 0, False
        self._failure: Exception | None = None

    def follow(self, weigh: Callable[[], None]) -> Iterator[T]:
        seen = 0
        while True:
            with self._lock:
                if seen == self._count and not self._advance(weigh):
                    return
                seen, (latest,) = self._count, self._latest
            yield latest

    def _advance(self, weigh: Callable[[], None]) -> bool:
        # A generator that has raised looks finished, so its failure is kept for later followers.
        if self._failure:
            raise self._failure
        if self._finished:
            return False
        try:
            self._latest = [next(self._steps)]
            self._count += 1
        except StopIteration:
            self._finished = True
        except Exception as failure:
            self._failure = failure
            raise
        # Weighing takes longer as a run grows, so it is done each time the run has doubled.
        if self._finished or self._count.bit_count() == 1:
            weigh()
        return not self._finished
