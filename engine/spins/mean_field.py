"""What Hebb's rule does with random patterns as N → ∞, at load α = P/N.

This is the replica-symmetric theory of Amit, Gutfreund and Sompolinsky. The other patterns add
Gaussian crosstalk of variance σ² = αr to every field, and with β = 1/T

    m = ⟨tanh β(m + σz)⟩,   q = ⟨tanh² β(m + σz)⟩,   r = q / (1 − β(1 − q))².

Fixing the signal-to-noise ratio m/σ first, and solving for α last, makes every curve explicit.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq
from scipy.special import binom, erf, erfc

from engine.arrays import Array

COLDEST = 0.03  # below this tanh is too sharp to integrate, and nothing visibly changes


@dataclass(frozen=True, eq=False)
class Branch:
    """Solutions at one temperature, in order of rising load."""

    loads: Array
    overlaps: Array
    free_energies: Array


def bit_error(load: ArrayLike) -> Array:
    """The chance that crosstalk of variance α overturns a stored unit: ½ erfc(1/√(2α))."""
    return erfc(1 / np.sqrt(2 * np.asarray(load, dtype=np.float64))) / 2


def cold_retrieval() -> tuple[Array, Array]:
    """Loads and overlaps at T = 0, up to the capacity: m = erf y, √(2α) = m/y − (2/√π) e^(−y²)."""
    y = np.geomspace(100, 1, 20_001)
    loads = (erf(y) / y - 2 / np.sqrt(np.pi) * np.exp(-(y**2))) ** 2 / 2
    stable = slice(loads.argmax() + 1)
    return loads[stable], erf(y[stable])


def retrieval(temperature: float) -> Branch:
    """The states near one memory, for 0 < T < 1. The last load is the capacity at that T."""
    T = max(temperature, COLDEST)
    z, weights = _gaussian(201)
    ratio = 1 / np.linspace(0.002, 0.6, 56)
    slope = (1 + z / ratio[:, None]) / T
    m = np.ones(len(ratio))
    for _ in range(10):  # Newton's method
        mean = np.tanh(m[:, None] * slope)
        m -= (mean @ weights - m) / ((slope * (1 - mean**2)) @ weights - 1)
    loads, free_energies = _load_and_free_energy(m, m / ratio, T)
    stable = slice(loads.argmax() + 1)
    return Branch(loads[stable], m[stable], free_energies[stable])


def retrieval_overlap(load: float, temperature: float) -> float:
    """The overlap m that a memory keeps, or 0 where it is lost."""
    if temperature >= 1:
        return 0.0
    branch = retrieval(temperature)
    return float(np.interp(load, branch.loads, branch.overlaps, right=0))


def ground_state_load(temperature: float) -> float:
    """The load up to which memories have a lower free energy than the spin glass (m = 0)."""
    T = max(temperature, COLDEST)
    noise = np.linspace(0.01, 1.4, 280)
    loads, glass = _load_and_free_energy(np.zeros_like(noise), noise, T)
    memory = retrieval(T)
    excess = memory.free_energies - np.interp(memory.loads, loads[loads > 0], glass[loads > 0])
    return float(np.interp(0, excess, memory.loads))


def glass_temperature(load: ArrayLike) -> Array:
    """T_g = 1 + √α. Above it nothing stays frozen."""
    return 1 + np.sqrt(np.asarray(load, dtype=np.float64))


def mixture_melting_point(parts: int = 3) -> float:
    """Where an equal mixture of an odd number of patterns stops being stable, as α → 0.

    With z the sum of the parts' signs at a unit, m = ⟨z tanh βmz⟩/n, and the mixture tips towards
    one of its parts once β(1 − q + Q) > 1, for q = ⟨tanh²⟩ and Q = ⟨ξ¹ξ² tanh²⟩.
    """
    agreeing = np.arange(parts + 1)
    z, chance = 2 * agreeing - parts, binom(parts, agreeing) / 2.0**parts

    def margin(T: float) -> float:
        m = brentq(lambda m: chance @ (z * np.tanh(m * z / T)) / parts - m, 1e-6, 1)
        frozen = chance * np.tanh(m * z / T) ** 2
        return T - (1 - frozen.sum() + frozen @ (z**2 - parts) / (parts * (parts - 1)))

    return brentq(margin, 0.1, 0.9)


def _load_and_free_energy(m: Array, noise: Array, T: float) -> tuple[Array, Array]:
    """Where the equations have no solution, the load is 0."""
    z, weights = _gaussian(601)
    field = (m[:, None] + noise[:, None] * z) / T
    q = np.tanh(field) ** 2 @ weights
    gap = 1 - (1 - q) / T
    solved = gap > 1e-9
    gap = np.where(solved, gap, 1)
    load = solved * (noise * gap) ** 2 / q
    crosstalk = load / 2 * (1 + T * np.log(gap) - q / gap) + noise**2 * (1 - q) / (2 * T)
    return load, m**2 / 2 + crosstalk - T * np.logaddexp(field, -field) @ weights


def _gaussian(points: int) -> tuple[Array, Array]:
    """Nodes and weights for an average over z ~ N(0, 1)."""
    z = np.linspace(-5, 5, points)
    density = np.exp(-(z**2) / 2)
    return z, density / density.sum()
