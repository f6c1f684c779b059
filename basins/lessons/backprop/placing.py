"""Room on a small network's diagram for a number on every unit and every edge."""

from functools import cache

import numpy as np

from basins.figures.networks import diagram
from engine.arrays import Array
from engine.feedforward import Network

HEIGHTS = ([0.62], [0.32, 1], [0.2, 0.6, 1])  # of one, two and three units
LABELS = (13, 12)  # about how many fit across the picture, and down it


@cache
def places(network: Network) -> Array:
    """The units spread out, with the biases tucked in above them."""
    plan, depth = diagram(network, biases=True), len(network.layers)
    at = plan.at.copy()
    for layer in range(depth + 1):
        units = (plan.layer == layer) & (plan.unit > 0)
        at[units, 1] = HEIGHTS[units.sum() - 1]
    at[plan.unit == 0, 0] += 0.22 / depth
    at[plan.unit == 0, 1] = 0
    return at


@cache
def label_shares(network: Network) -> Array:
    """How far along each edge its label sits: clear of other labels first, then of other edges."""
    tails, heads = (places(network) * LABELS)[diagram(network, biases=True).pairs.T]
    clear = 0.115 * len(network.layers)  # of the units at either end
    shares = np.linspace(clear, 0.96 - clear, 21)
    spots = tails[:, None] + shares[:, None] * (heads - tails)[:, None]  # (edges, shares, 2)
    chosen: list[int] = []
    for edge, own in enumerate(spots):
        apart = np.abs(own[:, None, None] - spots).max(axis=-1)  # (shares, edges, shares)
        from_edges = np.delete(apart, edge, axis=1).min(axis=(1, 2))
        from_labels = apart[:, range(edge), chosen].min(axis=1, initial=1.1)
        chosen.append(int((3 * from_labels + np.minimum(from_edges, 1) - 0.2 * shares).argmax()))
    return shares[chosen]
