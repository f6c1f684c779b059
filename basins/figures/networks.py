"""Where a dense network's units and weights lie in its diagram, for `graph`.

Nodes are numbered layer by layer, inputs first. Any bias nodes come after all the units.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from engine.arrays import Array, Integers
from engine.feedforward import Network

WIDEST_GAP = 0.4  # between neighbours in a layer, as a share of the height


@dataclass(frozen=True, eq=False)
class Diagram:
    """Draw it with `Nodes(diagram.at)` and `Edges(diagram.pairs, w[..., diagram.weight])`."""

    at: Array  # (nodes, 2)
    layer: Integers  # (nodes,): 0 for the inputs
    unit: Integers  # (nodes,): the book's index within the layer, from 1; a bias node is 0
    pairs: Integers  # (edges, 2): from, to
    weight: Integers  # (edges,): each edge's place in the weight vector

    def node(self, layer: int, unit: int) -> int:
        return int(np.flatnonzero((self.layer == layer) & (self.unit == unit))[0])


@cache
def diagram(network: Network, *, biases: bool = False) -> Diagram:
    """Left to right. With `biases`, edge i is weight i, and a node for z_0 = 1 tops each layer."""
    widths = [network.inputs, *(layer.units for layer in network.layers)]
    depth = len(network.layers)
    nodes = [(layer, unit) for layer, width in enumerate(widths) for unit in range(1, width + 1)]
    nodes += [(layer, 0) for layer in range(depth) if biases]
    number = {node: index for index, node in enumerate(nodes)}

    def place(layer: int, unit: int) -> tuple[float, float]:
        first = 0 if biases and layer < depth else 1
        gap = min(WIDEST_GAP, 1 / max(1, widths[layer] - first))
        return layer / depth, 0.5 + gap * (unit - (first + widths[layer]) / 2)

    ends = [
        ((layer, i), (layer + 1, j))
        for layer in range(depth)
        for j in range(1, widths[layer + 1] + 1)
        for i in range(widths[layer] + 1)
    ]
    drawn = [index for index, (source, _) in enumerate(ends) if source in number]
    layers, units = np.array(nodes).T
    return Diagram(
        at=np.array([place(*node) for node in nodes]),
        layer=layers,
        unit=units,
        pairs=np.array([[number[end] for end in ends[index]] for index in drawn]),
        weight=np.array(drawn),
    )
