"""Forward and central differences against backpropagation, over the step ε."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from basins.caching import cached
from basins.figures import Axis, chart, line, points, rule
from basins.lesson import Preset, View
from basins.scene import Figure, Readout, Scene
from basins.settings import Settings, choice, count, slider, toggle
from engine.arrays import Array
from engine.feedforward import ACTIVATIONS, DataError, Gaussian, Network
from engine.feedforward.gradient_check import (
    Function,
    central_differences,
    forward_differences,
    in_single_precision,
    relative_error,
)
from engine.randomness import random
from engine.synthetic import noisy_sinusoid

EPSILONS = np.geomspace(1e-16, 1, 49)
FLOOR = 1e-13
STYLES = {"Forward": ("rival", "dash", "square"), "Central": ("fit", "solid", "circle")}


@dataclass(frozen=True)
class Differences(Settings):
    epsilon: float = slider("Step ε", 0.5, 1e-16, 1, "How far each weight is nudged.", log=True)
    hidden: int = count("Hidden units", 4, 1, 12, "The size of the network.")
    activation: str = choice(
        "Activation", "tanh", {name: name for name in ACTIVATIONS}, "The hidden units' h(a)."
    )
    single: bool = toggle(
        "32-bit numbers", False, "Compute the error with 7 digits in place of 16."
    )
    bug: bool = toggle("Plant a bug in backprop", False, "Leave h′(a) out of (5.56).")


@cached
def problem(
    hidden: int, activation: str, single: bool, bug: bool, seed: int
) -> tuple[Function, Array, Array]:
    """The error of an untrained network, its weights, and backpropagation's gradient there."""
    h = ACTIVATIONS[activation]
    network = Network.dense(1, hidden, 1, activation=replace(h, slope=np.ones_like) if bug else h)
    error = DataError(network, Gaussian(), *noisy_sinusoid(20, 0.1, random(seed, "data")))
    w = network.initial_weights(random(seed, "weights"))
    return in_single_precision(error) if single else error.value, w, error.gradient(w)


def disagreements(f: Function, w: Array, gradient: Array, epsilon: Array | float) -> list[Array]:
    methods = forward_differences, central_differences
    return [relative_error(method(f, w, epsilon), gradient) for method in methods]


def reproduce(epsilon: float, key: tuple[int, str, bool, bool, int]) -> dict[str, float]:
    forward, central = disagreements(*problem(*key), epsilon)
    return {"forward": float(forward), "central": float(central)}


def _key(settings: Differences) -> tuple[int, str, bool, bool, int]:
    return settings.hidden, settings.activation, settings.single, settings.bug, settings.seed


@cached
def _curves(key: tuple[int, str, bool, bool, int]) -> list[Array]:
    return disagreements(*problem(*key), EPSILONS)


def scene(settings: Differences) -> Scene:
    f, w, gradient = problem(*_key(settings))
    curves, now = _curves(_key(settings)), disagreements(f, w, gradient, settings.epsilon)
    marks = [rule(x=settings.epsilon, colour="focus", dash="solid")]
    for (name, (colour, dash, symbol)), curve, value in zip(
        STYLES.items(), curves, now, strict=True
    ):
        marks += [
            line(EPSILONS, np.maximum(curve, FLOOR), name, colour, dash=dash, width=3.5),
            points(
                settings.epsilon, np.maximum(value, FLOOR), name, colour, size=14, symbol=symbol
            ),
        ]
    best = float(EPSILONS[curves[1].argmin()])
    return Scene(
        figures={
            "errors": chart(
                "Distance from backprop's gradient",
                Axis("Step ε", (5e-17, 2), log=True),
                Axis("Relative error", (FLOOR / 2, 10), log=True),
                marks,
            ),
            "chords": _chords(
                f, w, gradient, _telling_weight(f, w, gradient, settings.bug), settings.epsilon
            ),
        },
        readouts={
            "forward": Readout("Forward, error", float(now[0]), colour="rival"),
            "central": Readout("Central, error", float(now[1]), colour="fit"),
            "best_forward": Readout("Best ε, forward", float(EPSILONS[curves[0].argmin()])),
            "best_central": Readout("Best ε, central", best),
        },
        message=_message(settings, best, float(curves[1].min())),
        results={"errors": {"epsilon": EPSILONS, "forward": curves[0], "central": curves[1]}},
    )


def _telling_weight(f: Function, w: Array, gradient: Array, bug: bool) -> int:
    """Where the bug shows most. Without one, a steep weight whose bend is easy to see."""
    if bug:
        return int(np.abs(central_differences(f, w, 1e-2) - gradient).argmax())
    size = np.abs(gradient) + 1e-300
    tilt = np.abs(forward_differences(f, w, 0.5) - gradient) / size
    return int((np.abs(tilt - 0.6) + 0.2 * (size < np.median(size))).argmin())


def _chords(f: Function, w: Array, gradient: Array, index: int, epsilon: float) -> Figure:
    """The error along one weight, magnified so that ε is always one unit."""
    s = np.arange(-90, 91) / 60
    heights = f(w + epsilon * s[:, None] * np.eye(len(w))[index])
    slope = gradient[index]
    rise = (heights - heights[90]) / (epsilon * (abs(slope) or 1))
    marks = [
        line(s, rise, "E", "ink/0.45", width=7),
        line(s, np.sign(slope) * s, "Backprop's slope", "truth", dash="dot"),
    ]
    for (name, (colour, dash, symbol)), ends in zip(
        STYLES.items(), ([90, 150], [30, 150]), strict=True
    ):
        marks += [
            line(s[ends], rise[ends], name, colour, dash=dash),
            points(s[ends], rise[ends], name, colour, size=13, symbol=symbol),
        ]
    return chart(
        "One weight, magnified",
        Axis("Weight", (-1.5, 1.5), ticks={-1: "w − ε", 0: "w", 1: "w + ε"}),
        Axis("Change in E, in units of ε |∂E/∂w|", (-2.2, 2.2)),
        marks,
    )


def _message(settings: Differences, best: float, least: float) -> str:
    if settings.bug and least > 1e-3:
        return (
            "No step makes the differences agree with this backprop. A floor that high means a bug."
        )
    if settings.epsilon < best / 3:
        return (
            "The step is too short. E changes only in its last few digits, so rounding takes over. "
            "Go on, and the smooth curve on the right becomes a staircase."
        )
    if settings.epsilon > 3 * best:
        return (
            "The step is long enough for E to bend, which tilts the forward chord. The central chord "
            "cancels that bend and stays nearly parallel to the true slope. Now shrink ε."
        )
    digits = -np.log10(max(least, FLOOR))
    return f"Near the best step, central differences confirm backprop to about {digits:.0f} digits."


VIEW = View(
    name="differences",
    title="Check by differences",
    settings=Differences,
    scene=scene,
    main=("epsilon", "hidden", "activation", "single", "bug"),
    script=lambda s: partial(reproduce, s.epsilon, _key(s)),
    presets=(
        Preset(
            "A gradient check (5.69)",
            "At ε = 10⁻⁵, central differences match backprop to ten digits or so, and forward ones to about five.",
            Differences(epsilon=1e-5),
        ),
        Preset(
            "Catching a bug",
            "This backprop forgets h′(a). Its gradient looks plausible, but the V has gone: "
            "no step brings the two together.",
            Differences(epsilon=1e-5, bug=True),
        ),
        Preset(
            "Failure: too small a step",
            "A computer's E is a staircase, with steps in its sixteenth digit. This ε spans only a few "
            "of them, so both chords measure the rounding as much as the slope.",
            Differences(epsilon=4e-15),
        ),
    ),
)
