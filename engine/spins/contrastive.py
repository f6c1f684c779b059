"""Training a restricted Boltzmann machine by contrastive divergence.

The gradient of the log likelihood is ⟨vhᵀ⟩ under the data, less ⟨vhᵀ⟩ under the machine. CD-k takes
the second average k Gibbs steps from the data. Persistent CD takes it from chains that never restart.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from numba import njit
from numpy.typing import NDArray

from engine.arrays import Array, EngineError, Integers, as_table
from engine.spins.restricted import RestrictedMachine

Singles = NDArray[np.float32]  # the sampling noise is far above their rounding
BLOCK = 131_072  # random numbers that are drawn at a time, and stay in the cache


@dataclass(frozen=True)
class ContrastiveDivergence:
    """With `settle`, the rate falls linearly to zero, so that the last weights are not noisy."""

    rate: float
    steps: int = 1  # k
    persistent: bool = True
    batch_size: int = 20
    decay: float = 0.0
    settle: bool = True


def learn(
    machine: RestrictedMachine,
    data: Array,
    rule: ContrastiveDivergence,
    stops: Iterable[int],
    rng: np.random.Generator,
) -> Iterator[RestrictedMachine]:
    """The machine after each of these ascending numbers of updates, on data (N, D)."""
    pixels, hidden = machine.weights.shape
    u = (as_table(data, "The data", pixels) / machine.unit).astype(np.float32)
    if min(rule.steps, rule.batch_size, len(u)) < 1:
        raise EngineError("Contrastive divergence needs data, a batch and at least one Gibbs step.")
    stops, size, gaussian = list(stops), rule.batch_size, bool(machine.sigma)
    total = max(stops, default=0)
    order_rng, hidden_rng, visible_rng = rng.spawn(3)
    epochs = np.tile(np.arange(len(u)), (total * size // len(u) + 1, 1))
    batches = order_rng.permuted(epochs, axis=1).ravel()[: total * size].reshape(total, size)
    rates = (rule.rate * (1 - rule.settle * np.arange(total) / max(1, total))).astype(np.float32)
    parameters = (machine.weights, machine.visible_biases, machine.hidden_biases)
    w, b, c = (np.array(part, np.float32, order="C") for part in parameters)
    chains = np.full((size, hidden), 0.5, np.float32)
    block, done = max(1, BLOCK // (rule.steps * size * (pixels + hidden))), 0
    for stop in stops:
        for first in range(done, stop, block):
            part = slice(first, min(first + block, stop))
            draws = (part.stop - first, rule.steps, size)
            if gaussian:
                noise = visible_rng.standard_normal((*draws, pixels), np.float32)
            else:
                noise = _uniform((*draws, pixels), visible_rng)
            chance = _uniform((*draws, hidden), hidden_rng)
            options = (np.float32(rule.decay), rule.persistent, gaussian)
            _updates(w, b, c, chains, u, batches[part], rates[part], chance, noise, *options)
        done = stop
        if not all(np.abs(part).max() < 1e6 for part in (w, b, c)):
            raise EngineError(
                f"The weights blew up within {stop} updates. Lower the learning rate."
            )
        weights, visible, biases = (part.astype(np.float64) for part in (w, b, c))
        yield replace(machine, weights=weights, visible_biases=visible, hidden_biases=biases)


def _uniform(shape: tuple[int, ...], rng: np.random.Generator) -> Singles:
    """Sixteen bits are enough for a coin. Whole words for each update keep the stream repeatable."""
    each = int(np.prod(shape[1:]))
    bits = rng.bit_generator.random_raw((shape[0], -(-each // 4))).view(np.uint16)[:, :each]
    return ((bits + np.float32(0.5)) * np.float32(2**-16)).reshape(shape)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _updates(
    w: Singles,
    b: Singles,
    c: Singles,
    chains: Singles,
    data: Singles,
    batches: Integers,
    rates: Singles,
    chance: Singles,
    noise: Singles,
    decay: np.float32,
    persistent: bool,
    gaussian: bool,
) -> None:
    """Change w, b and c in place. `chains` holds p(h | v) where the persistent chains stand."""
    size = len(chains)
    # The data's rows, then the machine's, so that one product makes the whole gradient.
    v, h = np.empty((2 * size, len(b)), np.float32), np.empty((2 * size, len(c)), np.float32)
    dreamt, drawn, gradient = v[size:], np.empty_like(chains), np.empty_like(w)
    for update in range(len(batches)):
        for n in range(size):
            for i in range(len(b)):
                v[n, i] = data[batches[update, n], i]
        _activate(np.dot(v[:size], w, h[:size]), c)
        for step in range(chance.shape[1]):
            _toss(chains if persistent or step else h[:size], chance[update, step], drawn)
            np.dot(drawn, w.T, dreamt)
            if gaussian:
                for n in range(size):
                    for i in range(len(b)):
                        dreamt[n, i] += b[i] + noise[update, step, n, i]
            else:
                _activate(dreamt, b)
                _toss(dreamt, noise[update, step], dreamt)
            _activate(np.dot(dreamt, w, chains), c)
        share, keep = rates[update] / np.float32(size), np.float32(1) - rates[update] * decay
        for n in range(size):
            for j in range(len(c)):
                h[size + n, j] = -chains[n, j]
                c[j] += share * (h[n, j] - chains[n, j])
            for i in range(len(b)):
                b[i] += share * (v[n, i] - dreamt[n, i])
        np.dot(v.T, h, gradient)  # Σ vhᵀ over the data, less Σ vhᵀ over the chains
        for i in range(len(b)):
            for j in range(len(c)):
                w[i, j] = keep * w[i, j] + share * gradient[i, j]


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _activate(fields: Singles, biases: Singles) -> None:
    """σ(field + bias) in place, within 10⁻⁵.

    A call to exp would stop the loop being vectorised, so e⁻ᵃ is a series for e^(−a/32), squared
    five times.
    """
    one, limit = np.float32(1), np.float32(16)
    for n in range(len(fields)):
        for j in range(len(biases)):
            fields[n, j] += biases[j]
    flat = fields.reshape(-1)
    for index in range(len(flat)):
        x, power = min(max(flat[index], -limit), limit) * np.float32(-1 / 32), one
        for order in range(5, 0, -1):
            power = one + power * x * np.float32(1 / order)
        for _ in range(5):
            power *= power
        flat[index] = one / (one + power)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _toss(probabilities: Singles, chance: Singles, out: Singles) -> None:
    p, u, result = probabilities.reshape(-1), chance.reshape(-1), out.reshape(-1)
    for index in range(len(p)):
        result[index] = u[index] < p[index]
