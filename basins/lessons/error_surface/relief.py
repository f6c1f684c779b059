"""The same race on the surface itself, which can be turned by hand."""

from dataclasses import dataclass, replace

import numpy as np

from basins.lesson import Preset, View
from basins.lessons.error_surface.observations import suit_the_data
from basins.lessons.error_surface.race import (
    MAIN,
    Racing,
    commentary,
    contest,
    contour_map,
    functions,
    paths,
    script,
    standings,
)
from basins.lessons.error_surface.racers import ENTER_THE_RACE, timeline
from basins.lessons.error_surface.terrain import DROP_START, REACH, W1_AXIS, W2_AXIS
from basins.scene import Scene

PIECES = 6  # of each step, so that a long one drapes over the surface and does not cut through it


@dataclass(frozen=True)
class Relief(Racing):
    pass


def scene(settings: Relief) -> Scene:
    ground, racers = contest(settings)
    # A gentler scale than the map's, or the near wall would hide the valley.
    relief, trails = replace(ground.relief, cushion=30.0), []
    for racer in racers:
        steps = np.arange(racer.run.steps + 1)
        between = np.arange(PIECES * racer.run.steps + 1) / PIECES
        path = np.column_stack([np.interp(between, steps, w) for w in racer.run.weights.T])
        heights = relief.over(ground.objective.value(path))
        path[np.abs(path).max(axis=1) > REACH] = np.nan
        trails += racer.trail_3d(path, heights, PIECES)
    return Scene(
        figures={
            "surface": relief.in_3d("E(w): drag to turn it", W1_AXIS, W2_AXIS, trails),
            "map": contour_map(ground, racers, legend=False),
            "fit": functions(ground, racers),
        },
        layout="surface map / surface fit",
        columns=(1.85, 1),
        rows=(1.45, 1),
        readouts=standings(settings, ground, racers),
        message=commentary(ground, racers),
        timeline=timeline(racers),
        results=paths(racers),
        data=ground.seen.own,
    )


VIEW = View(
    name="relief",
    title="In 3-D",
    settings=Relief,
    scene=scene,
    script=script,
    main=MAIN,
    gestures={"map": DROP_START},
    after={"data": suit_the_data, **ENTER_THE_RACE},
    presets=(
        Preset(
            "A ball with little friction",
            "With μ = 0.95 the weights roll through the minimum and up the far side, again and again. "
            "Descent has no inertia, and its error only falls.",
            Relief(momentum=0.95, rate=0.003, steps=250),
        ),
        Preset(
            "Decay makes one bowl",
            "Strong weight decay outweighs the data. The four minima have slid together and merged at "
            "w = 0, where the network outputs nothing.",
            Relief(shape="zigzag", decay=12),
        ),
    ),
)
