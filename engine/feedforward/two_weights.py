"""y = w₂ tanh(w₁x): a real network whose whole weight space fits in one picture."""

import numpy as np

from engine.arrays import Array
from engine.feedforward.network import Network
from engine.objectives import Objective, Restricted

NETWORK = Network.dense(1, 1, 1)
_DIRECTIONS = np.eye(NETWORK.size)[~NETWORK.is_bias()]


def without_biases(objective: Objective) -> Restricted:
    """An objective of `NETWORK` as a function of (w₁, w₂) alone, with both biases held at zero."""
    return Restricted(objective, np.zeros(NETWORK.size), _DIRECTIONS)


def full_weights(w: Array) -> Array:
    """(w₁, w₂) as weights of `NETWORK`."""
    return w @ _DIRECTIONS
