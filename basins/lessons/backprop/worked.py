"""One point's passes through a small network, with every number that a student would write down."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from basins.figures.networks import Diagram, diagram
from engine.arrays import Array, Integers
from engine.feedforward import ACTIVATIONS, Bernoulli, Categorical, DataError, Gaussian, Network
from engine.feedforward.mismatched import SumOfSquares

LIKELIHOODS = {
    "linear": Gaussian(),
    "logistic": Bernoulli(),
    "softmax": Categorical(),
    "squared": SumOfSquares(Bernoulli()),
}


def one_point(
    widths: tuple[int, ...], activation: str, output: str, x: Array, t: Array
) -> DataError:
    network = Network.dense(*widths, activation=ACTIVATIONS[activation])
    return DataError(network, LIKELIHOODS[output], x[None], t[None])


def number(value: float, decimals: int = 3) -> str:
    """Without trailing zeros, and with an exponent where fixed decimals would hide it."""
    plain = value == 0 or 10.0 ** (1 - decimals) <= abs(value) < 1e4
    text = (
        f"{value + 0.0:.{decimals}f}".rstrip("0").rstrip(".")
        if plain
        else f"{value:.{decimals - 1}g}"
    )
    return text.replace("e-0", "e-").replace("-", "−")


def factor(value: float) -> str:
    return f"({number(value)})" if value < 0 else number(value)


@dataclass(frozen=True, eq=False)
class Worked:
    """a, z and δ have an entry for each node of the diagram. Edge i is weight i."""

    error: DataError
    w: Array
    plan: Diagram
    a: Array
    z: Array  # an input's x, a hidden unit's z, an output's y, or a bias node's 1
    delta: Array
    value: float
    gradient: Array

    @classmethod
    def of(cls, error: DataError, w: Array) -> "Worked":
        signals, deltas = error.backpropagate(w)
        none, biases = np.zeros((error.network.inputs, 1)), np.ones((len(deltas), 1))
        y = error.likelihood.output(signals.a[-1])
        a, z, delta = (
            np.concatenate([*parts, biases])[:, 0]
            for parts in ([none, *signals.a], [*signals.z[:-1], y], [none, *deltas])
        )
        value, gradient = error.value_and_gradient(w)
        return cls(
            error, w, diagram(error.network, biases=True), a, z, delta, float(value), gradient
        )

    @property
    def depth(self) -> int:
        return len(self.error.network.layers)

    def units(self, layer: int) -> list[int]:
        return np.flatnonzero((self.plan.layer == layer) & (self.plan.unit > 0)).tolist()

    def into(self, node: int) -> Integers:
        return np.flatnonzero(self.plan.pairs[:, 1] == node)

    def out_of(self, node: int) -> Integers:
        return np.flatnonzero(self.plan.pairs[:, 0] == node)

    @cached_property
    def names(self) -> list[str]:
        """Hidden units are numbered on from layer to layer, so that a name needs no superscript."""

        def name(node: int, layer: int, unit: int) -> str:
            if not unit:
                return "1"
            if 0 < layer < self.depth:
                return "z" + "₁₂₃₄₅₆₇₈₉"[node - self.error.network.inputs]
            return ("y" if layer else "x") + "₁₂₃"[unit - 1]

        return list(map(name, range(len(self.z)), self.plan.layer, self.plan.unit))

    def edge_name(self, edge: int) -> str:
        return " → ".join(self.names[node] for node in self.plan.pairs[edge])

    def delta_rule(self, node: int) -> tuple[str, str]:
        """How a unit's δ is found, in symbols and in numbers: (5.54) or (5.56)."""
        layer, z = self.plan.layer[node], self.z[node]
        if layer == self.depth:
            miss = f"{number(z)} − {factor(self.error.t[0, self.plan.unit[node] - 1])}"
            if isinstance(self.error.likelihood, SumOfSquares):
                return "(y − t) y (1 − y)", f"({miss}) × {number(z)} × {number(1 - z)}"
            return "y − t", miss
        slope = self.error.network.layers[layer - 1].activation.slope(self.z[[node]])[0]
        terms = (
            f"{factor(self.w[edge])} × {factor(self.delta[self.plan.pairs[edge, 1]])}"
            for edge in self.out_of(node)
        )
        return "h′(a) Σ w δ", f"{number(slope)} × [{' + '.join(terms)}]"
