"""Optimisers race over the whole error surface of a two-weight network."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from basins.figures import Axis, Mark, chart, labels, points
from basins.frames import Frames
from basins.lesson import Preset, View
from basins.lessons.error_surface.observations import suit_the_data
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
from basins.lessons.error_surface.terrain import (
    DROP_START,
    POINTS,
    W1_AXIS,
    W2_AXIS,
    Started,
    Terrain,
    curves,
    start_of,
    terrain,
    two_weight_error,
)
from basins.optimiser_choices import OPTIMISERS, build_optimiser
from basins.scene import Figure, Readout, Scene
from engine.arrays import Array
from engine.optimisers import Stop, stability_limit

ARRIVED = 1e-3  # this close to a minimum's error counts as being there
EXCESS = Axis("", (1e-5, 1e3), log=True)
MAIN = ("rate", "momentum", "batch", "decay", "racers")


@dataclass(frozen=True)
class Racing(Started):
    rate: float = rate_setting(0.01)
    momentum: float = momentum_setting(0.85)
    batch: int = batch_setting(POINTS)
    racers: tuple[str, ...] = racers_setting("gd", "momentum")
    steps: int = steps_setting(100)


@dataclass(frozen=True)
class Race(Racing):
    pass


def scene(settings: Race) -> Scene:
    ground, racers = contest(settings)

    def errors(title: str, against: str) -> Figure:
        lowest = ground.depths[0]
        return error_curves(title, racers, against, settings.steps, EXCESS, lambda e: e - lowest)

    return Scene(
        figures={
            "map": contour_map(ground, racers),
            "fit": functions(ground, racers),
            "steps": errors("E − lowest E, by step", "steps"),
            "evaluations": errors("… and by work done", "evaluations"),
        },
        layout="map fit fit / map steps evaluations",
        columns=(2.3, 1, 1),
        readouts=standings(settings, ground, racers),
        message=commentary(ground, racers),
        timeline=timeline(racers),
        results=paths(racers),
        data=ground.seen.own,
    )


def reproduce(
    x: Array,
    t: Array,
    decay: float,
    racers: tuple[str, ...],
    start: tuple[float, ...],
    steps: int,
    rate: float,
    momentum: float,
    batch: int,
    seed: int,
) -> dict[str, float]:
    """Each optimiser's final error."""
    objective = two_weight_error(x, t, decay)
    optimisers = {word: build_optimiser(word, rate, momentum, batch) for word in racers}
    return {
        word: run_from(objective, optimiser, start, steps, seed).values[-1]
        for word, optimiser in optimisers.items()
    }


def script(settings: Racing) -> partial[dict[str, float]]:
    seen = terrain(settings).seen
    course = settings.racers, start_of(settings), settings.steps
    return partial(reproduce, seen.x, seen.t, settings.decay, *course, **tuning_of(settings))


def contest(settings: Racing) -> tuple[Terrain, list[Racer]]:
    ground = terrain(settings)
    start = start_of(settings)
    return ground, race(ground.objective, settings.racers, settings, start, settings.steps)


def start_mark(racers: Sequence[Racer]) -> Mark:
    return points(*racers[0].run.weights[0], size=17, symbol="circle-open", outline="ink")


def contour_map(ground: Terrain, racers: Sequence[Racer], *, legend: bool = True) -> Figure:
    marks = [ground.relief.shading, ground.relief.lines]
    marks += [mark for racer in racers for mark in racer.trail(racer.run.weights)]
    x, y = racers[0].run.weights[0]
    marks += [
        ground.stars(),
        start_mark(racers),
        labels(x - 0.3, y, ["Start"], position="middle left"),
    ]
    return chart(
        "Every possible network" if legend else "From above", W1_AXIS, W2_AXIS, marks, legend=legend
    )


def functions(ground: Terrain, racers: Sequence[Racer]) -> Figure:
    return ground.seen.under(
        "The data, and y = w₂ tanh(w₁x)",
        lambda x: (racer.curve(x, curves(racer.run.weights, x)) for racer in racers),
    )


def arrival(ground: Terrain, racer: Racer) -> int | None:
    """The step from which a racer's error stays at that of the minimum where it ends."""
    depth = ground.depths[ground.nearest_minimum(racer.run.final)]
    away = np.abs(racer.run.values - depth) > ARRIVED
    return None if away[-1] else int((away * np.arange(1, len(away) + 1)).max())


