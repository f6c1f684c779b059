"""A larger network's surface, seen through a plane that its paths do not stay in."""

from dataclasses import dataclass, fields, replace
from functools import partial

import numpy as np

from basins.caching import cached
from basins.figures import Axis, Mark, chart, line, points, rule, span
from basins.frames import Frames
from basins.lesson import Action, Gesture, Preset, View
from basins.lessons.error_surface.observations import MOST_ROWS, Observations, suit_the_data
from basins.lessons.error_surface.race import paths
from basins.lessons.error_surface.racers import (
    ENTER_THE_RACE,
    Racer,
    batch_setting,
    divergences,
    error_curves,
    momentum_setting,
    race,
    racers_setting,
    rate_setting,
    run_from,
    steps_setting,
    timeline,
    tuning_of,
)
from basins.lessons.error_surface.relief_map import ReliefMap
from basins.optimiser_choices import build_optimiser
from basins.own_data import WithTable, own_data
from basins.scene import Figure, Readout, Scene
from basins.settings import Rows, SettingError, choice, count, rows, slider, to_rows, toggle
from engine.arrays import Array
from engine.feedforward import DataError, Gaussian, Network, predict
from engine.landscape import (
    principal_curvatures,
    principal_directions,
    project,
    random_directions,
    share_in_plane,
)
from engine.objectives import Objective, Restricted, WeightDecay, grid
from engine.randomness import random
from engine.synthetic import noisy_sinusoid

PLANES = {
    "path": "The path's components",
    "weights": "Two weights",
    "random": "Random directions",
    "hessian": "Hessian eigenvectors",
}
AGAINST = {"steps": "Steps", "evaluations": "Evaluations"}
NUMBERED = {"plane": ("weights", "hessian")}
POINTS = 30
MOST_HIDDEN = 12
MOST_WEIGHTS = Network.dense(1, MOST_HIDDEN, 1).size
WIDEST = 10.0
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(frozen=True)
class Sliced(WithTable):
    rate: float = rate_setting(0.008)
    plane: str = choice("Slice along", "path", PLANES, "The two directions that the map shows.")
    racers: tuple[str, ...] = racers_setting("momentum", "bfgs")
    first: int = count(
        "Across: number", 2, 1, MOST_WEIGHTS, "Which weight or eigenvector.", when=NUMBERED
    )
    second: int = count(
        "Up: number", 4, 1, MOST_WEIGHTS, "Which weight or eigenvector.", when=NUMBERED
    )
    solid: bool = toggle("Show it in 3-D", False, "The slice as a surface that can be turned.")
    reach: float = slider("Half-width", 5, 0.2, WIDEST, "How much of the slice is shown.", log=True)
    hidden: int = count("Hidden units", 6, 1, MOST_HIDDEN, "M units make 3M + 1 weights.")
    momentum: float = momentum_setting(0.9)
    batch: int = batch_setting(POINTS)
    decay: float = slider("Weight decay λ", 0.01, 0, 20, "Adds the bowl ½λ‖w‖².", log=True)
    steps: int = steps_setting(140)
    against: str = choice("Plot errors against", "steps", AGAINST, "An evaluation reads all data.")
    start: Rows | None = rows("Start", ((-WIDEST, WIDEST),) * 2, 1, "A start within the slice.")


def data(settings: Sliced) -> Observations:
    if own := own_data(settings, most=MOST_ROWS):
        return Observations.of(own)
    x, t = noisy_sinusoid(POINTS, 0.1, random(settings.seed, "data"))
    return Observations(x, t, Axis("Input x", (-1.05, 1.05)), Axis("", (-2, 2)))


def network_error(x: Array, t: Array, hidden: int, decay: float) -> tuple[Network, Objective]:
    network = Network.dense(1, hidden, 1)
    return network, DataError(network, Gaussian(), x, t) + WeightDecay(decay)


@cached
def _problem(settings: Sliced) -> tuple[Observations, Network, Objective]:
    seen = data(settings)
    return seen, *network_error(seen.x, seen.t, settings.hidden, settings.decay)


@dataclass(frozen=True, eq=False)
class Course:
    seen: Observations
    network: Network
    plane: Restricted
    names: list[str]  # of the plane's axes
    racers: list[Racer]


def course(settings: Sliced) -> Course:
    needed = (*(item.name for item in fields(WithTable) if item.name != "hide"), "hidden", "decay")
    seen, network, objective = _problem(
        Sliced(**{name: getattr(settings, name) for name in needed})
    )
    start = network.initial_weights(random(settings.seed, "start"))
    # The slice belongs to the run from the seed's start, so dropping another leaves it in place.
    (guide,) = race(objective, settings.racers[:1], settings, start.tolist(), settings.steps)
    plane, names = _plane(settings, network, objective, guide)
    if settings.start:
        start = plane.weights(np.array(settings.start[0]))
    racers = race(objective, settings.racers, settings, start.tolist(), settings.steps)
    return Course(seen, network, plane, names, racers)


