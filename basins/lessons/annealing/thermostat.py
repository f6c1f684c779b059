"""The lecturer is the thermostat: the machine runs on while the temperature is moved by hand.

The settings hold a window of the run: the state at its first sweep, and the moves since. Playing on
slides the window, so a run of any length costs the same and its link stays short.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from basins import theme
from basins.figures import Axis, chart, images, line, points
from basins.frames import Frames
from basins.lesson import Action, Gesture, Preset, View
from basins.lessons.annealing.cooling import (
    HOTTEST,
    MELTING,
    Started,
    from_cue,
    from_mixture,
    melting_lines,
    sigmoid_chart,
    start_of,
)
from basins.lessons.hopfield.memories import SPIN_KEYS, UNITS, square, stored
from basins.scene import Figure, Readout, Scene, Timeline
from basins.settings import Rows, cells, picked, rows, slider
from engine.arrays import Array, Integers
from engine.randomness import random
from engine.spins import SpinModel, Spins, run
from engine.spins.annealing import flip_probability
from engine.spins.recall import overlaps
from engine.spins.storage import store

WINDOW, SLIDE, SWEEPS_A_SECOND = 400, 100, 30
LAST_SWEEP = 10**7
AT_FIRST = 0.1
MOST_TRACED = 5


@dataclass(frozen=True)
class Thermostat(Started):
    temperature: float = slider(
        "Temperature", AT_FIRST, 0, HOTTEST, "Takes effect from the sweep on show.", step=0.01
    )
    moves: Rows | None = rows(
        "Thermostat moves", ((0, LAST_SWEEP), (0, HOTTEST)), WINDOW + 1, "Each is a sweep and a T."
    )
    origin: int = picked("First sweep", 0, 0, LAST_SWEEP - WINDOW, "Where the window begins.")
    reached: bytes | None = cells("State at the first sweep", UNITS, 2, "Saved as the run goes on.")


def temperatures_of(settings: Thermostat) -> Array:
    """T from each sweep of the window to the next. The last move is to where the slider stands."""
    T = np.full(WINDOW + 1, AT_FIRST)
    *earlier, (latest, _) = sorted(settings.moves or [(0.0, 0.0)])
    for sweep, temperature in [*earlier, (latest, settings.temperature)]:
        T[max(0, int(sweep) - settings.origin) :] = temperature
    return T


def evolve(model: SpinModel, start: Spins, T: Array, origin: int, seed: int) -> Spins:
    """Each stretch has its own noise, so sliding the window does not change what it still shows."""
    states = [start[None]]
    for first in range(0, len(T), SLIDE):
        rng = random(seed, f"from sweep {origin + first}")
        states.append(run(model, states[-1][-1], T[first : first + SLIDE], rng).states[1:])
    return np.concatenate(states)


def _first_state(settings: Thermostat) -> Spins:
    if settings.reached is None:
        return start_of(settings)
    return 2 * np.frombuffer(settings.reached, np.int8) - 1


def scene(settings: Thermostat) -> Scene:
    memory, T = stored(settings), temperatures_of(settings)
    states = evolve(memory.model, _first_state(settings), T[:-1], settings.origin, settings.seed)
    m, sweeps = overlaps(states, memory.patterns), settings.origin + np.arange(WINDOW + 1)
    axis, upto = (
        Axis("Sweep", (sweeps[0] - 6, sweeps[-1] + 6), follow=True),
        Frames(sweeps - sweeps[0]),
    )
    nearest = np.abs(m).argmax(axis=1)
    return Scene(
        figures={
            "state": images("The Boltzmann machine", square(Frames(states)), keys=SPIN_KEYS),
            "overlaps": _overlaps(axis, sweeps, m, memory.names, upto),
            "temperature": chart(
                "Temperature",
                axis,
                Axis("", (-0.03, HOTTEST + 0.03)),
                [
                    *melting_lines(settings),
                    line(sweeps, T, upto=upto),
                    points(Frames(sweeps, glide=True), Frames(T), colour="focus", size=13),
                ],
            ),
            "sigmoid": sigmoid_chart(T),
        },
        layout="state overlaps overlaps / state temperature sigmoid",
        columns=(1.6, 1.35, 1),
        timeline=Timeline(
            "Sweep",
            sweeps,
            WINDOW / SWEEPS_A_SECOND,
            "start",
            first=settings.origin,
            open_ended=sweeps[-1] + SLIDE <= LAST_SWEEP,
        ),
        readouts={
            "temperature": Readout("Temperature", Frames(T), decimals=2),
            "uphill": Readout("Chance of ΔE = +1", Frames(flip_probability(1, T)), percent=True),
            "energy": Readout("Energy", Frames(memory.model.energy(states)), decimals=1),
            "nearest": Readout("Nearest memory", Frames(memory.names, at=nearest)),
            "overlap": Readout("Overlap with it", Frames(m[upto.values, nearest]), decimals=2),
        },
        message=Frames(ADVICE, at=np.append(0, 1 + np.digitize(T[1:], [MELTING, 1]))),
    )


ADVICE = [
    "Press Play, then move the temperature while it runs. Can you turn the mixture into one memory?",
    "Cool: the colder it is, the longer the state stays in whatever valley it is in, good or bad.",
    "Warm: under Hebb's rule, too hot for a mixture but not for a memory. Cool when one has won.",
    "Hot: under Hebb's rule nothing is stable. Cool it, and any memory or inverse may form.",
]


def _overlaps(axis: Axis, sweeps: Integers, m: Array, names: list[str], upto: Frames) -> Figure:
    marks = []
    for mu, name in enumerate(names[:MOST_TRACED]):
        colour, now = theme.SERIES[mu], Frames(m[:, mu], glide=True)
        marks += [
            line(sweeps, m[:, mu], colour=colour, width=2, upto=upto),
            points(
                Frames(sweeps, glide=True), now, name, colour, size=13, symbol=theme.SYMBOLS[mu]
            ),
        ]
    title = "Overlaps" if len(names) <= MOST_TRACED else f"The first {MOST_TRACED} overlaps"
    return chart(title, replace(axis, title=""), Axis("m", (-1.1, 1.1)), marks)


def _moved(settings: Thermostat, gesture: Gesture) -> Thermostat:
    """A move made after rewinding replaces the moves that came later."""
    now = min(max(gesture.frame, settings.origin), settings.origin + WINDOW)
    kept = [move for move in settings.moves or () if move[0] < now]
    return replace(settings, moves=(*kept, (now, settings.temperature)))


def _slid(settings: Thermostat, gesture: Gesture) -> Thermostat:
    origin = settings.origin + SLIDE
    if gesture.frame < origin:
        return settings
    T = temperatures_of(settings)
    model = stored(settings).model
    state = evolve(model, _first_state(settings), T[:SLIDE], settings.origin, settings.seed)[-1]
    later = [move for move in settings.moves or () if move[0] > origin]
    moves = ((origin, float(T[SLIDE])), *later)
    return replace(settings, origin=origin, reached=(state > 0).tobytes(), moves=moves)


def _restarted(settings: Thermostat, _: Gesture) -> Thermostat:
    return replace(settings, origin=0, reached=None, moves=((0, settings.temperature),))


def _restarted_cold(settings: Thermostat, _: Gesture) -> Thermostat:
    return replace(settings, origin=0, reached=None, moves=None, temperature=AT_FIRST)


def reproduce(
    patterns: Spins, learning: str, start: Spins, T: Array, origin: int, seed: int
) -> dict[str, float]:
    model = store(patterns, learning)
    return {"energy": float(model.energy(evolve(model, start, T, origin, seed)[-1]))}


def _script(settings: Thermostat) -> partial[dict[str, float]]:
    network = (stored(settings).patterns, settings.rule)
    T = temperatures_of(settings)[:-1]
    return partial(reproduce, *network, _first_state(settings), T, settings.origin, settings.seed)


VIEW = View(
    name="thermostat",
    title="Thermostat",
    settings=Thermostat,
    scene=scene,
    script=_script,
    main=("temperature", "stored", "family", "rule", "source"),
    buttons={"restart": Action("Start again, cold", _restarted_cold, replay=True)},
    after={
        "temperature": _moved,
        "noise": lambda settings, hand: _restarted(from_cue(settings, hand), hand),
        "blur": lambda settings, hand: _restarted(from_mixture(settings, hand), hand),
        **dict.fromkeys(("source", "family", "picture"), _restarted),
    },
    extend=_slid,
    presets=(
        Preset(
            "A tour: stuck, freed, melted, frozen",
            "Press Play. Cold, the mixture holds. At 0.65 one memory wins, and cooling sharpens it. At "
            "1.5 it melts, and what freezes out afterwards owes nothing to the start.",
            Thermostat(
                moves=((0, 0.1), (60, 0.65), (130, 0.1), (180, 1.5), (250, 0.7), (320, 0.1))
            ),
        ),
    ),
)
