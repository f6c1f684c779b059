"""The Hessian of a network's error, by the routes of section 5.4 that work unit by unit.

The outer product and the R operator are `DataError.gauss_newton` and `.hessian_times`.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from engine.arrays import Array, EngineError
from engine.feedforward.activations import LINEAR
from engine.feedforward.error import DataError
from engine.feedforward.layers import Dense, with_bias_input
from engine.feedforward.likelihoods import one_seed_per_output
from engine.feedforward.network import Network
from engine.feedforward.sweeps import Signals, backward
from engine.objectives import Objective


def block_hessian(error: DataError, w: Array) -> Array:
    """The exact Hessian, one block for each pair of layers (section 5.4.5), at any depth.

    For a weight w_kj of one layer and a weight w_pi of the same layer or a lower one,

        ∂²E/∂w_kj∂w_pi = Σ_n z_i (z_j ∂²E_n/∂a_k∂a_p + δ_k ∂z_j/∂a_p).

    With two layers this is (5.93), (5.94) and (5.95), whose first printing mixes up j and j′.
    """
    network, spans = error.network, error.network.spans
    signals, deltas, curvature = _output_curvature(error, w)
    z = [with_bias_input(inputs) for inputs in signals.z[:-1]]
    hessian = np.empty((network.size, network.size))

    def place(upper: int, lower: int, block: Array) -> None:
        """Store a block whose axes are k, p, j, i, and its mirror image."""
        flat = block.transpose(0, 2, 1, 3).reshape(network.layers[upper].size, -1)
        hessian[spans[lower], spans[upper]], hessian[spans[upper], spans[lower]] = flat.T, flat

    for upper in reversed(range(len(spans))):
        place(upper, upper, _sum_over_points(curvature, z[upper], z[upper]))  # (5.93), then (5.94)
        if upper == 0:
            break
        layer, weights = network.layers[upper], w[spans[upper]]
        h, hidden = network.layers[upper - 1].activation, signals.z[upper]
        slope, units = h.slope(hidden), np.arange(len(hidden))
        mixed = _backward_from(upper, network, w, signals, curvature)  # ∂²E_n/∂a_k∂a_p
        blocks = [_sum_over_points(mixed[lower], z[upper], z[lower]) for lower in range(upper)]
        # One layer down, ∂z_j/∂a_p is h′_j I_jp (5.95). The bias input z_0 never moves.
        blocks[-1][:, units, units + 1] += (deltas[upper][:, None] * slope) @ z[upper - 1].T
        if upper > 1:  # further down, it takes a sweep
            seeds = one_seed_per_output(slope) * slope
            moved = _backward_from(upper - 1, network, w, signals, seeds)
            for lower, block in enumerate(blocks[:-1]):
                through_z = _sum_over_points(moved[lower], deltas[upper], z[lower])
                block[:, :, 1:] += through_z.transpose(2, 1, 0, 3)
        for lower, block in enumerate(blocks):
            place(upper, lower, block)
        # The layer below: h′_j h′_j′ Σ w_kj w_k′j′ M_kk′ + I_jj′ h″_j Σ w_kj δ_k, as in (5.94).
        curvature = layer.pull_back(weights, mixed[upper - 1].swapaxes(0, 1))
        curvature *= slope
        curvature[units, units] += h.bend(hidden) * layer.pull_back(weights, deltas[upper])
    return hessian


@dataclass(frozen=True, eq=False)
class ExactCurvature(Objective):
    """A data error that offers an optimiser its exact Hessian in place of the outer product."""

    error: DataError

    def value_and_gradient(self, w: Array) -> tuple[Array, Array]:
        return self.error.value_and_gradient(w)

    def hessian(self, w: Array) -> Array:
        return block_hessian(self.error, w)


def diagonal_hessian(error: DataError, w: Array) -> Array:
    """The diagonal approximation (section 5.4.1), shape (W,), in one more backward pass.

    It drops ∂²E/∂a_k∂a_k′ for k ≠ k′. With one hidden layer and linear outputs those are zero,
    and the result is the exact Hessian's diagonal.
    """
    layers, weights = error.network.layers, error.network.split(w)
    signals, deltas, output_curvature = _output_curvature(error, w)
    curvatures = [output_curvature.diagonal().T]
    for above in range(len(layers) - 1, 0, -1):
        layer, h, z = layers[above], layers[above - 1].activation, signals.z[above]
        passed_on = h.slope(z) ** 2 * layer.pull_back(weights[above] ** 2, curvatures[0])
        bent = h.bend(z) * layer.pull_back(weights[above], deltas[above])
        curvatures.insert(0, passed_on + bent)  # (5.81)
    parts = zip(layers, signals.z, curvatures, strict=False)
    return np.concatenate([layer.gradient(z * z, second) for layer, z, second in parts])  # (5.79)


def four_point_hessian(objective: Objective, w: Array, epsilon: float = 1e-4) -> Array:
    """The Hessian from values of the error alone: four for each pair of weights."""
    rows, columns = np.triu_indices(len(w))
    nudges = epsilon * np.eye(len(w))
    together, apart = nudges[rows] + nudges[columns], nudges[rows] - nudges[columns]
    e = objective.value(w + np.array([together, apart, -apart, -together]))
    entries = (e[0] - e[1] - e[2] + e[3]) / (4 * epsilon**2)  # (5.90)
    hessian = np.empty((len(w), len(w)))
    hessian[rows, columns] = hessian[columns, rows] = entries
    return hessian


def difference_product(objective: Objective, w: Array, v: Array, epsilon: float = 1e-5) -> Array:
    """Hv from two gradients, a step to either side along v."""
    ahead, behind = objective.gradient(np.array([w + epsilon * v, w - epsilon * v]))
    return (ahead - behind) / (2 * epsilon)  # (5.96), as a central difference


def relative_error(approximation: Array, exact: Array) -> float:
    """‖approximation − exact‖ / ‖exact‖ over all entries. Two zero arrays agree."""
    return float(np.linalg.norm(approximation - exact)) / max(float(np.linalg.norm(exact)), 1e-150)


def _output_curvature(error: DataError, w: Array) -> tuple[Signals, list[Array], Array]:
    """Every a, z and δ, and M_kk′ (5.92) of shape (K, K, N)."""
    if not all(isinstance(layer, Dense) for layer in error.network.layers):
        raise EngineError("This Hessian needs dense layers, in which no weight is shared.")
    signals, deltas = error.backpropagate(w)
    return signals, deltas, error.scale * error.likelihood.curvature(signals.a[-1], error.t.T)


def _backward_from(
    top: int, network: Network, w: Array, signals: Signals, seeds: Array
) -> list[Array]:
    """The backward sweep, begun at layer `top`."""
    lower = _cut_above(top, network)
    return backward(lower, w[: lower.size], signals, seeds)


@lru_cache(64)
def _cut_above(top: int, network: Network) -> Network:
    last = network.layers[top]
    return Network((*network.layers[:top], Dense(last.inputs, last.units, LINEAR)))


def _sum_over_points(square: Array, left: Array, right: Array) -> Array:
    """Σ_n square[a, b, n] left[c, n] right[d, n], shape (a, b, c, d).

    The two smallest factors are multiplied out, which leaves one matrix product.
    """
    points = square.shape[-1]
    tables = [square.reshape(len(square) * square.shape[1], points), left, right]
    order = sorted(range(3), key=lambda index: len(tables[index]))
    first, second, third = (tables[index] for index in order)
    pairs = (first[:, None] * second).reshape(len(first) * len(second), points)
    sums = (pairs @ third.T).reshape(len(first), len(second), len(third))
    in_order = sums.transpose([order.index(index) for index in range(3)])
    return in_order.reshape(*square.shape[:2], len(left), len(right))
