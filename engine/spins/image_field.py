"""Markov random fields on images (PRML section 8.3.3): a spin for each pixel, row by row.

The field at temperature 1 is the posterior over the hidden picture, given the observed one.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from engine.arrays import Array, EngineError, Integers, Mask
from engine.gaussian import log_density
from engine.spins.dynamics import Run, probability_up, run
from engine.spins.model import SpinModel, Spins

POOLED_PIXELS = 20  # how many pixels' worth of the pooled variance each label's variance is given


@lru_cache(8)
def neighbour_pairs(shape: tuple[int, ...]) -> Integers:
    """Each pair of adjacent pixels once, shape (pairs, 2). The edges do not wrap round."""
    pixel = np.arange(shape[0] * shape[1], dtype=np.int32).reshape(shape)
    across = np.column_stack([pixel[:, :-1].ravel(), pixel[:, 1:].ravel()])
    down = np.column_stack([pixel[:-1].ravel(), pixel[1:].ravel()])
    pairs = np.vstack([across, down])
    pairs.flags.writeable = False
    return pairs


def denoising_field(y: Spins, beta: float, eta: float, h: float = 0.0) -> SpinModel:
    """E = h Σ x_i − β Σ x_i x_j − η Σ x_i y_i (8.42), for an observed image y. A missing y_i is 0."""
    pairs = neighbour_pairs(y.shape)
    return SpinModel.from_edges(pairs, np.full(len(pairs), beta), float(eta) * y.ravel() - h)


def matched_trust(flip_probability: float) -> float:
    """The η for which exp(η x_i y_i) is the true likelihood of a pixel flipped this often."""
    if not 0 < flip_probability < 1:
        raise EngineError("With no noise, no finite trust in the data is enough.")
    return 0.5 * float(np.log((1 - flip_probability) / flip_probability))


def flipped(image: Spins, probability: float, rng: np.random.Generator) -> Spins:
    """Each pixel flipped independently. More noise keeps the flips that less noise made."""
    return np.where(rng.random(image.shape) < probability, -image, image)


def label_log_odds(grey: Array, hints: Spins) -> Array:
    """ln p(grey | +1) / p(grey | −1) at each pixel, from a Gaussian fitted to each label's hints."""
    groups = [grey[hints == label] for label in (1, -1)]
    if not all(len(group) for group in groups):
        raise EngineError("Segmenting needs at least one hint for each of the two labels.")
    scatters = [len(group) * group.var() for group in groups]
    pooled = max(sum(scatters) / np.count_nonzero(hints), 1e-4)
    ones, others = (
        log_density(
            grey,
            group.mean(),
            np.sqrt((scatter + POOLED_PIXELS * pooled) / (len(group) + POOLED_PIXELS)),
        )
        for group, scatter in zip(groups, scatters, strict=True)
    )
    return ones - others


def segmentation_field(
    grey: Array, hints: Spins, beta: float, eta: float = 1.0, edges: float = 0.0
) -> SpinModel:
    """(8.42) with half the log odds for y_i. With `edges`, a step in grey weakens the bond across it."""
    pairs = neighbour_pairs(grey.shape)
    steps = np.diff(grey.ravel()[pairs])[:, 0] ** 2
    bonds = beta * np.exp(-edges * steps / max(steps.mean(), 1e-12))
    return SpinModel.from_edges(pairs, bonds, 0.5 * eta * label_log_odds(grey, hints).ravel())


def iterated_conditional_modes(
    model: SpinModel, start: Spins, most_sweeps: int, free: Mask | None = None
) -> Run:
    """Give each pixel in turn its more probable value, until a whole sweep changes nothing."""
    sweeps, unused = min(6, most_sweeps), np.random.default_rng(0)  # T = 0 has no randomness
    while True:
        descent = run(model, start, np.zeros(sweeps), unused, free=free, shuffle=False)
        if sweeps == most_sweeps or (descent.final == descent.states[-2]).all():
            return descent
        sweeps = min(3 * sweeps, most_sweeps)


def running_marginals(model: SpinModel, samples: Spins, settle: int) -> Iterator[Array]:
    """The estimate of each p(x_i = +1 | y) after each Gibbs sample, leaving out the first `settle`.

    It averages p(x_i = +1 | the rest), which has the same mean as x_i's own count and less noise.
    """
    mean = np.zeros(model.size)
    for number, sample in enumerate(samples, start=1):
        mean = mean + (probability_up(model.field(sample), 1.0) - mean) / max(1, number - settle)
        yield mean


def calibration(marginals: Array, truth: Spins, bins: int = 7) -> tuple[Array, Array, Array]:
    """For pixels grouped by their marginal: the mean claim, the share truly +1, and their number."""
    group = np.minimum((marginals.ravel() * bins).astype(np.int64), bins - 1)
    counts, claimed, right = (
        np.bincount(group, weights, bins)
        for weights in (None, marginals.ravel(), truth.ravel() > 0)
    )
    filled = np.where(counts > 0, counts, np.nan)
    return claimed / filled, right / filled, counts.astype(np.float64)
