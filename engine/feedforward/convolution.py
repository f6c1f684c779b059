"""The layers of a convolutional network (section 5.5.6). The sweeps treat them like any other.

A layer's units are square maps, stored one after another and row by row.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Array, EngineError, Integers, Mask
from engine.feedforward.activations import EXP, LINEAR, LOG, Activation
from engine.feedforward.layers import Dense
from engine.feedforward.network import Network


@dataclass(frozen=True)
class Convolution:
    """One small dense layer, applied to every `field` × `field` patch of its input maps.

    The book keeps only the patches that lie wholly inside. With `wrap`, opposite edges are joined
    and there is a patch round every pixel, so shifting the input shifts the maps exactly.
    """

    channels: int
    side: int
    field: int
    maps: int
    activation: Activation = LINEAR
    wrap: bool = False

    def __post_init__(self) -> None:
        if not 1 <= self.field <= self.side:
            raise EngineError(f"A filter must be from 1 to {self.side} pixels wide.")

    @cached_property
    def shared(self) -> Dense:
        return Dense(self.channels * self.field**2, self.maps)

    @property
    def map_side(self) -> int:
        return self.side if self.wrap else self.side - self.field + 1

    @property
    def inputs(self) -> int:
        return self.channels * self.side**2

    @property
    def units(self) -> int:
        return self.maps * self.map_side**2

    @property
    def size(self) -> int:
        return self.shared.size

    @property
    def fan_in(self) -> int:
        return self.shared.inputs

    def is_bias(self) -> Mask:
        return self.shared.is_bias()

    def filters(self, w: Array) -> Array:
        """The shared weights as pictures, shape (..., maps, channels, field, field)."""
        weights = self.shared.matrix(w)[..., 1:]
        return weights.reshape(*weights.shape[:-1], self.channels, self.field, self.field)

    def apply(self, w: Array, z: Array, *, bias: bool = True) -> Array:
        a = self.shared.apply(w, self._patches(z), bias=bias)
        return a.reshape(*a.shape[:-2], self.units, z.shape[-1])

    def pull_back(self, w: Array, delta: Array) -> Array:
        pulled = self.shared.pull_back(w, self._by_map(delta))
        leading, points, places = pulled.shape[:-2], delta.shape[-1], self.map_side**2
        patches = pulled.reshape(*leading, self.fan_in, places, points)
        total = np.zeros((*leading, self.inputs, points))
        for index, sources in enumerate(self._sources):
            total[..., sources, :] += patches[..., index, :, :]
        return total

    def gradient(self, z: Array, delta: Array, *, bias: bool = True) -> Array:
        """A shared weight's gradient is summed over its places, as well as over the points."""
        return self.shared.gradient(self._patches(z), self._by_map(delta), bias=bias)

    def gradient_by_point(self, z: Array, delta: Array, *, bias: bool = True) -> Array:
        terms = self.shared.gradient_by_point(self._patches(z), self._by_map(delta), bias=bias)
        return terms.reshape(*terms.shape[:-1], -1, z.shape[-1]).sum(axis=-2)

    @cached_property
    def _sources(self) -> Integers:
        """The input that each of a filter's weights reads at each place, (fan-in, places)."""
        sizes = (self.channels, self.field, self.field, self.map_side, self.map_side)
        channel, down, across, row, column = np.indices(sizes)
        back = self.field // 2 * self.wrap
        row, column = (row + down - back) % self.side, (column + across - back) % self.side
        return ((channel * self.side + row) * self.side + column).reshape(self.fan_in, -1)

    def _patches(self, z: Array) -> Array:
        """Each patch of each point as a column, shape (..., fan-in, places · N)."""
        return z.take(self._sources, axis=-2).reshape(*z.shape[:-2], self.fan_in, -1)

    def _by_map(self, delta: Array) -> Array:
        return delta.reshape(*delta.shape[:-2], self.maps, -1)


@dataclass(frozen=True)
class Pooling:
    """Subsampling: each unit averages one `window` × `window` block of a map.

    The book gives each map a weight and a bias here. The layer above can supply both.
    """

    maps: int
    side: int
    window: int
    activation: Activation = LINEAR

    def __post_init__(self) -> None:
        if self.window < 1 or self.side % self.window:
            raise EngineError(f"Blocks {self.window} wide do not tile a map {self.side} wide.")

    @property
    def inputs(self) -> int:
        return self.maps * self.side**2

    @property
    def units(self) -> int:
        return self.inputs // self.fan_in

    @property
    def size(self) -> int:
        return 0

    @property
    def fan_in(self) -> int:
        return self.window**2

    def is_bias(self) -> Mask:
        return np.zeros(0, dtype=bool)

    def apply(self, w: Array, z: Array, *, bias: bool = True) -> Array:
        leading, points = z.shape[:-2], z.shape[-1]
        blocks = z.reshape(*leading, -1, self.window, self.side // self.window, self.window, points)
        return blocks.mean(axis=(-4, -2)).reshape(*leading, self.units, points)

    def pull_back(self, w: Array, delta: Array) -> Array:
        leading, points = delta.shape[:-2], delta.shape[-1]
        shares = delta.reshape(*leading, -1, 1, self.side // self.window, 1, points) / self.fan_in
        spread = shares.repeat(self.window, axis=-2).repeat(self.window, axis=-4)
        return spread.reshape(*leading, self.inputs, points)

    def gradient(self, z: Array, delta: Array, *, bias: bool = True) -> Array:
        return np.zeros((*delta.shape[:-2], 0))

    def gradient_by_point(self, z: Array, delta: Array, *, bias: bool = True) -> Array:
        return np.zeros((*delta.shape[:-2], 0, delta.shape[-1]))


def convolutional_network(
    side: int, field: int, maps: int, outputs: int, window: int | None = None, *, wrap: bool = True
) -> Network:
    """Filters, the smooth maximum ln mean exp a of each block, and a dense layer (Fig. 5.17).

    With no `window` the block is the whole map, which forgets where a feature was found.
    """
    convolution = Convolution(1, side, field, maps, EXP, wrap)
    pooling = Pooling(maps, convolution.map_side, window or convolution.map_side, LOG)
    return Network((convolution, pooling, Dense(pooling.units, outputs)))
