"""Dense associative memory beside the three pairwise rules, on the same patterns and cues."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from basins import theme
from basins.caching import cached
from basins.figures import Axis, chart, images, line, rule
from basins.lesson import Preset, View
from basins.lessons.hopfield.loads import distinct, nearest, over_loads
from basins.lessons.hopfield.memories import RULE_NAMES, UNITS, square
from basins.scene import Readout, Scene
from basins.settings import Settings, choice, count, slider
from engine.arrays import Array
from engine.randomness import random
from engine.spins import SpinModel, Spins
from engine.spins.capacity import paired_overlaps, trial_cues
from engine.spins.dense_memory import EXPONENTIAL, dense_capacity, dense_settle
from engine.spins.glyphs import SIDE, picture_among_random
from engine.spins.recall import RECALLED, settle
from engine.spins.storage import store

FEWEST, MOST = 4, 3000
COUNTS = distinct(np.geomspace(FEWEST, MOST, 54))
TICKS: dict[float, str] = {size: str(size) for size in (10, 30, 100, 300, 1000, 3000)}
TRIALS = 6
DEGREES = {"2": "x², as Hebb", "3": "x³", "4": "x⁴", "5": "x⁵", "exp": "exp x"}
METHODS = {**RULE_NAMES, "dense": "Dense"}
COLOURS = ("rival", "extra", "muted", "fit")


@dataclass(frozen=True)
class Dense(Settings):
    patterns: int = count(
        "Patterns stored", 192, FEWEST, MOST, "The nearest simulated number is shown.", log=True
    )
    degree: str = choice("Dense F(x)", "3", DEGREES, "E = −Σ F(ξ · s).")
    noise: float = slider("Share flipped", 0.2, 0, 0.5, "Damage to each cue.", step=0.01)


@dataclass(frozen=True, eq=False)
class Contest:
    cue: Spins  # the picture's
    ends: Spins  # (methods, N): where each took that cue
    overlaps: Array  # (methods, TRIALS)


@cached
def _networks(size: int, seed: int) -> tuple[Spins, list[SpinModel]]:
    patterns = picture_among_random(size, SIDE, random(seed, "patterns"))
    return patterns, [store(patterns, name) for name in RULE_NAMES]


def contest(key: tuple[float, float, int], size: int) -> Contest:
    degree, noise, seed = key
    patterns, models = _networks(size, seed)
    targets, cues = trial_cues(patterns, TRIALS, noise, random(seed, "noise"))
    pairwise = [settle(model, cues, random(seed, "order")) for model in models]
    ends = np.array([*pairwise, dense_settle(patterns, cues, degree, random(seed, "order"))])
    return Contest(cues[0], ends[:, 0], paired_overlaps(ends, targets))


_sweep = over_loads(contest)


def _degree(settings: Dense) -> float:
    return EXPONENTIAL if settings.degree == "exp" else float(settings.degree)


def scene(settings: Dense) -> Iterator[Scene]:
    degree = _degree(settings)
    size = nearest(COUNTS, settings.patterns)
    for done, progress in _sweep((degree, settings.noise, settings.seed), COUNTS, size):
        yield _picture(done, size, degree, progress)


def _picture(done: dict[int, Contest], size: int, degree: float, progress: float) -> Scene:
    now, sizes = done[size], np.array(list(done))[: round(progress * len(COUNTS))]
    means = np.array([result.overlaps.mean(axis=1) for result in done.values()])[: len(sizes)]
    recalled = (now.overlaps >= RECALLED).mean(axis=1)
    styles = zip(METHODS.values(), COLOURS, (*theme.DASHES[1:4], "solid"), means.T, strict=True)
    limit = 2 ** (UNITS / 2) if degree == EXPONENTIAL else dense_capacity(UNITS, int(degree))
    winners = [name for name, share in zip(METHODS.values(), recalled, strict=True) if share > 0.5]
    return Scene(
        figures={
            "ends": images(
                f"One picture among {size - 1} random patterns, in {UNITS} units",
                square(np.vstack([now.cue, now.ends])),
                captions=["Cue", *METHODS.values()],
                columns=5,
            ),
            "curves": chart(
                f"Mean of {TRIALS} recalls",
                Axis("Patterns stored, P", (FEWEST, MOST), log=True, ticks=TICKS),
                Axis("Overlap", (-0.1, 1.05)),
                [
                    rule(colour="focus", x=size, dash="solid", width=3),
                    rule("P = N", "ink/0.5", x=UNITS, width=1, dash="solid"),
                    *(
                        line(sizes, mean, name, colour, dash=dash)
                        for name, colour, dash, mean in styles
                    ),
                    rule("Dense, error-free in theory", "truth", x=min(limit, 10 * MOST)),
                ],
            ),
        },
        layout="ends / curves",
        rows=(1, 1.35),
        readouts={
            "stored": Readout("Patterns P", size),
            **{
                name: Readout(f"{label} recalls", share, percent=True, colour=colour)
                for (name, label), share, colour in zip(
                    METHODS.items(), recalled, COLOURS, strict=True
                )
            },
            "limit": Readout("Dense limit, theory", limit, decimals=0, colour="truth"),
        },
        message=f"With {size} patterns, most cues are mended by: {', '.join(winners) or 'none of them'}. "
        + (
            "From P = N the pseudo-inverse has no weights left, and just returns the cue."
            if size >= UNITS
            else "A steeper energy lets the nearest pattern drown out the crosstalk."
        ),
        progress=progress**2,  # larger sizes take longer, and a drag must not wait for them
    )


def reproduce(degree: float, noise: float, seed: int, size: int) -> dict[str, float]:
    recalled = contest((degree, noise, seed), size).overlaps >= RECALLED
    return dict(zip(METHODS, recalled.mean(axis=1), strict=True))


def _script(settings: Dense) -> partial[dict[str, float]]:
    size = nearest(COUNTS, settings.patterns)
    return partial(reproduce, _degree(settings), settings.noise, settings.seed, size)


VIEW = View(
    name="dense",
    title="Dense memory",
    settings=Dense,
    scene=scene,
    script=_script,
    main=("patterns", "degree", "noise"),
    presets=(
        Preset(
            "Exponential: more memories than units",
            "3000 patterns in 256 units, from cues with 30% flipped. The catch: there is no weight "
            "matrix now. Every pattern is kept, and consulted at every update.",
            Dense(patterns=MOST, degree="exp", noise=0.3),
        ),
    ),
)
