"""The Jacobian of a network's outputs, and its use between modules (section 5.3.4)."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Array
from engine.feedforward.derivatives import input_jacobian
from engine.feedforward.likelihoods import Likelihood
from engine.feedforward.network import Network
from engine.feedforward.sweeps import backward, forward, weight_gradient
from engine.objectives import Objective


def output_jacobian(network: Network, w: Array, x: Array, likelihood: Likelihood) -> Array:
    """J_ki = ∂y_k/∂x_i, shape (N, K, D), through a logistic or softmax output function."""
    a = forward(network, w, x).a[-1]
    # Their error has δ = y − t, so its curvature is ∂y_k/∂a_l, whatever the targets.
    slope = likelihood.curvature(a, np.zeros_like(a))  # (5.75), (5.76)
    return slope.transpose(2, 0, 1) @ input_jacobian(network, w, x)  # (5.73)


@dataclass(frozen=True, eq=False)
class InSeries(Objective):
    """½ Σ ‖y − t‖² for x → first → z → second → y, as a function of the first's weights alone."""

    first: Network
    second: Network
    second_w: Array
    x: Array  # (N, D)
    t: Array  # (N, K)

    def handed_back(self, z: Array) -> tuple[Array, Array]:
        """y − t and ∂E/∂z, a row for each point. This is all that the first module is told."""
        miss = forward(self.second, self.second_w, z).a[-1].T - self.t
        jacobian = input_jacobian(self.second, self.second_w, z)
        return miss, (miss[:, None] @ jacobian)[:, 0]  # (5.71)

    def value_and_gradient(self, w: Array) -> tuple[Array, Array]:
        """For one weight vector."""
        signals = forward(self.first, w, self.x)
        miss, slope = self.handed_back(signals.a[-1].T)
        deltas = backward(self.first, w, signals, slope.T)
        return 0.5 * (miss * miss).sum(), weight_gradient(self.first, signals, deltas)

    @property
    def joined(self) -> Network:
        """The two as one network, whose weights are the first's and then the second's."""
        return Network(self.first.layers + self.second.layers)
