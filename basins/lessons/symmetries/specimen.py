"""An untrained network to flip and swap. The symmetries hold for any weights, not only at minima."""

import numpy as np

from basins.figures import Axis, span
from engine.arrays import Array
from engine.feedforward import LOGISTIC, Network
from engine.randomness import random

X = np.linspace(-1, 1, 61)
X_AXIS = Axis("Input x", (-1, 1))


def specimen(network: Network, seed: int) -> Array:
    """Weights whose units bend at different places, so that they are easy to tell apart."""
    hidden, rng = network.layers[0].units, random(seed, "specimen")
    bends = np.linspace(-1, 1, 2 * hidden + 1)[1::2] + rng.uniform(-0.1, 0.1, hidden)
    # The logistic is half as tall as tanh, and twice as wide.
    gain = 2 if network.layers[0].activation == LOGISTIC else 1
    slopes = gain * rng.uniform(3, 5, hidden)
    heights = gain * rng.uniform(0.7, 1.5, hidden) * (-1) ** np.arange(hidden)
    into = np.column_stack([-slopes * bends, slopes])
    return network.join([into, np.append(rng.uniform(-0.4, 0.4), heights)[None]]).round(1)


def y_axis(*curves: Array) -> Axis:
    return Axis("Output y", span(*curves, [-1.5, 1.5], pad=0.1))


def change_text(change: float) -> float | str:
    return change if change > 1e-12 else "none"
