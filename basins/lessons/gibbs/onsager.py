"""Long averages on the lattice at many temperatures, against the exact solution."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from basins.caching import cached, resumable
from basins.figures import Axis, Mark, chart, points, rule
from basins.lesson import Preset, View
from basins.lessons.gibbs.spin_picture import (
    STARTS,
    T_AXIS,
    Heated,
    exact_energy,
    exact_magnetisation,
    first_state,
    sides,
    spin_picture,
)
from basins.scene import Figure, Readout, Scene
from basins.settings import choice, count
from engine.arrays import Array
from engine.randomness import random
from engine.spins.ising import averages, checkerboard
from engine.spins.onsager import CRITICAL_TEMPERATURE, onsager_energy, onsager_magnetisation

TEMPERATURES = np.union1d(np.arange(2, 17) / 4, np.arange(19, 27) / 10)
CLEAR = np.abs(TEMPERATURES - CRITICAL_TEMPERATURE) > 0.25  # of the critical point
SNAPSHOT_AFTER = 150  # sweeps


@dataclass(frozen=True)
class Onsager(Heated):
    side: str = choice("Lattice", "64", sides(4, 8, 16, 32, 64, 128, 256), "Its edges wrap round.")
    sweeps: int = count(
        "Sweeps averaged", 1000, 10, 2000, "A fifth as many come first, and are left out.", log=True
    )
    start: str = choice("Start", "ordered", STARTS, "Each temperature begins afresh from this.")


def measure(
    side: int, start: str, sweeps: int, temperature: float, seed: int
) -> tuple[float, float]:
    rng = random(seed, f"averages at {temperature}")
    return averages(first_state(side, start, seed), temperature, rng, sweeps // 5, sweeps)


def errors(energy: Array, magnetisation: Array) -> dict[str, float]:
    """The largest departures from Onsager's curves, away from the critical point."""
    cold = CLEAR & (TEMPERATURES < CRITICAL_TEMPERATURE)
    return {
        "order_gap": np.abs(magnetisation - onsager_magnetisation(TEMPERATURES))[cold].max(),
        "energy_gap": np.abs(energy - onsager_energy(TEMPERATURES))[CLEAR].max(),
    }


def reproduce(side: int, start: str, sweeps: int, seed: int) -> dict[str, float]:
    return errors(*np.array([measure(side, start, sweeps, T, seed) for T in TEMPERATURES]).T)


@resumable
def scan(side: int, start: str, sweeps: int, seed: int) -> Iterator[Array]:
    """Energy and |m| at each temperature, NaN where they are still to come."""
    found = np.full((len(TEMPERATURES), 2), np.nan)
    yield found.copy()
    for row, temperature in enumerate(TEMPERATURES):
        found[row] = measure(side, start, sweeps, temperature, seed)
        yield found.copy()


@cached
def _snapshot(side: int, start: str, temperature: float, seed: int) -> Figure:
    schedule, rng = np.full(SNAPSHOT_AFTER, temperature), random(seed, "snapshot")
    run = checkerboard(first_state(side, start, seed), schedule, rng, keep_states=False)
    return spin_picture(f"T = {temperature:g}, sweep {SNAPSHOT_AFTER}", run.final)


def scene(settings: Onsager) -> Iterator[Scene]:
    for found in scan(int(settings.side), settings.start, settings.sweeps, settings.seed):
        yield _compare(settings, *found.T)


def _compare(settings: Onsager, energy: Array, magnetisation: Array) -> Scene:
    def measured(values: Array) -> list[Mark]:
        return [
            rule("Pictured", "focus", x=settings.temperature, dash="solid"),
            points(TEMPERATURES, values, "Sampled", "fit", size=11),
        ]

    worst = errors(energy, magnetisation)
    return Scene(
        figures={
            "magnetisation": chart(
                "Mean |magnetisation|",
                Axis("", T_AXIS.limits),
                Axis("|m|", (-0.05, 1.08)),
                exact_magnetisation(1) + measured(magnetisation),
            ),
            "energy": chart(
                "Mean energy a spin",
                T_AXIS,
                Axis("E / N", (-2.1, -0.4)),
                exact_energy() + measured(energy),
                legend=False,
            ),
            "lattice": _snapshot(
                int(settings.side), settings.start, settings.temperature, settings.seed
            ),
        },
        layout="magnetisation lattice / energy lattice",
        columns=(1.7, 1),
        readouts={
            "exact_magnetisation": Readout(
                "Onsager's |m| here",
                float(onsager_magnetisation(settings.temperature)),
                4,
                colour="truth",
            ),
            "exact_energy": Readout(
                "Onsager's energy here",
                float(onsager_energy(settings.temperature)),
                4,
                colour="truth",
            ),
            "order_gap": Readout("Worst |m| error, T ≤ 2", worst["order_gap"], 4),
            "energy_gap": Readout("Worst E error, off critical", worst["energy_gap"], 4),
        },
        message=(
            "The curves are exact for an infinite lattice, and the points come from coin tosses on a finite "
            "one. Its transition is rounded, and above it the mean of |m| is small but never zero."
        ),
        progress=float(np.isfinite(energy).mean()),
        results={
            "averages": {
                "temperature": TEMPERATURES,
                "energy": energy,
                "magnetisation": magnetisation,
            }
        },
    )


VIEW = View(
    name="onsager",
    title="Onsager",
    settings=Onsager,
    scene=scene,
    main=("temperature", "side", "sweeps", "start"),
    script=lambda s: partial(reproduce, int(s.side), s.start, s.sweeps, s.seed),
    presets=(
        Preset(
            "A small lattice has no transition",
            "With 64 spins both curves are smooth. A sharp transition belongs to the infinite lattice "
            "alone: choose larger ones, and watch the corner form.",
            Onsager(side="8", sweeps=2000),
        ),
        Preset(
            "Failure: a cold, random start",
            "Above the critical point the start is soon forgotten. Below it the lattice is still split "
            "into domains when the averaging ends, so |m| is far too small.",
            Onsager(side="128", sweeps=200, start="random", temperature=1.2),
        ),
    ),
)
