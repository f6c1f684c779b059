"""Draw a digit, and ask all five networks."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from basins.figures import Axis, chart, heatmap, images, labels
from basins.gestures import stroke
from basins.lesson import Action, Gesture, View
from basins.lessons.invariance.classifiers import (
    COLOURS,
    NAMES,
    Routes,
    examples,
    finished,
    trained,
)
from basins.lessons.invariance.routes import SIDE, Recipe
from basins.scene import Figure, Readout, Scene
from basins.settings import cells, picked
from basins.side_by_side import side_by_side
from engine.arrays import Array
from engine.warps import blurred, moved

FINE = 2 * SIDE  # the pad's side


@dataclass(frozen=True)
class Pad(Routes):
    drawing: bytes | None = cells("Drawing", FINE * FINE, 2, "The digit drawn by hand.")
    digit: int = picked("Digit", 2, 0, 99, "The test digit that is shown until one is drawn.")


def _ink(settings: Pad) -> Array:
    if settings.drawing is None:
        return np.kron(examples()[1].images[settings.digit], np.ones((2, 2)))
    return np.frombuffer(settings.drawing, np.uint8).reshape(FINE, FINE).astype(np.float64)


def as_seen(settings: Pad) -> Array:
    """The pad at the training digits' size and softness, then turned and shifted."""
    soft = blurred(_ink(settings), 0 if settings.drawing is None else 1.2)
    return moved(soft.reshape(SIDE, 2, SIDE, 2).mean(axis=(1, 3)), settings.angle, settings.shift)


def draw(settings: Pad, gesture: Gesture) -> Pad:
    """The first stroke replaces the example."""
    ink = np.frombuffer(settings.drawing or bytes(FINE * FINE), np.uint8).reshape(FINE, FINE).copy()
    ink[stroke(gesture, (FINE, FINE), 2.3)] = not gesture.remove
    return replace(settings, drawing=ink.tobytes())


def scene(settings: Pad) -> Iterator[Scene]:
    image = as_seen(settings)
    for classifiers in side_by_side(map(trained, settings.recipes())):
        y = np.vstack([classifier.probabilities(image[None]) for classifier in classifiers])
        answers, progress = y.argmax(axis=1), float(np.mean([c.progress for c in classifiers]))
        yield Scene(
            figures={
                "pad": images("Pad", _ink(settings), "ink", (0, 1), dividers=(4, FINE - 4)),
                "seen": images("Turned and shifted", image, "ink", (0, 1)),
                "verdicts": _verdicts(y),
            },
            layout="pad seen / pad verdicts",
            columns=(1, 1.1),
            rows=(1, 1.9),
            readouts={
                route: Readout(NAMES[route], int(answer), decimals=0, colour=COLOURS[route])
                for route, answer in zip(NAMES, answers, strict=True)
            },
            message=_message(image, len(set(answers)), progress),
            progress=progress,
        )


def _verdicts(y: Array) -> Figure:
    rows, classes = np.arange(len(y), dtype=np.float64), np.arange(10.0)
    surest = [f"{100 * p:.0f}" for p in y.max(axis=1)]
    return chart(
        "What each network reads",
        Axis("Digit", (-0.5, 9.5), ticks={digit: str(digit) for digit in range(10)}),
        Axis("", (-0.5, len(y) - 0.5), ticks=dict(enumerate(reversed(NAMES.values())))),
        [
            heatmap(
                classes, rows, 100 * y[::-1], "%", ("panel", "fit/0.6"), (0, 100), smooth=False
            ),
            labels(y.argmax(axis=1), rows[::-1], surest),
        ],
    )


def _message(image: Array, opinions: int, progress: float) -> str:
    if progress < 1:
        return "The five networks are still learning. You can draw already."
    if not image.any():
        return "The pad is blank, yet every network answers: none has a way to say “no digit”."
    verdict = "All five agree." if opinions == 1 else f"They give {opinions} different answers."
    return (
        f"{verdict} Draw from the top line to the bottom one, since none of them knows about size. "
        "Then turn and shift your digit."
    )


def reproduce(recipes: list[Recipe], image: Array) -> dict[str, int]:
    return {
        recipe[0]: int(finished(recipe).probabilities(image[None]).argmax()) for recipe in recipes
    }


def script(settings: Pad) -> partial[Any]:
    return partial(reproduce, settings.recipes(), as_seen(settings))


VIEW = View(
    name="pad",
    title="Draw",
    settings=Pad,
    scene=scene,
    script=script,
    main=("angle", "shift"),
    gestures={"pad": Action("Draw here; Shift erases", draw)},
    buttons={
        "clear": Action("Clear", lambda s, _: replace(s, drawing=bytes(FINE * FINE))),
        "example": Action(
            "Next example", lambda s, _: replace(s, drawing=None, digit=(s.digit + 1) % 100)
        ),
    },
)
