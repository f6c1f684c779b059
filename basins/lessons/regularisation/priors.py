"""Functions drawn from the prior, under a precision for each group of weights (Fig. 5.11)."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from basins.figures import Axis, band, chart, line, lines, span
from basins.lesson import Preset, View
from basins.scene import Readout, Scene
from basins.settings import Settings, count, slider
from engine.arrays import Array
from engine.feedforward import Network
from engine.feedforward.priors import group_precisions, prior_samples, prior_variance
from engine.feedforward.sweeps import forward
from engine.randomness import random

X = np.linspace(-1, 1, 401)
X_AXIS = Axis("Input x", (-1, 1))

Pair = tuple[float, float]


def _precision(label: str, default: float, help: str) -> float:
    return slider(label, default, 1e-3, 1e3, help, log=True)


@dataclass(frozen=True)
class Priors(Settings):
    w1: float = _precision("First weights α₁ʷ", 0.03, "Lower it for steeper steps.")
    b1: float = _precision("First biases α₁ᵇ", 0.1, "Lower it to spread the steps along x.")
    w2: float = _precision("Second weights α₂ʷ", 1, "Lower it for taller steps.")
    b2: float = _precision("Second bias α₂ᵇ", 1, "Lower it to spread the curves up and down.")
    hidden: int = count("Hidden units", 12, 1, 40, "The number of tanh units.")
    draws: int = count("Functions drawn", 6, 2, 20, "Each is one draw of all the weights.")


def summary(hidden: int, weights: Pair, biases: Pair) -> dict[str, float]:
    return {
        "variance": float(prior_variance(np.zeros(1), hidden, weights, biases)[0]),
        "width": weights[0] ** 0.5,
        "spread": (weights[0] / biases[0]) ** 0.5,
        "height": weights[1] ** -0.5,
        "offset": biases[1] ** -0.5,
    }


def _arguments(settings: Priors) -> tuple[int, Pair, Pair]:
    return settings.hidden, (settings.w1, settings.w2), (settings.b1, settings.b2)


def scene(settings: Priors) -> Scene:
    hidden, weights, biases = _arguments(settings)
    network = Network.dense(1, hidden, 1)
    alpha = group_precisions(network, weights, biases)
    w = prior_samples(alpha, settings.draws, random(settings.seed, "prior"))
    signals = forward(network, w, X[:, None])
    curves: Array = signals.a[-1][:, 0]
    reach = 2 * np.sqrt(prior_variance(X, hidden, weights, biases))
    top = span([0, 1.5 * reach.max()])[1]
    numbers = summary(hidden, weights, biases)
    functions = [
        band(X, -reach, reach, "±2 standard deviations, exact", "truth/0.14"),
        lines(X, curves[1:], "Other draws", "muted", width=2),
        line(X, curves[0], "First draw", width=4.5),
    ]
    units = lines(X[::2], signals.z[1][0, :, ::2], colour="fit/0.7", width=2)
    return Scene(
        figures={
            "functions": chart(
                "Functions before any data",
                Axis("", (-1, 1)),
                Axis("Output y", (-top, top)),
                functions,
            ),
            "units": chart(
                "The first draw's hidden units", X_AXIS, Axis("z", (-1.1, 1.1)), [units]
            ),
        },
        layout="functions / units",
        rows=(1.7, 1),
        readouts={
            "width": Readout("Width of a step", numbers["width"]),
            "spread": Readout("Steps lie within about ±", numbers["spread"]),
            "height": Readout("Height of a step", numbers["height"]),
            "offset": Readout("Size of the offset", numbers["offset"]),
            "variance": Readout("Variance of y(0)", numbers["variance"], colour="truth"),
        },
        message=_message(hidden, numbers["width"], numbers["spread"]),
        results={"draws": {"x": X} | {f"y{i + 1}": curve for i, curve in enumerate(curves)}},
    )


def _message(hidden: int, width: float, spread: float) -> str:
    built = f"Each function is a sum of {hidden} tanh steps."
    if width > 2:
        return f"{built} They are far wider than the picture, so this prior expects straight lines."
    if spread > 5:
        return f"{built} Most of them happen outside the picture, and only shift the curve."
    if spread < 0.2:
        return f"{built} They crowd around x = 0, so this prior expects little to happen elsewhere."
    return f"{built} The first layer's α set how steep they are and where; the second's, how tall."


VIEW = View(
    name="priors",
    title="The prior",
    settings=Priors,
    scene=scene,
    main=("w1", "b1", "w2", "b2", "hidden"),
    script=lambda settings: partial(summary, *_arguments(settings)),
    presets=(
        Preset(
            "Fig. 5.11: every α is 1",
            "Steps about as wide as the picture add up to gentle curves.",
            Priors(w1=1, b1=1),
        ),
        Preset(
            "Fig. 5.11: taller",
            "A hundredth of the precision makes the second layer's weights ten times as large. The "
            "shapes are the same, and the axis has changed.",
            Priors(w1=1, b1=1, w2=0.01),
        ),
        Preset(
            "Fig. 5.11: steeper",
            "Large first-layer weights make sharp steps. These are precisions, so large weights need a "
            "small α: 1/1000 for the weights, and 1/100 for the biases.",
            Priors(w1=0.001, b1=0.01),
        ),
        Preset(
            "Fig. 5.11: steeper and spread out",
            "A step sits at x = −bias / weight. Biases as large as the weights spread the steps across "
            "the whole picture.",
            Priors(w1=0.001, b1=0.001),
        ),
        Preset(
            "Failure: a prior that cannot bend",
            "These are the numbers printed on a panel of Fig. 5.11, taken as precisions. They keep the "
            "first layer tiny, so every draw is a nearly level line, and nothing like that panel.",
            Priors(w1=1000, b1=100),
        ),
    ),
)
