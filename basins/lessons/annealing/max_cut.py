"""A small frustrated problem with a known optimum, where the cooling itself matters."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from basins.caching import cached, resumable
from basins.figures import Axis, Edges, Nodes, bars, chart, graph, key, labels, line, ring, rule
from basins.frames import Frames
from basins.lesson import Preset, View
from basins.lessons.annealing.batches import batch_sizes
from basins.lessons.annealing.cooling import COOLS, SCHEDULE_NAMES, Plan, temperatures_of
from basins.scene import Figure, Readout, Scene, Timeline
from basins.settings import Settings, choice, count, slider
from engine.arrays import Array
from engine.randomness import random
from engine.spins import Spins, random_spins, run
from engine.spins.annealing import anneal
from engine.spins.max_cut import Graph, best_cut, random_graph

RUNS, FINISH = 400, 6
TRIED = (0.3, 0.45, 0.6, 0.75, 0.9, 1.2)
METHODS = {"Quench": "rival", "Constant": "extra", "Slow cooling": "fit"}

Shape = tuple[int, float, int]  # nodes, edges a node, seed


@dataclass(frozen=True)
class MaxCut(Settings):
    sweeps: int = count("Length in sweeps", 150, 1, 500, "The same for every method.", log=True)
    hot: float = slider("Start temperature", 2, 0.05, 5, "Where cooling begins.", step=0.05)
    cold: float = slider("End temperature", 0.3, 0.05, 5, "Where it ends.", step=0.05, when=COOLS)
    steady: float = slider("The constant temperature", 1.2, 0.05, 5, "Its rival's.", step=0.05)
    schedule: str = choice("Schedule", "geometric", SCHEDULE_NAMES, "How T gets from start to end.")
    nodes: int = count("Nodes", 24, 6, 24, "Every split is tried, to find the best.")
    density: float = slider("Edges a node", 2.5, 1, 5, "More edges, more odd loops.", step=0.25)


@cached
def problem(shape: Shape) -> tuple[Graph, float]:
    nodes, density, seed = shape
    made = random_graph(nodes, round(nodes * density), random(seed, "graph"))
    return made, best_cut(made)


def successes(shape: Shape, plans: tuple[Plan, ...]) -> Iterator[tuple[Array, int]]:
    """For each plan, the share of runs so far that end on the optimum; and how many runs."""
    longest, done = max(plan[3] for plan in plans), 0
    hits = np.zeros(len(plans))
    for size in batch_sizes(RUNS, (longest + 3 * FINISH) * shape[0]):
        hits += [_hits(shape, plan, done, size) for plan in plans]
        done += size
        yield hits / done, done


@cached
def _hits(shape: Shape, plan: Plan, first: int, runs: int) -> int:
    """Kept for each plan, since a slider changes only one of them."""
    made, best = problem(shape)
    starts = random_spins((runs, made.size), random(shape[2], f"starts from {first}"))
    rng = random(shape[2], f"runs from {first}")
    return int((made.cut(anneal(made.model, starts, temperatures_of(plan), rng)) == best).sum())


@resumable
def _best_constant(shape: Shape, sweeps: int) -> Iterator[tuple[float, float, int]]:
    """Its temperature and share of successes, and the runs so far."""
    yield np.nan, np.nan, 0
    for shares, done in successes(shape, tuple(("constant", T, T, sweeps) for T in TRIED)):
        yield TRIED[shares.argmax()], shares.max(), done


def _plans(settings: MaxCut) -> tuple[Plan, ...]:
    """A quench stops at its first local minimum, so more sweeps would change nothing."""
    return (
        ("constant", 0, 0, 1),
        ("constant", settings.steady, settings.steady, settings.sweeps),
        (settings.schedule, settings.hot, settings.cold, settings.sweeps),
    )


def _shape(settings: MaxCut) -> Shape:
    return settings.nodes, settings.density, settings.seed


def scene(settings: MaxCut) -> Iterator[Scene]:
    shape, plans = _shape(settings), _plans(settings)
    made, best = problem(shape)
    states, T = _examples(made, plans, settings.seed)
    cuts = made.cut(states)
    example = {"graph": _diagram(made, states[-1]), "trace": _trace(cuts, best, len(made.edges))}

    def picture(shares: Array, runs: int, tuned: tuple[float, float, int]) -> Scene:
        return Scene(
            figures=example | {"odds": _odds(settings, shares, runs, *tuned[:2])},
            layout="graph trace / graph odds",
            columns=(1, 1.25),
            timeline=Timeline("Sweep", np.arange(len(T)), seconds=8),
            readouts={
                "best": Readout(f"Best cut, of {len(made.edges)} edges", best, colour="truth"),
                "cut": Readout("Cut now", Frames(cuts[-1]), colour="fit"),
                "temperature": Readout("Temperature", Frames(T), decimals=2),
                "quench": Readout("Quench finds the best", shares[0], percent=True, colour="rival"),
                "constant": Readout("Constant T finds it", shares[1], percent=True, colour="extra"),
                "cooling": Readout("Cooling finds it", shares[2], percent=True, colour="fit"),
                "tuned": Readout("The best constant T", tuned[1], percent=True, shown=False),
            },
            message=f"Split the nodes so that most edges join the two sides. Of {2 ** (made.size - 1):,} splits, "
            f"the best cuts {best:.0f}. Cooling ends on such a split in {shares[2]:.0%} of runs, a constant "
            f"T = {settings.steady:g} in {shares[1]:.0%}, and a quench in {shares[0]:.0%}.",
            progress=(runs + 2 * tuned[2]) / (3 * RUNS),
        )

    tuning = _best_constant(shape, settings.sweeps)
    tuned = next(tuning)
    for shares, runs in successes(shape, plans):
        yield picture(shares, runs, tuned)
    for tuned in tuning:
        yield picture(shares, runs, tuned)


def _examples(made: Graph, plans: tuple[Plan, ...], seed: int) -> tuple[Spins, Array]:
    """One run of each method from one start, (methods, frames, N), and the last one's T."""
    start, length = random_spins(made.size, random(seed, "start")), plans[-1][3] + FINISH + 1
    schedules = [np.pad(temperatures_of(plan), (0, length - plan[3])) for plan in plans]
    runs = [run(made.model, start, T[:-1], random(seed, "example")).states for T in schedules]
    return np.array(runs), schedules[-1]


