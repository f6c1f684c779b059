"""The evidence over α and β, with the loop's path across it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from basins.caching import resumable
from basins.figures import Axis, Mark, chart, contours, heatmap, line, points, rule
from basins.frames import Frames
from basins.lesson import Action, Gesture, Preset, View
from basins.lessons.evidence.regression import (
    ALPHA_RANGE,
    BETA_RANGE,
    Curve,
    Reestimation,
    collapsed,
    data,
    fit_chart,
    reference_beta,
    rounds_of,
    script,
    starting_alpha,
    starting_beta,
)
from basins.scene import Readout, Scene, Timeline
from engine.arrays import Array
from engine.feedforward import Network
from engine.feedforward.evidence import BayesianFit
from engine.feedforward.evidence_surface import fits_over_ratios, log_evidence_surface
from engine.randomness import random

ALPHAS, BETAS = np.logspace(-3.3, 4.3, 77), np.logspace(-0.5, 3.6, 42)
ROUGH, FINE = np.logspace(-6, 2, 9), np.logspace(-7, 5, 61)  # values of α/β
DROPS = np.array([100, 30, 10, 3, 1])  # the contours, below the peak


@dataclass(frozen=True)
class Landscape(Reestimation):
    alpha: float = starting_alpha(10)
    beta: float = starting_beta(10)


@dataclass(frozen=True, eq=False)
class Surface:
    peak: float
    alpha: float
    beta: float
    marks: list[Mark]

    @classmethod
    def of(cls, fits: list[BayesianFit]) -> "Surface":
        heights = log_evidence_surface(fits, ALPHAS, BETAS)
        row, column = np.unravel_index(heights.argmax(), heights.shape)
        peak = float(heights.max())
        shade = -np.log1p(peak - heights)
        ends = ("200 lower", "peak")
        marks = [
            heatmap(ALPHAS, BETAS, shade, "ln p", ("truth/0", "truth/0.8"), (-5.3, 0), ends=ends),
            contours(ALPHAS, BETAS, heights, peak - DROPS),
            points(ALPHAS[column], BETAS[row], "Peak", symbol="star", size=18),
        ]
        return cls(peak, ALPHAS[column], BETAS[row], marks)


@resumable
def _surfaces(curve: Curve, hidden: int, seed: int) -> Iterator[tuple[Surface, float | None]]:
    """A rough surface at once, and then a fine one."""
    network = Network.dense(1, hidden, 1)
    start = network.initial_weights(random(seed, "start"))
    rough = Surface.of(list(fits_over_ratios(network, curve.x, curve.t, ROUGH, start, steps=6)))
    fits: list[BayesianFit] = []
    for each in fits_over_ratios(network, curve.x, curve.t, FINE, start):
        if len(fits) % 10 == 0:
            yield rough, len(fits) / len(FINE)
        fits.append(each)
    yield Surface.of(fits), None


def scene(settings: Landscape) -> Iterator[Scene]:
    fits, curve = rounds_of(settings), data(settings)
    alpha, beta, evidence = np.array(
        [(each.alpha[0], each.noise.beta, each.log_evidence) for each in fits]
    ).T
    name, reference = reference_beta(settings, fits[-1])
    path = [rule(name, "ink/0.6", y=reference), *_path(alpha, beta)]
    picture = fit_chart("The fit at that point", curve, fits)
    across = Axis("Prior precision α", (ALPHAS[0], ALPHAS[-1]), log=True)
    up = Axis("Noise precision β", (BETAS[0], BETAS[-1]), log=True)
    for surface, progress in _surfaces(curve, settings.hidden, settings.seed):
        yield Scene(
            figures={
                "map": chart("Log evidence", across, up, [*path, *surface.marks]),
                "fit": picture,
            },
            columns=(1.5, 1),
            readouts={
                "alpha_now": Readout("Prior α", Frames(alpha)),
                "beta_now": Readout("Noise β", Frames(beta)),
                "log_evidence": Readout("Log evidence", Frames(evidence), 1, colour="fit"),
                "peak": Readout("At the peak", surface.peak, 1, colour="truth"),
                "peak_alpha": Readout("α at the peak", surface.alpha, colour="truth"),
                "peak_beta": Readout("β at the peak", surface.beta, colour="truth"),
            },
            message=_message(fits[-1], surface),
            timeline=Timeline("Round", np.arange(1, len(fits) + 1), seconds=0.8 * len(fits)),
            data=curve.own,
            progress=progress,
            results={"rounds": {"alpha": alpha, "beta": beta, "log_evidence": evidence}},
        )


def _path(alpha: Array, beta: Array) -> list[Mark]:
    return [
        line(alpha, beta, "The loop", width=3.5),
        points(alpha, beta, "The loop", "fit", size=9),
        points(alpha[0], beta[0], "Start", "rival", symbol="square", size=15),
        points(Frames(alpha), Frames(beta), "Now", "focus", size=17, outline="ink"),
    ]


def _message(last: BayesianFit, surface: Surface) -> str:
    if collapsed(last):
        return "The loop ran out along the ridge on the right, where the fit is flat and β alone matters."
    return (
        f"The loop ends within {abs(surface.peak - last.log_evidence) + 0.05:.1f} of the log evidence at the peak. "
        "It took a few fits where the map took 61. Contours lie 1, 3, 10, 30 and 100 below the peak."
    )


def _start_at(settings: Landscape, gesture: Gesture) -> Landscape:
    low, high = np.transpose([ALPHA_RANGE, BETA_RANGE])
    alpha, beta = (float(f"{value:.3g}") for value in gesture.end.clip(low, high))
    return replace(settings, alpha=alpha, beta=beta)


VIEW = View(
    name="landscape",
    title="α and β",
    settings=Landscape,
    scene=scene,
    main=("alpha", "beta", "rounds"),
    gestures={"map": Action("Drag the start", _start_at)},
    script=script,
    presets=(
        Preset(
            "More data, a sharper peak",
            "A hundred points pin β down, and the hill narrows from top to bottom. It hardly narrows "
            "from side to side: α is learned from γ weights, and γ has barely grown.",
            Landscape(size=100),
        ),
        Preset(
            "Failure: the wrong ridge",
            "From here the loop runs away from the peak, to a flat fit that calls everything noise. "
            "Re-estimation is a local search, and this ridge is a fixed point too.",
            Landscape(alpha=100, beta=2),
        ),
    ),
)
