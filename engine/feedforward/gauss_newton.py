"""Ways to sum the outer-product Hessian Σ_n B_nᵀ M_n B_n, where B = ∂a/∂w."""

from functools import lru_cache
from itertools import combinations_with_replacement

import numpy as np

from engine.arrays import Array
from engine.feedforward import sweeps
from engine.feedforward.layers import with_bias_input
from engine.feedforward.network import Network


def rows(network: Network, w: Array, signals: sweeps.Signals, roots: Array) -> Array:
    """Bᵀr for each of C roots r of M, shape (C, W, N)."""
    seeded = sweeps.backward(network, w, signals, roots)
    return sweeps.weight_gradient_by_point(network, signals, seeded)


def by_rows(network: Network, w: Array, signals: sweeps.Signals, roots: Array) -> Array:
    """From C roots of M, shape (C, K, N). It suits any layers, and costs C·N·W²."""
    b = rows(network, w, signals, roots)
    return (b @ b.mT).sum(axis=0)  # (5.84), (5.85)


def in_blocks(network: Network, w: Array, signals: sweeps.Signals, curvature: Array) -> Array:
    """From M itself, shape (K, K, N). It needs dense layers, and costs N·W² however large K is.

    The entry for w_ji and w_j′i′ is Σ_n S_jj′ z_i z_i′, with S_jj′ = (∂a/∂a_j)ᵀ M (∂a/∂a_j′).
    Backpropagating M along one index and then along the other gives S.
    """
    z = [with_bias_input(inputs) for inputs in signals.z[:-1]]
    to_outputs = sweeps.backward(network, w, signals, curvature)
    hessian = np.empty((network.size, network.size))
    for upper, span in enumerate(network.spans):
        if span is network.spans[-1]:
            couplings = to_outputs
        else:
            couplings = sweeps.backward(network, w, signals, to_outputs[upper].swapaxes(0, 1))
        for lower, columns in enumerate(network.spans[: upper + 1]):
            sums = block(couplings[lower], z[upper], z[lower])
            hessian[span, columns], hessian[columns, span] = sums, sums.T
    return hessian


def from_curvature(network: Network, w: Array, signals: sweeps.Signals, curvature: Array) -> Array:
    """For dense layers and any M, by the quicker way. One output's M has a root unless negative."""
    if len(curvature) > 1 or curvature.min(initial=0) < 0:
        return in_blocks(network, w, signals, curvature)
    b = rows(network, w, signals, np.sqrt(curvature[0]))
    product: Array = b.dot(b.T)
    return product


@lru_cache(64)
def suits_blocks(network: Network) -> bool:
    """Whether `in_blocks` applies, and stores fewer numbers for each point than `by_rows`."""
    pairs = combinations_with_replacement(network.layers, 2)
    stored = sum(a.units * b.units + (a.inputs + 1) * (b.inputs + 1) for a, b in pairs)
    return network.is_dense and stored < network.outputs * network.size


def block(coupling: Array, z_rows: Array, z_columns: Array) -> Array:
    """Σ_n S_jj′ z_i z_i′ as one matrix product, with rows (j, i) and columns (j′, i′)."""
    units, other_units, points = coupling.shape
    inputs, other_inputs = len(z_rows), len(z_columns)
    products = (z_rows[:, None] * z_columns).reshape(inputs * other_inputs, points)
    sums = coupling.reshape(units * other_units, points) @ products.T
    by_weight = sums.reshape(units, other_units, inputs, other_inputs).swapaxes(1, 2)
    return by_weight.reshape(units * inputs, other_units * other_inputs)
