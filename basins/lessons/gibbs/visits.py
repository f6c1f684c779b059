"""One chain's histogram of visited states, closing on the Boltzmann distribution or missing it."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from basins.figures import Axis, bars, chart, line, points, rule
from basins.frames import Frames
from basins.lesson import Action, Preset, View
from basins.lessons.gibbs.machine import (
    AFTER,
    DRAG_WEIGHTS,
    Machine,
    arguments,
    drag_weight,
    machine_figure,
    model_of,
    probability_axis,
    state_axis,
)
from basins.scene import Readout, Scene, Timeline
from basins.settings import choice, count
from engine.arrays import Array
from engine.randomness import random
from engine.spins import (
    SpinModel,
    Spins,
    boltzmann_distribution,
    random_spins,
    run,
    state_index,
    total_variation,
)
from engine.spins.exact import visit_shares
from engine.spins.transitions import synchronous_chain, synchronous_law

RULES = {"gibbs": "One at a time", "together": "All at once", "no_two": "±1 without the 2"}
FLOOR = 1e-3  # of the distance's axis


@dataclass(frozen=True)
class Visits(Machine):
    sweeps: int = count("Sweeps", 10_000, 10, 30_000, "A sweep updates every unit once.", log=True)
    rule: str = choice("Update", "gibbs", RULES, "Gibbs sampling, or one of two common mistakes.")


def chain(
    model: SpinModel, temperature: float, sweeps: int, rule: str, seed: int
) -> tuple[Spins, Array]:
    """The state after each sweep, and the distribution on which that rule settles."""
    start, rng = random_spins(model.size, random(seed, "start")), random(seed, "chain")
    if rule == "together":
        states = synchronous_chain(model, start, temperature, sweeps, rng)
        return states, synchronous_law(model, temperature)
    if rule == "no_two":
        temperature = 2 * temperature  # σ(h/T) is σ(2h/2T)
    states = run(model, start, np.full(sweeps, temperature), rng, shuffle=False).states[1:]
    return states, boltzmann_distribution(model, temperature)


def reproduce(
    couplings: Array, biases: Array, temperature: float, sweeps: int, rule: str, seed: int
) -> dict[str, float]:
    model = SpinModel(couplings, biases)
    exact = boltzmann_distribution(model, temperature)
    states, limit = chain(model, temperature, sweeps, rule, seed)
    return {
        "distance": total_variation(visit_shares(states, np.array([sweeps])), exact)[0],
        "lasting": float(total_variation(limit, exact)),
    }


def scene(settings: Visits) -> Scene:
    model = model_of(settings)
    exact = boltzmann_distribution(model, settings.temperature)
    states, limit = chain(
        model, settings.temperature, settings.sweeps, settings.rule, settings.seed
    )
    lengths = np.unique(np.geomspace(1, settings.sweeps, 300).round().astype(np.int64))
    shares = visit_shares(states, lengths)
    distances, lasting = total_variation(shares, exact), float(total_variation(limit, exact))
    index, now = np.arange(len(exact)), state_index(states[lengths - 1])
    height = probability_axis(exact, shares[-1])
    colour = "fit" if settings.rule == "gibbs" else "rival"
    reached = shares[np.arange(len(now)), now] + 0.05 * height.limits[1]
    histogram = [
        bars(index, exact, "Boltzmann, exact", "truth/0.4", width=0.92),
        bars(index, Frames(shares, glide=True), "Share of visits", colour, width=0.45),
        points(Frames(now), Frames(reached), "Now", "focus", size=14, symbol="triangle-down"),
    ]
    curve = np.maximum(distances, FLOOR)
    closing = [
        line(lengths, distances[0] / np.sqrt(lengths), "Slope 1/√n", "muted", width=2, dash="dot"),
        rule("Where it must end", "ink", y=lasting if lasting > FLOOR else np.nan),
        line(lengths, curve, colour=colour, upto=Frames(np.arange(len(lengths)))),
    ]
    return Scene(
        figures={
            "histogram": chart(
                "Where the chain has been",
                state_axis(model.size, settings.coding),
                height,
                histogram,
            ),
            "machine": machine_figure(
                "The machine", model, settings.coding, Frames(states[lengths - 1]), numbers=False
            ),
            "distance": chart(
                "Distance from Boltzmann",
                Axis("Sweeps n", (1, settings.sweeps), log=True, follow=True),
                Axis("Total variation", (FLOOR, 1.2), log=True),
                closing,
            ),
        },
        layout="histogram histogram / machine distance",
        columns=(1, 1.6),
        rows=(1.15, 1),
        readouts={
            "distance": Readout("Distance now", Frames(distances), decimals=3, colour=colour),
            "lasting": Readout("Distance in the long run", lasting, decimals=3),
            "seen": Readout(f"States seen, of {len(exact)}", Frames((shares > 0).sum(axis=1))),
        },
        message=_message(settings.rule, distances[-1], lasting),
        timeline=Timeline("Sweep", lengths, seconds=len(lengths) / 24),
        results={"states": {"state": index, "exact": exact, "visited": shares[-1]}},
    )


def _message(rule: str, distance: float, lasting: float) -> str:
    if rule == "together":
        return (
            "Each unit answers its neighbours' old values while they change too. That chain has a "
            f"distribution of its own, {lasting:.2f} away from Boltzmann's however long it runs."
        )
    if rule == "no_two":
        return (
            "σ(h/T) on ±1 units is the right rule for twice the temperature. The chain settles "
            f"{lasting:.2f} away from the distribution that was meant."
        )
    if distance > 0.1:
        return (
            f"{distance:.0%} of the visits are still in the wrong place. The limit is Boltzmann's at any "
            "T above zero, but a short run is noisy and a cold one seldom leaves its valley."
        )
    return (
        f"No unit ever saw more than its neighbours, yet only {distance:.1%} of the visits are in the "
        "wrong place. Four times as many sweeps would roughly halve that."
    )


VIEW = View(
    name="visits",
    title="Visits",
    settings=Visits,
    scene=scene,
    main=("temperature", "sweeps", "rule", "machine"),
    gestures={"machine": Action(DRAG_WEIGHTS, drag_weight)},
    after=AFTER,
    script=lambda settings: partial(reproduce, **arguments(settings, "sweeps", "rule", "seed")),
    presets=(
        Preset(
            "Frustration",
            "Five rivals in a ring cannot all differ from their neighbours. Ten states tie for the lowest "
            "energy, and the chain shares its time among them.",
            Visits(machine="ring", temperature=0.5),
        ),
        Preset(
            "Failure: all units at once",
            "Every unit flees its neighbours' old values, so the whole ring flips from all on to all off "
            "and back. The two worst states are among the most visited, and more sweeps do not help.",
            Visits(machine="ring", size=4, rule="together"),
        ),
        Preset(
            "Failure: the missing 2",
            "The 0/1 rule σ(field/T) is used on ±1 units. The chain converges nicely, but on the "
            "distribution for 2T: the peaks are too low and the rest too high.",
            Visits(rule="no_two", coding="spin"),
        ),
        Preset(
            "Failure: too cold",
            "All on and all off are equally likely, but every path between them climbs. The chain stays "
            "in the first that it finds, and its steady histogram looks converged while half is missing.",
            Visits(machine="agree", temperature=0.2),
        ),
    ),
)
