"""The evidence of a regression network over the whole plane of α and β.

The mode of (5.165) depends on α/β alone. So one fit serves a whole diagonal of the plane, and a
row of fits gives the surface.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array
from engine.feedforward.error import DataError
from engine.feedforward.evidence import BayesianFit, fit
from engine.feedforward.likelihoods import Gaussian
from engine.feedforward.network import Network

FIRST_RATIO = 0.01  # a prior that neither flattens data of unit scale nor lets the fit run wild


def fits_over_ratios(
    network: Network, x: ArrayLike, t: ArrayLike, ratios: Array, start: Array, steps: int = 20
) -> Iterator[BayesianFit]:
    """A fit with β = 1 for each α in the ascending `ratios`, though not in that order.

    Each starts from its neighbour's weights, so that together they follow one mode.
    """
    error = DataError(network, Gaussian(1.0), x, t)
    first = int(np.abs(np.log(ratios / FIRST_RATIO)).argmin())
    centre = fit(error, ratios[first], start, 4 * steps)
    yield centre
    for outwards in (ratios[first + 1 :], ratios[:first][::-1]):
        current = centre
        for ratio in outwards:
            current = fit(error, ratio, current.w, steps)
            yield current


def log_evidence_surface(fits: Sequence[BayesianFit], alphas: Array, betas: Array) -> Array:
    """ln p(D | α, β) as (betas, alphas), from `fits_over_ratios`, interpolating between ratios."""
    fits = sorted(fits, key=lambda each: each.alpha[0])
    alpha, beta = np.meshgrid(alphas, betas)
    known = np.log([each.alpha[0] for each in fits])
    summaries = np.array(
        [[each.error.value(each.w), 0.5 * each.w @ each.w, *each.eigenvalues] for each in fits]
    )
    wanted = np.log(alpha / beta)
    misfit, size, *eigenvalues = (np.interp(wanted, known, column) for column in summaries.T)
    regularised = beta * misfit + alpha * size  # (5.176)
    occam = -0.5 * np.log1p(beta * np.array(eigenvalues) / alpha).sum(axis=0)  # ½ ln(α^W / |A|)
    return occam - regularised + 0.5 * fits[0].error.t.size * np.log(beta / (2 * np.pi))  # (5.175)
