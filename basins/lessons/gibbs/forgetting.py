"""Chains from opposite starts becoming alike, and how long that takes at each temperature."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from basins.caching import cached
from basins.figures import Axis, chart, heatmap, line, points, polygon, rule
from basins.frames import Frames
from basins.lesson import Preset, View
from basins.lessons.gibbs.machine import (
    AFTER,
    Machine,
    arguments,
    model_of,
    state_name,
    temperature_slider,
)
from basins.scene import Figure, Readout, Scene, Timeline
from basins.settings import count
from engine.arrays import Array
from engine.randomness import random
from engine.spins import SpinModel, Spins, all_states, boltzmann_distribution, run, state_index
from engine.spins.transitions import after_sweeps, mixing_time, sweep_matrix

CHAINS, DRAWN = 100, 20  # from each start
TEMPERATURES = np.geomspace(0.1, 10, 21)
LONGEST = 1e9


@dataclass(frozen=True)
class Forgetting(Machine):
    temperature: float = temperature_slider(0.45)
    sweeps: int = count("Sweeps", 200, 10, 400, "How long the chains are followed.", log=True)


def opposite_starts(model: SpinModel) -> Spins:
    """The state of lowest energy, and the one with every unit the other way."""
    states = all_states(model.size)
    deepest = states[model.energy(states).argmin()]
    return np.stack([deepest, -deepest])


def sweeps_to_forget(model: SpinModel, temperature: float) -> float:
    return mixing_time(sweep_matrix(model, temperature), boltzmann_distribution(model, temperature))


def reproduce(couplings: Array, biases: Array, temperature: float) -> dict[str, float]:
    return {"mixing_time": sweeps_to_forget(SpinModel(couplings, biases), temperature)}


@cached
def _at_every_temperature(machine: Machine) -> Array:
    model = model_of(machine)
    return np.array([sweeps_to_forget(model, temperature) for temperature in TEMPERATURES])


def scene(settings: Forgetting) -> Scene:
    model, temperature = model_of(settings), settings.temperature
    starts, sweeps = opposite_starts(model), np.arange(settings.sweeps + 1)
    chains = run(
        model,
        np.repeat(starts[:, None], CHAINS, axis=1),
        np.full(settings.sweeps, temperature),
        random(settings.seed, "chains"),
        shuffle=False,
    )
    likeness = (all_states(model.size) == starts[0]).mean(axis=1)  # of each state to the deepest
    seen = likeness[state_index(chains.states)]  # (sweeps, starts, chains)
    certain = np.eye(len(likeness))[state_index(starts)]
    laws = after_sweeps(sweep_matrix(model, temperature), certain, sweeps)
    settled = boltzmann_distribution(model, temperature) @ likeness
    needed = sweeps_to_forget(model, temperature)
    names = [state_name(start, settings.coding) for start in starts]
    means, growing = seen.mean(axis=2), Frames(sweeps)
    sweep_axis = Axis("Sweeps", (0, settings.sweeps), follow=True)
    averages = [
        rule(colour="truth", y=settled, width=1.5),
        line(sweeps, means[:, 0], f"From {names[0]}", upto=growing),
        line(sweeps, means[:, 1], f"From {names[1]}", "rival", upto=growing),
        *(line(sweeps, exact, "Exact", "truth", dash="dash") for exact in (laws @ likeness).T),
    ]
    return Scene(
        figures={
            "chains": _chains(seen, names, sweep_axis),
            "averages": chart(
                f"The mean of {CHAINS} chains",
                sweep_axis,
                Axis(f"Like {names[0]}", (-0.03, 1.03)),
                averages,
            ),
            "time": _time(settings, needed),
        },
        layout="chains chains / averages time",
        columns=(1.3, 1),
        readouts={
            "mixing_time": Readout(
                "Sweeps to forget", needed if needed < np.inf else "over 10⁹", colour="truth"
            ),
            "apart": Readout(
                "The two means differ by", Frames(means[:, 0] - means[:, 1]), decimals=2
            ),
        },
        message=_message(needed, settings.sweeps),
        timeline=Timeline("Sweep", sweeps),
        results={"means": {"sweep": sweeps, "deepest": means[:, 0], "opposite": means[:, 1]}},
    )


def _chains(seen: Array, names: list[str], sweep_axis: Axis) -> Figure:
    rows, sweeps = seen[:, ::-1, :DRAWN].reshape(len(seen), -1).T, np.arange(len(seen), dtype=float)
    edge = sweeps[:, None] + 0.5
    curtain = Frames(np.where([True, True, False, False], edge, len(seen)), glide=True)
    ticks = {0.5 * DRAWN: f"from {names[1]}", 1.5 * DRAWN: f"from {names[0]}"}
    return chart(
        "Each row is a chain",
        Axis("", sweep_axis.limits, follow=True),
        Axis("", (0, 2 * DRAWN), ticks=ticks),
        [
            heatmap(
                sweeps,
                np.linspace(0.5, 2 * DRAWN - 0.5, 2 * DRAWN),
                rows,
                "Its state is like",
                "signed",
                (0, 1),
                ends=(names[1], names[0]),
                smooth=False,
            ),
            polygon(curtain, [0, 2 * DRAWN, 2 * DRAWN, 0], colour="paper"),
            rule(colour="ink", y=DRAWN, dash="solid"),
        ],
    )


def _time(settings: Forgetting, needed: float) -> Figure:
    machine = Machine(
        seed=settings.seed, machine=settings.machine, size=settings.size, weights=settings.weights
    )
    return chart(
        "Cold chains remember",
        Axis(
            "Temperature T", (0.09, 11), log=True, ticks={t: f"{t:g}" for t in (0.1, 0.3, 1, 3, 10)}
        ),
        Axis("Sweeps to forget", (0.4, 3 * LONGEST), log=True),
        [
            rule("This run's length", y=settings.sweeps),
            line(TEMPERATURES, _at_every_temperature(machine), colour="truth"),
            points(settings.temperature, min(needed, LONGEST), "Now", "focus", size=15),
        ],
    )


def _message(needed: float, sweeps: int) -> str:
    if needed <= sweeps:
        return (
            f"By sweep {needed:.0f} a chain's state says little about where it began. "
            "Cool the machine, and the stripes lengthen: leaving a valley takes a run of unlikely tosses."
        )
    wait = f"{needed:,.0f}" if needed < np.inf else "over a billion"
    return (
        f"Forgetting the worst start takes {wait} sweeps, and this run has {sweeps}. "
        "The wait grows like exp(barrier / T), which is why annealing starts hot."
    )


VIEW = View(
    name="forgetting",
    title="Forgetting",
    settings=Forgetting,
    scene=scene,
    main=("temperature", "sweeps", "machine", "size"),
    after=AFTER,
    script=lambda settings: partial(reproduce, **arguments(settings)),
    presets=(
        Preset(
            "Warm: forgotten at once",
            "Within a few sweeps the upper and lower chains cannot be told apart. Samples are almost "
            "independent, but they come from a flatter distribution.",
            Forgetting(temperature=2, sweeps=30),
        ),
        Preset(
            "Failure: frozen apart",
            "The two starts are equally deep valleys, and crossing takes thousands of sweeps. "
            "Each chain looks settled. Only comparing chains from different starts shows that none is.",
            Forgetting(machine="agree", temperature=0.3),
        ),
    ),
)
