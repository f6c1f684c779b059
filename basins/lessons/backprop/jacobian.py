"""The Jacobian of a trained classifier, as a map of where its output is sensitive to its input."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from basins.caching import cached
from basins.figures import Axis, Mark, arrows, chart, contours, heatmap, line, points
from basins.lesson import Action, Gesture, Preset, View
from basins.own_data import GENERATED, OwnData, WithClasses, own_data
from basins.own_data.square import in_the_square
from basins.scene import Figure, Readout, Scene
from basins.settings import Rows, choice, rows, slider, to_rows
from engine.arrays import Array
from engine.feedforward import Bernoulli, Network, predict
from engine.feedforward.gradient_check import central_differences
from engine.feedforward.modules import output_jacobian
from engine.feedforward.tasks import Task, mean_error, penalised
from engine.objectives import grid
from engine.optimisers import LevenbergMarquardt, minimise
from engine.randomness import random
from engine.synthetic_classes import CLASS_SHAPES

NETWORK = Network.dense(2, 6, 1)
SHAPES = {"circles": "Circles", "xor": "XOR", "blobs": "Blobs"}
LIMITS, FURTHEST = (-1.1, 1.1), 0.8
TICKS = np.linspace(*LIMITS, 61)
PLANE = grid(TICKS, TICKS)


@dataclass(frozen=True)
class Jacobian(WithClasses):
    reach: float = slider("Length of Δx", 0.2, 0, FURTHEST, "How far the input is moved.")
    turn: float = slider(
        "Its angle from J, degrees", 0, -180, 180, "At 0 it points straight uphill."
    )
    decay: float = slider(
        "Weight decay", 0.003, 1e-4, 0.02, "Less makes the boundary sharper.", log=True
    )
    shape: str = choice(
        "Pattern", "circles", SHAPES, "How the classes are laid out.", when={"data": GENERATED}
    )
    probe: Rows | None = rows("Probe", (LIMITS, LIMITS), 1, "The input at which J is taken.")


class Map(NamedTuple):
    w: Array
    y: Array  # (rows, columns)
    jacobian: Array  # (rows, columns, 2)


def _own(settings: Jacobian) -> OwnData | None:
    own = own_data(settings, inputs=2, classes=2, most=200)
    return own and in_the_square(own)


def data(settings: Jacobian) -> tuple[Array, Array]:
    if own := _own(settings):
        return own.x, own.t
    x, labels = CLASS_SHAPES[settings.shape](120, 0.07, random(settings.seed, "data"), 2)
    return x, labels.astype(np.float64)


def trained(x: Array, labels: Array, decay: float, seed: int) -> Array:
    objective = penalised(mean_error(NETWORK, Task(2), x, labels), 0, decay)
    start = NETWORK.initial_weights(random(seed, "weights"), scale=3)
    return minimise(objective, LevenbergMarquardt(), start, 35).final


def output(w: Array, x: Array) -> Array:
    return predict(NETWORK, w, x.reshape(-1, 2), Bernoulli()).reshape(x.shape[:-1])


def reproduce(x: Array, labels: Array, decay: float, seed: int, probe: Array) -> dict[str, float]:
    j1, j2 = output_jacobian(NETWORK, trained(x, labels, decay, seed), probe[None], Bernoulli())[
        0, 0
    ]
    return {"j1": j1, "j2": j2}


@cached
def _trained_map(settings: Jacobian) -> Map:
    w = trained(*data(settings), settings.decay, settings.seed)
    jacobian = output_jacobian(NETWORK, w, PLANE.reshape(-1, 2), Bernoulli())
    return Map(w, output(w, PLANE), jacobian.reshape(PLANE.shape))


def _map_and_probe(settings: Jacobian) -> tuple[Map, Array]:
    """Until it is placed, the probe stands just outside the boundary, towards the upper right."""
    found = _trained_map(replace(settings, reach=0, turn=0, probe=None, hide=()))
    unsuitable = np.abs(found.y - 0.35) + 0.15 * np.linalg.norm(PLANE - 0.4, axis=-1)
    return found, np.array(settings.probe[0]) if settings.probe else PLANE.reshape(-1, 2)[
        unsuitable.argmin()
    ]


def scene(settings: Jacobian) -> Scene:
    (found, probe), own = _map_and_probe(settings), _own(settings)
    y = partial(output, found.w)
    j = output_jacobian(NETWORK, found.w, probe[None], Bernoulli())[0, 0]
    angle = np.arctan2(j[1], j[0]) + np.radians(settings.turn)
    direction = np.array([np.cos(angle), np.sin(angle)])
    moved = probe + settings.reach * direction
    along = np.linspace(-FURTHEST, FURTHEST, 121)
    here, there, slope = float(y(probe)), float(y(moved)), float(j @ direction)
    predicted = slope * settings.reach  # (5.72)
    section = chart(
        "Along the arrow",
        Axis("Distance moved", (-FURTHEST, FURTHEST)),
        Axis("Output y = p(A)", (-0.35, 1.35)),
        [
            line(along, y(probe + along[:, None] * direction), "Network", "truth", width=4),
            line(along, here + slope * along, "y + J Δx", dash="dash"),
            points(0, here, colour="focus", size=16, outline="ink"),
            points(settings.reach, there, "Network", "truth", size=14),
            points(settings.reach, here + predicted, "y + J Δx", "fit", size=13, symbol="square"),
        ],
    )
    checked = central_differences(y, probe, 1e-5)  # (5.77)
    return Scene(
        figures={"map": _sensitivity(settings, found, probe, moved), "section": section},
        columns=(1.15, 1),
        readouts={
            "j1": Readout("∂y/∂x₁", j[0]),
            "j2": Readout("∂y/∂x₂", j[1]),
            "gap": Readout("Gap to differences", float(np.abs(checked - j).max())),
            "predicted": Readout("Δy predicted by J", predicted, decimals=3, colour="fit"),
            "actual": Readout("Δy in fact", there - here, decimals=3, colour="truth"),
        },
        message="The output is sensitive only near the boundary, and only across it. J predicts the effect of "
        "a small change in the input, but it is a local slope, and must be found afresh at each point.",
        data=own,
    )


def _sensitivity(settings: Jacobian, found: Map, probe: Array, moved: Array) -> Figure:
    (x, labels), own = data(settings), _own(settings)
    size = np.linalg.norm(found.jacobian, axis=-1)
    steepest = max(1.0, float(np.ceil(size.max())))
    sparse = np.s_[2::5, 2::5]
    shown = size[sparse] > 0.2 * steepest
    tails, half = PLANE[sparse][shown], 0.1 / steepest * found.jacobian[sparse][shown]
    names = (
        [f"{letter}: {label[:10]}" for letter, label in zip("AB", own.labels, strict=True)]
        if own
        else "AB"
    )
    marks: list[Mark] = [
        heatmap(TICKS, TICKS, size, "‖J‖", ("extra/0", "extra/0.65"), (0, steepest)),
        contours(TICKS, TICKS, found.y, 0.5, "y = ½", "ink/0.5", width=1.5),
        points(x[labels == 0, 0], x[labels == 0, 1], names[0], "fit", size=7),
        points(x[labels == 1, 0], x[labels == 1, 1], names[1], "rival", size=7, symbol="square"),
        arrows(tails - half, tails + half, "J", "ink/0.8", width=1.5),
        arrows(probe[None], moved[None], "Δx", "focus", width=5),
        points(probe[0], probe[1], colour="focus", size=18, outline="ink", handles=True),
    ]
    across, up = (
        [column.axis(0.05) for column in own.inputs]
        if own
        else (Axis(name, LIMITS) for name in ("x₁", "x₂"))
    )
    return chart("Sensitivity", across, up, marks)


def _move(settings: Jacobian, gesture: Gesture) -> Jacobian:
    return replace(settings, probe=to_rows([gesture.end.clip(*LIMITS)]))


VIEW = View(
    name="jacobian",
    title="The Jacobian",
    settings=Jacobian,
    scene=scene,
    main=("reach", "turn", "decay", "shape"),
    gestures={"map": Action("Drag the probe", _move)},
    script=lambda s: partial(reproduce, *data(s), s.decay, s.seed, _map_and_probe(s)[1]),
    presets=(
        Preset(
            "Along the boundary",
            "At right angles to J, the first-order change is zero. Whatever is left comes from the boundary's bend.",
            Jacobian(turn=90, reach=0.1),
        ),
        Preset(
            "Failure: too long a step",
            "The straight line promises a probability above 1. The real output has long since levelled off: "
            "(5.72) holds only while J stays the same.",
            Jacobian(reach=0.4),
        ),
    ),
)
