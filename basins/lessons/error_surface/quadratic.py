"""The quadratic that fits the surface at one point, and what it predicts about descent."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from basins.caching import cached
from basins.figures import Axis, Mark, arrows, chart, contours, labels, line, lines, points
from basins.frames import Frames
from basins.lesson import Action, Gesture, Preset, View
from basins.lessons.error_surface.observations import suit_the_data
from basins.lessons.error_surface.racers import momentum_setting, rate_setting
from basins.lessons.error_surface.terrain import (
    W1_AXIS,
    W2_AXIS,
    Problem,
    Terrain,
    terrain,
    two_weight_error,
)
from basins.scene import Figure, Readout, Scene, Timeline
from basins.settings import Rows, rows, to_rows
from engine.arrays import Array
from engine.landscape import principal_curvatures
from engine.objectives import Quadratic, grid
from engine.optimisers import GradientDescent, Trajectory, minimise, stability_limit

STEPS = 40
NUDGE = np.array([0.25, 0.5])  # where descent starts, along u₁ and u₂
NEARBY = 1.7  # how far from its centre the quadratic is drawn
SNAP = 0.2
NAMES = ["u₁", "u₂"]


@dataclass(frozen=True)
class Local(Problem):
    rate: float = rate_setting(0.1)
    momentum: float = momentum_setting(0)
    centre: Rows | None = rows(
        "Centre", (W1_AXIS.limits, W2_AXIS.limits), 1, "Where the quadratic is fitted."
    )


@dataclass(frozen=True, eq=False)
class Expansion:
    quadratic: Quadratic
    curvatures: Array
    directions: Array
    is_minimum: bool
    marks: list[Mark]
    sections: Figure


def scene(settings: Local) -> Scene:
    ground = terrain(settings)
    local = _expanded(ground, settings.centre)
    centre, optimiser = local.quadratic.centre, GradientDescent(settings.rate, settings.momentum)
    real, predicted = (
        minimise(surface, optimiser, centre + NUDGE @ local.directions, STEPS, tolerance=0)
        for surface in (ground.objective, local.quadratic)
    )
    limit = stability_limit(local.quadratic.curvature, settings.momentum)
    so_far = Frames(np.arange(STEPS + 1.0), glide=True)
    w1, w2 = real.weights.T
    marks = [
        *local.marks,
        line(w1, w2, "Descent", "rival", width=2.5, upto=so_far),
        points(Frames(w1, glide=True), Frames(w2, glide=True), "Descent", "rival", size=12),
    ]
    steep, gentle = local.curvatures
    return Scene(
        figures={
            "map": chart("The quadratic at one point", *_window(ground), marks, equal=True),
            "sections": local.sections,
            "steep": _offsets(local, real, predicted, 0, so_far),
            "gentle": _offsets(local, real, predicted, 1, so_far),
        },
        layout="map sections sections / map steep gentle",
        columns=(2.3, 1, 1),
        readouts={
            "steep": Readout("Curvature λ₁, along u₁", steep),
            "gentle": Readout("Curvature λ₂, along u₂", gentle),
            "limit": Readout("Stable up to η =", limit if local.is_minimum else "no minimum"),
            "steep_factor": Readout("1 − ηλ₁", 1 - settings.rate * steep, decimals=2),
            "gentle_factor": Readout("1 − ηλ₂", 1 - settings.rate * gentle, decimals=2),
        },
        message=_message(settings, local, limit),
        timeline=Timeline("Step", np.arange(STEPS + 1)),
        results={"hessian": {"eigenvalue": local.curvatures}},
        data=ground.seen.own,
    )


def reproduce(x: Array, t: Array, decay: float, centre: Array) -> dict[str, float]:
    (steep, gentle), _ = principal_curvatures(two_weight_error(x, t, decay).hessian(centre))
    return {"steep": steep, "gentle": gentle}


def script(settings: Local) -> partial[dict[str, float]]:
    ground = terrain(settings)
    centre = _expanded(ground, settings.centre).quadratic.centre
    return partial(reproduce, ground.seen.x, ground.seen.t, settings.decay, centre)


def _window(ground: Terrain) -> tuple[Axis, Axis]:
    """The corner of the map that holds the origin and a deepest minimum, whose w₂ is positive."""
    across = (-1.2, 3.8) if ground.minima[0, 0] > -0.6 else (-3.8, 1.2)
    return replace(W1_AXIS, limits=across), replace(W2_AXIS, limits=(-1.2, 3.8))


@cached
def _expanded(ground: Terrain, chosen: Rows | None) -> Expansion:
    centre = np.array(chosen[0]) if chosen else ground.minima[0]
    nearest = ground.minima[ground.nearest_minimum(centre)]
    is_minimum = bool(np.linalg.norm(centre - nearest) < 2e-3)  # a link rounds the point
    quadratic = Quadratic.around(ground.objective, nearest if is_minimum else centre)
    curvatures, directions = principal_curvatures(quadratic.curvature)
    # As in Fig. 5.6, an axis's length is proportional to λ^(−1/2).
    lengths = np.clip(2 / np.sqrt(np.abs(curvatures) + 1e-9), 0.3, NEARBY)[:, None]
    tips, names = centre + lengths * directions, centre + (lengths + 0.2) * directions
    marks = [
        ground.relief.shading,
        ground.relief.lines,
        _contours(ground, quadratic),
        ground.stars(""),
        arrows(np.tile(centre, (2, 1)), tips, "Eigenvectors", width=3),
        labels(names[:, 0], names[:, 1], NAMES, name="Eigenvectors"),
    ]
    sections = _sections(ground, quadratic, directions)
    return Expansion(quadratic, curvatures, directions, is_minimum, marks, sections)


def _contours(ground: Terrain, quadratic: Quadratic) -> Mark:
    """At the same heights as the true contours, so that the two can be compared."""
    offsets = np.linspace(-NEARBY, NEARBY, 61)
    patch, relief = grid(offsets, offsets), ground.relief
    heights = relief.height(quadratic.value(quadratic.centre + patch))
    heights[np.linalg.norm(patch, axis=-1) > NEARBY] = np.nan
    x, y = quadratic.centre[:, None] + offsets
    return contours(x, y, heights, relief.levels, "Quadratic", "fit/0.7", width=1.6)


def _sections(ground: Terrain, quadratic: Quadratic, directions: Array) -> Figure:
    along = np.linspace(-NEARBY, NEARBY, 69)
    w = quadratic.centre + along[:, None] * directions[:, None]
    real, fitted = (each.value(w) - quadratic.height for each in (ground.objective, quadratic))
    low = -1.0 if fitted.min() > -1 else -6.0
    # Each name sits where its curve is last within the picture, which it is at the centre.
    ends = [np.flatnonzero((low + 0.5 < row) & (row < 5) & (along < 1.5))[-1] for row in fitted]
    return chart(
        "Cuts along the eigenvectors",
        Axis("Distance from the point", (-NEARBY, NEARBY)),
        Axis("Rise in E", (low, 6)),
        [
            lines(along, real, "Real surface", "truth", width=3.5),
            lines(along, fitted, "Quadratic", "fit", width=2.5, dash="dash"),
            labels(along[ends] - 0.08, fitted[[0, 1], ends], NAMES, position="top left"),
        ],
    )


def _offsets(
    local: Expansion, real: Trajectory, predicted: Trajectory, axis: int, so_far: Frames
) -> Figure:
    reach = 0.7 if local.is_minimum else 2.5

    def offset(run: Trajectory, name: str, colour: str, width: float, dash: str) -> Mark:
        alpha = (run.weights - local.quadratic.centre) @ local.directions[axis]  # (5.35)
        # Once it is far out of the picture, its swings would only scribble over the other line.
        alpha[np.maximum.accumulate(np.abs(alpha)) > 3 * reach] = np.nan
        steps = np.arange(len(alpha))
        return line(steps, alpha, name, colour, width=width, dash=dash, upto=so_far)

    marks = [
        offset(predicted, "Quadratic", "fit", 2, "dash"),
        offset(real, "Descent", "rival", 2.5, "solid"),
    ]
    title = f"Offset along {NAMES[axis]}"
    return chart(title, Axis("Step", (0, STEPS)), Axis("", (-reach, reach)), marks, legend=False)


def _message(settings: Local, local: Expansion, limit: float) -> str:
    steep, gentle = local.curvatures
    if gentle <= 0:
        return (
            "The surface curves downwards along u₂, so the quadratic has no minimum, and descent "
            "slides away whatever η is. The stability limit does not apply here."
        )
    if not local.is_minimum:
        return (
            "The slope is not zero here, so descent soon leaves the patch that the quadratic "
            "describes. The stability limit applies at a minimum: drag the point to a star."
        )
    if settings.rate > limit:
        return (
            f"η is above the limit of {limit:.3g}: along u₁ each step overshoots by more than it "
            "corrects, so descent cannot stay at this minimum."
        )
    return (
        f"The steep direction caps η at {limit:.3g}. The gentle one curves {steep / gentle:.3g} times "
        "less, and sets how long descent takes. Drag on the map to move the point."
    )


def _move(settings: Local, gesture: Gesture) -> Local:
    """Stationary points attract the pointer, as they could hardly be hit otherwise."""
    stationary = np.vstack([terrain(settings).minima, [0, 0]])
    distances = np.linalg.norm(stationary - gesture.end, axis=1)
    place = stationary[distances.argmin()] if distances.min() < SNAP else gesture.end
    return replace(settings, centre=to_rows([place.clip(*W1_AXIS.limits)]))


VIEW = View(
    name="quadratic",
    title="Local quadratic",
    settings=Local,
    scene=scene,
    script=script,
    main=("rate", "momentum", "decay", "shape"),
    gestures={"map": Action("Drag to move the point", _move)},
    after={"data": suit_the_data},
    presets=(
        Preset(
            "Ellipses at a minimum (Fig. 5.6)",
            "Near a minimum the contours are ellipses, whose axes are the Hessian's eigenvectors, with "
            "lengths proportional to 1/√λ. Descent shrinks each offset separately, the steep one first.",
            Local(rate=0.03),
        ),
        Preset(
            "The saddle at zero",
            "The gradient vanishes here too, but one eigenvalue is negative. The contours are "
            "hyperbolas, and the smallest offset along u₂ grows.",
            Local(rate=0.01, centre=((0.0, 0.0),)),
        ),
        Preset(
            "Failure: past the limit",
            "With ηλ₁ above 2 the quadratic predicts an oscillation that grows for ever. The real one "
            "grows until the quadratic no longer holds, and never settles.",
            Local(rate=0.16),
        ),
    ),
)