def scene(settings: Sliced) -> Scene:
    run = course(settings)
    network, plane, racers, lead = run.network, run.plane, run.racers, run.racers[0]
    shadow, distance = project(plane, lead.run.weights)
    apparent, share = plane.value(shadow), share_in_plane(plane, lead.run.weights)
    seeming = [_shadow_error(plane, racer, settings.against) for racer in racers]
    strayed = {racer.name: project(plane, racer.run.weights)[1].max() for racer in racers}
    wanderer = max(strayed, key=strayed.__getitem__)
    errors = Axis("Error", (0.1, 300), log=True)
    return Scene(
        figures={
            "solid" if settings.solid else "slice": _slice(settings, plane, run.names, racers),
            "side": _side(settings, plane, racers),
            "errors": error_curves(
                "Error (dotted: shadow)",
                racers,
                settings.against,
                settings.steps,
                errors,
                extra=seeming,
            ),
            "fit": _functions(run, plane.weights(shadow)),
        },
        layout="main side side / main errors fit".replace(
            "main", "solid" if settings.solid else "slice"
        ),
        columns=(2.1, 1.1, 1),
        rows=(1, 1.2),
        readouts={
            "share": Readout("Path within the slice", share, percent=True, colour=lead.colour),
            "furthest": Readout("Furthest off it", distance.max(), decimals=2, colour=lead.colour),
            "distance": Readout("Distance off it", Frames(distance), shown=False),
            "error": Readout("Real error", Frames(lead.run.values), colour=lead.colour),
            "apparent": Readout("Its shadow's error", Frames(apparent), colour=lead.colour),
            "weights": Readout("Weights", network.size, decimals=0, shown=False),
        },
        message=divergences(racers)
        + f"The map is 2 of {network.size} dimensions and shows only the paths' shadows. "
        f"{wanderer} strays up to {strayed[wanderer]:.2g} from it, so the contours under its shadow "
        "are not the ground it walks on.",
        timeline=timeline(racers),
        results=paths(racers),
        data=run.seen.own,
    )


def reproduce(
    x: Array,
    t: Array,
    hidden: int,
    decay: float,
    origin: Array,
    directions: Array,
    word: str,
    start: tuple[float, ...],
    steps: int,
    rate: float,
    momentum: float,
    batch: int,
    seed: int,
) -> dict[str, float]:
    _, objective = network_error(x, t, hidden, decay)
    run = run_from(objective, build_optimiser(word, rate, momentum, batch), start, steps, seed)
    plane = Restricted(objective, origin, directions)
    shadow, distance = project(plane, run.weights)
    return {
        "share": share_in_plane(plane, run.weights),
        "furthest": distance.max(),
        "error": run.values[-1],
        "apparent": float(plane.value(shadow[-1])),
    }


def script(settings: Sliced) -> partial[dict[str, float]]:
    run = course(settings)
    problem = run.seen.x, run.seen.t, settings.hidden, settings.decay
    lead = run.racers[0].word, tuple(run.racers[0].run.weights[0]), settings.steps
    return partial(
        reproduce, *problem, run.plane.origin, run.plane.directions, *lead, **tuning_of(settings)
    )


def _plane(
    settings: Sliced, network: Network, objective: Objective, guide: Racer
) -> tuple[Restricted, list[str]]:
    """The slice through the lowest point of a run, and the names of its axes."""
    path = guide.run.weights[: guide.run.values.argmin() + 1]
    if settings.plane == "path":
        directions, names = principal_directions(path), ["First component", "Second component"]
    elif settings.plane == "random":
        directions = random_directions(network.size, random(settings.seed, "directions"))
        names = ["A random direction", "Another"]
    elif settings.plane == "weights":
        chosen = _chosen(settings, network.size)
        directions = np.eye(network.size)[chosen]
        names = [f"Change in {_weight_name(network, index)}" for index in chosen]
    else:
        chosen = _chosen(settings, network.size)
        curvatures, vectors = principal_curvatures(objective.hessian(path[-1]))
        directions = vectors[chosen]
        names = [
            f"u{str(index + 1).translate(SUBSCRIPTS)}, with curvature {curvatures[index]:.3g}"
            for index in chosen
        ]
    return Restricted(objective, path[-1], directions), names


def _chosen(settings: Sliced, size: int) -> list[int]:
    if max(settings.first, settings.second) > size:
        raise SettingError(f"This network has {size} weights, so choose numbers up to {size}.")
    if settings.first == settings.second:
        raise SettingError("A slice needs two different directions. Change one of the numbers.")
    return [settings.first - 1, settings.second - 1]


