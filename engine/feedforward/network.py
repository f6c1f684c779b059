"""The shape of a feed-forward network. Its weights live apart, in flat arrays (..., W)."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from engine.arrays import Array, EngineError, Integers, Mask
from engine.feedforward.activations import LINEAR, TANH, Activation
from engine.feedforward.layers import Dense, Layer


@dataclass(frozen=True)
class Network:
    """Layers in order. The last is linear: a `Likelihood` owns the output function."""

    layers: tuple[Layer, ...]

    def __post_init__(self) -> None:
        if not self.layers or self.layers[-1].activation != LINEAR:
            raise EngineError("A network must end in a linear layer.")
        if any(below.units != above.inputs for below, above in pairwise(self.layers)):
            raise EngineError("Each layer must take as many inputs as the one below has units.")

    @classmethod
    def dense(cls, *widths: int, activation: Activation = TANH) -> "Network":
        """`Network.dense(1, 8, 1)` has one input, eight hidden units and one output."""
        if len(widths) < 2 or min(widths) < 1:
            raise EngineError("A network needs inputs and outputs, and every layer needs a unit.")
        hidden = (Dense(inputs, units, activation) for inputs, units in pairwise(widths[:-1]))
        return cls((*hidden, Dense(widths[-2], widths[-1])))

    @property
    def inputs(self) -> int:
        return self.layers[0].inputs

    @property
    def outputs(self) -> int:
        return self.layers[-1].units

    @cached_property
    def spans(self) -> tuple[slice, ...]:
        """Where each layer's weights lie in the weight vector."""
        ends = accumulate((layer.size for layer in self.layers), initial=0)
        return tuple(slice(start, stop) for start, stop in pairwise(ends))

    @cached_property
    def size(self) -> int:
        """W, the number of weights and biases."""
        return sum(layer.size for layer in self.layers)

    @cached_property
    def is_dense(self) -> bool:
        return all(isinstance(layer, Dense) for layer in self.layers)

    def split(self, w: Array) -> list[Array]:
        """Each layer's weights, as views of w."""
        if w.shape[-1] != self.size:
            raise EngineError(f"This network has {self.size} weights, not {w.shape[-1]}.")
        return [w[..., span] for span in self.spans]

    def matrices(self, w: Array) -> list[Array]:
        """Each dense layer's w_ji as (..., units, 1 + inputs), biases in column 0."""
        pairs = zip(self.layers, self.split(w), strict=True)
        return [part.reshape(*part.shape[:-1], -1, layer.fan_in + 1) for layer, part in pairs]

    def join(self, matrices: list[Array]) -> Array:
        """The inverse of `matrices`."""
        return np.concatenate([m.reshape(*m.shape[:-2], -1) for m in matrices], axis=-1)

    def is_bias(self) -> Mask:
        return np.concatenate([layer.is_bias() for layer in self.layers])

    def layer_of_weight(self) -> Integers:
        return np.repeat(np.arange(len(self.layers)), [layer.size for layer in self.layers])

    def initial_weights(
        self, rng: np.random.Generator, shape: tuple[int, ...] = (), scale: float = 1.0
    ) -> Array:
        """Gaussian weights of variance scale² / (fan-in + 1), which keeps every a of order one."""
        fan_in = np.array([layer.fan_in for layer in self.layers])[self.layer_of_weight()]
        return scale * rng.standard_normal((*shape, self.size)) / np.sqrt(fan_in + 1.0)
