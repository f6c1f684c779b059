"""Classifying points in the plane, with two classes or more."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from basins.figures import Mark, contours, heatmap, key, points
from basins.lesson import Action, Gesture, Preset, View
from basins.lessons.network import plane
from basins.lessons.network import workbench as bench
from basins.lessons.network.editing import BUTTONS, REWIRE, after_moving, place_point
from basins.lessons.network.moments import Moments
from basins.lessons.network.plane import TICKS
from basins.lessons.network.scenes import training_scenes
from basins.lessons.network.training import script
from basins.lessons.network.wiring import CLASS_NAMES
from basins.own_data import WithClasses
from basins.scene import Figure, Scene
from basins.settings import Rows, choice, count, hidden_layers, picked
from basins.theme import SYMBOLS
from engine.arrays import Array
from engine.feedforward.tasks import Task
from engine.randomness import random
from engine.synthetic_classes import CLASS_SHAPES

SHAPES = {"circles": "Circles", "xor": "XOR", "blobs": "Blobs", "spirals": "Spirals"}
COLOURS = ("fit", "rival", "extra", "focus")


@dataclass(frozen=True)
class Classes(WithClasses, bench.Workbench):
    MOST_CLASSES = len(COLOURS)
    FEATURES = plane.FEATURES

    hide: tuple[str, ...] = hidden_layers("Test")
    shape: str = choice(
        "Pattern", "circles", SHAPES, "How the classes are laid out.", when=bench.MADE_UP
    )
    classes: int = count(
        "Classes", 2, 2, 4, "Two take a logistic output, more a softmax.", when=bench.MADE_UP
    )
    pen: int = picked("Pen", 0, 0, 3, "The class of the next point placed.")
    features: tuple[str, ...] = plane.features()
    points: Rows | None = bench.placed_points(*plane.PLACE, (0, 3))
    widths: Rows | None = bench.layer_widths()
    edits: Rows | None = bench.weight_edits()
    weight: int = bench.chosen_weight()

    @property
    def task(self) -> Task:
        if own := self.own:
            return Task(len(own.labels))
        highest = max((int(point[2]) for point in self.points or ()), default=0)
        return Task(max(self.classes, highest + 1))

    def generate(self) -> tuple[Array, Array]:
        shape = CLASS_SHAPES[self.shape]
        x, labels = shape(self.size, self.noise, random(self.seed, "data"), self.classes)
        return x, labels.astype(np.float64)


def scene(settings: Classes) -> Iterator[Scene]:
    yield from training_scenes(settings, partial(_pictures, settings))


def _pictures(settings: Classes, moments: Moments) -> dict[str, Figure]:
    train, test = settings.split()
    marks, table = [], settings.own
    for label in range(settings.task.classes):
        colour, symbol = COLOURS[label], SYMBOLS[label]
        own, held = train.x[train.t.astype(int) == label], test.x[test.t.astype(int) == label]
        name = CLASS_NAMES[label] + (f": {table.labels[label][:10]}" if table else "")
        marks += [
            points(own[:, 0], own[:, 1], name, colour, symbol=symbol),
            points(
                held[:, 0],
                held[:, 1],
                "Test",
                colour,
                symbol=symbol + "-open",
                outline=None,
                size=7,
            ),
        ]
    title = (
        "Prediction" if table else f"Prediction · a click adds class {CLASS_NAMES[_pen(settings)]}"
    )
    ordered = [*marks[::2], *marks[1::2]]
    return plane.plane_pictures(moments, title, partial(_prediction, moments), ordered)


def _prediction(moments: Moments, y: Array) -> list[Mark]:
    classes = y.shape[1]
    if classes == 1:
        shading = [heatmap(TICKS, TICKS, moments.shown(y[:, 0]), "p(A)", "classes", (0, 1))]
        leads = y - 0.5
    else:
        shading = [
            heatmap(
                TICKS,
                TICKS,
                moments.shown(y[:, k]),
                "Probability",
                (f"{c}/0", f"{c}/0.45"),
                (1 / classes, 1),
            )
            | {"entry": key("Probability", "muted/0.5")}
            for k, c in enumerate(COLOURS[:classes])
        ]
        leads = np.stack([y[:, k] - np.delete(y, k, 1).max(axis=1) for k in range(classes)], 1)
    return shading + [
        contours(TICKS, TICKS, moments.shown(lead), 0, "Boundary", "ink", width=2)
        for lead in leads.swapaxes(0, 1)
    ]


def _pen(settings: Classes) -> int:
    return settings.pen % settings.task.classes


def _place(settings: Classes, gesture: Gesture) -> Classes:
    return place_point(settings, gesture, _pen(settings))


SPIRALS = Classes(shape="spirals", noise=0.02, size=300, test_share=30)

VIEW = View(
    name="classes",
    title="Classify",
    settings=Classes,
    scene=scene,
    main=("shape", "rate", "depth", "width", "activation"),
    gestures={"diagram": REWIRE, "fit": Action("", _place)},
    buttons=BUTTONS
    | {"pen": Action("Switch class", lambda s, _: replace(s, pen=(_pen(s) + 1) % s.task.classes))},
    after=after_moving(Classes, "shape", "classes"),
    script=script,
    presets=(
        Preset(
            "Three lines enclose a disc",
            "Each hidden unit is one soft straight edge. Three of them fence in the inner class. "
            "Take one away with the − button, and the fence cannot close.",
            Classes(depth=1, width=3, steps=300),
        ),
        Preset(
            "Two hidden units (after Fig. 5.4)",
            "The classes overlap. Two tanh units give a gently bent boundary, and the shading is a "
            "real probability. Click a hidden unit to see the straight edge that it contributes.",
            Classes(shape="blobs", noise=0.35, depth=1, width=2, l2=0.001),
        ),
        Preset(
            "The right feature needs no hidden layer",
            "Given x₁x₂, XOR is one weight. Hidden units are for when nobody knows the right feature.",
            Classes(shape="xor", depth=0, features=("x1", "x2", "x1*x2"), rate=0.3),
        ),
        Preset(
            "Two spirals",
            "The first layer draws straight edges, the second folds them into curves, and the output "
            "adds the curves up. Play it: the arms are found one stretch at a time.",
            replace(SPIRALS, width=8, rate=0.03, steps=1000),
        ),
        Preset(
            "Four classes, softmax",
            "One output for each class, and they sum to one everywhere. The hidden units are shared: "
            "one edge can serve several classes.",
            Classes(shape="xor", classes=4, depth=1, width=6, noise=0.02, size=300, steps=400),
        ),
        Preset(
            "ReLU folds the plane",
            "A ReLU is flat on one side of a line and a ramp on the other, so the boundary is a polygon.",
            Classes(activation="relu", depth=1, width=6),
        ),
        Preset(
            "L1 finds the features that matter",
            "All seven features are on offer. The L1 penalty cuts most edges to zero. The strongest "
            "that remain come from x₁² and x₂², which are all that a circle needs.",
            Classes(features=tuple(plane.FEATURES), depth=1, l1=0.01, optimiser="bfgs", steps=300),
        ),
        Preset(
            "Failure: linear units",
            "A linear map of a linear map is linear. However deep this network is, its boundary is "
            "one straight line, and it does little better than guessing.",
            Classes(activation="linear", depth=4),
        ),
        Preset(
            "Failure: learning the noise",
            "A large network and few noisy points. The training error falls towards zero while the test "
            "error climbs. Scrub back to where it was lowest, or add an L2 penalty.",
            Classes(
                shape="blobs", noise=0.5, width=8, test_share=70, rate=0.015, steps=1000, hide=()
            ),
        ),
        Preset(
            "Failure: vanishing gradients",
            "A logistic unit's slope is at most ¼, and five layers multiply five such slopes. Almost "
            "no gradient reaches the first layer, so plain descent goes nowhere. Try tanh.",
            Classes(
                shape="blobs", activation="logistic", depth=5, optimiser="gd", rate=0.2, steps=300
            ),
        ),
    ),
)
