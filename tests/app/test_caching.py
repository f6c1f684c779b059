import weakref

import numpy as np
import pytest

from basins import caching
from basins.caching import cached, resumable
from basins.footprint import footprint

MB = 1_000_000


@pytest.fixture(autouse=True)
def small_store(monkeypatch):
    monkeypatch.setattr(caching, "_store", caching._Store())
    monkeypatch.setattr(caching, "MOST_BYTES", 10 * MB)


def megabytes(count):
    return np.zeros(count * MB, np.uint8)


def alive(references):
    return [index for index, reference in enumerate(references) if reference() is not None]


def test_a_footprint_finds_arrays_behind_views_closures_and_paused_generators():
    def paused(array):
        yield lambda: array

    run, hidden = paused(megabytes(3)), megabytes(2)[:5]
    next(run)
    value = {"run": run, "twice": [hidden, lambda: hidden]}
    assert sum(size for _, size in footprint(value)) == pytest.approx(5 * MB, rel=0.01)


def test_large_results_are_dropped_oldest_first_and_spare_small_ones():
    small, large = cached(lambda seed: np.zeros(9)), cached(lambda seed: megabytes(3))
    kept = small(0)
    made = [weakref.ref(large(seed)) for seed in range(8)]
    assert alive(made) == [5, 6, 7]
    assert small(0) is kept


def test_a_step_keeps_its_most_recently_used_entries():
    step = cached(lambda seed: np.zeros(9))
    made = [weakref.ref(step(seed)) for seed in range(caching.ENTRIES)]
    step(0), step("one more")
    assert alive(made) == [0, *range(2, caching.ENTRIES)]


def test_a_block_that_entries_share_counts_once():
    table = megabytes(8)
    step = cached(lambda seed: table[seed:])
    made = [weakref.ref(step(seed)) for seed in range(20)]
    assert len(alive(made)) == 20


def test_a_run_is_weighed_as_it_grows_and_finishes_even_past_the_limit():
    @resumable
    def growing(seed):
        for size in range(1, 14):
            yield megabytes(size)

    *_, first = growing(0)
    assert len(first) == 13 * MB
    assert next(growing(0)) is first
    first = weakref.ref(first)
    list(growing(1))
    assert first() is None
