"""Functions of a weight vector: all that an optimiser or a sampler ever sees.

Weights have shape (..., W). `value` and `value_and_gradient` broadcast over the leading axes,
so a whole surface or ensemble is one call. The curvature methods take one vector.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.arrays import Array

Trial = tuple[Array, Callable[[], tuple[Array, Array]]]


class Objective(ABC):
    """A differentiable E(w). Objectives add: `error + WeightDecay(alpha)`."""

    @abstractmethod
    def value_and_gradient(self, w: Array) -> tuple[Array, Array]:
        """E(w), shape (...), and ∇E(w), shape (..., W)."""

    def value(self, w: Array) -> Array:
        return self.value_and_gradient(w)[0]

    def gradient(self, w: Array) -> Array:
        return self.value_and_gradient(w)[1]

    def hessian(self, w: Array) -> Array:
        """∇∇E(w), shape (W, W). By central differences of the gradient unless overridden."""
        return central_difference_hessian(self, w)

    def trial(self, w: Array) -> Trial:
        """E now, and on request ∇E and the curvature that a damped Newton step should use.

        A step that turns out to raise E never asks for them.
        """
        value, gradient = self.value_and_gradient(w)
        return value, lambda: (gradient, self.hessian(w))

    def quadratic(self, w: Array) -> tuple[Array, Array, Array]:
        """All three at once."""
        value, derivatives = self.trial(w)
        return value, *derivatives()

    def minibatch(self, size: int, rng: np.random.Generator) -> tuple["Objective", float]:
        """An unbiased estimate of this objective, and the share of the data that it reads."""
        return self, 0.0

    def __add__(self, other: "Objective") -> "Objective":
        return Sum(self, other)


def central_difference_hessian(objective: Objective, w: Array, epsilon: float = 1e-5) -> Array:
    """The Hessian from 2W gradients."""
    nudges = epsilon * np.eye(len(w))
    change = objective.gradient(w + nudges) - objective.gradient(w - nudges)
    return (change + change.T) / (4 * epsilon)  # (5.91), made symmetric


@dataclass(frozen=True, eq=False)
class Sum(Objective):
    first: Objective
    second: Objective

    def value(self, w: Array) -> Array:
        return self.first.value(w) + self.second.value(w)

    def value_and_gradient(self, w: Array) -> tuple[Array, Array]:
        one, other = self.first.value_and_gradient(w), self.second.value_and_gradient(w)
        return one[0] + other[0], one[1] + other[1]

    def hessian(self, w: Array) -> Array:
        return self.first.hessian(w) + self.second.hessian(w)

    def trial(self, w: Array) -> Trial:
        (first, of_first), (second, of_second) = self.first.trial(w), self.second.trial(w)

        def derivatives() -> tuple[Array, Array]:
            one, other = of_first(), of_second()
            return one[0] + other[0], one[1] + other[1]

        return first + second, derivatives

    def minibatch(self, size: int, rng: np.random.Generator) -> tuple[Objective, float]:
        first, first_share = self.first.minibatch(size, rng)
        second, second_share = self.second.minibatch(size, rng)
        return first + second, max(first_share, second_share)


@dataclass(frozen=True, eq=False)
class WeightDecay(Objective):
    """½ Σ α_i w_i²: minus the log of a Gaussian prior. One α for all (5.112), or one a weight."""

    alpha: float | Array

    def value_and_gradient(self, w: Array) -> tuple[Array, Array]:
        pull = self.alpha * w
        return 0.5 * np.vecdot(w, pull), pull

    def hessian(self, w: Array) -> Array:
        hessian = np.zeros((len(w), len(w)))
        hessian.ravel()[:: len(w) + 1] = self.alpha
        return hessian


@dataclass(frozen=True, eq=False)
class Quadratic(Objective):
    """The second-order Taylor expansion of an error about `centre`."""

    centre: Array
    height: float
    slope: Array
    curvature: Array

    @classmethod
    def around(cls, objective: Objective, centre: Array) -> "Quadratic":
        height, slope = objective.value_and_gradient(centre)
        return cls(centre, float(height), slope, objective.hessian(centre))

    def value_and_gradient(self, w: Array) -> tuple[Array, Array]:
        step = w - self.centre
        bend = step @ self.curvature
        value = self.height + step @ self.slope + 0.5 * np.vecdot(step, bend)  # (5.28)
        return value, self.slope + bend  # (5.31)

    def hessian(self, w: Array) -> Array:
        return self.curvature


@dataclass(frozen=True, eq=False)
class Restricted(Objective):
    """A slice: the objective at `origin + u @ directions`, as a function of u (..., D)."""

    objective: Objective
    origin: Array
    directions: Array

    def weights(self, u: Array) -> Array:
        w: Array = u @ self.directions
        w += self.origin  # in place, since a whole surface of weights is megabytes
        return w

    def value(self, w: Array) -> Array:
        return self.objective.value(self.weights(w))

    def value_and_gradient(self, w: Array) -> tuple[Array, Array]:
        value, gradient = self.objective.value_and_gradient(self.weights(w))
        return value, gradient @ self.directions.T

    def hessian(self, w: Array) -> Array:
        return self.directions @ self.objective.hessian(self.weights(w)) @ self.directions.T

    def trial(self, w: Array) -> Trial:
        value, gradient, curvature = self.objective.quadratic(self.weights(w))
        along = self.directions
        return value, lambda: (along @ gradient, along @ curvature @ along.T)

    def minibatch(self, size: int, rng: np.random.Generator) -> tuple[Objective, float]:
        estimate, share = self.objective.minibatch(size, rng)
        return Restricted(estimate, self.origin, self.directions), share


def grid(first: Array, second: Array) -> Array:
    """Every pair, shape (len(second), len(first), 2): rows run along `first`, as in a picture."""
    return np.stack(np.meshgrid(first, second), axis=-1)
