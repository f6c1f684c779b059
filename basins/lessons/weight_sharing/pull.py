"""The penalty on one weight, who is responsible for it, and which way it is pulled."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from basins import theme
from basins.figures import Axis, chart, line, points, rule, span, table
from basins.frames import Frames
from basins.lesson import Action, Gesture, Preset, View
from basins.lessons.weight_sharing.fitting import AFTER, COLOURS, Fits, Fitting, script, with_replay
from basins.scene import Figure, Readout, Scene
from basins.settings import slider
from engine.arrays import Array

REACH = 1.6
LEVELS = np.linspace(-REACH, REACH, 257)
WEIGHT_AXIS = Axis("Value of a weight", (-REACH, REACH))
HEADER = ("j", "π", "μ", "σ", "γ", "Pull")


@dataclass(frozen=True)
class Pull(Fitting):
    probe: float = slider(
        "A weight at", 0.8, -REACH, REACH, "Where to measure the pull.", step=0.01
    )


def scene(settings: Pull) -> Iterator[Scene]:
    yield from with_replay(settings, partial(_draw, settings))


def _draw(settings: Pull, fits: Fits) -> Scene:
    objective, state, probe = fits.objective, fits.state, np.array([settings.probe])
    mixture, gamma = objective.mixture(state), objective.responsibilities(state, LEVELS)
    pulls = objective.pulls(state, probe)
    columns = (
        mixture.pi,
        mixture.mu[..., 0, :],
        mixture.sigma,
        objective.responsibilities(state, probe),
        pulls,
    )
    numbers = np.concatenate(columns, axis=-1)
    shares = [
        line(LEVELS, fits.moving(gamma[..., j, :]), f"j = {j + 1}", colour, dash=theme.DASHES[j])
        for j, colour in enumerate(COLOURS[: settings.components])
    ]
    marker = rule("", "ink", x=settings.probe, dash="solid")
    cells = Frames([_cells(frame) for frame in numbers]) if fits.replay else _cells(numbers)
    return Scene(
        figures={
            "penalty": _penalty(settings, fits),
            "responsibilities": chart(
                "Responsibilities", WEIGHT_AXIS, Axis("γ", (-0.05, 1.05)), [*shares, marker]
            ),
            "pull": _pull(settings, fits),
            "numbers": table(f"The pull at w = {_signed(settings.probe, 2)}", HEADER, cells),
        },
        layout="penalty pull / responsibilities numbers",
        columns=(1.3, 1),
        rows=(1.2, 1),
        readouts={
            "sharing_pull": Readout(
                "Pull of the mixture", fits.moving(pulls.sum(axis=(-2, -1))), 1, colour="fit"
            ),
            "decay_pull": Readout(
                "Pull of decay", -settings.alpha * settings.probe, 1, colour="rival"
            ),
            **fits.scores(),
        },
        message=(
            "Decay has one well, and pulls every weight towards zero. The mixture digs a well for each group, "
            "and a weight slides into that of whichever component is responsible for it."
        ),
    )


def _penalty(settings: Pull, fits: Fits) -> Figure:
    objective, state = fits.objective, fits.state
    curve = objective.penalty(state, LEVELS)
    lowest = curve.min(axis=-1, keepdims=True)
    resting = objective.penalty(state, fits.shared) - lowest
    trained = objective.penalty(fits.sharing.final, LEVELS[np.abs(LEVELS) <= 1])
    top = span(
        [0, 1.15 * np.clip(np.ptp(trained), 5 * settings.strength, 80 * settings.strength)], pad=0
    )[1]
    marks = [
        line(LEVELS, 0.5 * settings.alpha * LEVELS**2, "Decay", "rival", dash="dash"),
        line(LEVELS, fits.moving(np.minimum(curve - lowest, 10 * top)), "Mixture", width=4),
        points(fits.moving(fits.shared), fits.moving(resting), "The weights", size=10),
        rule("", "ink", x=settings.probe, dash="solid"),
    ]
    heights = Axis("Penalty", (-0.06 * top, top), follow=True)
    return chart("Penalty on one weight", replace(WEIGHT_AXIS, title=""), heights, marks)


def _pull(settings: Pull, fits: Fits) -> Figure:
    pull = fits.objective.pulls(fits.state, LEVELS).sum(axis=-2)
    trained = fits.objective.pulls(fits.sharing.final, LEVELS[np.abs(LEVELS) <= 1]).sum(axis=-2)
    top = span([0, max(np.abs(trained).max(), 10 * settings.strength)], pad=0.1)[1]
    marks = [
        line(LEVELS, -settings.alpha * LEVELS, "Decay", "rival", dash="dash"),
        line(LEVELS, fits.moving(pull.clip(-10 * top, 10 * top)), "Mixture"),
        rule("", "ink", x=settings.probe, dash="solid"),
    ]
    heights = Axis("Pull", (-top, top), follow=True)
    return chart("Pull: minus its slope", replace(WEIGHT_AXIS, title=""), heights, marks)


def _cells(numbers: Array) -> list[list[str]]:
    return [
        [str(j + 1), *(_signed(value, 2) for value in row[:-1]), _signed(row[-1], 1)]
        for j, row in enumerate(numbers)
    ]


def _signed(value: float, decimals: int) -> str:
    return format(value, f"z.{decimals}f" if abs(value) < 1e4 else ".0e").replace("-", "−")


def _move_probe(settings: Pull, gesture: Gesture) -> Pull:
    return replace(settings, probe=round(float(np.clip(gesture.end[0], -REACH, REACH)), 2))


VIEW = View(
    name="pull",
    title="Who pulls",
    settings=Pull,
    scene=scene,
    script=script,
    after=AFTER,
    main=("probe", "strength", "components", "floor", "alpha"),
    gestures=dict.fromkeys(
        ("penalty", "pull", "responsibilities"), Action("Drag the line", _move_probe)
    ),
    presets=(
        Preset(
            "Away from zero (5.141)",
            "This weight lies just below the upper centre, so the mixture pushes it up while decay pushes "
            "it down. Decay shrinks the useful weights along with the useless ones.",
            Pull(probe=0.85),
        ),
        Preset(
            "Soft borders (5.140)",
            "With broad components the responsibilities overlap, and a weight between two centres is pulled "
            "both ways at once. That is what makes the sharing soft.",
            Pull(floor=0.2, probe=0.55),
        ),
    ),
)
