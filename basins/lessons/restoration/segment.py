"""Cutting an object out of a grey picture, from a few painted hints."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from scipy.ndimage import distance_transform_cdt

from basins.caching import resumable
from basins.figures import images, key
from basins.lesson import Action, Gesture, Preset, View
from basins.lessons.restoration.canvas import (
    Canvas,
    as_layer,
    clean_picture,
    essentials,
    paint_layer,
    paint_of,
    painted,
    subject,
)
from basins.lessons.restoration.marginals import estimates, marginal_picture
from basins.lessons.restoration.methods import (
    Stage,
    accuracy,
    final_energies,
    method_pictures,
    method_readouts,
    method_results,
    result_picture,
    solve,
    stages,
    starting_temperature,
)
from basins.own_data import GENERATED, own_picture
from basins.scene import Figure, Readout, Scene
from basins.settings import choice, slider
from engine.arrays import Array
from engine.randomness import random
from engine.spins import SpinModel, Spins
from engine.spins.image_field import label_log_odds, segmentation_field

BRUSHES = {"object": "Object", "ground": "Ground"}
LABELS = np.array([0, 1, -1], np.int8)  # of the hint layer's levels
HINTED_SHARE = 0.025  # of the picture, for each label, until hints are painted by hand
SHADES = ("rival", "panel", "ink/0.33", "ink/0.67", "ink", "fit")


@dataclass(frozen=True)
class Segment(Canvas):
    subject: str = subject("flower")
    grain: float = slider(
        "Noise",
        0.25,
        0,
        0.8,
        "Its standard deviation. Object and ground differ by 0.3.",
        step=0.005,
        when={"picture": GENERATED},
    )
    beta: float = slider("Coupling β", 0.7, 0, 5, "How much neighbours like to agree.", step=0.02)
    eta: float = slider(
        "Trust in the data η",
        1,
        0,
        3,
        "At 1, grey levels count as their likelihood says.",
        step=0.02,
    )
    edges: float = slider(
        "Respect for edges", 0.1, 0, 2, "How much a step in grey weakens the bond across it."
    )
    hot: float = starting_temperature()
    brush: str = choice("Hint", "object", BRUSHES, "What the brush marks. Shift erases.")
    hints: bytes | None = paint_layer("Hints", 3, "Pixels whose label is given.")


def photograph(settings: Segment) -> tuple[Array, Spins, Spins | None]:
    """Grey levels, hints, and the true labels if they are known."""
    side, shapes = int(settings.side), clean_picture(settings)
    hints = LABELS[paint_of(settings.hints, side)] if settings.hints else _deep_inside(shapes)
    if (own := own_picture(settings, side, side)) is not None:
        return own, hints, None
    noise = random(settings.seed, "grain").standard_normal(shapes.shape)
    return 0.5 + 0.15 * shapes + settings.grain * noise, hints, shapes


def _deep_inside(shapes: Spins) -> Spins:
    """Hints as a person might give them: each label's pixels that lie farthest from the other."""
    hints = np.zeros(shapes.size, np.int8)
    for label in (1, -1):
        depth = distance_transform_cdt(np.pad(shapes == label, 1), "taxicab")[1:-1, 1:-1].ravel()
        deepest = np.argsort(-depth, kind="stable")[: int(HINTED_SHARE * shapes.size)]
        hints[deepest[depth[deepest] > 0]] = label
    return hints.reshape(shapes.shape)


def posed(
    grey: Array, hints: Spins, beta: float, eta: float, edges: float
) -> tuple[SpinModel, Spins]:
    """The field, and the labels that each pixel would take on its own."""
    alone = np.where(hints != 0, hints, np.where(label_log_odds(grey, hints) > 0, 1, -1))
    return segmentation_field(grey, hints, beta, eta, edges), alone.astype(np.int8).ravel()


@resumable
def _stages(settings: Segment) -> Iterator[tuple[Stage, Spins, Array]]:
    """Each stage, with the pixels' own labels and the posterior marginals."""
    grey, hints, _ = photograph(settings)
    model, alone = posed(grey, hints, settings.beta, settings.eta, settings.edges)
    marginals = None
    for stage in stages(model, alone, settings.sweeps, settings.hot, settings.seed, hints.ravel()):
        if marginals is None and "gibbs" in stage.runs:
            for estimate in estimates(model, stage.runs["gibbs"].states):
                marginals = estimate
        known = np.zeros(grey.size) if marginals is None else marginals
        yield stage, alone, np.where(hints != 0, hints > 0, known.reshape(grey.shape))


