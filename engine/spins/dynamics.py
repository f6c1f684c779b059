"""One unit at a time: Gibbs sampling at temperature T, which at T = 0 is Hopfield's descent.

Setting s_i = +1 with probability σ(2h_i/T) is the same as comparing h_i with a random threshold
(T/2) ln(u/(1 − u)). So a sweep's randomness is one vector, and T = 0 needs no special case.
A field exactly on its threshold, a tie, leaves the unit as it is.

Metropolis's rule flips a unit with probability min(1, exp(−ΔE/T)), which is the same comparison
with the threshold s_i (T/2) ln(1/u). It keeps the same distribution, and flips more often.
"""

import math
from dataclasses import dataclass

import numpy as np
from numba import njit
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array
from scipy.special import expit

from engine.arrays import Array, EngineError, Integers, Mask
from engine.spins.model import SpinModel, Spins

# Fields are kept up to date by addition, so a true zero comes back as a rounding error.
TIE = 1e-9


@dataclass(frozen=True, eq=False)
class Run:
    """Row 0 is the start, and row k the state after sweep k. Chains are the middle axes."""

    states: Spins  # (sweeps + 1, ..., N)
    energies: Array  # (sweeps + 1, ...)
    order: Integers  # (sweeps, free units): the units in the order that each sweep visited them

    @property
    def final(self) -> Spins:
        final: Spins = self.states[-1]
        return final

    def after_updates(self, counts: Integers) -> Spins:
        """A single chain's state after each given number of single-unit updates."""
        sweep, visited = np.divmod(counts, self.order.shape[1])
        turn = np.full(self.states.shape, self.order.shape[1])
        np.put_along_axis(turn[:-1], self.order, np.arange(self.order.shape[1]), axis=1)
        following = self.states[np.minimum(sweep + 1, len(self.order))]
        return np.where(turn[sweep] < visited[:, None], following, self.states[sweep])


def probability_up(field: ArrayLike, temperature: ArrayLike) -> Array:
    """p(s_i = +1 | the rest) = σ(2h_i/T). For 0/1 units the 2 is absent. At T = 0, a step."""
    return expit(2 * np.asarray(field, dtype=np.float64) / np.maximum(temperature, 1e-100))


