"""Setting up a mixture density network, and the plain network that it is compared with.

Both standardise the data inside, and answer with a `Mixture` in the data's own units.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array, EngineError, as_table
from engine.feedforward.error import DataError
from engine.feedforward.likelihoods import Gaussian, Likelihood
from engine.feedforward.mixture_density import MixtureDensity
from engine.feedforward.network import Network
from engine.feedforward.sweeps import forward
from engine.mixture import Mixture
from engine.objectives import WeightDecay
from engine.optimisers import LevenbergMarquardt, Trajectory, descend

FLOOR = 0.02  # the least σ, in standard deviations of the targets
# Multiples of α. π must switch sharply where a branch ends, while a σ that can change sharply
# closes in on chance clusters of points.
PRIOR_ON_PI, PRIOR_ON_SIGMA, PRIOR_ON_OUTPUT_BIASES = 0.25, 4.0, 0.01


class DensityModel(ABC):
    """A network with one hidden layer that models p(t | x), for x (N, D) and t (N, L)."""

    error: DataError  # on the standardised data
    prior: WeightDecay
    start: Array

    def __init__(self, x: ArrayLike, t: ArrayLike):
        self.x, self.t = as_table(x, "x"), as_table(t, "t")
        if len(self.x) < 2:
            raise EngineError("A density needs at least two points.")
        spread = self.x.std(axis=0)
        self.x_centre, self.x_scale = self.x.mean(axis=0), np.where(spread > 0, spread, 1.0)
        # One scale for all the targets, so that the components stay round.
        self.t_centre, self.t_scale = self.t.mean(axis=0), float(self.t.var(axis=0).mean() ** 0.5)
        if not np.ptp(self.t, axis=0).any():
            raise EngineError("Every target is the same, so there is no density to fit.")

    def train(self, steps: int, every: int | None = None) -> Iterator[Trajectory]:
        """Damped Fisher steps, in instalments. For the plain network that is Levenberg–Marquardt."""
        objective, optimiser = self.error + self.prior, LevenbergMarquardt(1e-3)
        return descend(objective, optimiser, self.start, steps, every=every or steps + 1)

    def fit(self, steps: int) -> Trajectory:
        return next(self.train(steps))

    def activations(self, w: Array, x: ArrayLike) -> Array:
        inputs = as_table(x, "x", self.x.shape[1])
        return forward(self.error.network, w, (inputs - self.x_centre) / self.x_scale).a[-1]

    def predict(self, w: Array, x: ArrayLike) -> Mixture:
        standard = self._standard_mixture(w, self.activations(w, x))
        return standard.in_units(self.t_centre[:, None], self.t_scale)

    def nll(self, w: Array, x: ArrayLike, t: ArrayLike) -> Array:
        """The mean of −ln p(t | x) over these points, shape (...)."""
        return -self.predict(w, x).log_density(as_table(t, "t", self.t.shape[1]).T).mean(axis=-1)

    @abstractmethod
    def _standard_mixture(self, w: Array, a: Array) -> Mixture: ...

    def _build(
        self,
        hidden: int,
        outputs: int,
        likelihood: Likelihood,
        alpha: float,
        rng: np.random.Generator,
    ) -> None:
        """Hidden units start spread across the inputs, and the outputs start nearly constant."""
        x, t = (self.x - self.x_centre) / self.x_scale, (self.t - self.t_centre) / self.t_scale
        network = Network.dense(x.shape[1], hidden, outputs)
        self.error = DataError(network, likelihood, x, t)
        self.start = network.initial_weights(rng)
        first, second = network.matrices(self.start)
        first[:, 1:] *= 1.5 / np.linalg.norm(first[:, 1:], axis=1, keepdims=True)
        ranks = (len(x) * (np.arange(hidden) + rng.random(hidden)) / hidden).astype(int)
        first[:, 0] = -np.vecdot(first[:, 1:], x[np.argsort(x[:, 0])[ranks]])
        second *= 0.1
        precisions = np.full(network.size, float(alpha))
        network.matrices(precisions)[1][:, 0] *= PRIOR_ON_OUTPUT_BIASES
        self.prior = WeightDecay(precisions)


class MixtureNetwork(DensityModel):
    """Without `floored`, σ = exp(a^σ) as in the book, and can collapse."""

    def __init__(
        self,
        x: ArrayLike,
        t: ArrayLike,
        components: int,
        hidden: int,
        alpha: float,
        rng: np.random.Generator,
        floored: bool = True,
    ):
        super().__init__(x, t)
        # Gaussians half a step wide, on targets rounded to that step, leave no ripple to fit.
        floor = max(FLOOR, 0.5 * rounding_step(self.t) / self.t_scale) if floored else 0.0
        self.likelihood = MixtureDensity(components, self.t.shape[1], floor)
        self._build(hidden, self.likelihood.outputs, self.likelihood, alpha, rng)
        network = self.error.network
        on_pi, on_sigma, _ = self.likelihood.split(
            network.matrices(np.asarray(self.prior.alpha))[1]
        )
        on_pi *= PRIOR_ON_PI
        on_sigma[:] = (
            PRIOR_ON_SIGMA * alpha
        )  # biases too, which leans σ towards the targets' spread
        _, widths, means = self.likelihood.split(network.matrices(self.start)[1])
        widths[:, 0] = -np.log(components)
        means[..., 0] = _spread_along(self.error.t, components)

    @property
    def floor(self) -> float:
        """The least σ, in the targets' units."""
        return self.likelihood.floor * self.t_scale

    def narrowest(self, w: Array) -> Array:
        """The least σ of a component at a training point for which it is mostly responsible."""
        mixture = self.predict(w, self.x)
        gamma, _ = mixture.posterior(self.t.T)
        leading = gamma == gamma.max(axis=-2, keepdims=True)
        return np.where(leading, mixture.sigma, np.inf).min(axis=(-2, -1))

    def output_gradients(self, w: Array, x: ArrayLike, t: ArrayLike) -> tuple[Array, Array]:
        """∂E_n/∂a by the formulae and by central differences, each (..., outputs, N).

        The means' entries are for a^μ in the targets' own units.
        """
        a = self.activations(w, x)
        targets = ((as_table(t, "t", self.t.shape[1]) - self.t_centre) / self.t_scale).T
        epsilon, likelihood = 1e-6, self.likelihood
        nudges = epsilon * np.eye(likelihood.outputs)[..., None]
        up, down = (likelihood.error(a[..., None, :, :] + d, targets) for d in (nudges, -nudges))
        units = np.where(np.arange(len(nudges)) < 2 * likelihood.components, 1, self.t_scale)[
            :, None
        ]
        return likelihood.delta(a, targets) / units, (up - down) / (2 * epsilon * units)

    def _standard_mixture(self, w: Array, a: Array) -> Mixture:
        return self.likelihood.mixture(a)