def _weight_name(network: Network, index: int) -> str:
    hidden = network.layers[0]
    if index < hidden.size:
        unit, column = divmod(index, hidden.inputs + 1)
        return f"unit {unit + 1}'s {'input weight' if column else 'bias'}"
    unit = index - hidden.size
    return f"unit {unit}'s output weight" if unit else "the output's bias"


def _slice(settings: Sliced, plane: Restricted, names: list[str], racers: list[Racer]) -> Figure:
    ticks = np.linspace(-settings.reach, settings.reach, 49)
    errors = plane.value(grid(ticks, ticks))
    floor = min(errors.min(), *(racer.run.values.min() for racer in racers))
    relief = ReliefMap(ticks, errors, floor, 0.05 + floor)
    across, up = (Axis(name, (ticks[0], ticks[-1]), follow=True) for name in names)
    marks: list[Mark] = []
    for racer in racers:
        shadow, distance = project(plane, racer.run.weights)
        if settings.solid:
            shadow[np.abs(shadow).max(axis=1) > settings.reach] = np.nan
            marks += racer.trail_3d(shadow, relief.over(racer.run.values))
        else:
            marks += [_halos(racer, shadow, distance), *racer.trail(shadow)]
    if settings.solid:
        return relief.in_3d("The slice, and paths at their real errors", across, up, marks)
    return chart("The slice, from above", across, up, [relief.shading, relief.lines, *marks])


def _halos(racer: Racer, shadow: Array, distance: Array) -> Mark:
    """Like a real shadow, it spreads as its owner rises."""
    every = slice(None, None, max(1, racer.run.steps // 12))
    x, y = shadow[every].T
    size = np.minimum(10 + 14 * distance[every], 60)
    halos = points(x, y, "Wider is further off", f"{racer.colour}/0.11", size=size, outline=None)
    return halos | {"upto": Frames(racer.so_far.values // every.step)}


def _shadow_error(plane: Restricted, racer: Racer, against: str) -> Mark:
    run = racer.run
    x = np.arange(run.steps + 1) if against == "steps" else run.evaluations
    y = plane.value(project(plane, run.weights)[0])
    return line(x, y, racer.name, racer.colour, width=2, dash="dot", upto=racer.so_far)


def _side(settings: Sliced, plane: Restricted, racers: list[Racer]) -> Figure:
    marks, heights = [rule("The slice", "sky", y=0, width=7, dash="solid")], [1.0]
    for racer in racers:
        shadow, distance = project(plane, racer.run.weights)
        # The map's legend names the racers.
        marks += racer.trail(np.column_stack([shadow[:, 0], distance]))
        heights.append(min(distance.max(), WIDEST))
    top = span(heights, 0, pad=0.1)[1]
    across = Axis("The map's horizontal axis", (-settings.reach, settings.reach), follow=True)
    title = "From the side: the slice is the thick line"
    return chart(title, across, Axis("Distance off", (-0.08 * top, top)), marks, legend=False)


def _functions(run: Course, shadow: Array) -> Figure:
    def curves(x: Array) -> list[Mark]:
        seeming = Frames(predict(run.network, shadow, x)[..., 0], glide=True)
        real = (
            racer.curve(x, predict(run.network, racer.run.weights, x)[..., 0])
            for racer in run.racers
        )
        return [line(x, seeming, "Shadow", run.racers[0].colour, width=2, dash="dot"), *real]

    return run.seen.under("The functions y(x)", curves)


def _drop(settings: Sliced, gesture: Gesture) -> Sliced:
    return replace(settings, start=None if gesture.remove else to_rows([gesture.end]))


def _forget_start(settings: Sliced, _: Gesture) -> Sliced:
    return replace(settings, start=None)


VIEW = View(
    name="slices",
    title="Many weights",
    settings=Sliced,
    scene=scene,
    script=script,
    main=("rate", "plane", "racers", "solid"),
    gestures={"slice": Action("Click to start in the slice, double-click to undo", _drop, True)},
    after={"plane": _forget_start, "data": suit_the_data, **ENTER_THE_RACE},
    presets=(
        Preset(
            "Steepest and flattest",
            "Across is the Hessian's steepest direction, and up one of its flattest. The surface is a "
            "trench: the data pin down a few combinations of the weights and hardly notice the rest.",
            Sliced(plane="hessian", first=1, second=12, racers=("lm",), reach=1.5),
        ),
        Preset(
            "Starting in the slice",
            "This run begins exactly in the plane of two weights, and leaves it with its first step: the "
            "gradient has a part along every other weight too.",
            Sliced(plane="weights", start=((2.5, 2.5),), racers=("momentum",)),
        ),
        Preset(
            "Failure: a random slice",
            "A random plane catches little of the path, on average 2 parts in 19. It shows a bowl with "
            "a scribble at the bottom, and almost nothing of what training met.",
            Sliced(plane="random", racers=("momentum",)),
        ),
    ),
)
