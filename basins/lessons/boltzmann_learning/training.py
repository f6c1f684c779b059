"""The tasks, the settings and the training run that every view shares."""

from collections.abc import Iterator
from dataclasses import astuple, dataclass, replace
from typing import Any, TypeVar

import numpy as np

from basins.caching import resumable
from basins.frames import keyframes
from basins.lesson import Gesture
from basins.scene import Timeline
from basins.settings import Rows, Settings, choice, count, rows, slider, toggle
from engine.arrays import Array, Integers
from engine.randomness import random
from engine.spins.boltzmann_learning import (
    PUBLISHED_SLIPS,
    Learning,
    Rule,
    learn,
    starting_weights,
)
from engine.spins.boltzmann_machine import BoltzmannMachine, hidden_codes
from engine.spins.boltzmann_tasks import encoder, exclusive_or, from_shares

TASKS = {"own": "Your distribution", "xor": "XOR", "encoder": "4-2-4 encoder"}
STARTS = {"zero": "Zero", "correlations": "Data's correlations"}
STATISTICS = {"exact": "Exact", "sampled": "Sampled"}
UNLEARNING = {"free": "Nothing", "inputs": "The data's inputs", "random": "Random inputs"}
CODINGS = {"spin": "−1 and +1", "binary": "0 and 1"}
SAMPLED = {"statistics": "sampled"}
# Each input has a favourite output, and no machine without hidden units can match them all.
FIRST_SHARES = np.array([8.0, 1, 1, 2, 1, 6, 1, 1, 1, 1, 2, 5, 3, 1, 7, 1])
MOST_FRAMES = 90


def rate_slider(default: float) -> float:
    return slider("Learning rate η", default, 0.01, 2, "The size of each cycle's step.", log=True)


def cycles_slider(default: int) -> int:
    help = "A cycle is one clamped phase, one free phase and one change of the weights."
    return count("Cycles", default, 1, 2000, help, log=True)


@dataclass(frozen=True)
class Training(Settings):
    rate: float = rate_slider(0.4)
    task: str = choice("Task", "own", TASKS, "The distribution that the visible units should have.")
    hidden: int = count("Hidden units", 2, 0, 4, "Units that the data says nothing about.")
    statistics: str = choice(
        "Statistics", "exact", STATISTICS, "By listing every state, or by Gibbs sampling."
    )
    start: str = choice("Start from", "zero", STARTS, "The weights before the jitter is added.")
    jitter: float = slider(
        "Jitter", 0.4, 0, 1, "Noise in the starting weights, which tells the hidden units apart."
    )
    cycles: int = cycles_slider(200)
    coding: str = choice("Units", "spin", CODINGS, "The same start, but the gradient differs.")
    signs: bool = toggle("Steps of one size", False, "Use only the sign of each difference.")
    runs: int = count(
        "Runs a phase", 16, 1, 64, "Each anneals, then counts 10 sweeps.", when=SAMPLED
    )
    slips: bool = toggle(
        "Noisy clamping", False, "15% of on units slip off, and 5% of off units on.", when=SAMPLED
    )
    shares: Rows | None = rows(
        "Your distribution", ((0, 15), (0, 1)), 16, "Each pattern's number and its probability."
    )


@dataclass(frozen=True)
class Taught(Training):
    unlearning: str = choice(
        "Unlearning clamps", "free", UNLEARNING, "What is held still in the second phase."
    )


T = TypeVar("T", bound=Training)

ENCODER: dict[str, Any] = {"task": "encoder", "rate": 0.2, "cycles": 300}
# Ackley, Hinton and Sejnowski stepped by 2 at T = 10, which is 0.2 at T = 1.
AS_PUBLISHED: dict[str, Any] = ENCODER | {
    "cycles": 800,
    "coding": "binary",
    "statistics": "sampled",
    "runs": 8,
    "signs": True,
    "slips": True,
    "jitter": 0.0,
}


def _suit_task(settings: T, _: Gesture) -> T:
    """The encoder has more weights, and is unstable at the others' rate."""
    if settings.task == "encoder":
        return replace(settings, **ENCODER)
    usual = type(settings)()
    return replace(settings, rate=usual.rate, cycles=usual.cycles)


