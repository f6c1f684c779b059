"""The order in which the passes are worked, and the sentence for each move."""

from typing import NamedTuple

from basins.lessons.backprop.worked import Worked, factor, number

ERRORS = {
    "linear": "½ Σ (y − t)²",
    "squared": "½ Σ (y − t)²",
    "logistic": "−Σ [t ln y + (1 − t) ln(1 − y)]",
    "softmax": "−Σ t ln y",
}


class Move(NamedTuple):
    phase: str
    nodes: list[int]  # being worked out
    edges: list[int]  # being used
    sentence: str


def moves(worked: Worked, output: str) -> list[Move]:
    layers = range(1, worked.depth + 1)
    inputs, outputs = worked.units(0), worked.units(worked.depth)
    given = ", ".join(f"{worked.names[node]} = {number(worked.z[node])}" for node in inputs)
    y, t = (", ".join(map(number, values)) for values in (worked.z[outputs], worked.error.t[0]))
    return [
        Move(
            "Inputs",
            inputs,
            [],
            f"The inputs are {given}. A bias is a weight from a unit that is always 1.",
        ),
        *(_forward(worked, node, output) for layer in layers for node in worked.units(layer)),
        Move(
            "Error",
            outputs,
            [],
            f"The network says y = ({y}), and the target is t = ({t}). "
            f"So E = {ERRORS[output]} = {number(worked.value, 4)}.",
        ),
        *(_backward(worked, node) for layer in reversed(layers) for node in worked.units(layer)),
        Move(
            "Gradient",
            [],
            [],
            "Every weight's ∂E/∂w is now one product: the δ at its head times the z at its tail. "
            "Press play to work through both passes, or click an edge for its chain rule.",
        ),
    ]


def _forward(worked: Worked, node: int, output: str) -> Move:
    bias, *edges = worked.into(node).tolist()
    terms = (
        f"{factor(worked.w[edge])} × {factor(worked.z[worked.plan.pairs[edge, 0]])}"
        for edge in edges
    )
    layer = worked.plan.layer[node]
    function = worked.error.network.layers[layer - 1].activation.name
    if layer == worked.depth:
        function = "logistic" if output == "squared" else output
    result = "a" if function == "linear" else f"{function}(a)"
    return Move(
        "Forward",
        [node],
        [bias, *edges],
        f"A weighted sum: a = {number(worked.w[bias])} + {' + '.join(terms)} = {number(worked.a[node])}. "
        f"Then {worked.names[node]} = {result} = {number(worked.z[node])}.",
    )


def _backward(worked: Worked, node: int) -> Move:
    rule, numbers = worked.delta_rule(node)
    edges = worked.out_of(node)
    source = (
        "gathers the δs that it feeds, back along the same weights"
        if len(edges)
        else "is set against its target"
    )
    sentence = (
        f"{worked.names[node]} {source}: δ = {rule} = {numbers} = {number(worked.delta[node])}."
    )
    return Move("Backward", [node], edges.tolist(), sentence)
