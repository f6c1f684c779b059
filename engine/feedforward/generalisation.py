"""How well a network does on points that it may not have seen."""

import numpy as np

from engine.arrays import Array
from engine.feedforward.derivatives import predict
from engine.feedforward.network import Network


def rms_error(network: Network, w: Array, x: Array, t: Array) -> Array:
    """The root-mean-square error (1.3) of one output, for w (..., W). NaN if there are no points."""
    if not len(t):
        return np.full(w.shape[:-1], np.nan)
    misses = predict(network, w, x)[..., 0] - t
    return np.sqrt((misses * misses).mean(axis=-1))
