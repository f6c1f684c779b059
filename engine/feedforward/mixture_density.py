"""The mixture density network's output layer (section 5.6)."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, EngineError
from engine.feedforward.likelihoods import Likelihood, log_softmax, one_seed_per_output
from engine.mixture import Mixture, normalised
from engine.objectives import Trial

LARGEST_LOG_WIDTH = 60  # far past any useful σ, and small enough that (t / σ)⁴ stays finite


class _Terms(NamedTuple):
    """What the error and its derivatives share."""

    pi: Array
    sigma: Array
    gamma: Array
    residuals: Array  # (μ_k − t) / σ_k
    squares: Array  # their squared lengths
    free: Array  # ∂ ln σ_k / ∂a_k^σ, which is 1 with no floor
    error: Array


@dataclass(frozen=True)
class MixtureDensity(Likelihood):
    """K(L + 2) outputs, in the order a^π, a^σ, a^μ, for K components and L target dimensions.

    The book has σ = exp(a^σ), under which a component can shrink onto one target and send the
    error to −∞. Here σ = floor + exp(a^σ), and a floor of 0 gives the book's form.
    """

    components: int
    dimensions: int = 1
    floor: float = 0.0

    @property
    def outputs(self) -> int:
        return self.components * (self.dimensions + 2)

    def target_columns(self, outputs: int) -> int:
        if outputs != self.outputs:
            raise EngineError(f"This mixture needs {self.outputs} outputs, not {outputs}.")
        return self.dimensions

    def split(self, a: Array) -> tuple[Array, Array, Array]:
        """The π and σ parts (..., K, N) and the μ part (..., K, L, N) of activations or deltas."""
        k = self.components
        means = a[..., 2 * k :, :].reshape(*a.shape[:-2], k, self.dimensions, a.shape[-1])
        return a[..., :k, :], a[..., k : 2 * k, :], means

    def mixture(self, a: Array) -> Mixture:
        a_pi, a_sigma, a_mu = self.split(a)
        log_pi = log_softmax(a_pi)  # (5.150)
        sigma = self.floor + np.exp(a_sigma.clip(-LARGEST_LOG_WIDTH, LARGEST_LOG_WIDTH))  # (5.151)
        return Mixture(log_pi, a_mu, sigma)  # (5.152)

    def output(self, a: Array) -> Array:
        return self.mixture(a).mean()

    def error(self, a: Array, t: Array) -> Array:
        return -self.mixture(a).log_density(t)  # (5.153)

    def delta(self, a: Array, t: Array) -> Array:
        return self._delta(self._terms(a, t))

    def total_and_delta(self, a: Array, t: Array) -> tuple[Array, Array]:
        terms = self._terms(a, t)
        return terms.error.sum(axis=-1), self._delta(terms)

    def trial(self, a: Array, t: Array, *, roots: bool = False) -> Trial:
        """The curvature is each component's Fisher information, weighted by its responsibility.

        Unlike the exact M it is never indefinite, and a step with it is much like a step of EM.
        """
        if roots:
            return super().trial(a, t, roots=True)
        terms = self._terms(a, t)
        return terms.error.sum(), lambda: (
            self._delta(terms),
            self._matrix(terms.pi, self._information(terms)),
        )

    def curvature_root(self, a: Array, t: Array) -> Array:
        terms, k = self._terms(a, t), self.components
        roots = one_seed_per_output(a)
        roots[:k, :k] -= terms.pi
        return roots * np.sqrt(self._information(terms))[:, None]

    def curvature(self, a: Array, t: Array) -> Array:
        """The exact M: the γ-average of each component's own curvature, less the spread of its δ."""
        terms, k = self._terms(a, t), self.components
        pi, sigma, gamma, residuals, squares, free, _ = terms
        by_width = free * ((1 - free) * (self.dimensions - squares) + 2 * free * squares)
        by_mean = np.broadcast_to((gamma / sigma**2)[:, None], residuals.shape)
        curvature = self._matrix(pi, self._join(pi, gamma * by_width, by_mean))
        widths, means = np.repeat(np.arange(k, 2 * k), self.dimensions), np.arange(2 * k, len(a))
        mixed = (-2 * (gamma * free / sigma)[:, None] * residuals).reshape(len(means), a.shape[-1])
        curvature[widths, means] = curvature[means, widths] = mixed
        certain = one_seed_per_output(gamma)  # γ, were the component known
        own = self._delta(terms._replace(gamma=certain)) - self._delta(terms)
        return curvature - np.einsum("kn,kin,kjn->ijn", gamma, own, own)

    def _terms(self, a: Array, t: Array) -> _Terms:
        mixture = self.mixture(a)
        residuals = mixture.residuals(t)
        squares = (residuals * residuals).sum(axis=-2)
        gamma, log_density = normalised(mixture.log_joint(squares))
        free = 1 - self.floor / mixture.sigma
        return _Terms(mixture.pi, mixture.sigma, gamma, residuals, squares, free, -log_density)

    def _delta(self, terms: _Terms) -> Array:
        pi, sigma, gamma, residuals, squares, free, _ = terms
        by_pi = pi - gamma  # (5.155)
        by_mu = (gamma / sigma)[..., None, :] * residuals  # (5.156)
        by_sigma = gamma * (self.dimensions - squares) * free  # (5.157), corrected
        return self._join(by_pi, by_sigma, by_mu)

    def _information(self, terms: _Terms) -> Array:
        """The diagonal part of the Fisher information."""
        by_sigma = 2 * self.dimensions * terms.gamma * terms.free**2
        by_mu = (terms.gamma / terms.sigma**2)[:, None].repeat(self.dimensions, axis=1)
        return self._join(terms.pi, by_sigma, by_mu)

    def _matrix(self, pi: Array, diagonal: Array) -> Array:
        """A matrix for each point with this diagonal, less the softmax's ππᵀ."""
        k, matrix = self.components, one_seed_per_output(diagonal, diagonal)
        matrix[:k, :k] -= pi[:, None] * pi
        return matrix

    def _join(self, pi: Array, sigma: Array, mu: Array) -> Array:
        """The inverse of `split`."""
        flat = mu.reshape(*mu.shape[:-3], self.components * self.dimensions, mu.shape[-1])
        return np.concatenate([pi, sigma, flat], axis=-2)