AFTER = {"task": _suit_task}


def machine_of(settings: Training) -> BoltzmannMachine:
    inputs, outputs = {"own": (2, 2), "xor": (2, 1), "encoder": (4, 4)}[settings.task]
    direct = settings.task != "encoder"
    return BoltzmannMachine(inputs, outputs, settings.hidden, direct, settings.coding == "binary")


def data_of(settings: Training) -> Array:
    if settings.task != "own":
        return encoder() if settings.task == "encoder" else exclusive_or()
    if settings.shares is None:
        return from_shares(FIRST_SHARES)
    shares = np.zeros(len(FIRST_SHARES))
    for pattern, share in settings.shares:
        shares[int(pattern)] = share
    return from_shares(shares)


def recipe(settings: Training, data: Array, unlearning: str) -> dict[str, Any]:
    """The arguments of `training`: all that a run depends on, and so the key of its cache."""
    runs = settings.runs if settings.statistics == "sampled" else 0
    slips = PUBLISHED_SLIPS if runs and settings.slips else (0.0, 0.0)
    return {
        "shape": astuple(machine_of(settings)),
        "data": tuple(data.tolist()),
        "rule": astuple(Rule(settings.rate, unlearning, runs, settings.signs, slips)),
        "correlations": settings.start == "correlations",
        **{name: getattr(settings, name) for name in ("jitter", "cycles", "seed")},
    }


def recipe_of(settings: Taught) -> dict[str, Any]:
    return recipe(settings, data_of(settings), settings.unlearning)


@resumable
def training(
    shape: tuple[Any, ...],
    data: tuple[float, ...],
    rule: tuple[Any, ...],
    correlations: bool,
    jitter: float,
    cycles: int,
    seed: int,
) -> Iterator[Learning]:
    machine, target, how = BoltzmannMachine(*shape), np.array(data), Rule(*rule)
    rng = random(seed, "start")
    start = starting_weights(machine, target, jitter, rng, correlations=correlations)
    every = 20 if how.runs or machine.units > 10 else 100 if machine.units > 8 else 201
    yield from learn(machine, target, how, start, cycles, random(seed, "phases"), every=every)


def reproduce(**recipe: Any) -> dict[str, float]:
    *_, run = training(**recipe)
    return {"divergence": run.divergences[-1]}


def progress(settings: Training, run: Learning) -> float:
    return (len(run.weights) - 1) / settings.cycles


def timeline_of(run: Learning) -> tuple[Integers, Timeline]:
    cycles = keyframes(len(run.weights) - 1, MOST_FRAMES, slow_start=True)
    return cycles, Timeline("Cycle", cycles, seconds=10)


def distinct_codes(machine: BoltzmannMachine, data: Array, w: Array) -> Integers:
    """How many different hidden states the data's patterns call up."""
    codes = np.sort(hidden_codes(machine, w, np.flatnonzero(data)), axis=-1)
    return 1 + np.count_nonzero(np.diff(codes, axis=-1), axis=-1)


def verdict(settings: Taught, run: Learning) -> str:
    """A sentence on how the run went, or nothing if it went well."""
    machine, values = machine_of(settings), run.divergences
    exact = settings.statistics == "exact" and not settings.signs
    if settings.unlearning == "random":
        return (
            "Unlearning on random inputs is not the gradient, unless the data's inputs are uniform."
        )
    if exact and (np.diff(values) > 1e-3).any():
        return "The divergence rose at times, so the steps overshoot. Lower the learning rate."
    if settings.task == "encoder" and machine.hidden >= 2:
        codes = distinct_codes(machine, data_of(settings), run.weights[-1])
        if codes == 4:
            return "Each of the four patterns has its own hidden code, which nobody specified."
        return (
            f"The four patterns share {codes} hidden code{'s' * int(codes > 1)}, so some are confused. "
            "Try a new seed, or the 1985 recipe among the presets, whose noise shakes them apart."
        )
    if values[-1] < 0.1:
        return ""
    if not machine.hidden:
        return "With no hidden units only means and pairwise correlations can be matched."
    return f"A divergence of {values[-1]:.2f} remains. Try more cycles, hidden units or jitter."
