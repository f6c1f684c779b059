"""The network, start and schedule that the memory views share, and their pictures of heat."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from basins.figures import Axis, Mark, band, chart, line, rule
from basins.frames import Frames
from basins.lesson import Gesture
from basins.lessons.hopfield.memories import MOST_STORED, Memories, stored
from basins.scene import Figure
from basins.settings import choice, count, picked, slider
from engine.arrays import Array
from engine.randomness import random
from engine.spins import SpinModel, Spins
from engine.spins.annealing import Cooled, flip_probability, watch_anneal
from engine.spins.mean_field import mixture_melting_point
from engine.spins.recall import Descent, corrupted, descend_by_flips, mixture
from engine.spins.schedules import SCHEDULES

COLDEST, HOTTEST = 0.01, 1.6
MELTING = mixture_melting_point()
SCHEDULE_NAMES = {name: name.capitalize() for name in SCHEDULES}
COOLS = {"schedule": ("linear", "geometric", "logarithmic")}
SOURCES = {"mixture": "A mixture of three", "cue": "A noisy cue"}
FRAMES = 200
# Closest together near 0, where a cold sigmoid is steepest.
ENERGY_CHANGES = 3 * np.sinh(np.linspace(-4, 4, 41)) / np.sinh(4)

Plan = tuple[str, float, float, int]  # a schedule's name, start, end and length


@dataclass(frozen=True)
class Damaged(Memories):
    stored: int = count("Patterns stored", 3, 3, MOST_STORED, "A mixture needs three.")
    noise: float = slider("Share of the cue flipped", 0.44, 0, 1, "Damage to the cue.", step=0.01)
    blur: float = slider("Share of the mixture flipped", 0.1, 0, 1, "Damage to it.", step=0.01)
    target: int = picked("Cued memory", 0, 0, MOST_STORED - 1, "Click a memory to cue it.")


@dataclass(frozen=True)
class Started(Damaged):
    source: str = choice("Start from", "mixture", SOURCES, "The state at sweep 0.")


@dataclass(frozen=True)
class Cooling(Damaged):
    hot: float = slider("Start temperature", 0.7, COLDEST, HOTTEST, "T at first.", step=0.01)
    cold: float = slider(
        "End temperature", 0.05, COLDEST, HOTTEST, "T at last.", step=0.01, when=COOLS
    )
    sweeps: int = count("Length in sweeps", 60, 1, 300, "Descent at T = 0 follows.", log=True)
    schedule: str = choice("Schedule", "linear", SCHEDULE_NAMES, "How T gets from start to end.")


def from_cue(settings: Any, _: Gesture) -> Any:
    return replace(settings, source="cue")


def from_mixture(settings: Any, _: Gesture) -> Any:
    return replace(settings, source="mixture")


# For `after`. Damaging a start chooses it, so neither slider is ever idle.
START_FROM_THE_DAMAGED = {"noise": from_cue, "blur": from_mixture}


def cued(settings: Damaged) -> int:
    return min(settings.target, settings.stored - 1)


def start_of(settings: Started) -> Spins:
    patterns, rng = stored(settings).patterns, random(settings.seed, "noise")
    if settings.source == "mixture":
        return corrupted(mixture(patterns[:3]), settings.blur, rng)
    return corrupted(patterns[cued(settings)], settings.noise, rng)


def plan_of(settings: Cooling) -> Plan:
    return settings.schedule, settings.hot, settings.cold, settings.sweeps


def temperatures_of(plan: Plan) -> Array:
    return SCHEDULES[plan[0]](*plan[1:])


def both_runs(model: SpinModel, start: Spins, plan: Plan, seed: int) -> tuple[Descent, Cooled]:
    schedule = temperatures_of(plan)
    looks = int(np.clip(FRAMES // len(schedule), 1, 32))
    descent = descend_by_flips(model, start, random(seed, "order"))
    return descent, watch_anneal(model, start, schedule, looks, random(seed, "heat"))


def sigmoid_chart(temperatures: Array) -> Figure:
    """The chance of a flip at each frame's temperature."""
    distinct, at = np.unique(temperatures, return_inverse=True)
    chance = flip_probability(ENERGY_CHANGES, distinct[:, None])
    uphill = ENERGY_CHANGES >= 0
    return chart(
        "Chance of a flip",
        Axis("ΔE: uphill is shaded", (-3, 3)),
        Axis("", (-0.03, 1.03)),
        [
            band(
                ENERGY_CHANGES[uphill],
                [0.0],
                Frames(chance[:, uphill], at=at),
                "",
                "focus/0.5",
            ),
            line([-3, 0, 0, 3], [1, 1, 0, 0], "T = 0", "rival", dash="dash", width=2),
            line(ENERGY_CHANGES, chance[at[0]], "At first", "fit/0.5", dash="dot", width=2),
            line(ENERGY_CHANGES, Frames(chance, at=at), "Now"),
        ],
    )


def melting_lines(settings: Started) -> list[Mark]:
    """The theory holds for Hebb's rule and a few unrelated patterns."""
    if settings.rule != "hebb":
        return []
    return [
        rule("Mixtures melt", "truth", y=MELTING, dash="dot"),
        rule("Memories melt", "truth", y=1.0),
    ]
