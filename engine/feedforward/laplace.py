"""The Laplace approximation to the posterior over weights (section 5.7.1)."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg.lapack import dpotrf, dtrtri

from engine.arrays import Array, EngineError
from engine.feedforward.derivatives import predict, weight_jacobian
from engine.feedforward.error import DataError
from engine.feedforward.hessians import block_hessian
from engine.feedforward.likelihoods import Gaussian
from engine.feedforward.network import Network
from engine.objectives import WeightDecay

Curvature = Literal["gauss_newton", "exact"]


class NotAMaximumError(EngineError):
    """The posterior curves upwards in some direction, so no Gaussian matches it here."""


@dataclass(frozen=True, eq=False)
class GaussianPosterior:
    """q(w) = N(w | mean, A⁻¹) (5.167), held as a root R with A⁻¹ = RᵀR."""

    mean: Array
    root: Array

    @classmethod
    def from_precision(cls, mean: Array, precision: Array) -> "GaussianPosterior":
        lower, failed = dpotrf(precision, lower=True)
        if failed or not np.isfinite(lower).all():
            raise NotAMaximumError(
                "The precision A is not positive definite: these weights sit on a saddle or a "
                "flat ridge of the posterior, where no Gaussian fits."
            )
        return cls(mean, dtrtri(lower, lower=True)[0])

    @property
    def covariance(self) -> Array:
        return self.root.T @ self.root

    @property
    def log_det_precision(self) -> float:
        return float(-2 * np.log(np.diag(self.root)).sum())

    def variance_along(self, g: Array) -> Array:
        """gᵀA⁻¹g, for g of shape (..., W)."""
        whitened = g.reshape(-1, len(self.mean)) @ self.root.T
        return np.vecdot(whitened, whitened).reshape(g.shape[:-1])

    def distance(self, w: Array) -> Array:
        """How many standard deviations w (..., W) lies from the mean (the Mahalanobis distance)."""
        return np.linalg.norm((w - self.mean) @ np.linalg.inv(self.root), axis=-1)

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        return self.mean + rng.standard_normal((count, len(self.mean))) @ self.root

    def ellipse(self, share: float, points: int = 96) -> Array:
        """For two weights: the closed contour that holds this share of the mass, (points, 2)."""
        deviations = ellipse_deviations(share)
        angle = np.linspace(0, 2 * np.pi, points)
        return self.mean + deviations * np.column_stack([np.cos(angle), np.sin(angle)]) @ self.root


def ellipse_deviations(share: float) -> float:
    """How many standard deviations out lies the ellipse that holds this share of a 2-D Gaussian."""
    return float(np.sqrt(-2 * np.log1p(-share)))


def laplace(
    error: DataError, alpha: float | Array, w_map: Array, curvature: Curvature = "gauss_newton"
) -> GaussianPosterior:
    """The Gaussian at the mode `w_map`. β belongs to the error's likelihood, so `data` is βH."""
    data = error.gauss_newton(w_map) if curvature == "gauss_newton" else block_hessian(error, w_map)
    precision = WeightDecay(alpha).hessian(w_map) + data  # (5.166)
    return GaussianPosterior.from_precision(w_map, precision)


@dataclass(frozen=True, eq=False)
class Prediction:
    """p(t | x, D) ≈ N(t | mean, variance) (5.172). Arrays have shape (N, K)."""

    mean: Array
    weight_variance: Array
    noise_variance: float

    @property
    def std(self) -> Array:
        return np.sqrt(self.noise_variance + self.weight_variance)  # (5.173)

    @property
    def weight_std(self) -> Array:
        return np.sqrt(self.weight_variance)

    def coverage(self, t: Array, deviations: float) -> float:
        """The share of targets within that many standard deviations of the mean."""
        return float(
            np.mean(np.abs(t.reshape(self.mean.shape) - self.mean) <= deviations * self.std)
        )


def predictive(
    network: Network, posterior: GaussianPosterior, noise: Gaussian, x: ArrayLike
) -> Prediction:
    """The predictive distribution of a network linearised about its most probable weights."""
    g = weight_jacobian(network, posterior.mean, x)  # (5.170)
    mean = predict(network, posterior.mean, x)
    return Prediction(mean, posterior.variance_along(g), 1 / noise.beta)


def linearised(network: Network, centre: Array, w: Array, x: ArrayLike) -> Array:
    """y(x, w) to first order about `centre`, shape (S, N, K) for S weight vectors."""
    change = np.moveaxis(weight_jacobian(network, centre, x) @ (w - centre).T, -1, 0)
    return predict(network, centre, x) + change  # (5.169)
