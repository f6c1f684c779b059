"""Two networks in series (Fig. 5.8): the first learns through the second's Jacobian."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from basins.figures import Axis, arrows, bars, chart, contours, heatmap, line, points
from basins.frames import Frames
from basins.lesson import Preset, View
from basins.scene import Readout, Scene, Timeline
from basins.settings import Settings, slider
from engine.arrays import Array
from engine.feedforward import DataError, Gaussian, Network, predict
from engine.feedforward.fixed_basis import even_basis, even_units, linear_fit
from engine.feedforward.gradient_check import relative_error
from engine.feedforward.modules import InSeries
from engine.objectives import grid
from engine.optimisers import GradientDescent, Stop, Trajectory, minimise
from engine.randomness import random
from engine.synthetic import sinusoid

FIRST, SECOND = Network.dense(1, 3, 2), Network.dense(2, 2, 1)
LIMITS, STEPS = (-2.0, 2.0), 100
TICKS, INPUTS = np.linspace(*LIMITS, 51), np.linspace(-1, 1, 61)


@dataclass(frozen=True)
class Series(Settings):
    steepness: float = slider(
        "Steepness of B",
        1,
        0.2,
        30,
        "Steep units leave flat plateaus between their cliffs.",
        log=True,
    )
    rate: float = slider(
        "Learning rate η", 0.05, 0.001, 0.3, "For gradient descent on A's weights.", log=True
    )
    height: float = slider("Height of the targets", 0.6, 0, 1.5, "B's output cannot pass ±1.")


def in_series(steepness: float, height: float) -> InSeries:
    """B is two tanh steps that cross, with outputs from −1 to 1."""
    cliffs = steepness * np.array([[-0.9, 1.0, 0.3], [0.9, -0.3, 1.0]])
    second_w = SECOND.join([cliffs, np.array([[0.0, 0.5, 0.5]])])
    x = np.linspace(-1, 1, 9)[:, None]
    return InSeries(FIRST, SECOND, second_w, x, height * sinusoid(0.5 * x))


def training(error: InSeries, rate: float, seed: int) -> Trajectory:
    """A starts by laying the points out on an arc, so that each one's arrow can be seen."""
    x = error.x[:, 0]
    angle = 1.5 * x + 2.6 + random(seed, "arc").uniform(-0.6, 0.6)
    basis = even_basis("tanh", 3, x)
    arc = np.array([linear_fit(basis, 1.2 * wave(angle), 1e-2) for wave in (np.cos, np.sin)])
    start = FIRST.join([even_units(3), arc])
    return minimise(error, GradientDescent(rate, momentum=0.8), start, STEPS, tolerance=0)


def reproduce(steepness: float, height: float, rate: float, seed: int) -> dict[str, float]:
    return {"final": training(in_series(steepness, height), rate, seed).values[-1]}


def scene(settings: Series) -> Iterator[Scene]:
    error = in_series(settings.steepness, settings.height)
    path = training(error, settings.rate, settings.seed)
    yield _scene(error, path, animated=False)
    yield _scene(error, path, animated=True)


def _scene(error: InSeries, path: Trajectory, *, animated: bool) -> Scene:
    def shown(values: Array, *, glide: bool = True) -> Any:
        return Frames(values, glide=glide) if animated else values[0]

    w = path.weights[: None if animated else 1]
    both = np.hstack([w, np.tile(error.second_w, (len(w), 1))])
    z, curve = predict(FIRST, w, error.x), predict(FIRST, w, INPUTS)
    pull = -np.array([error.handed_back(places)[1] for places in z])
    length = np.linalg.norm(pull, axis=-1, keepdims=True)
    pull /= np.maximum(0.4, length / 0.9)  # long arrows are cut short
    pull[length[..., 0] < 0.01] = np.nan  # a head with no shaft would still look like a push
    through = np.array([error.gradient(weights) for weights in w])
    whole = DataError(error.joined, Gaussian(), error.x, error.t).gradient(both)[:, : FIRST.size]
    gaps = np.array(list(map(relative_error, through, whole)))
    heights = predict(SECOND, error.second_w, grid(TICKS, TICKS).reshape(-1, 2)).reshape(
        len(TICKS), -1
    )
    scale = ("rival/0.6", "paper/0.6", "fit/0.6")
    targets = points(
        shown(z[..., 0]),
        shown(z[..., 1]),
        "Targets",
        size=17,
        outline="ink",
        shade=error.t[:, 0],
        scale=("rival", "paper", "fit"),
        limits=(-1, 1),
    )
    between = chart(
        "Between the two: x → A → z → B → y",
        Axis("z₁", LIMITS),
        Axis("z₂", LIMITS),
        [
            heatmap(TICKS, TICKS, heights, "B's output", scale, (-1, 1)),
            contours(TICKS, TICKS, heights, np.linspace(-0.9, 0.9, 10), colour="ink/0.15"),
            line(shown(curve[..., 0]), shown(curve[..., 1]), "A's outputs", "ink"),
            arrows(shown(z), shown(z + pull), "−∂E/∂z", "extra", width=3),
            targets | {"name": ""},
        ],
    )
    fit = chart(
        "End to end",
        Axis("Input x", (-1.05, 1.05)),
        Axis("y", (-1.6, 1.6)),
        [
            line(INPUTS, shown(predict(error.joined, both, INPUTS)[..., 0]), "B(A(x))", width=4),
            points(error.x[:, 0], error.t[:, 0], "Targets", size=11),
        ],
    )
    index, reach = np.arange(1, FIRST.size + 1), 1.15 * max(float(np.abs(whole[0]).max()), 1e-12)
    gradient = chart(
        "A's gradient",
        Axis("Weight", (0.3, FIRST.size + 0.7)),
        Axis("∂E/∂w", (-reach, reach), follow=True),
        [
            bars(index, shown(through), "Through B's Jacobian", "extra/0.7"),
            points(index, shown(whole), "As one network", "truth", symbol="diamond"),
        ],
    )
    return Scene(
        figures={"between": between, "fit": fit, "gradient": gradient},
        layout="between fit / between gradient",
        columns=(1.2, 1),
        readouts={
            "error": Readout("Error E now", shown(path.values, glide=False)),
            "final": Readout(f"After {path.steps} steps", path.values[-1]),
            "gap": Readout("Gap between gradients", shown(gaps, glide=False), colour="truth"),
        },
        message="Training diverged. Lower the learning rate."
        if path.stop is Stop.DIVERGED
        else "B is frozen. Each dot is a data point, coloured by its target, and B's Jacobian tells it which way "
        "its own colour lies. Press play: A learns from those arrows alone.",
        timeline=Timeline("Step", np.arange(len(w)), rests_at="start") if animated else None,
    )


VIEW = View(
    name="series",
    title="Two in series",
    settings=Series,
    scene=scene,
    main=("steepness", "height"),
    script=lambda s: partial(reproduce, s.steepness, s.height, s.rate, s.seed),
    presets=(
        Preset(
            "Failure: a flat Jacobian",
            "B is now plateaus and cliffs. The dots are still the wrong colour, but on a plateau J is "
            "almost zero, so hardly any arrow reaches A, and the error stays high.",
            Series(steepness=30),
        ),
    ),
)