def standings(settings: Racing, ground: Terrain, racers: Sequence[Racer]) -> dict[str, Readout]:
    lead = racers[0].run
    nearby = ground.minima[ground.nearest_minimum(lead.weights[lead.values.argmin()])]
    hessian = ground.objective.hessian(nearby)
    readouts = {
        racer.word: Readout(
            racer.name, Frames(racer.run.values), colour=racer.colour, shown=place < 2
        )
        for place, racer in enumerate(racers)
    }
    return readouts | {
        "lowest": Readout("Lowest error", ground.depths[0], colour="truth"),
        "limit": Readout(
            "Descent is stable to η =", stability_limit(hessian), shown="gd" in settings.racers
        ),
        "momentum_limit": Readout(
            "Momentum is stable to η =",
            stability_limit(hessian, settings.momentum),
            shown="momentum" in settings.racers and "gd" not in settings.racers,
        ),
    }


def commentary(ground: Terrain, racers: Sequence[Racer]) -> str:
    running = [racer for racer in racers if racer.run.stop is not Stop.DIVERGED]
    steps = {racer: arrival(ground, racer) for racer in running}
    home = sorted(
        ((step, racer) for racer, step in steps.items() if step is not None), key=lambda p: p[0]
    )
    words = divergences(racers)
    if len(home) > 2:
        order = ", ".join(f"{racer.name} {step}" for step, racer in home)
        words += f"Steps to reach a minimum: {order}. "
    else:
        words += "".join(
            f"{racer.name} reaches a minimum in {step} steps. " for step, racer in home
        )
    late = [racer for racer, step in steps.items() if step is None]
    if late and len(racers) <= 4:
        names = " and ".join(racer.name for racer in late)
        words += (
            f"{names} {'has' if len(late) == 1 else 'have'} not settled after {late[0].run.steps}. "
        )
    elif late:
        words += f"{len(late)} did not settle. "
    if any(racer.run.values[-1] > ground.depths[0] + 10 * ARRIVED for _, racer in home):
        words += "A curve that levels off has found a local minimum."
    elif len(racers) <= 2:
        words += "Each dot is a step: where they crowd, the ground is nearly level."
    return words.strip()


def paths(racers: Sequence[Racer]) -> dict[str, dict[str, object]]:
    return {
        racer.word: {
            **{f"w{index}": w for index, w in enumerate(racer.run.weights.T, start=1)},
            "error": racer.run.values,
            "evaluations": racer.run.evaluations,
        }
        for racer in racers
    }


VIEW = View(
    name="race",
    title="The race",
    settings=Race,
    scene=scene,
    script=script,
    main=MAIN,
    gestures={"map": DROP_START},
    after={"data": suit_the_data, **ENTER_THE_RACE},
    presets=(
        Preset(
            "All seven",
            "The three methods that use curvature need the fewest steps. Counted by work done "
            "their lead shrinks, since a step may try several points, and SGD's cheap steps look better.",
            Race(racers=tuple(OPTIMISERS), rate=0.05, momentum=0.6, start=((3.3, -2.0),)),
        ),
        Preset(
            "A long, narrow valley",
            "Straight data fix only the product w₁w₂. The steep walls cap η, so descent crawls along the "
            "floor. BFGS learns the valley's shape and strides down it.",
            Race(shape="line", racers=("gd", "bfgs"), start=((3.0, 3.0),), rate=0.05),
        ),
        Preset(
            "Local and global minima (Fig. 5.5)",
            "One tanh can follow the zigzag's rise or its fall, but not both. Descent from here settles "
            "for the rise, a local minimum: its error levels off above the lowest.",
            Race(
                shape="zigzag",
                racers=("gd", "momentum"),
                start=((3.5, 3.2),),
                rate=0.05,
                momentum=0.6,
                decay=0.15,
                steps=250,
            ),
        ),
        Preset(
            "One point at a time (5.43)",
            "Each step reads a single point, so it costs a twentieth of an evaluation. SGD reaches the "
            "valley for far less work, and then jitters there for ever.",
            Race(racers=("gd", "sgd"), batch=1, rate=0.02, steps=200),
        ),
        Preset(
            "Failure: η too large",
            "η is past the stability limit, so every step overshoots the valley floor and descent never "
            "settles. Momentum raises the limit by the factor 1 + μ, and still arrives.",
            Race(rate=0.16, momentum=0.6, start=((2.0, 2.0),)),
        ),
        Preset(
            "Failure: starting at zero",
            "At w = 0 each weight's gradient is proportional to the other weight, so both vanish. No "
            "method leaves this saddle point, which is why weights start at random.",
            Race(racers=("gd", "adam", "bfgs"), start=((0.0, 0.0),)),
        ),
    ),
)
