"""What each route to the Hessian costs on N points, for a network of dense layers.

The counts are the multiplications in matrix products, as this engine does them. They leave out
work done once for each unit and point, such as evaluating h.
"""

from itertools import combinations_with_replacement

from engine.feedforward.layers import Layer
from engine.feedforward.network import Network


def forward_cost(network: Network, points: int) -> int:
    return points * sum(layer.units * layer.inputs for layer in network.layers)


def gradient_cost(network: Network, points: int) -> int:
    return _sweeps(network, points, forwards=1, backwards=1, gradients=1)


def diagonal_cost(network: Network, points: int) -> int:
    return _sweeps(network, points, forwards=1, backwards=3, gradients=1)


def product_cost(network: Network, points: int, directions: int = 1) -> int:
    """Hv by the R operator. The whole of H takes W directions, which share some of the work."""
    shared = _sweeps(network, points, forwards=1, backwards=2, gradients=0)
    first = network.layers[0]
    # R{x} is zero for every direction, so the first layer multiplies it once.
    once = points * (first.units * first.inputs + first.size)
    each = _sweeps(network, points, forwards=2, backwards=2, gradients=2) - once
    return shared + once + directions * each


def outer_product_cost(network: Network, points: int) -> int:
    """(5.84) summed as it is written, with the gradient that comes with it."""
    seeded = _sweeps(network, points, forwards=0, backwards=1, gradients=1)
    products = points * network.size**2
    if network.outputs == 1:  # the gradient is then one more sum of the same rows
        return gradient_cost(network, points) + points * network.size + products
    return gradient_cost(network, points) + network.outputs * (seeded + products)


def difference_cost(network: Network, points: int) -> int:
    """(5.91): two gradients for each weight."""
    return 2 * network.size * gradient_cost(network, points)


def four_point_cost(network: Network, points: int) -> int:
    """(5.90): four values of the error for each pair of weights."""
    return 2 * network.size * (network.size + 1) * forward_cost(network, points)


def block_cost(network: Network, points: int) -> int:
    """(5.93)–(5.95): the terms in M, which are the outer product, and then those in δ."""
    layers = network.layers
    by_one_row = _backward(layers) + network.size + network.size**2
    total = by_one_row if network.outputs == 1 else _in_blocks(layers)
    for upper, layer in enumerate(layers[1:], 1):
        lower = layers[:upper]
        total += layer.units * layer.inputs
        if upper == 1:
            total += lower[0].size * (network.inputs + 1 + layer.units)
        else:
            moved = _backward(lower) + layer.units * sum(below.size for below in lower)
            total += _in_blocks(lower) + layer.inputs * moved
    return forward_cost(network, points) + points * total


def _in_blocks(layers: tuple[Layer, ...]) -> int:
    """For one point: a backward sweep from each unit, and a block for each pair of layers."""
    blocks = sum(a.size * b.size for a, b in combinations_with_replacement(layers, 2))
    return sum(layer.units for layer in layers) * _backward(layers) + blocks


def _backward(layers: tuple[Layer, ...]) -> int:
    return sum(layer.units * layer.inputs for layer in layers[1:])


def _sweeps(network: Network, points: int, *, forwards: int, backwards: int, gradients: int) -> int:
    backward = points * _backward(network.layers)
    gradient = points * network.size
    return forwards * forward_cost(network, points) + backwards * backward + gradients * gradient
