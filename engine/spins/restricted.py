"""The restricted Boltzmann machine: pixels v and 0/1 hidden units h, joined only to each other.

With no weights inside a layer, its units are independent given the other layer. So a whole layer
can be sampled at once, and either layer can be summed out in closed form.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import logsumexp, softmax

from engine.arrays import Array, EngineError, Mask
from engine.objectives import Objective
from engine.spins.exact import all_states
from engine.spins.model import SpinModel

MOST_LISTED = 16  # hidden units


@dataclass(frozen=True, eq=False)
class RestrictedMachine:
    """E = −vᵀWh − bᵀv − cᵀh, for 0/1 pixels.

    Given a `sigma` the pixels are Gaussian, and with u = v/σ, E = ½uᵀu − uᵀWh − bᵀu − cᵀh.
    """

    weights: Array  # W, (D, M)
    visible_biases: Array  # b
    hidden_biases: Array  # c
    sigma: float | None = None

    @classmethod
    def untrained(
        cls, v: Array, hidden: int, rng: np.random.Generator, sigma: float | None = None
    ) -> "RestrictedMachine":
        """Tiny weights, and biases that match each pixel's mean in the data v (N, D)."""
        if hidden < 1 or not len(v) or (sigma is not None and sigma <= 0):
            raise EngineError("A machine needs data, a hidden unit, and a σ above zero.")
        share = (v.sum(axis=0) + 1) / (len(v) + 2)
        biases = v.mean(axis=0) / sigma if sigma else np.log(share / (1 - share))
        return cls(
            0.01 * rng.standard_normal((v.shape[1], hidden)), biases, np.zeros(hidden), sigma
        )

    @property
    def unit(self) -> float:
        return self.sigma or 1.0

    def hidden_field(self, v: Array) -> Array:
        return (v / self.unit) @ self.weights + self.hidden_biases

    def visible_field(self, h: Array) -> Array:
        return h @ self.weights.T + self.visible_biases

    def hidden_mean(self, v: Array, temperature: float = 1.0) -> Array:
        """p(h_j = 1 | v), shape (..., M)."""
        return _logistic(self.hidden_field(v) / temperature)

    def visible_mean(self, h: Array, temperature: float = 1.0) -> Array:
        """E[v | h], shape (..., D)."""
        field = self.visible_field(h)
        return self.sigma * field if self.sigma else _logistic(field / temperature)

    def gibbs(
        self,
        start: Array,
        steps: int,
        rng: np.random.Generator,
        temperature: float = 1.0,
        known: Mask | None = None,
    ) -> Iterator[Array]:
        """Sample h given v and v given h, again and again, yielding each E[v | h].

        `start` has shape (..., D). Pixels that are `known` are clamped to it.
        """
        v = start
        for _ in range(steps):
            mean = self.visible_mean(coins(self.hidden_mean(v, temperature), rng), temperature)
            if self.sigma:
                v = mean + self.sigma * temperature**0.5 * rng.standard_normal(mean.shape)
            else:
                v = coins(mean, rng)
            if known is not None:
                v, mean = np.where(known, start, v), np.where(known, start, mean)
            yield mean

    def free_energy(self, v: Array) -> Array:
        """F(v) = −ln Σ_h exp(−E), so that p(v) = exp(−F)/Z."""
        u = v / self.unit
        own = 0.5 * np.vecdot(u, u) if self.sigma else 0.0
        return own - u @ self.visible_biases - _softplus(self.hidden_field(v)).sum(axis=-1)

    def hidden_states(
        self, v: Array | None = None, known: Mask | None = None
    ) -> tuple[Array, Array]:
        """All 2^M states h, and ln Σ exp(−E) for each, summed over the pixels that aren't `known`."""
        if len(self.hidden_biases) > MOST_LISTED:
            raise EngineError(f"Exact sums are limited to {MOST_LISTED} hidden units.")
        h = (all_states(len(self.hidden_biases)) > 0).astype(np.float64)
        field = self.visible_field(h)
        if self.sigma:
            log_width = 0.5 * np.log(2 * np.pi * self.sigma**2)
            terms = 0.5 * field * field + log_width
        else:
            terms = _softplus(field)
        if v is not None and known is not None:
            terms = np.where(known, field * (v / self.unit), terms)
        return h, h @ self.hidden_biases + terms.sum(axis=-1)

    def log_likelihood(self, v: Array) -> Array:
        """The exact ln p(v) = −F(v) − ln Z, with Z summed over every hidden state."""
        return -self.free_energy(v) - logsumexp(self.hidden_states()[1])

    def exact_completion(self, v: Array, known: Mask) -> Array:
        """E[v | its known pixels], for one image: what clamped Gibbs sampling averages to."""
        h, log_weights = self.hidden_states(v, known)
        return np.where(known, v, softmax(log_weights) @ self.visible_mean(h))

    def as_spin_model(self) -> SpinModel:
        """The same distribution over ±1 units, pixels first."""
        if self.sigma:
            raise EngineError("Gaussian pixels are not two-state units.")
        pixels, hidden = self.weights.shape
        above = np.pad(self.weights, ((0, hidden), (pixels, 0)))
        biases = np.concatenate([self.visible_biases, self.hidden_biases])
        return SpinModel.from_binary(above + above.T, biases)

    def flat(self) -> Array:
        return np.concatenate([self.weights.ravel(), self.visible_biases, self.hidden_biases])

    def with_flat(self, w: Array) -> "RestrictedMachine":
        weights, b, c = np.split(w, np.cumsum([self.weights.size, len(self.visible_biases)]))
        weights = weights.reshape(self.weights.shape)
        return replace(self, weights=weights, visible_biases=b, hidden_biases=c)


@dataclass(frozen=True, eq=False)
class ExactError(Objective):
    """Minus the mean log likelihood of the data v, for one vector of `flat` parameters."""

    machine: RestrictedMachine
    v: Array

    def value_and_gradient(self, w: Array) -> tuple[Array, Array]:
        machine = self.machine.with_flat(w)
        h, log_weights = machine.hidden_states()
        log_z = logsumexp(log_weights)

        def moments(v: Array, h: Array, shares: Array) -> Array:
            u = v.T / machine.unit
            return np.concatenate([((u * shares) @ h).ravel(), u @ shares, shares @ h])

        clamped = moments(
            self.v, machine.hidden_mean(self.v), np.full(len(self.v), 1 / len(self.v))
        )
        free = moments(machine.visible_mean(h), h, np.exp(log_weights - log_z))
        return machine.free_energy(self.v).mean() + log_z, free - clamped


def coins(probabilities: Array, rng: np.random.Generator) -> Array:
    """1 with these probabilities, and otherwise 0."""
    return (rng.random(probabilities.shape) < probabilities).astype(np.float64)


def _logistic(a: Array) -> Array:
    # NumPy's tanh is vectorised, and SciPy's expit is not.
    return 0.5 + 0.5 * np.tanh(0.5 * a)


def _softplus(a: Array) -> Array:
    return np.maximum(a, 0) + np.log1p(np.exp(-np.abs(a)))
