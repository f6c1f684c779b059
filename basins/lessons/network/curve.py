"""Regression on one input, with the hidden units that the fit is made of (Fig. 5.3)."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from basins.figures import Axis, Mark, chart, line, lines, points
from basins.lesson import Action, Preset, View
from basins.lessons.network import workbench as bench
from basins.lessons.network.editing import BUTTONS, REWIRE, after_moving, handles, place_point
from basins.lessons.network.moments import Moments
from basins.lessons.network.scenes import training_scenes
from basins.lessons.network.training import script
from basins.lessons.network.wiring import wiring_figure
from basins.scene import Figure, Scene
from basins.settings import Rows, choice, several, toggle
from engine.arrays import Array
from engine.randomness import random
from engine.synthetic_targets import CURVES, noisy_curve

X_AXIS, T_AXIS = Axis("Input x", (-1.1, 1.1)), Axis("Target t", (-1.5, 1.5))
GRID = np.linspace(*X_AXIS.limits, 181)
FUNCTIONS = {
    "square": "x²",
    "sin": "sin x",
    "abs": "|x|",
    "step": "Step",
    "period": "sin πx",
    "waves": "sin 3πx",
}
FEATURES = {"x1": "x", "x1*x1": "x²", "x1*x1*x1": "x³", "sinx1": "sin 2πx"}


@dataclass(frozen=True)
class Curve(bench.Workbench):
    FEATURES = FEATURES

    target: str = choice(
        "Function", "period", FUNCTIONS, "The first four are those of Fig. 5.3.", when=bench.MADE_UP
    )
    contributions: bool = toggle(
        "Scale units by their weights", False, "Then they add up to the fit, but for its bias."
    )
    depth: int = bench.depth(1)
    width: int = bench.width(3)
    optimiser: str = bench.optimiser("lm")
    steps: int = bench.steps(50)
    noise: float = bench.noise(0.08)
    size: int = bench.size(60)
    test_share: int = bench.test_share(30)
    features: tuple[str, ...] = several(
        "Input features", ("x1",), FEATURES, "Or click them in the diagram."
    )
    points: Rows | None = bench.placed_points(X_AXIS.limits, (-5, 5))
    widths: Rows | None = bench.layer_widths()
    edits: Rows | None = bench.weight_edits()
    weight: int = bench.chosen_weight()

    def generate(self) -> tuple[Array, Array]:
        return noisy_curve(CURVES[self.target], self.size, self.noise, random(self.seed, "data"))


def scene(settings: Curve) -> Iterator[Scene]:
    yield from training_scenes(settings, partial(_pictures, settings))


def _pictures(settings: Curve, moments: Moments) -> dict[str, Figure]:
    layers = moments.responses(GRID[:, None])
    train, test = settings.split()
    truth = line(GRID, CURVES[settings.target](GRID), "Truth", "truth", width=2.5, dash="dot")
    marks = [
        *_units(settings, moments, layers),
        points(train.x[:, 0], train.t, "Data", size=8),
        points(test.x[:, 0], test.t, "Test", "extra", size=7, symbol="circle-open", outline=None),
        line(GRID, moments.shown(layers[-1][:, 0]), "Fit", width=4),
        *([truth] if settings.has_truth else []),
        handles(settings),
    ]
    across, up = settings.axes(X_AXIS, T_AXIS)
    coarse = [layer[..., ::4] for layer in layers]
    return {
        "diagram": wiring_figure(moments, GRID[::4, None], coarse, GRID[::4].shape),
        "fit": chart("Prediction", across, up, marks),
    }


def _units(settings: Curve, moments: Moments, layers: list[Array]) -> list[Mark]:
    """The last hidden layer, which the output adds up, and the chosen unit of any layer."""
    if not settings.depth:
        return []
    hidden = layers[:-1]
    if settings.contributions:
        hidden[-1] = hidden[-1] * settings.network.matrices(moments.w)[-1][:, 0, 1:, None]
    marks = [
        lines(GRID, moments.shown(hidden[-1]), "Hidden units", "rival/0.8", width=2, dash="dash")
    ]
    if moments.chosen_unit:
        layer, unit = moments.chosen_unit
        marks.append(line(GRID, moments.shown(hidden[layer][:, unit]), "Chosen", "focus", width=5))
    return marks


def _figure_5_3(panel: str, target: str, note: str, l2: float = 0.0) -> Preset[Curve]:
    settings = Curve(
        target=target, noise=0, size=50, test_share=0, steps=150, l2=l2, hide=("Truth",)
    )
    return Preset(
        f"Fig. 5.3({panel}): {FUNCTIONS[target]}",
        f"Fifty points and three tanh units. {note}",
        settings,
    )


VIEW = View(
    name="curve",
    title="Fit a curve",
    settings=Curve,
    scene=scene,
    main=("target", "noise", "width", "activation", "optimiser"),
    gestures={
        "diagram": REWIRE,
        "fit": Action("Click to add, drag to move a point", place_point, edits_points=True),
    },
    buttons=BUTTONS,
    after=after_moving(Curve, "target"),
    script=script,
    presets=(
        _figure_5_3(
            "a", "square", "No unit looks like a parabola, but their weighted sum does.", 1e-6
        ),
        _figure_5_3(
            "b",
            "sin",
            "The function is nearly a tanh already, so the units have little to correct.",
        ),
        _figure_5_3(
            "c", "abs", "Smooth units can only round off the corner. Two ReLUs would be exact."
        ),
        _figure_5_3(
            "d",
            "step",
            "A steep unit makes the jump: its weight grows for as long as training lasts.",
        ),
        Preset(
            "ReLUs make a polygon",
            "Each ReLU adds one corner. Shown scaled by their output weights, the dashed ramps add up to the fit.",
            Curve(
                target="square",
                activation="relu",
                width=8,
                noise=0,
                optimiser="adam",
                steps=600,
                rate=0.02,
                contributions=True,
            ),
        ),
        Preset(
            "Failure: too few units",
            "A tanh unit can rise or fall once. This function does so seven times, and no setting of "
            "two units' weights can follow it. Add units one at a time.",
            Curve(target="waves", width=2),
        ),
    ),
)
