"""Mixtures of isotropic Gaussians, one for each of N inputs."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Array

LOG_ROOT_TWO_PI = 0.5 * np.log(2 * np.pi)


class Mixture(NamedTuple):
    """K components in L dimensions. Targets have shape (..., L, N), and leading axes broadcast."""

    log_pi: Array  # (..., K, N)
    mu: Array  # (..., K, L, N)
    sigma: Array  # (..., K, N)

    @property
    def pi(self) -> Array:
        return np.exp(self.log_pi)

    def residuals(self, t: Array) -> Array:
        """(μ_k − t) / σ_k, shape (..., K, L, N)."""
        return (self.mu - t[..., None, :, :]) / self.sigma[..., None, :]

    def log_joint(self, squares: Array) -> Array:
        """ln π_k N(t | μ_k, σ_k² I), from the squared lengths of the residuals."""
        dimensions = self.mu.shape[-2]
        return self.log_pi - dimensions * (np.log(self.sigma) + LOG_ROOT_TWO_PI) - 0.5 * squares

    def posterior(self, t: Array) -> tuple[Array, Array]:
        """The responsibilities γ_k (..., K, N), and ln p(t) (..., N)."""
        return normalised(self.log_joint(np.square(self.residuals(t)).sum(axis=-2)))

    def log_density(self, t: Array) -> Array:
        return self.posterior(t)[1]

    def terms(self, levels: Array) -> Array:
        """π_k N(t | μ_k, σ_k²) for L = 1, at each of T values of t. Shape (..., K, T, N)."""
        peak = (self.pi / self.sigma)[..., None, :] / np.sqrt(2 * np.pi)
        distance = (levels[:, None] - self.mu) / self.sigma[..., None, :]
        # The cap keeps exp away from subnormal numbers, on which it is very slow.
        return peak * np.exp(-0.5 * np.minimum(distance * distance, 150))  # (5.148)

    def mean(self) -> Array:
        """E[t | x], shape (..., L, N). This is all that least squares can find."""
        return (self.pi[..., None, :] * self.mu).sum(axis=-3)  # (5.158)

    def variance(self) -> tuple[Array, Array]:
        """E‖t − E[t | x]‖² in two parts: within the components, and between them."""
        within = self.mu.shape[-2] * self.sigma**2
        between = np.square(self.mu - self.mean()[..., None, :, :]).sum(axis=-2)
        return (self.pi * within).sum(axis=-2), (self.pi * between).sum(axis=-2)  # (5.160)

    def likeliest_mean(self) -> Array:
        """The mean of the component with the largest π: the book's stand-in for the mode."""
        return _best(self.mu, self.log_pi)

    def mode(self, steps: int = 25) -> Array:
        """The highest of the peaks reached by climbing from each component's mean."""
        each = Mixture(
            self.log_pi[..., None, :, :], self.mu[..., None, :, :, :], self.sigma[..., None, :, :]
        )
        t = self.mu
        for _ in range(steps):
            pull = (each.posterior(t)[0] / each.sigma**2)[..., None, :]
            t = (pull * each.mu).sum(axis=-3) / pull.sum(axis=-3)  # solves ∇p = 0 with γ held
        return _best(t, each.log_density(t))

    def sample(self, rng: np.random.Generator) -> Array:
        """One t for each input: a component drawn by π, then a point from it."""
        passed = np.cumsum(self.pi, axis=-2) > rng.random(self.sigma.shape[-1])
        noise = rng.standard_normal(self.mu.shape[-2:])
        return _best(self.mu + self.sigma[..., None, :] * noise, passed.astype(np.float64))

    def in_units(self, centre: Array | float, scale: float) -> "Mixture":
        """The distribution of centre + scale · t."""
        return Mixture(self.log_pi, centre + scale * self.mu, scale * self.sigma)


def normalised(log_joint: Array) -> tuple[Array, Array]:
    """Bayes' theorem over the components' axis, in log space: γ_k and ln Σ_k π_k N_k."""
    top = log_joint.max(axis=-2, keepdims=True)
    # The bound keeps γ, and every product with it, clear of slow subnormal numbers.
    joint = np.exp(np.maximum(log_joint - top, -200))
    total = joint.sum(axis=-2, keepdims=True)
    return joint / total, (top + np.log(total))[..., 0, :]  # (5.154)


def _best(candidates: Array, scores: Array) -> Array:
    """Of candidates (..., K, L, N), the first with the highest score (..., K, N)."""
    index = scores.argmax(axis=-2)[..., None, None, :]
    return np.take_along_axis(candidates, index, axis=-3)[..., 0, :, :]
