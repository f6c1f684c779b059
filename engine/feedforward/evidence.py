"""The evidence, and the re-estimation of α and β that climbs it (section 5.7.2)."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array, Integers
from engine.feedforward.error import DataError
from engine.feedforward.laplace import GaussianPosterior, laplace
from engine.feedforward.likelihoods import Gaussian, Likelihood
from engine.feedforward.network import Network
from engine.feedforward.symmetries import symmetry_count
from engine.objectives import WeightDecay
from engine.optimisers import LevenbergMarquardt, minimise

# The updates run off to infinity on data that is pure noise or has none. For standardised data
# these limits are far beyond anything that changes the picture.
ALPHA_LIMITS = (1e-4, 1e4)
BETA_LIMITS = (1e-2, 1e6)
WEAK_PRIOR = 0.01


@dataclass(frozen=True, eq=False)
class BayesianFit:
    """A network's Laplace posterior under one prior and one likelihood."""

    error: DataError
    alpha: Array  # one precision a weight
    posterior: GaussianPosterior

    @property
    def w(self) -> Array:
        return self.posterior.mean

    @property
    def noise(self) -> Gaussian:
        if not isinstance(self.error.likelihood, Gaussian):
            raise TypeError("Only a regression has a noise precision.")
        return self.error.likelihood

    @property
    def eigenvalues(self) -> Array:
        """The λ_i of βH, largest first. H is Gauss–Newton's, so none is negative."""
        ascending = np.linalg.eigvalsh(self.error.gauss_newton(self.w))  # (5.177)
        return np.maximum(ascending[::-1], 0.0)

    @property
    def well_determined(self) -> Array:
        """Each weight's part of γ. With one α they add up to Σ λ_i / (α + λ_i) (5.179)."""
        variances: Array = (self.posterior.root**2).sum(axis=0)
        return np.maximum(1 - self.alpha * variances, 0.0)

    @property
    def gamma(self) -> float:
        return float(self.well_determined.sum())

    @property
    def log_evidence(self) -> float:
        """ln p(D | α, β) for one mode: (5.175), or (5.183) for a classifier."""
        regularised = float((self.error + WeightDecay(self.alpha)).value(self.w))  # (5.176)
        occam = 0.5 * (float(np.log(self.alpha).sum()) - self.posterior.log_det_precision)
        if not isinstance(self.error.likelihood, Gaussian):
            return occam - regularised
        normaliser = 0.5 * self.error.t.size * float(np.log(self.noise.beta / (2 * np.pi)))
        return occam - regularised + normaliser


def fit(error: DataError, alpha: float | Array, start: Array, steps: int = 100) -> BayesianFit:
    """Find a mode of the posterior (5.165) from `start`, and fit the Gauss–Newton Gaussian."""
    alphas = alpha * np.ones(len(start))
    w_map = minimise(error + WeightDecay(alphas), LevenbergMarquardt(), start, steps).final
    return BayesianFit(error, alphas, laplace(error, alphas, w_map))


def reestimate(current: BayesianFit, groups: Integers | None = None) -> tuple[Array, Likelihood]:
    """The next α (one a weight, equal within each of `groups`) and the likelihood with the next β.

    These are fixed-point steps that ignore how H depends on α: the evidence need not rise.
    """
    w, error = current.w, current.error
    groups = np.zeros(len(w), dtype=np.int64) if groups is None else groups
    members = np.eye(groups.max() + 1)[groups]
    gamma = current.well_determined @ members
    alpha = _ratio(gamma, (w * w) @ members, ALPHA_LIMITS)[groups]  # (5.178)
    if not isinstance(error.likelihood, Gaussian):
        return alpha, error.likelihood
    squared_error = 2 * error.value(w) / error.likelihood.beta
    beta = _ratio(error.t.size - gamma.sum(), squared_error, BETA_LIMITS)  # (5.180)
    return alpha, Gaussian(float(beta))


def evidence_rounds(
    network: Network,
    likelihood: Likelihood,
    x: ArrayLike,
    t: ArrayLike,
    alpha: float | Array,
    start: Array,
    *,
    rounds: int = 8,
    steps: int = 25,
    groups: Integers | None = None,
    held: Literal["alpha", "beta"] | None = None,
) -> Iterator[BayesianFit]:
    """Alternate fitting the weights and re-estimating α and β, yielding each round's fit."""
    for _ in range(rounds):
        current = fit(DataError(network, likelihood, x, t), alpha, start, steps)
        yield current
        start = current.w
        next_alpha, next_likelihood = reestimate(current, groups)
        alpha = alpha if held == "alpha" else next_alpha
        likelihood = likelihood if held == "beta" else next_likelihood


def evidence_fit(
    network: Network,
    likelihood: Likelihood,
    x: ArrayLike,
    t: ArrayLike,
    start: Array,
    alpha: float = WEAK_PRIOR,
    held: Literal["alpha", "beta"] | None = None,
) -> BayesianFit:
    """The fit on which the re-estimation settles, for data of about unit scale.

    It begins from a weak prior: a strong one flattens the network before it has seen the data's
    shape, and the updates then explain everything as noise. The one that is `held` stays as given.
    """
    *_, last = evidence_rounds(
        network, likelihood, x, t, alpha, start, rounds=8, steps=20, held=held
    )
    return fit(last.error, last.alpha, last.w)


def groups_by_input(network: Network) -> Integers:
    """The groups of (5.123) for automatic relevance determination, as a number for each weight.

    The weights leaving input i form group i, from 0. Then come the first layer's biases, and
    each later layer.
    """
    layer = network.layer_of_weight()
    source = np.arange(network.size) % (network.inputs + 1) - 1
    return np.where((layer == 0) & ~network.is_bias(), source, network.inputs + layer)


def log_equivalent_modes(hidden: int) -> float:
    """ln(M! 2^M): what the copies of a mode add to its log evidence, if none of them overlap."""
    return math.log(symmetry_count(hidden))


def _ratio(top: Array, bottom: Array, limits: tuple[float, float]) -> Array:
    """top / bottom within limits. Where nothing is left to divide by, the upper limit."""
    ratio = np.where(bottom > 1e-200, top / np.maximum(bottom, 1e-200), limits[1])
    return np.clip(ratio, *limits)
