"""The restricted Boltzmann machine that the first views share: its settings and its training."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from basins.caching import resumable
from basins.digits import digits
from basins.frames import keyframes
from basins.settings import Settings, choice, count, slider
from engine.arrays import Array
from engine.randomness import random
from engine.spins.contrastive import ContrastiveDivergence, learn
from engine.spins.restricted import RestrictedMachine

PIXELS = {"binary": "Binary", "gaussian": "Gaussian"}
RULES = {"persistent": "Persistent CD", "cd": "CD"}
DECAY = 2e-3
SNAPSHOTS = 51


class Recipe(NamedTuple):
    hidden: int
    sigma: float | None
    rate: float
    steps: int
    persistent: bool
    updates: int
    seed: int


@dataclass(frozen=True)
class Machine(Settings):
    pixels: str = choice("Pixels", "binary", PIXELS, "Black or white, or real grey levels.")
    hidden: int = count("Hidden units", 36, 2, 64, "Each has one weight to every pixel.")
    steps: int = count("Gibbs steps k", 1, 1, 10, "How far the chains move for each update.")
    sigma: float = slider(
        "Pixel noise σ",
        0.2,
        0.1,
        1,
        "A Gaussian pixel's standard deviation, given the hidden units.",
        step=0.05,
        when={"pixels": "gaussian"},
    )
    rate: float = slider(
        "Learning rate",
        0.2,
        0.01,
        10,
        "It falls to zero during training. Gaussian pixels use a tenth of it.",
        log=True,
    )
    updates: int = count("Updates", 6000, 100, 12_000, "Each reads 20 digits.", log=True)

    @property
    def gaussian(self) -> bool:
        return self.pixels == "gaussian"

    def recipe(self, steps: int, persistent: bool) -> Recipe:
        sigma = self.sigma if self.gaussian else None
        return Recipe(self.hidden, sigma, self.rate, steps, persistent, self.updates, self.seed)


@dataclass(frozen=True)
class Trained(Machine):
    rule: str = choice("Rule", "persistent", RULES, "CD restarts its chains at the data.")

    def chosen(self) -> Recipe:
        return self.recipe(self.steps, self.rule == "persistent")


@cache
def pixels(gaussian: bool) -> tuple[Array, Array]:
    """The training and the test digits as rows of 64."""
    grey = (part.images.reshape(-1, 64) for part in digits())
    training, test = (v if gaussian else (v >= 0.5).astype(np.float64) for v in grey)
    return training, test


def as_images(v: Array) -> Array:
    return v.reshape(*v.shape[:-1], 8, 8)


def snapshots(recipe: Recipe, v: Array, stops: Iterable[int]) -> Iterator[RestrictedMachine]:
    start = RestrictedMachine.untrained(
        v, recipe.hidden, random(recipe.seed, "start"), recipe.sigma
    )
    rate = recipe.rate / (10 if recipe.sigma else 1)
    rule = ContrastiveDivergence(rate, recipe.steps, recipe.persistent, decay=DECAY)
    return learn(start, v, rule, stops, random(recipe.seed, "learning"))


@dataclass(frozen=True, eq=False)
class History:
    stops: tuple[int, ...]  # every one that is planned
    machines: tuple[RestrictedMachine, ...]  # those so far

    @property
    def progress(self) -> float:
        return self.stops[len(self.machines) - 1] / self.stops[-1]


@resumable
def history(recipe: Recipe) -> Iterator[History]:
    stops = tuple(keyframes(recipe.updates, SNAPSHOTS, slow_start=True).tolist())
    machines, due = [], 0
    run = snapshots(recipe, pixels(bool(recipe.sigma))[0], stops)
    for stop, machine in zip(stops, run, strict=True):
        machines.append(machine)
        if stop >= due or stop == recipe.updates:
            due = stop + 1200 // recipe.steps
            yield History(stops, tuple(machines))


def finished(recipe: Recipe) -> RestrictedMachine:
    (machine,) = snapshots(recipe, pixels(bool(recipe.sigma))[0], [recipe.updates])
    return machine