def scene(settings: Segment) -> Iterator[Scene]:
    grey, hints, truth = photograph(settings)
    photo = _photo(grey, hints)
    if not ((hints > 0).any() and (hints < 0).any()):
        ask = "Paint at least one hint on the object and one on the ground."
        steps: Any = [(Stage({}), None, np.zeros(grey.shape))]
    else:
        ask, steps = "", _stages(essentials(settings))
    for stage, alone, marginals in steps:
        yield Scene(
            figures={
                "photo": photo,
                "alone": result_picture(
                    "Alone", alone, grey.shape, truth, settings.marked, keyed=True
                ),
                "marginals": marginal_picture(marginals, "Marginals"),
                **method_pictures(stage, grey.shape, truth, settings.marked),
            },
            layout="photo alone cut marginals / photo icm gibbs annealing",
            columns=(1.75, 1, 1, 1),
            rows=(1.09, 1),
            readouts={
                "hinted": Readout("Pixels hinted", np.mean(hints != 0), 1, percent=True),
                **method_readouts(stage, truth),
            },
            message=ask or _message(stage, alone, truth),
            timeline=stage.timeline,
            progress=stage.progress,
            results={"pixels": method_results(stage, grey.shape) | {"marginal": marginals.ravel()}},
        )


def _photo(grey: Array, hints: Spins) -> Figure:
    step = 1 / (len(SHADES) - 3)  # the hints' colours lie one stop beyond each end of the greys
    shades = np.select([hints > 0, hints < 0], [1 + step, -step], grey.clip(0, 1))
    keys = [key("Object hint", "fit"), key("Ground hint", "rival")]
    return images("The picture", shades, SHADES, (-step, 1 + step), keys=keys)


def _message(stage: Stage, alone: Spins, truth: Spins | None) -> str:
    told = "The hints teach the model each label's grey levels, and stay fixed."
    if truth is None or "cut" not in stage.runs:
        return f"{told} Paint more of them wherever the cut goes wrong."
    return (
        f"{told} Judged alone, {accuracy(alone, truth):.1%} of the pixels get the right label. "
        f"With their neighbours, {accuracy(stage.runs['cut'].final, truth):.1%} do."
    )


def reproduce(
    grey: Array,
    hints: Spins,
    beta: float,
    eta: float,
    edges: float,
    sweeps: int,
    hot: float,
    seed: int,
) -> dict[str, float]:
    model, alone = posed(grey, hints, beta, eta, edges)
    return final_energies(solve(model, alone, sweeps, hot, seed, hints.ravel()))


def script(settings: Segment) -> partial[dict[str, float]]:
    grey, hints, _ = photograph(settings)
    names = ("beta", "eta", "edges", "sweeps", "hot", "seed")
    return partial(reproduce, grey, hints, *(getattr(settings, name) for name in names))


def _hint(settings: Segment, gesture: Gesture) -> Segment:
    layer = settings.hints or as_layer(photograph(settings)[1] % 3)
    level = 0 if gesture.remove else 1 + list(BRUSHES).index(settings.brush)
    return replace(settings, hints=painted(layer, settings, gesture, level))


def _wipe(settings: Segment, _: Gesture) -> Segment:
    return replace(settings, hints=as_layer(np.zeros((1, 1), np.int8)))


def _new_picture(settings: Segment, _: Gesture) -> Segment:
    return replace(settings, hints=None, drawing=None)


VIEW = View(
    name="segment",
    title="Segmenting",
    settings=Segment,
    scene=scene,
    main=("grain", "beta", "eta", "brush"),
    gestures={"photo": Action("Paint hints; Shift erases", _hint)},
    buttons={"wipe": Action("Wipe hints", _wipe)},
    after=dict.fromkeys(("subject", "picture"), _new_picture),
    script=script,
    presets=(
        Preset(
            "Barely visible",
            "The noise is larger than the contrast, and a pixel alone is wrong about one time in three. Over "
            "thousands of pixels the cut still finds the coasts, while ICM stays patchy.",
            Segment(subject="islands", side="128", grain=0.35),
        ),
        Preset(
            "Failure: the object shrinks",
            "A boundary costs energy in proportion to its length. With a strong coupling the cut gives up the "
            "stem and the leaf, and trims the petals. Paint a hint along the stem to win it back.",
            Segment(beta=2.5, marked=False),
        ),
    ),
)
