"""How often each method ends on a memory, and on the one that was asked for."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from basins.caching import cached, resumable
from basins.figures import Axis, bars, chart, labels, line, points, rule
from basins.lesson import Preset, View
from basins.lessons.annealing.batches import batch_sizes
from basins.lessons.annealing.cooling import HOTTEST, Cooling, Plan, cued, plan_of, temperatures_of
from basins.lessons.hopfield.memories import Stored, stored
from basins.scene import Figure, Readout, Scene
from engine.arrays import Array
from engine.randomness import random
from engine.spins import SpinModel, Spins
from engine.spins.annealing import anneal
from engine.spins.recall import Kind, corrupted, identify, mixture
from engine.spins.storage import store

RUNS, CURVE_RUNS = 100, 40
CURVE = np.array([0.05, 0.15, 0.25, 0.35, 0.45, 0.6, 0.75, 0.9, 1.05, 1.2, 1.4, HOTTEST])
ENDINGS = {"Cued memory": "truth", "Uncued memory": "fit", "An inverse": "sky", "Spurious": "rival"}
ROWS = ("Mixture: descent", "annealing", "Cue: descent", "annealing")
ROW_PLACES = np.array([3.5, 2.5, 1, 0])
DESCENT = ("constant", 0.0, 0.0, 1)

Damage = tuple[int, float, float]  # the cued memory, then the shares flipped in mixture and cue


@dataclass(frozen=True)
class ManyRuns(Cooling):
    pass


def endings(
    model: SpinModel, patterns: Spins, damage: Damage, plan: Plan, runs: int, seed: int
) -> Iterator[Array]:
    """Counts so far, shape (2, 4): from a mixture and from a cue, by the four kinds of ending."""
    target, blur, noise = damage
    clean = [(mixture(patterns[:3]), blur), (patterns[target], noise)]
    starts = np.array(
        [corrupted(np.tile(s, (runs, 1)), share, random(seed, "starts")) for s, share in clean]
    )
    schedule, counts, done = temperatures_of(plan), np.zeros((2, 4)), 0
    for size in batch_sizes(runs, 2 * (len(schedule) + 10) * model.size):
        rng = random(seed, f"runs from {done}")
        found = identify(anneal(model, starts[:, done : done + size], schedule, rng), patterns)
        # A mixture cues nothing, so from there every memory counts as another.
        asked = found.ranked[..., 0] == np.array([[-1], [target]])
        memory, inverse = found.kind == Kind.MEMORY, found.kind == Kind.INVERSE
        ending = np.select([memory & asked, memory, inverse], [0, 1, 2], 3)
        counts, done = counts + (ending[..., None] == np.arange(4)).sum(axis=1), done + size
        yield counts


@cached
def _descent(memory: Stored, damage: Damage, seed: int) -> Array:
    *_, counts = endings(memory.model, memory.patterns, damage, DESCENT, RUNS, seed)
    return counts / RUNS


@resumable
def _annealed(memory: Stored, damage: Damage, plan: Plan, seed: int) -> Iterator[Array]:
    return endings(memory.model, memory.patterns, damage, plan, RUNS, seed)


@resumable
def _curve(memory: Stored, damage: Damage, plan: Plan, seed: int) -> Iterator[Array]:
    """Shares at each start temperature, shape (temperatures, 2, 4), NaN until it is reached."""
    shares = np.full((len(CURVE), 2, 4), np.nan)
    yield shares.copy()
    for index, hot in enumerate(CURVE):
        heated = (plan[0], hot, *plan[2:])
        for counts in endings(memory.model, memory.patterns, damage, heated, CURVE_RUNS, seed):
            shares[index] = counts / counts[0].sum()
            yield shares.copy()


def _damage(settings: ManyRuns) -> Damage:
    return cued(settings), settings.blur, settings.noise


def scene(settings: ManyRuns) -> Iterator[Scene]:
    memory, damage, plan, seed = (
        stored(settings),
        _damage(settings),
        plan_of(settings),
        settings.seed,
    )
    descent, curves = (
        _descent(memory, damage, seed),
        _curve(memory, damage, (plan[0], 0, *plan[2:]), seed),
    )
    curve = next(curves)
    for counts in _annealed(memory, damage, plan, seed):
        yield _picture(settings, descent, counts, curve)
    for curve in curves:
        yield _picture(settings, descent, counts, curve)


def _picture(settings: ManyRuns, descent: Array, counts: Array, curve: Array) -> Scene:
    runs = int(counts[0].sum())
    shares = np.array([descent[0], counts[0] / runs, descent[1], counts[1] / runs])
    any_memory = 1 - shares[:, 3]
    return Scene(
        figures={
            "endings": _endings(shares, runs),
            "curve": _against_heat(settings.hot, curve, shares),
        },
        layout="endings / curve",
        rows=(1, 1.15),
        readouts={
            name: Readout(label, value, percent=True)
            for name, label, value in (
                ("mixture_descent", "Mixture left: descent", any_memory[0]),
                ("mixture_annealing", "Mixture left: annealing", any_memory[1]),
                ("any_descent", "Any memory: descent", any_memory[2]),
                ("any_annealing", "Any memory: annealing", any_memory[3]),
                ("cued_descent", "Cued one: descent", shares[2, 0]),
                ("cued_annealing", "Cued one: annealing", shares[3, 0]),
            )
        },
        message=f"From a mixture, annealing finds a memory or an inverse in {any_memory[1]:.0%} of runs, and "
        f"descent in {any_memory[0]:.0%}. From a cue with {settings.noise:.0%} flipped, annealing finds the cued "
        f"memory in {shares[3, 0]:.0%}, and descent in {shares[2, 0]:.0%}.",
        progress=0.2 * runs / RUNS + 0.8 * float(np.isfinite(curve).mean()),
    )


def _endings(shares: Array, runs: int) -> Figure:
    reach = shares.cumsum(axis=1)
    begins: Any = (reach - shares).T[..., None]
    stacked = [
        bars(ROW_PLACES, reach[:, k], name, colour, horizontal=True, base=begins[k])
        for k, (name, colour) in enumerate(ENDINGS.items())
    ]
    row, kind = np.nonzero(shares >= 0.05)
    words = [f"{share:.0%}" for share in shares[row, kind]]
    return chart(
        f"Where {runs} runs end",
        Axis("", (0, 1), ticks={k / 4: f"{k / 4:.0%}" for k in range(5)}),
        Axis("", (-0.55, 4.05), ticks=dict(zip(ROW_PLACES.tolist(), ROWS, strict=True))),
        [*stacked, labels((reach - shares / 2)[row, kind], ROW_PLACES[row], words, "paper")],
    )


def _against_heat(hot: float, curve: Array, shares: Array) -> Figure:
    return chart(
        "Annealing",
        Axis("Start temperature", (0, HOTTEST)),
        Axis("Share of runs", (-0.04, 1.04)),
        [
            rule(colour="focus", x=hot, dash="solid", width=3),
            line(CURVE, 1 - curve[:, 0, 3], "Leaves the mixture", width=4),
            line(CURVE, curve[:, 1, 0], "Keeps the cue", "truth", width=4, dash="dash"),
            rule("Descent keeps the cue", "truth/0.6", y=shares[2, 0], dash="dot"),
            points(
                [hot, hot], [1 - shares[1, 3], shares[3, 0]], "The runs above", "focus", size=13
            ),
        ],
    )


def reproduce(
    patterns: Spins, learning: str, damage: Damage, plan: Plan, seed: int
) -> dict[str, float]:
    *_, counts = endings(store(patterns, learning), patterns, damage, plan, RUNS, seed)
    return {"mixture_annealing": 1 - counts[0, 3] / RUNS, "cued_annealing": counts[1, 0] / RUNS}


def _script(settings: ManyRuns) -> partial[dict[str, float]]:
    network = (stored(settings).patterns, settings.rule)
    return partial(reproduce, *network, _damage(settings), plan_of(settings), settings.seed)


VIEW = View(
    name="many_runs",
    title="Many runs",
    settings=ManyRuns,
    scene=scene,
    script=_script,
    main=("hot", "noise", "sweeps", "schedule", "stored"),
    presets=(
        Preset(
            "Failure: annealing forgets the question",
            "Descent mends this cue every time. Started above T = 1, annealing still ends on a memory or "
            "an inverse, but with three stored it is the cued one only about one time in six.",
            ManyRuns(hot=1.6, noise=0.25),
        ),
    ),
)