class PlainNetwork(DensityModel):
    """Least squares, read as a density: one Gaussian, as wide everywhere as the residuals."""

    def __init__(
        self, x: ArrayLike, t: ArrayLike, hidden: int, alpha: float, rng: np.random.Generator
    ):
        super().__init__(x, t)
        self.likelihood = Gaussian(5.0)  # β only sets the balance with the prior
        self._build(hidden, self.t.shape[1], self.likelihood, alpha, rng)

    def _standard_mixture(self, w: Array, a: Array) -> Mixture:
        variance = 2 * self.error.value(w) / (self.likelihood.beta * self.t.size)  # (5.15)
        ones = np.ones_like(a[..., :1, :])
        return Mixture(0 * ones, a[..., None, :, :], ones * np.sqrt(variance)[..., None, None])


def rounding_step(t: Array) -> float:
    """The typical gap between distinct targets if most targets are tied with another, or else 0."""
    steps = [0.0]
    for column in t.T:
        values, counts = np.unique(column, return_counts=True)
        if len(values) > 1 and (counts == 1).sum() < len(column) / 2:
            steps.append(float(np.median(np.diff(values))))
    return max(steps)


def _spread_along(t: Array, count: int) -> Array:
    """Evenly spaced quantiles along the longest axis of centred targets, shape (count, L)."""
    axis = np.linalg.eigh(t.T @ t)[1][:, -1]
    axis *= np.sign(axis[np.abs(axis).argmax()])
    ranks = (len(t) * (np.arange(count) + 0.5) / count).astype(int)
    return np.sort(t @ axis)[ranks, None] * axis
