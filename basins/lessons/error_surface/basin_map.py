"""Every start, coloured by the minimum that an optimiser takes it to."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import zip_longest

import numpy as np

from basins import theme
from basins.caching import resumable
from basins.figures import chart, heatmap, key, labels, line, points
from basins.lesson import Action, Gesture, Preset, View
from basins.lessons.error_surface.observations import suit_the_data
from basins.lessons.error_surface.race import start_mark
from basins.lessons.error_surface.racers import (
    Racer,
    batch_setting,
    momentum_setting,
    optimiser_for,
    race,
    rate_setting,
    tuning_of,
)
from basins.lessons.error_surface.terrain import (
    DROP_START,
    POINTS,
    REACH,
    W1_AXIS,
    W2_AXIS,
    Started,
    Terrain,
    errors_and_minima,
    nearest,
    start_of,
    terrain,
    two_weight_error,
)
from basins.optimiser_choices import OPTIMISERS, build_optimiser
from basins.scene import Figure, Readout, Scene
from basins.settings import choice, count
from engine.arrays import Array, Integers
from engine.objectives import Objective, grid
from engine.optimisers import Optimiser
from engine.optimisers.many_starts import DIVERGED, UNSETTLED, fates, moves_in_step, paths_from
from engine.randomness import random

STEPS = 200
SETTLED_WITHIN = 0.25
CELLS = 96
CENTRES = REACH * ((2 * np.arange(CELLS) + 1) / CELLS - 1)
COLOURS = theme.SERIES[:5]  # of the minima, deepest first
# A pale and a strong stop for each fate, from DIVERGED upwards.
SCALE: tuple[str, ...] = ("ink/0.7", "ink/0.7", "grid", "grid")
SCALE += tuple(f"{colour}/{strength}" for colour in COLOURS for strength in (0.2, 0.9))


@dataclass(frozen=True)
class Basins(Started):
    allowed: int = count(
        "Steps allowed", STEPS, 1, STEPS, "Starts that need more are left blank.", log=True
    )
    left: str = choice("Left", "gd", OPTIMISERS, "The optimiser of the left map.")
    right: str = choice("Right", "momentum", OPTIMISERS, "The optimiser of the right map.")
    rate: float = rate_setting(0.04)
    momentum: float = momentum_setting(0.85)
    batch: int = batch_setting(POINTS)


@dataclass(frozen=True, eq=False)
class Survey:
    fate: Integers  # (CELLS, CELLS)
    decided_at: Integers
    progress: float

    def after(self, steps: int) -> Integers:
        return np.where(self.decided_at <= steps, self.fate, UNSETTLED)


@resumable
def surveys(ground: Terrain, optimiser: Optimiser, seed: int) -> Iterator[Survey]:
    return survey_starts(ground.objective, ground.minima, optimiser, seed)


def survey_starts(
    objective: Objective, minima: Array, optimiser: Optimiser, seed: int
) -> Iterator[Survey]:
    """From coarse to fine. A start stands for its whole block until finer ones replace it."""
    together = moves_in_step(optimiser)
    # A start's mirror image takes the mirrored path, so only the upper half is run.
    starts = grid(CENTRES, CENTRES[CELLS // 2 :])
    mirror = np.array([*(nearest(minima, -w) for w in minima), DIVERGED, UNSETTLED])
    found = np.full((2, *starts.shape[:2]), UNSETTLED)
    batches = list(_batches((8, 4, 2, 1) if together else (16, 8, 4, 2), 400 if together else 24))
    for done, (block, cells) in enumerate(batches, start=1):
        rng = random(seed, "batches")
        paths = paths_from(objective, optimiser, starts[*cells.T], STEPS, rng)
        outcomes = np.column_stack(fates(paths, minima, SETTLED_WITHIN))
        for (row, column), outcome in zip(cells, outcomes, strict=True):
            found[:, row : row + block, column : column + block] = outcome[:, None, None]
        fate, step = found
        yield Survey(
            np.vstack([mirror[fate[::-1, ::-1]], fate]),
            np.vstack([step[::-1, ::-1], step]),
            done / len(batches),
        )


def _batches(blocks: tuple[int, ...], most: int) -> Iterator[tuple[int, Integers]]:
    """Each block size, with at most `most` of the cells that no coarser one has covered."""
    cells = np.indices((CELLS // 2, CELLS)).reshape(2, -1).T
    for block in blocks:
        corner = (cells % block == 0).all(axis=1)
        for part in np.array_split(cells[corner], -(-corner.sum() // most)):
            yield block, part
        cells = cells[~corner]


def scene(settings: Basins) -> Iterator[Scene]:
    ground, words = terrain(settings), (settings.left, settings.right)
    racers = race(ground.objective, words, settings, start_of(settings), STEPS)
    streams = (surveys(ground, optimiser_for(word, settings), settings.seed) for word in words)
    latest: list[Survey] = []
    for news in zip_longest(*streams):
        latest = [survey or latest[side] for side, survey in enumerate(news)]
        yield _compared(settings, ground, racers, latest)


def _compared(settings: Basins, ground: Terrain, racers: list[Racer], both: list[Survey]) -> Scene:
    deepest = np.flatnonzero(ground.depths < ground.depths[0] + 1e-6)
    figures, readouts = {}, {}
    for side, racer, survey in zip(("left", "right"), racers, both, strict=True):
        figures[side] = _map(ground, racer, survey, settings.allowed)
        fate = survey.after(settings.allowed)
        shares = {
            "deepest": ("to the deepest", np.isin(fate, deepest)),
            "unsettled": ("not settled", fate < 0),
        }
        for name, (words, cells) in shares.items():
            label = f"{side.capitalize()}: {words}"
            readouts[f"{side}_{name}"] = Readout(label, float(cells.mean()), percent=True)
    left, right = (survey.after(settings.allowed) for survey in both)
    differ = float(np.mean((left != right) & (left >= 0) & (right >= 0)))
    return Scene(
        figures=figures,
        readouts=readouts | {"differ": Readout("Different minima", differ, percent=True)},
        message=(
            "Each start has the colour of the minimum where it settles: the stronger, the sooner. "
            f"From {differ:.0%} of them the two optimisers reach different minima."
        ),
        progress=min(survey.progress for survey in both),
        results={"fates": {"left": left, "right": right}},
        data=ground.seen.own,
    )


def reproduce(
    x: Array,
    t: Array,
    decay: float,
    word: str,
    allowed: int,
    rate: float,
    momentum: float,
    batch: int,
    seed: int,
) -> dict[str, float]:
    objective, optimiser = (
        two_weight_error(x, t, decay),
        build_optimiser(word, rate, momentum, batch),
    )
    *_, survey = survey_starts(objective, errors_and_minima(objective)[1], optimiser, seed)
    return {"left_unsettled": float(np.mean(survey.after(allowed) < 0))}


def script(settings: Basins) -> partial[dict[str, float]]:
    seen, left = terrain(settings).seen, (settings.left, settings.allowed)
    return partial(reproduce, seen.x, seen.t, settings.decay, *left, **tuning_of(settings))


def _mapped(word: str, settings: Basins, _: Gesture) -> Basins:
    """Moving a slider that only one optimiser reads gives that one a map."""
    return settings if word == settings.left else replace(settings, right=word)


def _map(ground: Terrain, racer: Racer, survey: Survey, allowed: int) -> Figure:
    fate = survey.after(allowed)
    colour = np.where(fate < 0, fate, fate % len(COLOURS)) - DIVERGED
    haste = 1 - np.sqrt(survey.decided_at.clip(0, STEPS) / STEPS)
    shade = 2 * colour + 0.05 + 0.9 * haste
    names = [chr(ord("A") + index) for index in range(len(ground.minima))]
    x, y = racer.run.weights[: allowed + 1].T
    w1, w2 = ground.minima.T
    marks = [
        heatmap(CENTRES, CENTRES, shade, "", SCALE, (0, len(SCALE) - 1), smooth=False),
        ground.relief.lines,
        line(x, y, colour="paper", width=5),
        line(x, y, colour="ink", width=2.2),
        start_mark([racer]) | {"name": ""},
        points(w1, w2, colour="paper", size=24, outline="ink"),
        labels(w1, w2, names),
    ]
    keys = [key(f"To {name}", COLOURS[index % len(COLOURS)]) for index, name in enumerate(names)]
    keys += [key("Unsettled", "grid"), key("Diverged", "ink/0.7")]
    return chart(racer.name, W1_AXIS, W2_AXIS, marks, keys=keys)


VIEW = View(
    name="basins",
    title="Which minimum?",
    settings=Basins,
    scene=scene,
    script=script,
    main=("allowed", "left", "right", "rate", "momentum"),
    gestures=dict.fromkeys(("left", "right"), Action("Click to follow a start", DROP_START.apply)),
    after={
        "data": suit_the_data,
        "momentum": partial(_mapped, "momentum"),
        "batch": partial(_mapped, "sgd"),
    },
    presets=(
        Preset(
            "Four basins",
            "The zigzag has two deep minima, A and B, and two shallow ones, C and D. Where training ends "
            "depends on where it starts, and on the optimiser too.",
            Basins(
                shape="zigzag", decay=0.15, rate=0.02, momentum=0.9, left="momentum", right="lm"
            ),
        ),
        Preset(
            "Momentum overshoots",
            "With little friction a run can cross the ridge between the minima, and cross back. The two "
            "basins break into stripes, and neighbouring starts end far apart.",
            Basins(momentum=0.92),
        ),
        Preset(
            "Failure: no start settles",
            "η is above gradient descent's stability limit at both minima, so no start can come to rest "
            "in either. BFGS has no learning rate to get wrong.",
            Basins(rate=0.2, right="bfgs"),
        ),
    ),
)
