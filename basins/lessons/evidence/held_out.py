"""Scores on held-out points, of which a visitor's table may have none."""

import numpy as np

from engine.arrays import Array, Mask
from engine.feedforward import predict
from engine.feedforward.evidence import BayesianFit


def average(values: Array | Mask) -> float:
    return float(values.mean()) if values.size else np.nan


def rms_error(result: BayesianFit, x: Array, t: Array) -> float:
    return average((predict(result.error.network, result.w, x)[:, 0] - t) ** 2) ** 0.5


def error_rate(result: BayesianFit, x: Array, t: Array) -> float:
    return average((predict(result.error.network, result.w, x)[:, 0] > 0) != t)
