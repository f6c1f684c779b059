"""Painting the patterns, and seeing what they do to the weights."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from basins.figures import images, key
from basins.lesson import Action, Gesture, Preset, View
from basins.lessons.hopfield.memories import (
    MOST_STORED,
    RULE_NAMES,
    SPIN_KEYS,
    UNITS,
    Memories,
    brushed,
    square,
    stored,
    unpainted,
    weight_picture,
)
from basins.scene import Readout, Scene
from basins.settings import count
from engine.spins import Spins
from engine.spins.dynamics import TIE
from engine.spins.glyphs import SIDE
from engine.spins.recall import overlaps
from engine.spins.storage import aligned_fields, store

# A unit that is −1 and holds, −1 and would flip, +1 and would flip, +1 and holds.
STABILITY = ("panel", "rival/0.45", "rival", "ink")
MOST_CAPTIONED = 12


@dataclass(frozen=True)
class Weights(Memories):
    unit: int = count("Unit i", 88, 1, UNITS, "Whose weights are drawn, counting along the rows.")


def scene(settings: Weights) -> Scene:
    memory, unit = stored(settings), settings.unit - 1
    model, patterns = memory.model, memory.patterns
    unstable = aligned_fields(model, patterns) < -TIE
    flips = unstable.sum(axis=1)
    alike = np.abs(np.triu(overlaps(patterns, patterns), 1)).max()
    captions = [
        f"{name}: {number} flip" if number else name
        for name, number in zip(memory.names, flips, strict=True)
    ]
    return Scene(
        figures={
            "memories": images(
                "Memories",
                square(np.where(patterns > 0, 3 - unstable, unstable).astype(np.int8)),
                STABILITY,
                (0, 3),
                captions=captions if settings.stored <= MOST_CAPTIONED else (),
                keys=(
                    *SPIN_KEYS,
                    key("+1 would flip", "rival"),
                    key("−1 would flip", "rival/0.45"),
                ),
                ringed=unit,
            ),
            "matrix": weight_picture(f"All {UNITS} × {UNITS} weights", model.couplings, model),
            "row": weight_picture(
                f"Row {settings.unit}, as a picture", square(model.couplings[unit]), model, unit
            ),
        },
        layout="memories matrix / memories row",
        columns=(2.3, 1),
        readouts={
            "stable": Readout(f"Fixed points, of {settings.stored}", int((flips == 0).sum())),
            "flips": Readout("Units that would flip", int(flips.sum()), colour="rival"),
            "alike": Readout("Largest overlap of two", alike, decimals=2),
            "load": Readout("Load P/N", settings.stored / UNITS, decimals=3),
        },
        message=_message(settings, int((flips > 0).sum())),
    )


def _message(settings: Weights, spoilt: int) -> str:
    if spoilt:
        return (
            f"Under the {RULE_NAMES[settings.rule]} rule, {spoilt} of the {settings.stored} cannot be "
            "held: at the orange units, crosstalk from the other patterns outvotes the pattern itself."
        )
    return (
        f"Every pattern is a fixed point. Unit {settings.unit} pulls blue units towards its own sign "
        "and pushes orange ones away. What you paint here is kept when you go back to Recall."
    )


def _paint(settings: Weights, gesture: Gesture) -> Weights:
    paint = brushed(settings.painted, MOST_STORED, stored(settings).patterns, gesture)
    return replace(settings, painted=paint)


def _pick_cell(settings: Weights, gesture: Gesture) -> Weights:
    column, row = gesture.end.astype(int)
    return replace(settings, unit=int(row * SIDE + column) + 1)


def _pick_row(settings: Weights, gesture: Gesture) -> Weights:
    return replace(settings, unit=int(gesture.end[1]) + 1)


def reproduce(patterns: Spins, learning: str) -> dict[str, float]:
    unstable = aligned_fields(store(patterns, learning), patterns) < -TIE
    return {"stable": int((~unstable.any(axis=1)).sum()), "flips": int(unstable.sum())}


def _script(settings: Weights) -> partial[dict[str, float]]:
    return partial(reproduce, stored(settings).patterns, settings.rule)


VIEW = View(
    name="weights",
    title="Paint and store",
    settings=Weights,
    scene=scene,
    script=_script,
    main=("unit", "stored", "family", "rule"),
    gestures={
        "memories": Action("Drag to paint; start on ink to erase", _paint),
        "matrix": Action("", _pick_row),
        "row": Action("Click a unit", _pick_cell),
    },
    buttons={"unpaint": Action("Remove the paint", unpainted)},
    after={"family": unpainted, "picture": unpainted},
    presets=(
        Preset(
            "One memory",
            "With one pattern, every row of the weights is that pattern or its inverse. Add a second "
            "and a third: each row becomes their sum, with signs.",
            Weights(stored=1),
        ),
        Preset(
            "Paint your own",
            "Three blank patterns. Paint them, then go to Recall. Drawings with a lot of blank paper "
            "overlap strongly, so the pseudo-inverse rule is chosen.",
            Weights(family="blank", stored=3, rule="pseudo_inverse"),
        ),
        Preset(
            "Failure: where the letters break",
            "Orange units would flip at once. They are the ones in which a letter differs from most "
            "of the others. Storkey's rule saves most of them, and the pseudo-inverse all.",
            Weights(family="letters", stored=6),
        ),
    ),
)
