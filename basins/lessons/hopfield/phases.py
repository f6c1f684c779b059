"""The load-temperature plane: a simulation in every cell, under the theory's lines."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from basins.caching import cached, resumable
from basins.figures import Axis, Mark, chart, heatmap, images, labels, line, points, rule
from basins.frames import Frames
from basins.lesson import Action, Gesture, Preset, View
from basins.lessons.hopfield.memories import square
from basins.scene import Figure, Readout, Scene, Timeline
from basins.settings import Settings, choice, slider
from engine.arrays import Array
from engine.randomness import random
from engine.spins import SpinModel, Spins
from engine.spins.capacity import held_at, order_parameters
from engine.spins.glyphs import picture_among_random
from engine.spins.mean_field import (
    glass_temperature,
    ground_state_load,
    retrieval,
    retrieval_overlap,
)
from engine.spins.recall import overlaps
from engine.spins.storage import store

HEAVIEST, HOTTEST = 0.2, 1.6
LOADS = (np.arange(16) + 0.5) * HEAVIEST / 16
TEMPERATURES = (np.arange(16) + 0.5) * HOTTEST / 16
SWEEPS, CELL_SWEEPS, CELL_CHAINS = 100, 40, 4
SIDES = {"16": "256", "20": "400", "24": "576"}


@dataclass(frozen=True)
class Phases(Settings):
    temperature: float = slider(
        "Temperature T", 0.4, 0, HOTTEST, "Noise in each update.", step=0.01
    )
    load: float = slider("Load α = P/N", 0.03, 0.002, HEAVIEST, "Patterns a unit.", step=0.002)
    side: str = choice("Units N", "20", SIDES, "The theory is for N → ∞.")


@cached
def _network(load: float, side: int, seed: int) -> tuple[Spins, SpinModel]:
    count = max(1, round(load * side**2))
    patterns = picture_among_random(count, side, random(seed, "patterns"))
    return patterns, store(patterns)


def _one_run(load: float, temperature: float, side: int, seed: int) -> tuple[Spins, Spins]:
    patterns, model = _network(load, side, seed)
    return patterns, held_at(model, patterns[:1], temperature, SWEEPS, random(seed, "heat"))


@resumable
def _simulated(side: int, seed: int) -> Iterator[tuple[Array, float]]:
    """m and q at each temperature and load, shape (2, T, α), and the share done."""
    plane = np.zeros((2, len(TEMPERATURES), len(LOADS)))
    yield plane.copy(), 0.0
    for column, load in enumerate(LOADS):
        patterns, model = _network(float(load), side, seed)
        for row, temperature in enumerate(TEMPERATURES):
            rng = random(seed, f"cell {row} {column}")
            history = held_at(model, patterns[:CELL_CHAINS], temperature, CELL_SWEEPS, rng)
            plane[:, row, column] = order_parameters(history)
            if row % 8 == 7:
                yield plane.copy(), (column + (row + 1) / len(TEMPERATURES)) / len(LOADS)


@cached
def _boundaries() -> list[Mark]:
    T = np.linspace(0, 0.96, 25)
    lost = [retrieval(t).loads[-1] for t in T]
    deepest = [ground_state_load(t) for t in T[::2]]
    loads = HEAVIEST * np.linspace(0, 1, 40) ** 2
    return [
        line([*lost, 0], [*T, 1], "Recall ends", "truth", width=4),
        line([*deepest, 0], [*T[::2], 1], "Memories deepest", "truth", dash="dot"),
        line(loads, glass_temperature(loads), "Glass melts", "truth", dash="dash"),
        labels([0.08, 0.135, 0.06], [0.12, 0.75, 1.47], ["RECALL", "SPIN GLASS", "MELTED"]),
    ]


def scene(settings: Phases) -> Iterator[Scene]:
    side, T = int(settings.side), settings.temperature
    patterns, history = _one_run(settings.load, T, side, settings.seed)
    load, (m, q) = len(patterns) / side**2, order_parameters(history)
    theory, trace = retrieval_overlap(load, T), overlaps(history[:, 0], patterns[:1])[:, 0]
    beside = {
        "state": images("Started on a memory", square(Frames(history[:, 0]))),
        "trace": _trace(trace, theory),
    }
    phase = "Recall" if theory else "Spin glass" if glass_temperature(load) > T else "Melted"
    for plane, progress in _simulated(side, settings.seed):
        yield Scene(
            figures={"plane": _plane(plane, settings), **beside},
            layout="plane state / plane trace",
            columns=(2.1, 1),
            rows=(1.15, 1),
            timeline=Timeline("Sweep", np.arange(SWEEPS + 1), 4),
            readouts={
                "patterns": Readout("Patterns P", len(patterns)),
                "phase": Readout("Phase, in theory", phase),
                "theory": Readout("Overlap, in theory", theory, decimals=2, colour="truth"),
                "overlap": Readout("Overlap m, this run", m, decimals=2, colour="fit"),
                "frozen": Readout("Frozen q, this run", q, decimals=2, colour="rival"),
            },
            message=MESSAGES[phase],
            progress=progress,
        )


MESSAGES = {
    "Recall": "Here theory keeps the state near its memory, flickering but not leaving. Heat and "
    "load are two kinds of noise, and the more there is of one, the less is allowed of the other.",
    "Spin glass": "Here theory loses the memory, and the units freeze into a pattern that nobody "
    "stored. Near the line, a small network watched briefly may still hold on.",
    "Melted": "Here heat wins outright: each unit is up as often as down, and nothing is frozen.",
}


def _plane(plane: Array, settings: Phases) -> Figure:
    m, q = plane
    return chart(
        "Simulated cells, theory's lines",
        Axis("Load α = P/N", (0, HEAVIEST)),
        Axis("Temperature T", (0, HOTTEST)),
        [
            heatmap(
                LOADS,
                TEMPERATURES,
                m**2,
                "Remembers, m²",
                ("fit/0", "fit/0.6"),
                (0, 1),
                smooth=False,
            ),
            heatmap(
                LOADS,
                TEMPERATURES,
                q - m**2,
                "Frozen elsewhere, q − m²",
                ("rival/0", "rival/0.8"),
                (0, 1),
                smooth=False,
            ),
            *_boundaries(),
            points(
                settings.load, settings.temperature, "This run", "focus", size=18, outline="ink"
            ),
        ],
    )


def _trace(trace: Array, theory: float) -> Figure:
    sweeps = np.arange(len(trace))
    return chart(
        "Overlap with it",
        Axis("Sweep", (0, SWEEPS)),
        Axis("m", (-0.5, 1.05)),
        [rule("Theory", "truth", y=theory), line(sweeps, trace, "This run", upto=Frames(sweeps))],
    )


def _pick(settings: Phases, gesture: Gesture) -> Phases:
    load, temperature = np.clip(gesture.end, [0.002, 0], [HEAVIEST, HOTTEST]).tolist()
    return replace(settings, load=round(load, 3), temperature=round(temperature, 2))


def reproduce(load: float, temperature: float, side: int, seed: int) -> dict[str, float]:
    patterns, history = _one_run(load, temperature, side, seed)
    m, q = order_parameters(history)
    theory = retrieval_overlap(len(patterns) / side**2, temperature)
    return {"overlap": m, "frozen": q, "theory": theory}


def _script(settings: Phases) -> partial[dict[str, float]]:
    return partial(
        reproduce, settings.load, settings.temperature, int(settings.side), settings.seed
    )


VIEW = View(
    name="phases",
    title="Phase diagram",
    settings=Phases,
    scene=scene,
    script=_script,
    main=("temperature", "load", "side"),
    gestures={"plane": Action("Drag the dot", _pick)},
    presets=(
        Preset(
            "Failure: heat and load together",
            "This load is safe when cold, and this temperature is safe with few patterns. Together "
            "they lose the memory. Press Play to watch it dissolve.",
            Phases(temperature=0.7, load=0.1),
        ),
    ),
)
