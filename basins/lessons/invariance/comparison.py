"""Every route's accuracy on test digits as they are turned and shifted."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from basins.caching import cached, resumable
from basins.figures import Axis, chart, images, line, rule
from basins.lesson import Preset, View
from basins.lessons.invariance.classifiers import (
    COLOURS,
    NAMES,
    Routes,
    examples,
    finished,
    trained,
)
from basins.lessons.invariance.routes import Classifier, Recipe
from basins.scene import Figure, Readout, Scene
from basins.side_by_side import side_by_side
from basins.theme import DASHES
from engine.arrays import Array
from engine.warps import moved

ANGLES, SHIFTS = np.linspace(-60, 60, 13), np.linspace(-4, 4, 9)
TESTS = [*((angle, 0.0) for angle in ANGLES), *((0.0, shift) for shift in SHIFTS)]
TRAINING_SHARE = 0.8  # of the progress bar


@dataclass(frozen=True)
class Comparison(Routes):
    pass


class Study(NamedTuple):
    classifier: Classifier
    accuracies: Array  # at each of TESTS, and NaN until measured

    @property
    def progress(self) -> float:
        measured = float(np.isfinite(self.accuracies).mean())
        return measured + TRAINING_SHARE * (self.classifier.progress - measured)


@resumable
def _study(recipe: Recipe) -> Iterator[Study]:
    accuracies, test = np.full(len(TESTS), np.nan), examples()[1]
    for classifier in trained(recipe):
        yield Study(classifier, accuracies.copy())
    for index, amounts in enumerate(TESTS):
        accuracies[index] = classifier.accuracy(moved(test.images, *amounts), test.labels)
        if index % 4 == 3:
            yield Study(classifier, accuracies.copy())
    yield Study(classifier, accuracies)


@cached
def _test_images(angle: float, shift: float) -> Array:
    return moved(examples()[1].images, angle, shift)


@cached
def _accuracy(classifier: Classifier, angle: float, shift: float) -> float:
    if classifier.progress < 1:
        return np.nan
    return classifier.accuracy(_test_images(angle, shift), examples()[1].labels)


def scene(settings: Comparison) -> Iterator[Scene]:
    angle, shift = settings.angle, settings.shift
    shown = images("Test digits", _test_images(angle, shift)[:10], "ink", (0, 1), columns=10)
    for studies in side_by_side(map(_study, settings.recipes())):
        accuracies = np.array([study.accuracies for study in studies])
        by_angle, by_shift = np.hsplit(accuracies, [len(ANGLES)])
        scores = {
            route: _accuracy(study.classifier, angle, shift)
            for route, study in zip(NAMES, studies, strict=True)
        }
        progress = float(np.mean([study.progress for study in studies]))
        yield Scene(
            figures={
                "turned": _curves("Turned", "Degrees", ANGLES, by_angle, angle),
                "shifted": _curves("Shifted", "Pixels", SHIFTS, by_shift, shift),
                "digits": shown,
            },
            layout="digits digits / turned shifted",
            rows=(1, 3.3),
            readouts={
                route: Readout(NAMES[route], score, percent=True, colour=COLOURS[route])
                for route, score in scores.items()
            },
            message="Five networks are learning from the same 200 upright digits."
            if progress < 1
            else "All five learned from the same 200 upright digits. The flatter a curve, the more "
            "invariant the network. The numbers are for the turn and the shift together.",
            progress=progress,
            results={
                "turned": {"degrees": ANGLES, **dict(zip(NAMES, by_angle, strict=True))},
                "shifted": {"pixels": SHIFTS, **dict(zip(NAMES, by_shift, strict=True))},
            },
        )


def _curves(title: str, unit: str, amounts: Array, accuracies: Array, now: float) -> Figure:
    curves = [
        line(amounts, 100 * accuracy, NAMES[route], COLOURS[route], dash=dash, width=3.5)
        for route, accuracy, dash in zip(NAMES, accuracies, DASHES, strict=False)
    ]
    return chart(
        title,
        Axis(unit, (amounts[0], amounts[-1])),
        Axis("Right, per cent", (0, 100)),
        [rule(colour="focus", x=now, dash="solid"), *curves],
    )


def reproduce(recipes: list[Recipe], angle: float, shift: float) -> dict[str, float]:
    return {recipe[0]: _accuracy(finished(recipe), angle, shift) for recipe in recipes}


def script(settings: Comparison) -> partial[Any]:
    return partial(reproduce, settings.recipes(), settings.angle, settings.shift)


VIEW = View(
    name="comparison",
    title="Four routes",
    settings=Comparison,
    scene=scene,
    script=script,
    main=("angle", "shift", "strength", "most_angle", "window"),
    presets=(
        Preset(
            "Shifted digits",
            "Two pixels ruin the plain network. Shared filters and pooling do not notice them at all, "
            "though that network never saw a shifted digit.",
            Comparison(angle=0, shift=2),
        ),
        Preset(
            "Failure: beyond what was taught",
            "At 60° the copies and the tangents are far behind us, and convolution never knew about "
            "turning. Only the feature that undoes the rotation still works.",
            Comparison(angle=60),
        ),
        Preset(
            "Failure: tangents of sharp images",
            "A sharp stroke leaves its tangent behind within a pixel. Without the blur, tangent "
            "propagation loses part of its lead over the plain network. Put the blur back, under More settings.",
            Comparison(blur=0, angle=30),
        ),
    ),
)
