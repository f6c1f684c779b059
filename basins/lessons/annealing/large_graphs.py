"""Max-cut on thousands of nodes, where no list of states can help."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from basins.caching import cached, resumable
from basins.figures import Axis, chart, images, line, rule
from basins.frames import Frames, keyframes
from basins.lesson import Preset, View
from basins.lessons.annealing.batches import FIRST_UPDATES
from basins.lessons.annealing.cooling import COOLS, SCHEDULE_NAMES, Plan, temperatures_of
from basins.lessons.annealing.max_cut import METHODS
from basins.lessons.hopfield.memories import square
from basins.scene import Figure, Readout, Scene, Timeline
from basins.settings import Settings, choice, count, slider
from engine.arrays import Array, Integers
from engine.randomness import random
from engine.spins import Spins, random_spins, run
from engine.spins.glyphs import GLYPHS, resized
from engine.spins.max_cut import Graph, cut_bound, planted_torus, random_graph, signed_torus

KINDS = {"planted": "Grid with a known best", "torus": "Grid with ±1 weights", "random": "Random"}
SIDES = {"16": "256", "32": "1024", "48": "2304", "64": "4096"}
RULES = {"gibbs": "Gibbs", "metropolis": "Metropolis"}
FINISH = 15  # sweeps at T = 0, after the schedule
CELLS_SENT = 60_000  # of each method's pictures
UNIT = "In units of a node's typical field."

Shape = tuple[str, int, int, int]  # kind, side, degree, seed


@dataclass(frozen=True)
class LargeGraphs(Settings):
    hot: float = slider("Start temperature", 0.8, 0.02, 2, UNIT, step=0.02)
    cold: float = slider("End temperature", 0.2, 0.02, 2, UNIT, step=0.02, when=COOLS)
    sweeps: int = count("Length in sweeps", 270, 5, 5000, "The same for every method.", log=True)
    kind: str = choice("Graph", "planted", KINDS, "The last two resemble Gset's G11 and G1.")
    side: str = choice("Nodes", "32", SIDES, "The work grows with the number of edges.")
    steady: float = slider("The constant temperature", 0.4, 0.02, 2, UNIT, step=0.02)
    schedule: str = choice("Schedule", "geometric", SCHEDULE_NAMES, "How T gets from start to end.")
    rule: str = choice(
        "Update rule", "gibbs", RULES, "Both sample the same law. Metropolis flips more often."
    )
    degree: int = count("Mean degree", 10, 3, 48, "Edges at a node.", when={"kind": "random"})


@cached
def problem(shape: Shape) -> tuple[Graph, float]:
    """The graph, and its best cut if that is known, or else a bound on it."""
    kind, side, degree, seed = shape
    rng = random(seed, "graph")
    if kind == "planted":
        picture = resized(GLYPHS["icons"]["cat"], side)
        made = planted_torus(picture, rng)
        return made, float(made.cut(picture.ravel()))
    made = (
        signed_torus(side, rng)
        if kind == "torus"
        else random_graph(side**2, side**2 * degree // 2, rng)
    )
    return made, cut_bound(made)


@resumable
def history(shape: Shape, plan: Plan, metropolis: bool) -> Iterator[tuple[Array, Spins]]:
    """The cut after every sweep so far, and the states after evenly spread ones."""
    made, seed = problem(shape)[0], shape[3]
    T = np.pad(made.typical_field * temperatures_of(plan), (0, FINISH))
    kept = _kept(len(T), shape)
    s, rng = random_spins(made.size, random(seed, "start")), random(seed, "heat")
    cuts, states, stretch = made.cut(s[None]), s[None], FIRST_UPDATES // made.size
    for first in range(0, len(T), stretch):
        ran = run(made.model, s, T[first : first + stretch], rng, metropolis=metropolis)
        wanted = kept[(kept > first) & (kept <= first + stretch)] - first
        cuts = np.append(cuts, made.cut_at(ran.energies[1:]))
        states, s = np.vstack([states, ran.states[wanted]]), ran.final
        yield cuts, states


def _kept(sweeps: int, shape: Shape) -> Integers:
    """Two-tone pictures pack into fewer bytes, so more of them can be sent."""
    pictures = CELLS_SENT * (3 if shape[0] == "planted" else 1) // shape[1] ** 2
    return np.unique(np.linspace(0, sweeps, pictures).round().astype(int))


def _shape(settings: LargeGraphs) -> Shape:
    return settings.kind, int(settings.side), settings.degree, settings.seed


def _plans(settings: LargeGraphs) -> tuple[Plan, ...]:
    return (
        ("constant", 0, 0, FINISH),
        ("constant", settings.steady, settings.steady, settings.sweeps),
        (settings.schedule, settings.hot, settings.cold, settings.sweeps),
    )


def scene(settings: LargeGraphs) -> Iterator[Scene]:
    runs = [
        history(_shape(settings), plan, settings.rule == "metropolis") for plan in _plans(settings)
    ]
    latest = [next(ran) for ran in runs]
    while True:
        yield _picture(settings, latest)
        newer = [next(ran, None) for ran in runs]
        if not any(newer):
            return
        latest = [new or old for new, old in zip(newer, latest, strict=True)]


def _picture(settings: LargeGraphs, latest: list[tuple[Array, Spins]]) -> Scene:
    made, best = problem(_shape(settings))
    total, exact = settings.sweeps + FINISH, settings.kind == "planted"
    reached = min(len(cuts) for cuts, _ in latest[1:]) - 1
    sweeps = keyframes(reached, 240)
    cuts = [cut[np.minimum(sweeps, len(cut) - 1)] for cut, _ in latest]
    if reached == total:
        cuts[0][-1] = latest[0][0][-1]
    figures, readouts = {}, {}
    for name, (title, colour), (_, states), cut, length in zip(
        ("quench", "constant", "cooling"),
        METHODS.items(),
        latest,
        cuts,
        (2 * FINISH, total, total),
        strict=True,
    ):
        at = np.searchsorted(_kept(length, _shape(settings)), sweeps, side="right") - 1
        at[-1] = len(states) - 1
        figures[name] = _sides(title, made, states, at, None if exact else latest[0][1][-1])
        readouts[name] = Readout(title, Frames(cut), decimals=0, colour=colour)
    quench, constant, cooling = (cut[-1] for cut in cuts)
    limit = "Best possible" if exact else "No cut exceeds"
    return Scene(
        figures=figures | {"trace": _trace(sweeps, cuts, total, best, exact=exact)},
        layout="quench constant cooling / trace trace trace",
        rows=(1.25, 1),
        timeline=Timeline("Sweep", sweeps, seconds=8),
        readouts={
            "edges": Readout("Edges", len(made.edges)),
            "field": Readout("Typical field", made.typical_field),
            "best": Readout(limit, np.floor(best + 1e-6), decimals=0, colour="truth"),
            **readouts,
        },
        message=f"Cooling scores {_whole(cooling)}, a constant temperature {_whole(constant)}, "
        f"and a quench {_whole(quench)}. "
        + (
            "The weights, of both signs, were built so that the best split is a cat or its inverse. "
            "Patches that disagree about which is which leave walls."
            if exact
            else "The best cut of this graph is not known. The bound comes from an eigenvalue, and is loose."
        ),
        progress=reached / total,
        results={"cuts": {"sweep": sweeps, **dict(zip(readouts, cuts, strict=True))}},
    )


def _whole(cut: float) -> str:
    return str(round(cut)).replace("-", "−")


def _sides(title: str, made: Graph, states: Spins, at: Integers, quenched: Spins | None) -> Figure:
    """Without a hidden picture the sides look like noise, so each node's unmet edges are drawn.

    All methods then share the colours that span the `quenched` state.
    """
    if quenched is None:
        return images(title, square(Frames(states, at=at)))
    low = float(np.quantile(made.strain(quenched), 0.1))
    strain = square(Frames(made.strain(states), at=at))
    return images(
        title, strain, ("panel", "rival"), (low, 0.5), name="Unmet", ends=(f"{low:.0%}", "50%")
    )


def _trace(sweeps: Integers, cuts: list[Array], total: int, best: float, *, exact: bool) -> Figure:
    """The eigenvalue bound is too far above to share the axis."""
    quench, upto = cuts[0][-1], Frames(np.arange(len(sweeps)))
    top = max(1, (best - quench) * (1 if exact else 0.3), np.max(cuts) - quench)
    styles = zip(cuts, METHODS.items(), ("dash", "solid", "solid"), (3, 1.5, 3), strict=True)
    return chart(
        "How much more is cut than by the quench",
        Axis("Sweep", (0, total), follow=True),
        Axis("Weight", (-0.7 * top, 1.1 * top)),
        [
            *([rule("Best possible", "truth", y=best - quench)] if exact else []),
            *(
                line(sweeps, cut - quench, name, colour, dash=dash, width=width, upto=upto)
                for cut, (name, colour), dash, width in styles
            ),
        ],
    )


def reproduce(shape: Shape, plans: tuple[Plan, ...], metropolis: bool) -> dict[str, float]:
    readouts = {}
    for name, plan in zip(("quench", "constant", "cooling"), plans, strict=True):
        for cuts, _ in history(shape, plan, metropolis):
            readouts[name] = cuts[-1]
    return readouts


def _script(settings: LargeGraphs) -> partial[dict[str, float]]:
    return partial(reproduce, _shape(settings), _plans(settings), settings.rule == "metropolis")


VIEW = View(
    name="large_graphs",
    title="Large graphs",
    settings=LargeGraphs,
    scene=scene,
    script=_script,
    main=("hot", "cold", "sweeps", "kind", "side"),
    presets=(
        Preset(
            "A graph like Gset's G1",
            "1024 nodes with 48 edges each. Any split cuts about half of the edges, so the contest is "
            "for the last few per cent, and cooling wins it.",
            LargeGraphs(kind="random", degree=48, hot=0.58, cold=0.08, sweeps=1000),
        ),
        Preset(
            "Failure: frozen domains",
            "Four times the nodes, in the same number of sweeps. Each region finds the picture or its inverse on its "
            "own, and the walls between them freeze in. Annealing is a heuristic, not a guarantee.",
            LargeGraphs(side="64"),
        ),
    ),
)