def _diagram(made: Graph, states: Spins) -> Figure:
    """The ring is ordered by the final split, so that the two sides end up facing each other."""
    places = ring(made.size)[np.argsort(np.argsort(states[-1], kind="stable"))]
    return graph(
        "One slow cooling",
        Nodes(places, Frames(states), "ink", radius=12),
        Edges(made.edges, Frames(np.where(made.is_cut(states), 0.25, -1.0)), full=1, widest=4),
        [
            key("One side", "ink", "circle"),
            key("Other", "grid", "circle"),
            key("Cut", "fit"),
            key("Not cut", "rival"),
        ],
        equal=True,
    )


def _trace(cuts: Array, best: float, edges: int) -> Figure:
    sweeps = np.arange(cuts.shape[1])
    styles = zip(cuts, METHODS.items(), ("dash", "solid", "solid"), (3, 1.2, 2.5), strict=True)
    return chart(
        "One run of each",
        Axis("Sweep", (0, sweeps[-1]), follow=True),
        Axis("Edges cut", (0.55 * edges, best + 1.5)),
        [
            rule("Best", "truth", y=best),
            *(
                line(sweeps, cut, name, colour, dash=dash, width=width, upto=Frames(sweeps))
                for cut, (name, colour), dash, width in styles
            ),
        ],
    )


def _odds(settings: MaxCut, shares: Array, runs: int, best_T: float, best_share: float) -> Figure:
    tuned = "Best constant" + (f", {best_T:g}" if np.isfinite(best_T) else "")
    names = ("Quench", f"Constant, {settings.steady:g}", tuned.rjust(19), "Slow cooling")
    values, places = np.insert(shares, 2, best_share), -np.arange(4.0)
    colours = ("rival", "extra", "extra/0.5", "fit")
    words = [f" {value:.0%}" if np.isfinite(value) else "" for value in values]
    return chart(
        f"How many of {runs} runs end on the best cut",
        Axis("", (0, 1.12), ticks={k / 4: f"{k / 4:.0%}" for k in range(5)}),
        Axis("", (-3.6, 0.6), ticks=dict(zip(places.tolist(), names, strict=True)), follow=True),
        [
            *(bars(places[[k]], values[[k]], colour=colours[k], horizontal=True) for k in range(4)),
            labels(values, places, words, position="middle right"),
        ],
    )


def reproduce(shape: Shape, plans: tuple[Plan, ...]) -> dict[str, float]:
    *_, ((quench, constant, cooling), _) = successes(shape, plans)
    return {"best": problem(shape)[1], "quench": quench, "constant": constant, "cooling": cooling}


def _script(settings: MaxCut) -> partial[dict[str, float]]:
    return partial(reproduce, _shape(settings), _plans(settings))


VIEW = View(
    name="max_cut",
    title="Max-cut",
    settings=MaxCut,
    scene=scene,
    script=_script,
    main=("sweeps", "hot", "cold", "steady", "schedule"),
    presets=(
        Preset(
            "Failure: cooled too fast",
            "The same temperatures in four sweeps. The state freezes before it has found the deep valleys, "
            "and most of the advantage over a quench is gone.",
            MaxCut(sweeps=4),
        ),
    ),
)
