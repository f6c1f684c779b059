"""Setting a network a task: its inputs, its targets and its error (section 5.2)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array, EngineError
from engine.feedforward.error import DataError
from engine.feedforward.likelihoods import Bernoulli, Categorical, Gaussian, Likelihood
from engine.feedforward.network import Network
from engine.objectives import Objective, Trial, WeightDecay
from engine.synthetic_classes import one_of_k


@dataclass(frozen=True)
class Task:
    """Regression (no classes), or two or more classes. Each has its own output and error."""

    classes: int = 0

    @property
    def outputs(self) -> int:
        return self.classes if self.classes > 2 else 1

    @property
    def likelihood(self) -> Likelihood:
        if not self.classes:
            return Gaussian()  # (5.14)
        return Bernoulli() if self.classes == 2 else Categorical()  # (5.21), (5.24)

    def targets(self, t: Array) -> Array:
        """Values or labels (N,), as the likelihood reads them. As in the book, C_1 has t = 1."""
        return one_of_k(t.astype(int), self.classes)[:, : self.outputs] if self.classes else t

    def accuracy(self, y: Array, labels: Array) -> Array:
        """The share of points whose most probable class is theirs, for y of shape (..., N, K)."""
        chosen = y.argmax(axis=-1) if self.classes > 2 else y[..., 0] < 0.5
        return np.mean(chosen == labels, axis=-1)


@dataclass(frozen=True, eq=False)
class Lasso(Objective):
    """Σ λ_i |w_i|, with the corner rounded off so that line searches and Newton steps can work."""

    strength: float | Array
    rounding: float = 1e-3

    def value_and_gradient(self, w: Array) -> tuple[Array, Array]:
        size = np.hypot(w, self.rounding)
        return (self.strength * (size - self.rounding)).sum(axis=-1), self.strength * w / size

    def trial(self, w: Array) -> Trial:
        # The true curvature is almost zero. This is that of the parabola that touches from above.
        value, gradient = self.value_and_gradient(w)
        return value, lambda: (gradient, np.diag(self.strength / np.hypot(w, self.rounding)))


def mean_error(network: Network, task: Task, x: ArrayLike, t: Array) -> DataError:
    """E/N, so that a learning rate means the same for any amount of data."""
    if not len(t):
        raise EngineError("There are no points to learn from.")
    error = DataError(network, task.likelihood, x, task.targets(t))
    error.scale = 1 / len(t)
    return error


def penalised(error: DataError, l1: float, l2: float) -> Objective:
    """Add λ₁ Σ|w| + ½ λ₂ Σw² (5.112). Biases go free."""
    weights = 1.0 - error.network.is_bias()
    objective: Objective = error + Lasso(l1 * weights) if l1 else error
    return objective + WeightDecay(l2 * weights) if l2 else objective


def held_out(count: int, share: float) -> Array:
    """1 for each test point, 0 for each training point. A larger share only adds test points."""
    # An irrational stride, unrelated to those that spread the data, keeps both sets even.
    return ((np.arange(count) * 2**0.5) % 1 >= 1 - share).astype(np.float64)


def input_features(x: Array, names: Sequence[str]) -> Array:
    """Fixed functions of the inputs x (N, D), one column a name: "x1", "x1*x2" or "sin x2"."""

    def feature(name: str) -> Array:
        product = x[:, [int(factor[-1]) - 1 for factor in name.split("*")]].prod(axis=1)
        return np.sin(2 * np.pi * product) if name.startswith("sin") else product

    return np.column_stack([feature(name) for name in names])
