"""The Ising lattice as a picture, and the settings that both of its views have."""

from dataclasses import dataclass

import numpy as np

from basins.figures import Axis, Mark, images, key, line, rule
from basins.frames import Frames
from basins.scene import Figure
from basins.settings import Settings, slider
from engine.randomness import random
from engine.spins import Spins, random_spins
from engine.spins.onsager import CRITICAL_TEMPERATURE, onsager_energy, onsager_magnetisation

COLDEST, HOTTEST = 0.5, 4.0
STARTS = {"random": "Random", "ordered": "All up"}
T_AXIS = Axis("Temperature T", (COLDEST - 0.1, HOTTEST + 0.1))
# The magnetisation falls vertically at T_c, so that point is among them.
CURVE = np.sort(np.append(np.linspace(*T_AXIS.limits, 186), CRITICAL_TEMPERATURE + 1e-12))


@dataclass(frozen=True)
class Heated(Settings):
    temperature: float = slider(
        "Temperature T", 2.35, COLDEST, HOTTEST, "Order sets in below 2.269.", step=0.01
    )


def sides(*lengths: int) -> dict[str, str]:
    return {str(side): f"{side} × {side}" for side in lengths}


def first_state(side: int, start: str, seed: int) -> Spins:
    if start == "ordered":
        return np.ones((side, side), dtype=np.int8)
    return random_spins((side, side), random(seed, "lattice"))


def spin_picture(title: str | Frames, states: Spins | Frames) -> Figure:
    keys = [key("Up", "fit"), key("Down", "grid")]
    return images(title, states, ("grid", "fit"), keys=keys)


def exact_energy() -> list[Mark]:
    return [_critical(), line(CURVE, onsager_energy(CURVE), "Onsager", "truth")]


def exact_magnetisation(*signs: int) -> list[Mark]:
    curves = (sign * onsager_magnetisation(CURVE) for sign in signs)
    return [_critical(), *(line(CURVE, curve, "Onsager", "truth") for curve in curves)]


def _critical() -> Mark:
    return rule("Critical T", x=CRITICAL_TEMPERATURE, width=1.5, dash="dot")
