"""Weight vectors that compute one function (section 5.1.1), for one dense hidden layer."""

import math
from functools import cache
from itertools import permutations, product
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from engine.arrays import Array, EngineError, Integers
from engine.feedforward.network import Network


class Symmetry(NamedTuple):
    """Place j takes the unit that was at `order[j]`, times `signs[j]`. Leading axes hold many."""

    order: Integers
    signs: Array


def symmetry_count(hidden: int) -> int:
    """M! orders of the hidden units, times 2^M choices of sign."""
    return math.factorial(hidden) * 2**hidden


@cache
def all_symmetries(hidden: int) -> Symmetry:
    """Every one, the identity first. The signs change fastest, the first unit's most of all."""
    orders = np.array(list(permutations(range(hidden))))
    signs = np.array(list(product((1.0, -1.0), repeat=hidden)))[:, ::-1]
    return Symmetry(np.repeat(orders, len(signs), axis=0), np.tile(signs, (len(orders), 1)))


def hidden_units(network: Network, w: Array) -> Array:
    """A row for each hidden unit: its bias, the weights into it, and the weights out of it."""
    into, out = _two_layers(network, w)
    return np.concatenate([into, out[..., 1:].mT], axis=-1)


def transform(network: Network, w: Array, symmetry: Symmetry, *, shift: bool = True) -> Array:
    """Reorder the hidden units, and negate every weight into and out of the flipped ones.

    That keeps the function if h(−a) = c − h(a), as for tanh (c = 0) and the logistic (c = 1).
    Then w h(a) = c w − w h(−a), and `shift` moves the constant c w into the output biases.
    """
    into, out = _two_layers(network, w)
    order, signs = symmetry
    c = 2 * network.layers[0].activation.h(np.zeros(1)) if shift else 0.0
    leaving = out[:, 1:].T[order]  # (..., M, K)
    biases = out[:, 0] + c * (leaving * (signs < 0)[..., None]).sum(axis=-2)
    above = np.concatenate([biases[..., None, :], signs[..., None] * leaving], axis=-2)
    return network.join([signs[..., None] * into[order], above.mT])


def distinct(weights: Array) -> int:
    """How many different rows there are, rounding errors aside."""
    return len({row.tobytes() for row in weights.round(9) + 0.0})  # adding 0 turns −0 into 0


def alignment(
    network: Network, w: Array, target: Array, *, swaps: bool = True, flips: bool = True
) -> Symmetry:
    """The symmetry that brings the hidden units of w nearest to those of `target`.

    Distance is least where the matched units' dot products sum highest, and a flip makes any of
    them positive. So this is an assignment problem, and the M! 2^M candidates need not be tried.
    """
    products = hidden_units(network, target) @ hidden_units(network, w).T
    places = order = np.arange(len(products))
    if swaps:
        _, order = linear_sum_assignment(np.abs(products) if flips else products, maximize=True)
    return Symmetry(order, np.where(flips & (products[places, order] < 0), -1.0, 1.0))


def between(start: Array, end: Array, shares: Array) -> Array:
    """Points of the straight line (1 − s) start + s end."""
    return start + shares[..., None] * (end - start)


def barrier(errors: Array) -> float:
    """How far the error at even steps along a line rises above the chord between its ends."""
    return float((errors - np.linspace(errors[0], errors[-1], len(errors))).max())


def _two_layers(network: Network, w: Array) -> list[Array]:
    if len(network.layers) != 2:
        raise EngineError("These symmetries are written for a network with one hidden layer.")
    return network.matrices(w)