def run(
    model: SpinModel,
    start: Spins,
    temperatures: ArrayLike,
    rng: np.random.Generator,
    *,
    free: Mask | None = None,
    shuffle: bool = True,
    metropolis: bool = False,
) -> Run:
    """One sweep at each temperature, from `start` (..., N). Units outside `free` are clamped.

    Each sweep visits the free units once: in a fresh random order, or by index without `shuffle`.
    Under `metropolis` a unit in zero field flips at every visit, unless T = 0.
    """
    schedule = np.atleast_1d(np.asarray(temperatures, dtype=np.float64))
    if not (np.isfinite(schedule) & (schedule >= 0)).all():
        raise EngineError("Temperatures must be finite and not negative.")
    if start.shape[-1] != model.size or not (np.abs(start) == 1).all():
        raise EngineError(f"A state must be {model.size} values, each +1 or −1.")
    units = np.arange(model.size) if free is None else np.flatnonzero(free)
    order = np.broadcast_to(units.astype(np.int32), (len(schedule), len(units)))
    # Separate streams: a longer schedule then begins exactly as a shorter one did.
    order_rng, noise_rng = rng.spawn(2)
    if shuffle:
        order = order.copy()
        order_rng.permuted(order, axis=1, out=order)
    chains = start.reshape(-1, model.size)
    states = np.empty((len(schedule) + 1, *chains.shape), dtype=np.int8)
    energies = np.empty(states.shape[:2])
    states[0] = chains
    if model.factors is not None:
        sums, diagonal = chains @ model.factors, np.vecdot(model.factors, model.factors)
    else:
        sums, diagonal = np.ascontiguousarray(model.field(states[0])), np.empty(0)
    outgoing = _outgoing(model)
    _measure(diagonal, model.biases, sums, states[0], energies[0])
    block = max(1, 65_536 // max(1, chains.size))  # sweeps whose thresholds fit in the cache
    for first in range(0, len(schedule), block):
        part, rows = slice(first, first + block), slice(first, first + block + 1)
        shape = (len(schedule[part]), len(chains), len(units))
        _sweeps(
            *outgoing,
            diagonal,
            model.biases,
            sums,
            order[part] if shuffle else order[:1].copy(),
            schedule[part],
            (_exponentials if metropolis else _logits)(shape, noise_rng),
            metropolis,
            states[rows],
            energies[rows],
        )
    return Run(states.reshape(-1, *start.shape), energies.reshape(-1, *start.shape[:-1]), order)


def _logits(shape: tuple[int, ...], rng: np.random.Generator) -> NDArray[np.float32]:
    """ln(u/(1 − u)). The logarithm is the dearest step of a sweep, and twice as fast in singles."""
    odds = _odds(rng.random(shape).ravel()).reshape(shape)
    return np.log(odds, out=odds)


def _exponentials(shape: tuple[int, ...], rng: np.random.Generator) -> NDArray[np.float32]:
    """ln(1/u), from 32 random bits each: half of what `rng.random` would draw."""
    count = math.prod(shape)
    bits = rng.integers(2**64, size=(count + 1) // 2, dtype=np.uint64).view(np.uint32)
    u = bits[:count].reshape(shape).astype(np.float32)
    u += 0.5
    return np.log(np.divide(2**32, u, out=u), out=u)


@njit(cache=True, nogil=True, error_model="numpy")
def _odds(u: Array) -> NDArray[np.float32]:
    odds = np.empty(len(u), np.float32)
    for index in range(len(u)):
        odds[index] = np.float32(u[index] + 1e-30) / np.float32(1 - u[index])
    return odds


def _outgoing(model: SpinModel) -> tuple[Array, NDArray[np.uint32], NDArray[np.uint64]]:
    """Each unit's outgoing weights, their targets (none listed if all), and where each begins."""
    if isinstance(model.couplings, csr_array):
        columns = model.couplings.tocsc()
        weights = columns.data.astype(np.float64, copy=False)
        return weights, columns.indices.astype(np.uint32), columns.indptr.astype(np.uint64)
    rows = model.couplings.T if model.factors is None else model.factors
    begins = np.arange(model.size + 1, dtype=np.uint64) * rows.shape[1]
    return np.ascontiguousarray(rows, dtype=np.float64).ravel(), np.empty(0, np.uint32), begins


@njit(cache=True, nogil=True, fastmath=True)
def _sweeps(
    weights: Array,
    targets: NDArray[np.uint32],
    begins: NDArray[np.uint64],
    diagonal: Array,
    biases: Array,
    sums: Array,
    order: Integers,
    temperatures: Array,
    noises: NDArray[np.float32],
    metropolis: bool,
    states: Spins,
    energies: Array,
) -> None:
    """Fill in rows 1 onwards of `states` and `energies`, keeping each chain's `sums` current.

    Those are the fields, or, where the `diagonal` of FFᵀ is given, the overlaps Fᵀs.
    `order` has a row for each sweep, or one for all.
    """
    for sweep in range(len(temperatures)):
        for chain in range(len(sums)):
            s, h = states[sweep + 1, chain], sums[chain]
            before, noise = states[sweep, chain], noises[sweep, chain]
            visits = order[sweep % len(order)]
            for k in range(len(s)):
                s[k] = before[k]
            half = temperatures[sweep] / 2
            for turn in range(len(visits)):
                i = np.uint64(visits[turn])  # unsigned, so that no index is checked for wrapping
                if len(diagonal):
                    field = biases[i] - diagonal[i] * s[i]
                    for j in range(np.uint64(len(h))):
                        field += weights[begins[i] + j] * h[j]
                else:
                    field = h[i]
                threshold = half * noise[turn]
                if (s[i] * field - threshold if metropolis else s[i] * (field - threshold)) < -TIE:
                    s[i] = -s[i]
                    change, begin, end = 2.0 * s[i], begins[i], begins[i + np.uint64(1)]
                    if len(targets):
                        for edge in range(begin, end):
                            h[targets[edge]] += change * weights[edge]
                    else:
                        for j in range(end - begin):
                            h[j] += change * weights[begin + j]
        _measure(diagonal, biases, sums, states[sweep + 1], energies[sweep + 1])


@njit(cache=True, nogil=True, fastmath=True)
def _measure(diagonal: Array, biases: Array, sums: Array, states: Spins, energies: Array) -> None:
    """Each chain's energy, from the sums that a sweep keeps."""
    for chain in range(len(sums)):
        s, h, energy = states[chain], sums[chain], 0.0
        if len(diagonal):
            for j in range(len(h)):
                energy -= 0.5 * h[j] * h[j]
            for k in range(len(s)):
                energy += 0.5 * diagonal[k] - s[k] * biases[k]
        else:
            for k in range(len(s)):
                energy -= 0.5 * s[k] * (h[k] + biases[k])
        energies[chain] = energy
