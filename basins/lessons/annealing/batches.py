"""Splitting many runs so that the first few come at once, and the rest without long silences."""

FIRST_UPDATES = 300_000


def batch_sizes(runs: int, updates_a_run: int) -> list[int]:
    first = min(runs, max(1, FIRST_UPDATES // updates_a_run))
    return [first, *(min(4 * first, runs - done) for done in range(first, runs, 4 * first))]
