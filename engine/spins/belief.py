"""A deep belief net: restricted Boltzmann machines, each trained on the one below's hidden units."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from engine.arrays import Array
from engine.feedforward import LOGISTIC, Network
from engine.spins.restricted import RestrictedMachine, coins


def upward(machines: Sequence[RestrictedMachine], v: Array) -> Array:
    """The top layer's mean activities for the pixels v: the data for the next machine."""
    for machine in machines:
        v = machine.hidden_mean(v)
    return v


def dream(
    machines: Sequence[RestrictedMachine], count: int, steps: int, rng: np.random.Generator
) -> Array:
    """Gibbs sampling in the top machine, then one pass down. Gives the pixels' means."""
    *lower, top = machines
    noise = coins(np.full((count, len(top.visible_biases)), 0.5), rng)
    (mean,) = deque(top.gibbs(noise, steps, rng), maxlen=1)
    for machine in reversed(lower):
        mean = machine.visible_mean(coins(mean, rng))
    return mean


def unrolled(
    machines: Sequence[RestrictedMachine], outputs: int, rng: np.random.Generator
) -> tuple[Network, Array]:
    """The network whose hidden layers compute `upward`, under a new and random output layer."""
    widths = [len(machine.hidden_biases) for machine in machines]
    network = Network.dense(len(machines[0].weights), *widths, outputs, activation=LOGISTIC)
    learned = [np.column_stack([m.hidden_biases, m.weights.T / m.unit]) for m in machines]
    return network, network.join([*learned, network.matrices(network.initial_weights(rng))[-1]])
