"""A fair contest: each method's error over the whole range of its own strength."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from basins.caching import resumable
from basins.figures import Axis, chart, line, points, rule, span
from basins.lesson import Preset, View
from basins.lessons.weight_sharing import experiment
from basins.lessons.weight_sharing.fitting import (
    AFTER,
    ALPHAS,
    STRENGTHS,
    Fits,
    Fitting,
    fitted,
    problem,
    script,
)
from basins.scene import Readout, Scene
from engine.arrays import Array

STOPS = 15
SWEPT = np.geomspace(*STRENGTHS, STOPS), np.geomspace(*ALPHAS, STOPS)


@dataclass(frozen=True)
class Strengths(Fitting):
    pass


def scene(settings: Strengths) -> Iterator[Scene]:
    fits = fitted(settings)
    for errors in _sweep(replace(settings, strength=1, hide=())):
        done = float(np.isfinite(errors[0]).mean())
        yield replace(_draw(settings, fits, errors), progress=done if done < 1 else None)


@resumable
def _sweep(settings: Strengths) -> Iterator[Array]:
    """The errors of sharing and of decay, (2, STOPS), with NaN for those still to come."""
    data, errors = problem(settings), np.full((2, STOPS), np.nan)
    yield errors.copy()
    error = experiment.student(data.x, data.t, settings.hidden, settings.noise)
    start = experiment.decay(error, settings.alpha, settings.seed).final
    for index, (strength, alpha) in enumerate(zip(*SWEPT, strict=True)):
        objective, run = experiment.share(
            error, start, strength, settings.components, settings.floor
        )
        weights = objective.split(run.final)[0], experiment.decay(error, alpha, settings.seed).final
        errors[:, index] = data.score(error, np.array(weights))
        yield errors.copy()


def _draw(settings: Strengths, fits: Fits, errors: Array) -> Scene:
    data, scores = fits.data, fits.scores()
    best = np.fmin.reduce(errors, axis=1)
    usual = float(data.score(fits.error, fits.decayed))
    limits = span([0.6 * usual, 1.5 * usual], [] if data.own else [0.9 * settings.noise], pad=0)
    heights = Axis(f"{data.scored_on} RMS error", limits)
    panels = (
        (
            "sharing",
            "Soft weight sharing",
            Axis("Sharing λ", STRENGTHS, log=True),
            settings.strength,
            "fit",
        ),
        ("decay", "Plain decay", Axis("Decay α", ALPHAS, log=True), settings.alpha, "rival"),
    )
    figures = {}
    for (name, title, axis, chosen, colour), swept, curve in zip(
        panels, SWEPT, errors, strict=True
    ):
        marks = [
            *([] if data.own else [rule("Noise", "truth", y=settings.noise, dash="dot")]),
            rule("Decay at its best", "rival", y=best[1]),
            line(swept, curve, "", colour, width=4),
            points(swept, curve, "One fit", colour),
            points(
                chosen,
                scores[f"{name}_error"].value,
                "Now",
                "focus",
                size=18,
                symbol="star",
                outline="ink",
            ),
        ]
        figures[name] = chart(title, axis, heights, marks)
    return Scene(
        figures=figures,
        readouts={
            **scores,
            "best_sharing": Readout("Sharing at its best", best[0], colour="fit"),
            "best_decay": Readout("Decay at its best", best[1], colour="rival"),
        },
        message=(
            "Each point is a whole training run. Sharing earns its keep only where it dips below the best "
            "that any α can do. Both bests are picked on the points that score them, so both are a little flattered."
        ),
        results={
            "sweep": {
                "strength": SWEPT[0],
                "sharing": errors[0],
                "alpha": SWEPT[1],
                "decay": errors[1],
            }
        },
        data=data.own,
    )


VIEW = View(
    name="strengths",
    title="A fair contest",
    settings=Strengths,
    scene=scene,
    script=script,
    after=AFTER,
    main=("strength", "components", "floor", "size", "teacher"),
    presets=(
        Preset(
            "Failure: a Gaussian teacher",
            "When the true weights are Gaussian, decay is already close to the right prior. The deep dip is "
            "gone, and the two methods at their best are not far apart.",
            Strengths(teacher="gaussian"),
        ),
    ),
)
