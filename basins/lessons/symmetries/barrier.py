"""The straight line between two minima, before and after their hidden units are aligned."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from basins.caching import cached
from basins.figures import Axis, Mark, chart, labels, line, lines, points, rule, span
from basins.lesson import Action, Gesture, Preset, View
from basins.lessons.symmetries.specimen import X_AXIS
from basins.own_data import OwnData, WithTable, own_data
from basins.scene import Figure, Readout, Scene
from basins.settings import choice, count, slider
from engine.arrays import Array
from engine.feedforward import DataError, Gaussian, Network, predict
from engine.feedforward.symmetries import alignment, barrier, between, hidden_units, transform
from engine.objectives import Objective, WeightDecay
from engine.optimisers import LevenbergMarquardt, minimise
from engine.randomness import random
from engine.synthetic import noisy_sinusoid

SHARES = np.linspace(0, 1, 101)
MOVES = {"both": "Swaps and flips", "swaps": "Swaps only", "flips": "Flips only"}
WAYS = (("As trained", "rival", "dash", "square"), ("Aligned", "fit", "solid", "circle"))
Y_AXIS = Axis("Output y", (-1.5, 1.5))
ENDS = {0.0: "A", 1.0: "B"}


@dataclass(frozen=True)
class Walk(WithTable):
    share: float = slider(
        "Position s, from A to B", 0.5, 0, 1, "How far along both lines to stand.", step=0.005
    )
    hidden: int = count("Hidden units", 4, 1, 10, "The number of tanh units.")
    moves: str = choice("Align by", "both", MOVES, "The symmetries that may be applied to B.")
    decay: float = slider(
        "Weight decay λ", 0.003, 1e-4, 1, "It keeps the minima at finite weights.", log=True
    )


@dataclass(frozen=True, eq=False)
class Pair:
    network: Network
    objective: Objective
    start: Array  # minimum A
    ends: Array  # minimum B as trained, and aligned with A
    errors: Array  # along the line to each of those

    def measures(self) -> dict[str, float]:
        apart = np.linalg.norm(self.ends - self.start, axis=1)
        return {
            "barrier": barrier(self.errors[0]),
            "aligned_barrier": barrier(self.errors[1]),
            "apart": apart[0],
            "aligned_apart": apart[1],
        }


def two_minima(x: Array, t: Array, hidden: int, decay: float, moves: str, seed: int) -> Pair:
    network = Network.dense(1, hidden, 1)
    objective = DataError(network, Gaussian(), x, t) + WeightDecay(decay)
    starts = network.initial_weights(random(seed, "starts"), (2,), scale=2)
    a, b = (minimise(objective, LevenbergMarquardt(), w, 150, tolerance=1e-4).final for w in starts)
    symmetry = alignment(network, b, a, swaps=moves != "flips", flips=moves != "swaps")
    ends = np.array([b, transform(network, b, symmetry)])
    return Pair(network, objective, a, ends, objective.value(between(a, ends[:, None], SHARES)))


def reproduce(
    x: Array, t: Array, hidden: int, decay: float, moves: str, seed: int
) -> dict[str, float]:
    return two_minima(x, t, hidden, decay, moves, seed).measures()


def data(settings: Walk) -> tuple[Array, Array, OwnData | None]:
    if own := own_data(settings, most=150):
        return own.x[:, 0], own.t, own
    return *noisy_sinusoid(40, 0.1, random(settings.seed, "data")), None


def script(settings: Walk) -> partial[dict[str, float]]:
    x, t, _ = data(settings)
    return partial(reproduce, x, t, settings.hidden, settings.decay, settings.moves, settings.seed)


@cached
def _trained(settings: Walk) -> Pair:
    return two_minima(*script(settings).args)


def scene(settings: Walk) -> Scene:
    pair = _trained(replace(settings, share=0, hide=()))
    here, found = between(pair.start, pair.ends, np.array(settings.share)), pair.measures()
    return Scene(
        figures={
            "barrier": _profile(pair, settings.share, pair.objective.value(here)),
            "function": _functions(settings, pair, here),
            "trained": _units(pair, 0, settings.share),
            "aligned": _units(pair, 1, settings.share),
        },
        layout="barrier function function / barrier trained aligned",
        columns=(2.1, 1, 1),
        rows=(1.3, 1),
        readouts={
            name: Readout(label, found[name], decimals=2, colour=colour)
            for name, label, colour in (
                ("barrier", "Barrier, as trained", "rival"),
                ("aligned_barrier", "Barrier, aligned", "fit"),
                ("apart", "A to B, as trained", "rival"),
                ("aligned_apart", "A to B, aligned", "fit"),
            )
        },
        message=_message(found),
        results={"line": {"s": SHARES, "as_trained": pair.errors[0], "aligned": pair.errors[1]}},
        data=data(settings)[2],
    )


def _profile(pair: Pair, share: float, errors_here: Array) -> Figure:
    top = span(pair.errors, 0, pad=0.08)[1]
    marks = [rule(x=share, colour="focus", dash="solid")]
    for errors, error, (name, colour, dash, symbol) in zip(
        pair.errors, errors_here, WAYS, strict=True
    ):
        marks += [
            line(SHARES, errors, name, colour, width=4, dash=dash),
            points(share, error, name, colour, size=15, symbol=symbol),
        ]
    marks.append(
        labels([0, 1], pair.errors[0, [0, -1]] + 0.05 * top, ["A", "B"], position="top center")
    )
    across = Axis("Position s between two trained networks", (-0.04, 1.04))
    return chart("The error along the line", across, Axis("Error", (-0.04 * top, top)), marks)


def _functions(settings: Walk, pair: Pair, here: Array) -> Figure:
    x, t, own = data(settings)
    across, up = (own.inputs[0].axis(), own.target.axis(0.3)) if own else (X_AXIS, Y_AXIS)
    grid = np.linspace(*across.limits, 81)
    # Room for every function on the way, so that the axis stays still during the walk.
    on_the_way = predict(pair.network, between(pair.start, pair.ends[0], SHARES[::10]), grid)
    up = replace(up, limits=span(on_the_way, up.limits, pad=0.02))
    marks: list[Mark] = [points(x, t, "Data", size=7)]
    if own:
        held = own.held_x[:, 0], own.held_t
        marks.insert(0, points(*held, "Held out", "truth", size=6, symbol="diamond-open"))
    for y, (name, colour, dash, _) in zip(predict(pair.network, here, grid), WAYS, strict=True):
        marks.append(line(grid, y[:, 0], name, colour, width=3.5, dash=dash))
    return chart(f"The function at s = {settings.share:g}", across, up, marks)


def _units(pair: Pair, way: int, share: float) -> Figure:
    """Each hidden unit's input weight, on its way from A to B."""
    name, colour, _, symbol = WAYS[way]
    slopes = hidden_units(pair.network, np.array([pair.start, *pair.ends]))[..., 1]
    start, end, reach = slopes[0], slopes[1 + way], span(np.abs(slopes), 0, pad=0.1)[1]
    now = between(start, end, np.array(share))
    return chart(
        f"Units, {name.lower()}",
        Axis("", (-0.06, 1.06), ticks=ENDS),
        Axis("Input weight", (-reach, reach)),
        [
            lines([0, 1], np.column_stack([start, end]), name, colour, width=2.5),
            points(np.full(len(now), share), now, name, colour, size=10, symbol=symbol),
        ],
        legend=False,
    )


