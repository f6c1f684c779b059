"""The exact solution of the infinite square Ising lattice, with J = 1 and no field."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ellipkm1

from engine.arrays import Array

CRITICAL_TEMPERATURE = 2 / np.log(1 + np.sqrt(2))


def onsager_energy(temperature: ArrayLike) -> Array:
    """The energy for each spin (Onsager, 1944): −coth(2/T) [1 + (2/π) κ′ K(κ)]."""
    t = np.tanh(2 / np.asarray(temperature, dtype=np.float64))
    kappa_prime = 2 * t**2 - 1  # κ² = 1 − κ′²
    # K diverges at T_c, where κ′ = 0, but only as a logarithm, so the product goes to zero.
    elliptic = ellipkm1(np.maximum(kappa_prime**2, 1e-300))
    return -(1 + 2 / np.pi * kappa_prime * elliptic) / t


def onsager_magnetisation(temperature: ArrayLike) -> Array:
    """(1 − sinh⁻⁴(2/T))^⅛ below T_c, and zero above (derived by Yang, 1952)."""
    t = np.tanh(2 / np.asarray(temperature, dtype=np.float64))
    return np.maximum(1 - (1 / t**2 - 1) ** 2, 0) ** 0.125  # sinh⁻² = coth² − 1 cannot overflow
