"""The weights gathering under the learned mixture, beside those that decay leaves."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from basins import theme
from basins.caching import cached
from basins.figures import Axis, Mark, bars, chart, line, points, rule, span
from basins.lesson import Preset, View
from basins.lessons.weight_sharing.fitting import (
    AFTER,
    COLOURS,
    Fits,
    Fitting,
    fitted,
    script,
    with_replay,
)
from basins.scene import Figure, Readout, Scene
from engine.arrays import Array
from engine.gaussian import log_density
from engine.scaling import Units

BIN = 0.1
CENTRES = BIN * np.arange(-20, 21)
LEVELS = np.linspace(-2.05, 2.05, 329)
WEIGHT_AXIS = Axis("Value of a weight", (LEVELS[0], LEVELS[-1]))
TIGHT = 0.15  # the σ below which a component counts as a shared value


@dataclass(frozen=True)
class Histogram(Fitting):
    pass


def scene(settings: Histogram) -> Iterator[Scene]:
    yield from with_replay(settings, partial(_draw, settings))


def _draw(settings: Histogram, fits: Fits) -> Scene:
    size = fits.error.network.size
    counts = Axis("Weights", (0, 0.8 * size))
    mixture = fits.objective.mixture(fits.state)
    gathered = fits.begun * (mixture.pi * (mixture.sigma < TIGHT)).sum(axis=(-2, -1))
    prior = size * BIN * np.exp(log_density(LEVELS, 0, settings.alpha**-0.5))
    decay = [
        bars(
            CENTRES,
            fits.moving(_in_bins(fits.decayed).sum(axis=-2)),
            "Weights",
            "rival/0.55",
            width=0.09,
        ),
        line(LEVELS, prior, "Fixed Gaussian prior", "rival", width=2.5),
    ]
    noise = {"noise": Readout("Noise in the targets", settings.noise, colour="truth")}
    return Scene(
        figures={
            "sharing": chart(
                "Soft weight sharing", replace(WEIGHT_AXIS, title=""), counts, _sharing(fits)
            ),
            "decay": chart(
                "Plain decay", WEIGHT_AXIS, replace(counts, limits=(0, 0.4 * size)), decay
            ),
            "errors": _errors(settings, fits),
        },
        layout="sharing errors / decay errors",
        columns=(1.9, 1),
        rows=(1.6, 1),
        readouts={
            **fits.scores(),
            **({} if fits.data.own else noise),
            "gathered": Readout("Weights in tight groups", fits.moving(gathered), percent=True),
            "weights": Readout("Weights in all", size, 0),
        },
        message=_message(fitted(settings)),
    )


def _in_bins(w: Array) -> Array:
    """1 where a weight falls in a bin, (..., W, bins). The end bins take whatever lies beyond."""
    index = np.round((w - CENTRES[0]) / BIN).clip(0, len(CENTRES) - 1)
    return (index[..., None] == np.arange(len(CENTRES))).astype(np.float64)


def _sharing(fits: Fits) -> list[Mark]:
    """Each bar is divided among the components by their responsibilities for its weights."""
    objective, state, w = fits.objective, fits.state, fits.shared
    begun, in_bins = fits.begun[..., None, None], _in_bins(w)
    tops = np.cumsum(begun * objective.responsibilities(state, w) @ in_bins, axis=-2)
    mixture = objective.mixture(state)
    visible = mixture._replace(sigma=np.maximum(mixture.sigma, LEVELS[1] - LEVELS[0]))
    expected = np.where(begun, w.shape[-1] * BIN * visible.terms(LEVELS)[..., 0], np.nan)
    before = (1 - fits.begun[..., None]) * in_bins.sum(axis=-2)
    stacks, curves = [bars(CENTRES, fits.moving(before), "", "rival/0.55", width=0.09)], []
    for j, colour in enumerate(COLOURS[: tops.shape[-2]]):
        name, heights = f"j = {j + 1}", fits.moving(tops[..., j, :])
        # Bars all rise from zero, so each hides the foot of the taller one behind it.
        stacks[1:1] = [
            bars(CENTRES, heights, "", tint, width=0.09) for tint in ("paper", f"{colour}/0.5")
        ]
        curves.append(
            line(
                LEVELS,
                fits.moving(expected[..., j, :]),
                name,
                colour,
                width=2.5,
                dash=theme.DASHES[j],
            )
        )
    teacher = fits.data.teacher
    if teacher is not None:
        values = np.unique(teacher)
        height = np.full(len(values), 0.77 * w.shape[-1])
        curves.append(
            points(values, height, "Teacher's values", "truth", size=14, symbol="triangle-down")
        )
    return stacks + curves


@cached
def _history(fits: Fits) -> tuple[Array, Array]:
    shared = fits.objective.split(fits.sharing_history)[0]
    sharing = fits.data.score(fits.error, shared)
    settled = fits.data.score(fits.error, fits.decay.final)
    return sharing, np.where(fits.steps < fits.decay.steps, sharing, settled)


def _errors(settings: Histogram, fits: Fits) -> Figure:
    sharing, decay = (errors / fits.data.scale for errors in _history(fitted(settings)))
    marks = [
        line(fits.steps, decay, "Decay", "rival", dash="dash"),
        line(fits.steps, sharing, "Sharing", width=4),
        *([] if fits.data.own else [rule("Noise", "truth", y=settings.noise, dash="dot")]),
        points(
            fits.now(), fits.moving(sharing) if fits.replay else sharing[-1], "", "focus", size=13
        ),
    ]
    top = span([0, 1.6 * decay[-1], 2.5 * settings.noise], pad=0)[1]
    return chart(
        f"{fits.data.scored_on} error",
        Axis("Training step", (0, 150)),
        Axis("RMS error", (0, top), units=Units(0, fits.data.scale)),
        marks,
    )


def _message(fits: Fits) -> str:
    sharing, decay = (errors[-1] for errors in _history(fits))
    change = sharing / decay - 1
    verdict = (
        "about the same as"
        if abs(change) < 0.03
        else f"{abs(change):.0%} {'below' if change < 0 else 'above'}"
    )
    return (
        f"Both networks train under decay for {fits.decay.steps} steps. Then the upper one learns its own "
        f"prior, and its weights are drawn to the centres. Its error ends {verdict} decay's."
    )


VIEW = View(
    name="histogram",
    title="Weights gather",
    settings=Histogram,
    scene=scene,
    script=script,
    after=AFTER,
    main=("strength", "components", "floor", "alpha", "teacher"),
    presets=(
        Preset(
            "Learned centres (5.137–5.139)",
            "The mixture starts broad, and is told only how many groups to look for. It tightens around "
            "the teacher's three values, and the error falls nearly to the noise.",
            Histogram(hidden=6, size=180),
        ),
        Preset(
            "One component is decay",
            "A single Gaussian is weight decay that learns its own centre and its own α. There are no "
            "groups for the weights to join, and most of the gain is lost.",
            Histogram(components=1),
        ),
        Preset(
            "Failure: nothing to share",
            "This teacher's weights are Gaussian. Most of them never gather, and the error stays well above "
            "the noise, near decay's. A prior helps only as far as it is true.",
            Histogram(teacher="gaussian"),
        ),
        Preset(
            "Failure: forced into groups",
            "The same Gaussian teacher, with λ so large that the prior outweighs the data. The histogram looks "
            "perfect, and the error is far above decay's. Tight groups alone prove nothing.",
            Histogram(teacher="gaussian", strength=30),
        ),
    ),
)