def _message(found: dict[str, float]) -> str:
    before, after = found["barrier"], found["aligned_barrier"]
    if before < 0.01:
        return (
            "These two runs happen to have no barrier between them. Try a new seed, or more units."
        )
    if found["aligned_apart"] < 0.02 * found["apart"]:
        return (
            "Between two good fits lies a bad one, made by blending units that do different jobs. "
            "Once its units are aligned, B turns out to be A: they were copies of one minimum."
        )
    if after < 0.25 * before:
        return (
            f"Between two good fits lies a bad one. Aligning B's units with A's lowers the barrier from "
            f"{before:.3g} to {after:.2f}, although the two are not exact copies of one minimum."
        )
    return (
        "A barrier remains after aligning. No symmetry that was allowed brings B close to A, so the "
        "line still blends units that do different jobs."
    )


def _walk(settings: Walk, gesture: Gesture) -> Walk:
    return replace(settings, share=round(float(np.clip(gesture.end[0], 0, 1)), 3))


VIEW = View(
    name="barrier",
    title="Between two minima",
    settings=Walk,
    scene=scene,
    script=script,
    main=("share", "hidden", "moves", "decay"),
    gestures={"barrier": Action("Drag to walk", _walk)},
    presets=(
        Preset(
            "One minimum in disguise",
            "With three units, two runs usually find copies of the same minimum. Then aligning puts B "
            "on top of A, and nothing is left of the barrier.",
            Walk(hidden=3),
        ),
        Preset(
            "Units to spare",
            "Ten units have over three billion arrangements, but the nearest is found without trying "
            "them. The tangle comes undone, and usually the barrier goes with it.",
            Walk(hidden=10),
        ),
        Preset(
            "Failure: swaps without flips",
            "Swapping cannot match a unit with its own negative. Such a pair blends into a unit that "
            "does nothing, so a barrier usually remains.",
            Walk(hidden=3, moves="swaps"),
        ),
    ),
)
