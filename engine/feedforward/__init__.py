"""Feed-forward networks: PRML chapter 5."""

from engine.feedforward.activations import ACTIVATIONS, LINEAR, LOGISTIC, RELU, TANH, Activation
from engine.feedforward.derivatives import input_jacobian, predict, weight_jacobian
from engine.feedforward.error import DataError
from engine.feedforward.likelihoods import Bernoulli, Categorical, Gaussian, Likelihood
from engine.feedforward.network import Network

__all__ = [
    "ACTIVATIONS",
    "LINEAR",
    "LOGISTIC",
    "RELU",
    "TANH",
    "Activation",
    "Bernoulli",
    "Categorical",
    "DataError",
    "Gaussian",
    "Likelihood",
    "Network",
    "input_jacobian",
    "predict",
    "weight_jacobian",
]
