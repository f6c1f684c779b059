"""The Ising lattice, evolving without end while its temperature and field are moved by hand."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from basins.figures import Axis, Mark, chart, line, points, rule
from basins.frames import Frames, still
from basins.lesson import Action, Gesture, Preset, View
from basins.lessons.gibbs.history import (
    BLOCK,
    Checkpoint,
    History,
    advance,
    approach,
    remember,
    reproduce,
)
from basins.lessons.gibbs.spin_picture import (
    COLDEST,
    HOTTEST,
    STARTS,
    T_AXIS,
    Heated,
    exact_energy,
    exact_magnetisation,
    sides,
    spin_picture,
)
from basins.scene import Figure, Readout, Scene, Timeline
from basins.settings import Rows, SettingError, choice, picked, rows, slider, to_rows
from engine.arrays import Array, Integers
from engine.spins import Spins
from engine.spins.onsager import CRITICAL_TEMPERATURE, onsager_energy, onsager_magnetisation

WINDOW = 12 * BLOCK  # the sweeps sent at a time
SWEEPS_A_SECOND = 60
LAST_WINDOW = 100_000
MOST_MOVES = 600
STRONGEST = 1.0  # field
AGAINST = {"temperature": "Temperature", "field": "Field", "time": "Time"}


@dataclass(frozen=True)
class Lattice(Heated):
    field: float = slider(
        "Field θ", 0, -STRONGEST, STRONGEST, "Every spin's bias. Positive favours up.", step=0.01
    )
    side: str = choice("Lattice", "128", sides(16, 32, 64, 128, 256), "Its edges wrap round.")
    against: str = choice("Plot against", "temperature", AGAINST, "The charts' horizontal axis.")
    start: str = choice("Start", "random", STARTS, "The lattice before the first sweep.")
    moves: Rows | None = rows(
        "Moves",
        ((0, LAST_WINDOW + WINDOW), (COLDEST, HOTTEST), (-STRONGEST, STRONGEST)),
        MOST_MOVES,
        "From which sweep each temperature and field held. The last takes the sliders' values.",
    )
    first: int = picked("First sweep", 0, 0, LAST_WINDOW, "Where the stretch on show begins.")


def _whole_blocks(sweep: float) -> int:
    return int(sweep) // BLOCK * BLOCK


def history_of(settings: Lattice) -> History:
    moves = {_whole_blocks(sweep): values for sweep, *values in sorted(settings.moves or ())}
    moves[max(moves, default=0)] = [settings.temperature, settings.field]
    moves.setdefault(0, moves[min(moves)])
    ascending = tuple((sweep, *moves[sweep]) for sweep in sorted(moves))
    return History(int(settings.side), settings.start, settings.seed, ascending)


def scene(settings: Lattice) -> Iterator[Scene]:
    history, first = history_of(settings), _whole_blocks(settings.first)
    # Only a link to the middle of a run has far to go.
    for blocks, point in enumerate(approach(history, first)):
        if blocks % 16 == 4 and first - point.sweep > WINDOW:
            yield replace(_standing(settings, point), progress=point.sweep / first)
    states = []
    for _ in range(WINDOW // BLOCK):
        point, block = advance(history, point)
        remember(history, point)
        states.append(block)
    yield _standing(settings, point)
    timeline = Timeline(
        "Sweep",
        first + np.arange(1, WINDOW + 1),
        seconds=(WINDOW - 1) / SWEEPS_A_SECOND,
        first=first,
        open_ended=first < LAST_WINDOW,
    )
    yield replace(_stretch(settings, np.concatenate(states), point.trail), timeline=timeline)


def script(settings: Lattice) -> partial[dict[str, float]]:
    sweeps = _whole_blocks(settings.first) + WINDOW
    return partial(reproduce, **vars(history_of(settings)), sweeps=sweeps)


def _standing(settings: Lattice, point: Checkpoint) -> Scene:
    moving = _stretch(settings, point.state[None], point.trail)
    readouts = {
        name: replace(item, value=still(item.value)) for name, item in moving.readouts.items()
    }
    return Scene(
        still(dict(moving.figures)), readouts, still(moving.message), moving.layout, moving.columns
    )


def _stretch(settings: Lattice, states: Spins, trail: Array) -> Scene:
    """`states` are the frames that end at the last row of `trail`."""
    shown = np.arange(len(trail) - len(states), len(trail))
    _, temperature, field, energy, magnetisation = trail[shown].T
    titles = [
        f"T = {t:g}, θ = {h:g}".replace("-", "−") for t, h in zip(temperature, field, strict=True)
    ]
    unbiased = np.where(field == 0, 1, np.nan)  # Onsager's solution has no field
    return Scene(
        figures={
            "lattice": spin_picture(Frames(titles), Frames(states)),
            **_charts(settings.against, trail, shown),
        },
        layout="lattice magnetisation / lattice energy",
        columns=(1.15, 1),
        readouts={
            "magnetisation": Readout("Magnetisation m", Frames(magnetisation), 3, colour="fit"),
            "exact_magnetisation": Readout(
                "Onsager's |m|",
                Frames(unbiased * onsager_magnetisation(temperature)),
                3,
                colour="truth",
            ),
            "energy": Readout("Energy a spin", Frames(energy), 3, colour="fit"),
            "exact_energy": Readout(
                "Onsager's energy",
                Frames(unbiased * onsager_energy(temperature)),
                3,
                colour="truth",
            ),
        },
        message=_message(settings, magnetisation[-1]),
        results={
            "trail": dict(
                zip(
                    ("sweep", "temperature", "field", "energy", "magnetisation"),
                    trail.T,
                    strict=True,
                )
            )
        },
    )


def _charts(against: str, trail: Array, shown: Integers) -> dict[str, Figure]:
    sweep, temperature, field, energy, magnetisation = trail.T
    exact_m: list[Mark]
    if against == "temperature":
        across, axis, exact_m, exact_e = (
            temperature,
            T_AXIS,
            exact_magnetisation(1, -1),
            exact_energy(),
        )
    elif against == "field":
        across, axis = field, Axis("Field θ", (-1.05 * STRONGEST, 1.05 * STRONGEST))
        exact_m = exact_e = [rule(x=0, width=1.5, dash="dot")]
    else:
        # The axis turns over a page at a time, since one that crept would never be still.
        end = 400 * np.ceil(sweep[-1] / 400)
        across, axis = sweep, Axis("Sweep", (max(0, end - 1200), end), follow=True)
        unbiased = np.where(field == 0, 1, np.nan)
        order = unbiased * onsager_magnetisation(temperature)
        exact_m = [line(sweep, sign * order, "Onsager", "truth") for sign in (1, -1)]
        exact_e = [line(sweep, unbiased * onsager_energy(temperature), "Onsager", "truth")]

    def path(values: Array) -> list[Mark]:
        return [
            line(across, values, "Its path", "fit/0.7", width=2, upto=Frames(shown)),
            points(Frames(across[shown]), Frames(values[shown]), "Now", "focus", size=15),
        ]

    lowest = -2.1 - (STRONGEST if field.any() else 0)
    return {
        "magnetisation": chart(
            "Magnetisation",
            replace(axis, title=""),
            Axis("m", (-1.1, 1.1)),
            exact_m + path(magnetisation),
        ),
        "energy": chart(
            "Energy a spin",
            axis,
            Axis("E / N", (lowest, 0), follow=True),
            exact_e + path(energy),
            legend=False,
        ),
    }


def _message(settings: Lattice, magnetisation: float) -> str:
    cold = settings.temperature < CRITICAL_TEMPERATURE
    if settings.field * magnetisation < 0 and cold:
        state = (
            "Most spins still oppose the field. They turn only as islands of the other sign grow."
        )
    elif settings.field:
        state = "The field favours one sign. Onsager's solution holds only without a field."
    elif abs(settings.temperature - CRITICAL_TEMPERATURE) < 0.15:
        state = "Near T = 2.269 there are islands of every size, and the lattice is slow to settle."
    elif cold:
        state = "Below T = 2.269 domains grow, and in the end one sign wins, although the weights favour neither."
    else:
        state = (
            "Above T = 2.269 heat wins: spins agree only with those close by, and m stays near 0."
        )
    return f"{state} Press play, and move the temperature and the field while it runs."


def _just_before(settings: Lattice, frame: int) -> int:
    """A little in the past, so that even a paused lattice answers to a move."""
    sweep = _whole_blocks(frame) - BLOCK
    return min(max(_whole_blocks(settings.first), sweep), LAST_WINDOW)


def extend(settings: Lattice, gesture: Gesture) -> Lattice:
    """Slide the window on. From here the run has a past, which moving a slider no longer rewrites."""
    moves = history_of(settings).moves[-MOST_MOVES:]
    return replace(settings, moves=moves, first=_just_before(settings, gesture.frame))


def record_move(settings: Lattice, gesture: Gesture) -> Lattice:
    if settings.moves is None:
        return settings
    first = _whole_blocks(settings.first)
    # A player resting at the end stays there, and the whole stretch is run again at the new values.
    resting = gesture.frame + 1 >= first + WINDOW
    sweep = first if resting else _just_before(settings, gesture.frame)
    past = [move for move in settings.moves if move[0] < sweep]
    if len(past) >= MOST_MOVES:
        raise SettingError(f"A link can hold {MOST_MOVES} moves. Press “Start again” to make more.")
    moves = (*past, (sweep, settings.temperature, settings.field))
    return replace(settings, moves=moves, first=sweep)


def restart(settings: Lattice, _: Gesture) -> Lattice:
    return replace(settings, moves=None, first=0)


def _by_hand(temperatures: Array, fields: Array) -> Lattice:
    """An ordered lattice whose sliders were moved through these values, two blocks apart."""
    moves = to_rows(np.column_stack([2 * BLOCK * np.arange(len(fields)), temperatures, fields]), 2)
    sweep, temperature, field = moves[-1]
    return Lattice(
        temperature=temperature, field=field, start="ordered", moves=moves, first=int(sweep)
    )


# The field falls from 0.8 to −0.8, and is on its way back as the spins begin to turn.
_THERE_AND_BACK = np.abs(np.arange(-32, 25)) / 20 - 0.8

VIEW = View(
    name="lattice",
    title="Ising lattice",
    settings=Lattice,
    scene=scene,
    main=("temperature", "field", "side", "against"),
    buttons={"restart": Action("Start again", restart, replay=True)},
    after={"temperature": record_move, "field": record_move, "side": restart, "start": restart},
    extend=extend,
    script=script,
    presets=(
        Preset(
            "The critical point",
            "At T = 2.27 islands hold lakes that hold islands, at every size. Each spin sees only four "
            "neighbours, yet the agreement reaches right across the lattice.",
            Lattice(temperature=2.27, side="256", moves=((0, 2.27, 0),), first=1000),
        ),
        Preset(
            "Warming a magnet",
            "The temperature was raised slowly from an ordered start. Energy and magnetisation follow "
            "Onsager's curves, except near the critical point, where the magnetisation lags.",
            _by_hand(np.linspace(1, 3.5, 51), np.zeros(51)),
        ),
        Preset(
            "Hysteresis",
            "The field went down and came back, at T = 1.5. The spins turn only well after it has changed "
            "sign, so at zero field the lattice remembers which way it was last pushed. "
            "Rewind to see them turn.",
            replace(_by_hand(np.full(57, 1.5), _THERE_AND_BACK), against="field"),
        ),
        Preset(
            "Failure: a quench",
            "Cooled in an instant, each region picks its own sign. The energy is soon nearly right, but m "
            "is far from Onsager's ±1: a wall moves only by chance. Press play and wait.",
            Lattice(temperature=1, side="256"),
        ),
    ),
)
