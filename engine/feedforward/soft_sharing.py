"""Soft weight sharing (section 5.5.7): the weights' prior is a mixture, learned along with them."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Array
from engine.feedforward.mixture_density import MixtureDensity
from engine.mixture import Mixture
from engine.objectives import Objective


@dataclass(frozen=True, eq=False)
class SoftSharing(Objective):
    """E(w) + λΩ(w) (5.139), as a function of the weights followed by the mixture's parameters.

    Ω (5.138) is a mixture density network's error, with the weights as targets and outputs that
    are constants. So the parameters are that layer's activations, and the gradients are its deltas.
    """

    error: Objective
    prior: MixtureDensity
    strength: float  # λ

    def split(self, v: Array) -> tuple[Array, Array]:
        """The weights (..., W) and the mixture's parameters (..., 3M)."""
        return v[..., : -self.prior.outputs], v[..., -self.prior.outputs :]

    def start(self, w: Array) -> Array:
        """These weights, under equal components whose centres span nine tenths of them."""
        count, reach = self.prior.components, max(float(np.quantile(np.abs(w), 0.9)), 0.05)
        centres = reach * np.linspace(-1, 1, count) if count > 1 else np.zeros(1)
        widths = np.full(count, np.log(0.5 * reach / max(count - 1, 1)))
        return np.concatenate([w, np.zeros(count), widths, centres])

    def mixture(self, v: Array) -> Mixture:
        """p(w_i) (5.137), the same for every weight."""
        return self.prior.mixture(self.split(v)[1][..., None])

    def penalty(self, v: Array, w: Array) -> Array:
        """One weight's term of λΩ, at any values w (..., n)."""
        return -self.strength * self.mixture(v).log_density(w[..., None, :])  # (5.138)

    def responsibilities(self, v: Array, w: Array) -> Array:
        """γ_j(w) (5.140) for any values w (..., n), shape (..., M, n)."""
        return self.mixture(v).posterior(w[..., None, :])[0]

    def pulls(self, v: Array, w: Array) -> Array:
        """Each component's part of −λ ∂Ω/∂w at any values w (..., n), shape (..., M, n)."""
        mixture = self.mixture(v)
        towards = (mixture.mu[..., 0, :] - w[..., None, :]) / mixture.sigma**2
        return self.strength * self.responsibilities(v, w) * towards  # (5.141)

    def value_and_gradient(self, w: Array) -> tuple[Array, Array]:
        weights, parameters = self.split(w)
        value, gradient = self.error.value_and_gradient(weights)
        total, deltas = self.prior.total_and_delta(parameters[..., None], weights[..., None, :])
        # Ω depends on w_i − μ_j, so a weight feels the opposite of what it does to the centres.
        by_weight = -deltas[..., -self.prior.components :, :].sum(axis=-2)  # (5.141)
        by_mixture = deltas.sum(axis=-1)  # (5.147), (5.143), (5.142)
        parts = [gradient + self.strength * by_weight, self.strength * by_mixture]
        return value + self.strength * total, np.concatenate(parts, axis=-1)  # (5.139)
