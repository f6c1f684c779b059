"""Two rings, labelled only inside a wedge. Knowing that rotation is harmless must supply the rest."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy.special import ndtri

from basins.caching import cached
from basins.figures import Axis, Mark, arrows, chart, contours, heatmap, line, points
from basins.lesson import Preset, View
from basins.scene import Figure, Readout, Scene
from basins.settings import Settings, choice, count, slider, toggle
from engine.arrays import Array
from engine.feedforward import Bernoulli, DataError, Network, predict
from engine.feedforward.tangent import TangentPenalty
from engine.objectives import Objective, WeightDecay, grid
from engine.optimisers import LevenbergMarquardt, minimise
from engine.randomness import random
from engine.synthetic import GOLDEN, spread_out

ROUTES = {
    "tangent": "Tangent propagation",
    "augmentation": "Augmentation",
    "features": "Invariant feature",
}
SIDE = np.linspace(-2, 2, 49)
PLANE = grid(SIDE, SIDE).reshape(-1, 2)
AROUND = np.linspace(-180, 180, 91)
BORDER, OUTER = 1.0, 1.4  # the radius between the classes, and that of the probe's circle
COPIES = 10

Model = Callable[[Array], Array]  # points (N, 2) to the probability of the outer class


@dataclass(frozen=True)
class Wedge(Settings):
    strength: float = slider(
        "Strength λ",
        1,
        0,
        30,
        "The weight of the tangent penalty, or the variance of the copies' angles in radians².",
        log=True,
        when={"route": ("tangent", "augmentation")},
    )
    route: str = choice("Route", "tangent", ROUTES, "How the network is told about rotation.")
    everywhere: bool = toggle(
        "Tangents at unlabelled points too",
        True,
        "The penalty needs no targets, so it can be applied anywhere.",
        when={"route": "tangent"},
    )
    width: float = slider("Wedge, degrees", 60, 10, 360, "Where labelled points lie.", step=5)
    size: int = count("Labelled points", 30, 2, 50, "Half of them in each ring.")


def polar(radius: Array | float, angle: Array) -> Array:
    """Points at these angles, in radians clockwise from straight up."""
    return np.stack([radius * np.sin(angle), radius * np.cos(angle)], axis=-1)


def rings(size: int, width: float, rng: np.random.Generator) -> tuple[Array, Array]:
    t = np.arange(size) % 2
    angle = np.radians(width) * (spread_out(size, rng) - 0.5)
    return polar(0.3 + 0.85 * t + 0.55 * rng.random(size), angle), t.astype(np.float64)


def anchors(x: Array, everywhere: bool) -> Array:
    """Where the penalty is applied: at the data, and perhaps on a sunflower that fills the disc."""
    index = np.arange(60 * everywhere, dtype=np.float64)
    return np.vstack([x, polar(1.85 * np.sqrt((index + 0.5) / 60), 2 * np.pi * GOLDEN * index)])


def rotation_tangents(x: Array) -> Array:
    return np.column_stack([x[:, 1], -x[:, 0]])  # (5.125)


def turned_copies(x: Array, variance: float) -> Array:
    """Each point turned through quantiles of N(0, variance), staggered from point to point."""
    quantiles = (np.arange(COPIES)[:, None] + (0.5 + GOLDEN * np.arange(len(x))) % 1) / COPIES
    angle: Array = np.arctan2(*x.T) + variance**0.5 * ndtri(quantiles)
    return polar(np.hypot(*x.T), angle).reshape(-1, 2)


def fit(route: str, x: Array, t: Array, strength: float, everywhere: bool, seed: int) -> Model:
    def features(x: Array) -> Array:
        return np.hypot(*x.T)[:, None] if route == "features" else x

    network = Network.dense(features(x).shape[1], 8, 1)
    error = DataError(network, Bernoulli(), features(x), t)
    if route == "augmentation":
        error = DataError(network, Bernoulli(), turned_copies(x, strength), np.tile(t, COPIES))
        error.scale = 1 / COPIES
    objective: Objective = error + WeightDecay(0.02)
    if route == "tangent":
        at = anchors(x, everywhere)
        objective += TangentPenalty(network, at, rotation_tangents(at), strength)  # (5.127)
    start = network.initial_weights(random(seed, "start"))
    w = minimise(objective, LevenbergMarquardt(), start, 25).final
    return lambda x: predict(network, w, features(x), Bernoulli())[:, 0]


def accuracy(model: Model, width: float, seed: int) -> float:
    x, t = rings(400, width, random(seed, "test"))
    return float(np.mean((model(x) > 0.5) == t))


def _data(size: int, width: float, seed: int) -> tuple[Array, Array]:
    return rings(size, width, random(seed, "data"))


@cached
def _plain(size: int, width: float, seed: int) -> tuple[Model, Figure]:
    x, t = _data(size, width, seed)
    model = fit("plain", x, t, 0, False, seed)
    return model, _plane("A plain network", model, "rival", _data_marks(x, t, 6), legend=False)


def scene(settings: Wedge) -> Scene:
    route, seed = settings.route, settings.seed
    x, t = _data(settings.size, settings.width, seed)
    plain, plain_figure = _plain(settings.size, settings.width, seed)
    model = fit(route, x, t, settings.strength, settings.everywhere, seed)
    marks = [*_hints(settings, x), *_data_marks(x, t, 10)]
    ours, theirs = accuracy(model, 360, seed), accuracy(plain, 360, seed)
    near = min(360, 2.5 * settings.width)
    return Scene(
        figures={
            "route": _plane(ROUTES[route], model, "ink", marks, legend=True),
            "plain": plain_figure,
            "orbit": _orbit(model, plain, ROUTES[route]),
        },
        layout="route plain / route orbit",
        columns=(1.45, 1),
        rows=(1.15, 1),
        readouts={
            "ring": Readout("Right, all round", ours, percent=True, colour="fit"),
            "plain_ring": Readout("Plain, all round", theirs, percent=True, colour="rival"),
            "near": Readout(
                f"Right, in {near:.0f}°", accuracy(model, near, seed), percent=True, colour="fit"
            ),
            "plain_near": Readout(
                f"Plain, in {near:.0f}°", accuracy(plain, near, seed), percent=True, colour="rival"
            ),
        },
        message=f"The class depends on the radius alone, and labels cover {settings.width:.0f}°. "
        + {
            "tangent": "The penalty asks the output not to change along each arrow.",
            "augmentation": f"Each point is copied {COPIES} times, turned at random, with its label.",
            "features": "This network sees only the radius, so it cannot notice a rotation.",
        }[route],
    )


def _hints(settings: Wedge, x: Array) -> list[Mark]:
    if settings.route == "tangent":
        at = anchors(x, settings.everywhere)
        return [arrows(at, at + 0.2 * rotation_tangents(at), "Tangents τ", "ink/0.5", width=1.3)]
    if settings.route == "augmentation":
        copies = turned_copies(x, settings.strength)
        return [points(copies[:, 0], copies[:, 1], "Copies", "ink/0.45", size=4, outline=None)]
    return []


def _data_marks(x: Array, t: Array, size: float) -> list[Mark]:
    border, inner, outer = polar(BORDER, np.radians(AROUND)), x[t == 0], x[t == 1]
    return [
        line(border[:, 0], border[:, 1], "Truth", "truth", dash="dash", width=2.5),
        points(inner[:, 0], inner[:, 1], "Inner", "rival", size=size, symbol="square"),
        points(outer[:, 0], outer[:, 1], "Outer", "fit", size=size),
    ]


def _plane(title: str, model: Model, colour: str, marks: list[Mark], *, legend: bool) -> Figure:
    y = model(PLANE).reshape(len(SIDE), -1)
    shading = heatmap(SIDE, SIDE, y, "p(outer)", ("rival/0.35", "rival/0", "fit/0.35"), (0, 1))
    boundary = contours(SIDE, SIDE, y, 0.5, "Boundary", colour, width=3)
    axes = Axis("x₁", (-2, 2)), Axis("x₂", (-2, 2))
    return chart(title, *axes, [shading, boundary, *marks], equal=True, legend=legend)


def _orbit(model: Model, plain: Model, name: str) -> Figure:
    circle = polar(OUTER, np.radians(AROUND))
    return chart(
        "Walking round the outer ring",
        Axis("Angle from the wedge", (-180, 180), ticks={a: f"{a}°" for a in (-120, 0, 120)}),
        Axis("p(outer)", (-0.08, 1.08)),
        [
            line(AROUND, plain(circle), "Plain", "rival", dash="dash"),
            line(AROUND, model(circle), name, width=4),
        ],
    )


def reproduce(
    route: str, strength: float, everywhere: bool, size: int, width: float, seed: int
) -> dict[str, float]:
    x, t = _data(size, width, seed)
    model, plain = (fit(name, x, t, strength, everywhere, seed) for name in (route, "plain"))
    return {"ring": accuracy(model, 360, seed), "plain_ring": accuracy(plain, 360, seed)}


def script(s: Wedge) -> partial[Any]:
    return partial(reproduce, s.route, s.strength, s.everywhere, s.size, s.width, s.seed)


VIEW = View(
    name="wedge",
    title="Tangents",
    settings=Wedge,
    scene=scene,
    script=script,
    main=("strength", "route", "everywhere", "width", "size"),
    presets=(
        Preset(
            "Augmentation (5.130)",
            "Turned copies carry the labels round the rings. Lower λ and they draw back into the "
            "wedge: copies teach only the transformations that they contain.",
            Wedge(route="augmentation", strength=4),
        ),
        Preset(
            "An invariant feature",
            "Fed the radius, the network is invariant at every angle, at no cost. The hard part is "
            "finding a feature that drops the nuisance and keeps all the rest.",
            Wedge(route="features"),
        ),
        Preset(
            "Failure: tangents are local (Fig. 5.15)",
            "With arrows at the labelled points alone, as in (5.128), the boundary bends the right way "
            "near the wedge. On the far side nothing holds it, and the ring stays open.",
            Wedge(everywhere=False, strength=10),
        ),
    ),
)
