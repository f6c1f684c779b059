"""Repeatable randomness."""

import numpy as np


def random(seed: int, purpose: str) -> np.random.Generator:
    """A stream for each purpose, so that drawing more of one thing leaves the others alone."""
    return np.random.default_rng([seed, *purpose.encode()])
