"""The Hessian of a network's error, by the routes of section 5.4 that work unit by unit.

The outer product and the R operator are `DataError.gauss_newton` and `.hessian_times`.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from engine.arrays import Array, EngineError
from engine.feedforward.activations import LINEAR
from engine.feedforward.error import DataError
from engine.feedforward.gauss_newton import block, from_curvature, in_blocks
from engine.feedforward.layers import Dense, with_bias_input
from engine.feedforward.likelihoods import one_seed_per_output
from engine.feedforward.network import Network
from engine.feedforward.sweeps import Signals, backward, forward
from engine.objectives import Objective


def block_hessian(error: DataError, w: Array) -> Array:
    """The exact Hessian, one block for each pair of layers (section 5.4.5), at any depth.

    With two layers this is (5.93), (5.94) and (5.95), whose first printing mixes up j and j′.
    Their terms in M make up the outer product. Those in δ are what (5.84) neglects.
    """
    network = _dense(error.network)
    signals = forward(network, w, error.x)
    a, t = signals.a[-1], error.t.T
    hessian = from_curvature(network, w, signals, error.likelihood.curvature(a, t))
    delta = error.likelihood.delta(a, t)
    for upper in range(len(network.layers) - 1, 0, -1):
        span, h, z = network.spans[upper], network.layers[upper - 1].activation, signals.z[upper]
        slope, pulled = h.slope(z), network.layers[upper].pull_back(w[span], delta)
        bent = h.bend(z) * pulled  # h″_j Σ_k w_kj δ_k
        within, across = hessian[: span.start, : span.start], hessian[span, : span.start]
        by_unit = across.reshape(len(delta), 1 + len(z), -1)[:, 1:]  # z_0 never moves
        if upper == 1:
            _add_first_layer_terms(within, by_unit, signals.z[0], bent, slope, delta)
        else:
            lower = _cut_above(upper - 1, network)
            _add_deeper_terms(within, by_unit, lower, w[: lower.size], signals, bent, slope, delta)
            delta = slope * pulled  # (5.56)
        hessian[: span.start, span] = across.T
    return hessian if error.scale == 1 else error.scale * hessian


def _add_first_layer_terms(
    within: Array, across: Array, x: Array, bent: Array, slope: Array, delta: Array
) -> None:
    """Each weight below feeds one unit j, which gives I_jj′. `einsum` views those diagonals."""
    x = with_bias_input(x)
    units, inputs = len(bent), len(x)
    same_unit = np.einsum("jijl->ilj", within.reshape(units, inputs, units, inputs))
    same_unit += (x[:, None] * x) @ bent.T  # (5.94)
    same_unit = np.einsum("kjji->kij", across.reshape(-1, units, units, inputs))
    same_unit += (delta[:, None] * x) @ slope.T  # (5.95)


def _add_deeper_terms(
    within: Array,
    across: Array,
    lower: Network,
    w: Array,
    signals: Signals,
    bent: Array,
    slope: Array,
    delta: Array,
) -> None:
    """The same two terms, where it takes a sweep through the `lower` layers to find ∂a_j/∂w."""
    within += in_blocks(lower, w, signals, one_seed_per_output(bent, bent))
    moved = backward(lower, w, signals, one_seed_per_output(slope, slope))  # ∂z_j/∂a_p
    for span, coupling, z in zip(lower.spans, moved, signals.z, strict=False):
        terms = block(coupling, delta, with_bias_input(z))
        across[:, :, span] += terms.reshape(len(slope), len(delta), -1).swapaxes(0, 1)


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
    layers, weights = _dense(error.network).layers, error.network.split(w)
    signals, deltas = error.backpropagate(w)
    output_curvature = error.scale * error.likelihood.curvature(signals.a[-1], error.t.T)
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


def _dense(network: Network) -> Network:
    if not network.is_dense:
        raise EngineError("This Hessian needs dense layers, in which no weight is shared.")
    return network


@lru_cache(64)
def _cut_above(top: int, network: Network) -> Network:
    last = network.layers[top]
    return Network((*network.layers[:top], Dense(last.inputs, last.units, LINEAR)))
