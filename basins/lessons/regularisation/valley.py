"""Why stopping early acts like weight decay, exactly, on a quadratic error (Fig. 5.13)."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from basins.caching import cached
from basins.figures import Axis, chart, contours, line, points
from basins.lesson import Action, Gesture, Preset, View
from basins.scene import Figure, Readout, Scene
from basins.settings import Settings, count, slider
from engine.arrays import Array
from engine.early_stopping import decay_shares, descent_shares, matching_decay
from engine.objectives import Quadratic, grid
from engine.optimisers import GradientDescent, minimise

MOST_STEPS = 1000
W1, W2 = Axis("w₁, the soft direction", (-0.5, 4.0)), Axis("w₂, the stiff direction", (-0.5, 3.5))
CURVATURES = np.geomspace(0.005, 5, 150)
STOPPED, DECAY = "Stopped at τ", "Decay, λ = 1/ητ"


@dataclass(frozen=True)
class Valley(Settings):
    steps: int = count("Stop at step τ", 40, 1, MOST_STEPS, "Descent starts at w = 0.", log=True)
    rate: float = slider("Learning rate η", 0.05, 0.01, 1.2, "The length of a step.", log=True)
    soft: float = slider("Curvature along w₁", 0.15, 0.01, 4, "An eigenvalue of H.", log=True)
    stiff: float = slider("Curvature along w₂", 2, 0.01, 4, "The other eigenvalue.", log=True)
    w1: float = slider("Minimum's w₁", 3, *W1.limits, "Or drag the star.", step=0.05)
    w2: float = slider("Minimum's w₂", 1.8, *W2.limits, "Or drag the star.", step=0.05)


def summary(soft: float, stiff: float, rate: float, steps: int) -> dict[str, float]:
    curvatures, decay = np.array([soft, stiff]), float(matching_decay(rate, steps))
    with np.errstate(over="ignore"):  # divergence
        by_stopping = float(descent_shares(curvatures, rate, steps).sum())
    return {
        "decay": decay,
        "by_stopping": by_stopping if rate * max(soft, stiff) <= 2 else np.nan,
        "by_decay": float(decay_shares(curvatures, decay).sum()),
    }


def _error(soft: float, stiff: float, w1: float, w2: float) -> Quadratic:
    return Quadratic(np.array([w1, w2]), 0.0, np.zeros(2), np.diag([soft, stiff]))


@cached
def _descent(soft: float, stiff: float, w1: float, w2: float, rate: float) -> Array:
    error = _error(soft, stiff, w1, w2)
    return minimise(error, GradientDescent(rate), np.zeros(2), MOST_STEPS).weights


def scene(settings: Valley) -> Scene:
    shape = settings.soft, settings.stiff, settings.w1, settings.w2
    error, path = _error(*shape), _descent(*shape, settings.rate)
    numbers = summary(settings.soft, settings.stiff, settings.rate, settings.steps)
    walked = path[: settings.steps + 1]
    decayed = error.centre * decay_shares(error.curvature.diagonal(), numbers["decay"])
    return Scene(
        figures={
            "plane": _plane(error, path, walked, decayed),
            "shares": _shares(settings, numbers["decay"]),
        },
        columns=(1.35, 1),
        readouts={
            "decay": Readout("Matching decay λ", numbers["decay"], colour="rival"),
            "by_stopping": Readout("In use, stopped", numbers["by_stopping"], 2, colour="fit"),
            "by_decay": Readout("In use, with decay", numbers["by_decay"], 2, colour="rival"),
            "apart": Readout("Distance between them", float(np.hypot(*(walked[-1] - decayed))), 2),
        },
        message=_message(settings.rate * max(settings.soft, settings.stiff)),
        results={"descent": {"w1": walked[:, 0], "w2": walked[:, 1]}},
    )


def _plane(error: Quadratic, path: Array, walked: Array, decayed: Array) -> Figure:
    across, up = np.linspace(-2, 5.5, 76), np.linspace(-2, 5, 71)
    heights = 0.5 * error.curvature.max() * (0.25 * np.arange(1, 12)) ** 2
    shares = decay_shares(error.curvature.diagonal(), np.geomspace(1e-4, 1e3, 120)[:, None])
    by_decay = error.centre * shares
    path, walked = path.clip(-100, 100), walked.clip(-100, 100)
    marks = [
        contours(across, up, error.value(grid(across, up)), heights, "Error"),
        line(by_decay[:, 0], by_decay[:, 1], DECAY, "rival", dash="dash"),
        line(path[:, 0], path[:, 1], colour="fit/0.4", width=2),
        line(walked[:, 0], walked[:, 1], STOPPED, width=4),
        points(0, 0, "Start", size=11),
        points(
            error.centre[0],
            error.centre[1],
            "Minimum",
            "truth",
            size=22,
            symbol="star",
            handles=True,
        ),
        points(decayed[0], decayed[1], DECAY, "rival", size=17, symbol="square"),
        points(walked[-1, 0], walked[-1, 1], STOPPED, "fit", size=18),
    ]
    return chart("Two routes from the origin", W1, W2, marks, equal=True)


def _shares(settings: Valley, decay: float) -> Figure:
    curvatures = np.append(CURVATURES, [settings.soft, settings.stiff])
    with np.errstate(over="ignore"):  # divergence
        stopped = descent_shares(curvatures, settings.rate, settings.steps).clip(-9, 9)
    decayed = decay_shares(curvatures, decay)
    return chart(
        "How much of a direction is learned",
        Axis("Curvature along it", (CURVATURES[0], CURVATURES[-1]), log=True),
        Axis("Share of the way to the minimum", (-0.05, 1.25)),
        [
            line(CURVATURES, decayed[:-2], DECAY, "rival", dash="dash"),
            line(CURVATURES, stopped[:-2], STOPPED),
            points(curvatures[-2:], decayed[-2:], DECAY, "rival", size=13, symbol="square"),
            points(curvatures[-2:], stopped[-2:], STOPPED, "fit", size=14),
        ],
    )


def _message(stiffest_step: float) -> str:
    if stiffest_step > 2:
        return "Descent diverges: η times the larger curvature is above 2, so each step overshoots more."
    if stiffest_step > 1:
        return (
            "Each step overshoots the stiff direction, so descent zigzags, which decay never does."
        )
    return (
        "Descent learns the stiff direction first and the soft one later. Stopping leaves the soft one "
        "short, just as decay does: both keep what the data determine well."
    )


def _move(settings: Valley, gesture: Gesture) -> Valley:
    lowest, highest = zip(W1.limits, W2.limits, strict=True)
    w1, w2 = gesture.end.clip(lowest, highest).round(2).tolist()
    return replace(settings, w1=w1, w2=w2)


VIEW = View(
    name="valley",
    title="Stopping as decay",
    settings=Valley,
    scene=scene,
    main=("steps", "rate", "soft", "stiff"),
    gestures={"plane": Action("Drag the minimum", _move)},
    script=lambda s: partial(summary, s.soft, s.stiff, s.rate, s.steps),
    seeded=False,
    presets=(
        Preset(
            "Fig. 5.13",
            "Descent runs up the stiff direction, and then creeps along the soft one. Stopped on the way, "
            "it is close to where weight decay would have put it.",
            Valley(),
        ),
        Preset(
            "A round bowl",
            "With equal curvatures both routes are the same straight line. No direction is better "
            "determined than another, so both methods simply shrink the weights.",
            Valley(soft=0.5, stiff=0.5),
        ),
        Preset(
            "Failure: long steps",
            "The likeness needs small steps. Here each one overshoots the stiff direction, so descent "
            "stops beyond the minimum, where no weight decay could put it.",
            Valley(rate=0.9, steps=3),
        ),
    ),
)
