"""A classifier's output, averaged over the Laplace posterior (section 5.7.3)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, softmax

from engine.arrays import Array
from engine.feedforward.derivatives import predict, weight_jacobian
from engine.feedforward.laplace import GaussianPosterior
from engine.feedforward.network import Network


@dataclass(frozen=True, eq=False)
class UncertainActivation:
    """p(a | x, D) ≈ N(a | a_MAP, σ_a²) (5.187), at each of N inputs."""

    mean: Array
    variance: Array

    @property
    def plug_in(self) -> Array:
        """The output of the most probable weights alone."""
        return expit(self.mean)  # (5.185)

    @property
    def kappa(self) -> Array:
        return (1 + np.pi * self.variance / 8) ** -0.5  # (4.154)

    @property
    def moderated(self) -> Array:
        """p(t = 1 | x, D). The first printing has bᵀw_MAP where a_MAP belongs."""
        return expit(self.kappa * self.mean)  # (5.190)

    @property
    def integrated(self) -> Array:
        """The integral that `moderated` approximates, by quadrature."""
        z = np.linspace(-7, 7, 1401)
        a = self.mean[:, None] + np.sqrt(self.variance)[:, None] * z
        return expit(a) @ softmax(-0.5 * z * z)  # (5.189)


def uncertain_activation(
    network: Network, posterior: GaussianPosterior, x: ArrayLike
) -> UncertainActivation:
    """For a network with one logistic output, whose activation is taken as linear in w (5.186)."""
    b = weight_jacobian(network, posterior.mean, x)[:, 0]
    variance = posterior.variance_along(b)  # (5.188)
    return UncertainActivation(predict(network, posterior.mean, x)[:, 0], variance)
