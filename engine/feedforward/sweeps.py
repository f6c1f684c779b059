"""The four sweeps through a network. Every derivative in the engine is one of them, seeded.

Signals have shape (..., units, N). Lists have one entry a layer, and `z[l]` is what layer l
reads, so `z[0]` is the input and `a[-1]` the output.
"""

from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.feedforward.network import Network


class Signals(NamedTuple):
    """What the forward sweep leaves behind."""

    a: list[Array]
    z: list[Array]


def forward(network: Network, w: Array, x: Array) -> Signals:
    """Propagate inputs x, shape (..., N, D), to the output activations."""
    a: list[Array] = []
    z = [x.mT]
    for layer, weights in zip(network.layers, network.split(w), strict=True):
        a.append(layer.apply(weights, z[-1]))  # (5.48)
        z.append(layer.activation.h(a[-1]))  # (5.49)
    return Signals(a, z)


def backward(network: Network, w: Array, signals: Signals, output_delta: Array) -> list[Array]:
    """δ = ∂E/∂a in every layer, for whichever E has this δ at the outputs."""
    layers, weights = network.layers, network.split(w)
    deltas = [output_delta]
    for above in range(len(layers) - 1, 0, -1):
        slope = layers[above - 1].activation.slope(signals.z[above])
        deltas.insert(0, slope * layers[above].pull_back(weights[above], deltas[0]))  # (5.56)
    return deltas


def r_forward(
    network: Network, w: Array, signals: Signals, v: Array | None = None, tau: Array | None = None
) -> Signals:
    """R{a} and R{z}: their rates of change as w moves along v and x along τ (..., N, D)."""
    directions = None if v is None else network.split(v)
    r_a: list[Array] = []
    r_z = [np.zeros_like(signals.z[0]) if tau is None else tau.mT]
    for index, (layer, weights) in enumerate(zip(network.layers, network.split(w), strict=True)):
        change = layer.apply(weights, r_z[-1], bias=False)
        if directions is not None and layer.size:
            change = change + layer.apply(directions[index], signals.z[index])  # (5.101), (5.103)
        r_a.append(change)
        r_z.append(layer.activation.slope(signals.z[index + 1]) * change)  # (5.102)
    return Signals(r_a, r_z)


def r_backward(
    network: Network,
    w: Array,
    signals: Signals,
    deltas: list[Array],
    r_signals: Signals,
    r_output_delta: Array,
    v: Array | None = None,
) -> list[Array]:
    """R{δ} in every layer: the product rule applied to `backward`."""
    layers, weights = network.layers, network.split(w)
    r_deltas = [r_output_delta]
    for above in range(len(layers) - 1, 0, -1):
        layer, h, z = layers[above], layers[above - 1].activation, signals.z[above]
        pulled = layer.pull_back(weights[above], deltas[above])
        r_pulled = layer.pull_back(weights[above], r_deltas[0])
        if v is not None and layer.size:
            r_pulled = r_pulled + layer.pull_back(network.split(v)[above], deltas[above])
        r_slope = h.bend(z) * r_signals.a[above - 1]
        r_deltas.insert(0, r_slope * pulled + h.slope(z) * r_pulled)  # (5.107)
    return r_deltas


def weight_gradient(
    network: Network, signals: Signals, deltas: list[Array], *, bias: bool = True
) -> Array:
    """∂E/∂w_ji = Σ_n δ_j z_i (5.53), shape (..., W)."""
    parts = zip(network.layers, signals.z, deltas, strict=False)
    return _join([layer.gradient(z, delta, bias=bias) for layer, z, delta in parts], -1)


def r_weight_gradient(
    network: Network,
    signals: Signals,
    deltas: list[Array],
    r_signals: Signals,
    r_deltas: list[Array],
) -> Array:
    """R{∂E/∂w_ji} = Σ_n R{δ_j} z_i + δ_j R{z_i} (5.110), (5.111). R{z_0} is zero."""
    through_deltas = weight_gradient(network, signals, r_deltas)
    return through_deltas + weight_gradient(network, r_signals, deltas, bias=False)


def weight_gradient_by_point(
    network: Network, signals: Signals, deltas: list[Array], *, bias: bool = True
) -> Array:
    """∂E_n/∂w, shape (..., W, N)."""
    parts = zip(network.layers, signals.z, deltas, strict=False)
    return _join([layer.gradient_by_point(z, delta, bias=bias) for layer, z, delta in parts], -2)


def _join(parts: list[Array], axis: int) -> Array:
    """Concatenate the layers' parts, some of which may lack the others' leading axes."""
    try:
        return np.concatenate(parts, axis)
    except ValueError:
        leading = np.broadcast_shapes(*(part.shape[:axis] for part in parts))
        parts = [np.broadcast_to(part, (*leading, *part.shape[axis:])) for part in parts]
        return np.concatenate(parts, axis)
