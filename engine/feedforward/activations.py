"""Activation functions h(a). Their derivatives are written in terms of z = h(a)."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from scipy.special import expit

from engine.arrays import Array


@dataclass(frozen=True)
class Activation:
    name: str
    h: Callable[[Array], Array] = field(repr=False)
    slope: Callable[[Array], Array] = field(repr=False)  # h′
    bend: Callable[[Array], Array] = field(repr=False)  # h″


TANH = Activation("tanh", np.tanh, lambda z: 1 - z * z, lambda z: 2 * z * (z * z - 1))  # (5.60)
LOGISTIC = Activation("logistic", expit, lambda z: z * (1 - z), lambda z: z * (1 - z) * (1 - 2 * z))
RELU = Activation("relu", lambda a: np.maximum(a, 0), np.sign, np.zeros_like)
LINEAR = Activation("linear", lambda a: a, np.ones_like, np.zeros_like)

# An average between these two is ln mean exp a: a smooth maximum, for pooling.
EXP = Activation("exp", np.exp, lambda z: z, lambda z: z)
LOG = Activation("log", np.log, lambda z: np.exp(-z), lambda z: -np.exp(-2 * z))

ACTIVATIONS = {activation.name: activation for activation in (TANH, LOGISTIC, RELU, LINEAR)}
