"""Regression on two inputs."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from basins.figures import Mark, contours, heatmap, key, points
from basins.lesson import Action, Gesture, Preset, View
from basins.lessons.network import plane
from basins.lessons.network import workbench as bench
from basins.lessons.network.editing import BUTTONS, REWIRE, after_moving, place_point
from basins.lessons.network.moments import Moments
from basins.lessons.network.plane import CELLS, INPUTS, TICKS
from basins.lessons.network.scenes import training_scenes
from basins.lessons.network.training import script
from basins.lessons.network.wiring import RESPONSE
from basins.scene import Figure, Scene
from basins.settings import Rows, choice, hidden_layers, slider
from engine.arrays import Array
from engine.randomness import random
from engine.scaling import Units
from engine.synthetic_targets import SURFACES, noisy_surface

HEIGHTS = (-1.2, 1.2)
LEVELS = (-0.5, 0.1, 0.7)


@dataclass(frozen=True)
class Surface(bench.Workbench):
    FEATURES = plane.FEATURES

    hide: tuple[str, ...] = hidden_layers("Test")
    target: str = choice(
        "Function",
        "bump",
        {name: name.title() for name in SURFACES},
        "What makes the targets.",
        when=bench.MADE_UP,
    )
    pen: float = slider(
        "Target of a new point", 1, -1, 1, "Click in the picture to place it.", when=bench.MADE_UP
    )
    features: tuple[str, ...] = plane.features()
    points: Rows | None = bench.placed_points(*plane.PLACE, (-5, 5))
    widths: Rows | None = bench.layer_widths()
    edits: Rows | None = bench.weight_edits()
    weight: int = bench.chosen_weight()

    def generate(self) -> tuple[Array, Array]:
        rng = random(self.seed, "data")
        return noisy_surface(SURFACES[self.target], self.size, self.noise, rng)


def scene(settings: Surface) -> Iterator[Scene]:
    yield from training_scenes(settings, partial(_pictures, settings))


def _pictures(settings: Surface, moments: Moments) -> dict[str, Figure]:
    own = settings.own
    low, high = (own.target.units if own else Units()).restore(np.array(HEIGHTS))

    def prediction(y: Array) -> list[Mark]:
        height = moments.shown(y[:, 0])
        marks = [
            heatmap(
                TICKS, TICKS, height, "y", RESPONSE, HEIGHTS, ends=(f"{low:.3g}", f"{high:.3g}")
            ),
            contours(TICKS, TICKS, height, LEVELS, "Fit", "ink", width=2),
        ]
        if settings.has_truth:
            truth = SURFACES[settings.target](INPUTS).reshape(CELLS, CELLS)
            marks.append(
                contours(TICKS, TICKS, truth, LEVELS, "Truth", "truth", width=2.5, dash="dot")
            )
        return marks

    data = []
    for part, name, symbol in zip(
        settings.split(), ("Data", "Test"), ("circle", "diamond"), strict=True
    ):
        x1, x2 = part.x.T
        mark = points(
            x1,
            x2,
            name,
            symbol=symbol,
            outline="ink/0.6",
            shade=part.t,
            scale=RESPONSE,
            limits=HEIGHTS,
        )
        data.append(mark | {"entry": key(name, "muted", symbol)})
    title = f"Predicted {own.target.name}" if own else "Prediction · a click adds a point"
    return plane.plane_pictures(moments, title, prediction, data)


def _place(settings: Surface, gesture: Gesture) -> Surface:
    return place_point(settings, gesture, settings.pen)


VIEW = View(
    name="surface",
    title="Fit a surface",
    settings=Surface,
    scene=scene,
    main=("target", "rate", "depth", "width", "activation"),
    gestures={"diagram": REWIRE, "fit": Action("", _place)},
    buttons=BUTTONS,
    after=after_moving(Surface, "target"),
    script=script,
    presets=(
        Preset(
            "Six hills",
            "Levenberg–Marquardt uses the error's curvature, and in 60 steps gets further than Adam "
            "does. Switch the optimiser to compare.",
            Surface(target="hills", width=6, optimiser="lm", steps=60, size=300, l2=1e-5),
        ),
        Preset(
            "Failure: a bottleneck",
            "The first layer has one unit, so all that follows sees only one direction of the plane. "
            "No later layer can get the other back, and the bump becomes a ridge.",
            Surface(widths=((1.0,), (8.0,)), steps=400),
        ),
        Preset(
            "Failure: steps too long",
            "Past a certain learning rate each step overshoots the valley by more than the last, "
            "and the error grows without limit. Slide η down until it settles.",
            Surface(optimiser="gd", rate=3),
        ),
    ),
)
