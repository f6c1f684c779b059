"""Each task's output function and error, and why they come in pairs (section 5.2)."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from basins.figures import Axis, Mark, chart, line, points, rule
from basins.lesson import Preset, View
from basins.scene import Readout, Scene
from basins.settings import Settings, choice, slider
from engine.arrays import Array
from engine.feedforward import Bernoulli, Categorical, Gaussian, Likelihood
from engine.feedforward.mismatched import SumOfSquares

TASKS = {"regression": "Regression", "two": "Two classes", "three": "Three classes"}
LIKELIHOODS = {"regression": Gaussian(), "two": Bernoulli(), "three": Categorical()}
FUNCTIONS = {"regression": "Linear", "two": "Logistic", "three": "Softmax"}
A_AXIS = Axis("Output activation a", (-8, 8))
GRID = np.linspace(*A_AXIS.limits, 161)


@dataclass(frozen=True)
class Outputs(Settings):
    a: float = slider("Output activation a", -2, *A_AXIS.limits, "The last layer's weighted sum.")
    task: str = choice("Task", "two", TASKS, "It decides the output function and the error.")
    target: float = slider(
        "Target t", 1, 0, 1, "For classes: 1 if the point is in this output's class."
    )
    rival: float = slider(
        "Second class's a", 1, -8, 8, "The third class's is held at 0.", when={"task": "three"}
    )


def responses(likelihood: Likelihood, a: Array, target: float, rival: float) -> Array:
    """y, E and δ of the first output as its activation runs through `a`, shape (3, len(a))."""
    outputs = 3 if getattr(likelihood, "matched", likelihood) == Categorical() else 1
    every_a = np.stack([a, np.full_like(a, rival), np.zeros_like(a)])[:outputs]
    t = np.array([[target], [1 - target], [0.0]])[:outputs]
    y, delta = likelihood.output(every_a), likelihood.delta(every_a, t)
    return np.stack([y[0], likelihood.error(every_a, t), delta[0]])


def reproduce(task: str, a: float, target: float, rival: float) -> dict[str, float]:
    y, _, delta = responses(LIKELIHOODS[task], np.array([a]), target, rival)[:, 0]
    return {"y": y, "delta": delta}


def scene(settings: Outputs) -> Scene:
    matched, regression = LIKELIHOODS[settings.task], settings.task == "regression"
    a = np.append(GRID, settings.a)
    own, squared = (
        responses(likelihood, a, settings.target, settings.rival)
        for likelihood in (matched, SumOfSquares(matched))
    )

    def marks(values: Array, name: str, colour: str = "fit", dash: str = "solid") -> list[Mark]:
        curve = line(GRID, values[:-1], name, colour, width=4, dash=dash)
        return [curve, points(settings.a, values[-1], name, colour, size=15)]

    def both(row: int) -> list[Mark]:
        if regression:
            return marks(own[row], "Sum of squares")
        return marks(own[row], "Cross-entropy") + marks(
            squared[row], "Sum of squares", "rival", "dash"
        )

    reach = 9.0 if regression else 1.1
    y_axis = Axis("y", (-reach if regression else -0.1, reach))
    target = rule("Target t", "ink", y=settings.target, dash="dot")
    return Scene(
        figures={
            "output": chart(
                f"{FUNCTIONS[settings.task]} output", A_AXIS, y_axis, [target, *marks(own[0], "y")]
            ),
            "error": chart("Error", A_AXIS, Axis("E", (0, 40 if regression else 8)), both(1)),
            "delta": chart(
                "Its slope, which drives learning",
                A_AXIS,
                Axis("δ = ∂E/∂a", (-reach, reach)),
                both(2),
            ),
        },
        readouts={
            "y": Readout("Output y", own[0, -1]),
            "miss": Readout("y − t", own[0, -1] - settings.target),
            "delta": Readout("δ, matched error", own[2, -1], colour="fit"),
            "squared_delta": Readout(
                "δ, sum of squares", squared[2, -1], colour="fit" if regression else "rival"
            ),
        },
        message="For a linear output the sum of squares is the matched error, and its slope is the miss y − t."
        if regression
        else "With the matched error the slope is exactly the miss y − t. The sum of squares multiplies "
        "it by the output's own slope, which vanishes wherever the network is sure.",
    )


VIEW = View(
    name="outputs",
    title="Outputs and errors",
    settings=Outputs,
    scene=scene,
    main=("a", "task", "target", "rival"),
    seeded=False,
    script=lambda s: partial(reproduce, s.task, s.a, s.target, s.rival),
    presets=(
        Preset(
            "Failure: sure, wrong and stuck",
            "The network is as wrong as it can be. Cross-entropy pushes back at full strength. The sum of "
            "squares is on a plateau, and its push is a thousand times weaker.",
            Outputs(a=-7),
        ),
    ),
)
