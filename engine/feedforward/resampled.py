"""An error that is averaged over endless random examples: augmented, or corrupted, afresh."""

from collections.abc import Callable

import numpy as np

from engine.arrays import Array
from engine.feedforward.error import DataError
from engine.feedforward.likelihoods import Likelihood
from engine.feedforward.network import Network
from engine.objectives import Objective

Alteration = Callable[[Array, np.random.Generator], Array]


class ResampledError(Objective):
    """The expected Σ_n E_n (5.130) when every input is randomly altered each time it is used.

    Only estimates exist, so give the optimiser a batch size. The value that it records comes from
    one fixed draw of `monitored` points, which keeps a step as cheap as its batch.
    """

    def __init__(
        self,
        network: Network,
        likelihood: Likelihood,
        x: Array,
        t: Array,
        alter: Alteration = lambda x, _: x,
        monitored: int = 4,
    ):
        self.network, self.likelihood, self.x, self.t, self.alter = network, likelihood, x, t, alter
        self._monitor = self.minibatch(monitored, np.random.default_rng(0))[0]

    def value_and_gradient(self, w: Array) -> tuple[Array, Array]:
        return self._monitor.value_and_gradient(w)

    def minibatch(self, size: int, rng: np.random.Generator) -> tuple[Objective, float]:
        chosen = rng.permutation(len(self.x))[:size]
        x = self.alter(self.x[chosen], rng).reshape(len(chosen), -1)
        batch = DataError(self.network, self.likelihood, x, self.t[chosen])
        batch.scale = len(self.x) / len(chosen)
        return batch, 1 / batch.scale
