"""One unit's update in slow motion, with the same probability got from the joint distribution."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from basins.figures import Axis, bars, chart, labels, line, points, rule, span
from basins.frames import Frames
from basins.lesson import Action, Gesture, Preset, View
from basins.lessons.gibbs.machine import (
    AFTER,
    MOST_UNITS,
    NAMES,
    Machine,
    arguments,
    drag_weight,
    machine_figure,
    model_of,
    number,
    probability_axis,
    state_axis,
    table_of,
    touching,
    value_names,
)
from basins.scene import Figure, Readout, Scene, Timeline
from basins.settings import picked
from engine.arrays import Array
from engine.randomness import random
from engine.spins import (
    SpinModel,
    Spins,
    all_states,
    boltzmann_distribution,
    probability_up,
    state_index,
)
from engine.spins.binary import as_binary, binary_energy, binary_field, probability_on
from engine.spins.exact import both_ways, conditional_from_joint

STAGES = ("pick", "neighbours", "field", "energies", "odds", "joint", "draw", "result")
MOST_TOSSES = 999_999


@dataclass(frozen=True)
class Update(Machine):
    unit: int = picked("Unit", 4, 0, MOST_UNITS - 1, "The unit to update. Click one to pick it.")
    state: int = picked("State", 14, 0, 2**MOST_UNITS - 1, "Six binary digits, unit A first.")
    tosses: int = picked("Updates so far", 0, 0, MOST_TOSSES, "Each update has its own draw.")


@dataclass(frozen=True, eq=False)
class Step:
    model: SpinModel
    unit: int
    before: Spins
    field: float  # this and the energies are in the chosen coding
    energies: Array  # with the unit off, and on
    on: float
    draw: float

    @property
    def after(self) -> Spins:
        return both_ways(self.before, self.unit)[int(self.draw < self.on)]


def step_of(settings: Update) -> Step:
    model, unit = model_of(settings), settings.unit % settings.size
    s = all_states(MOST_UNITS)[settings.state, : model.size]
    if settings.coding == "binary":
        field = binary_field(*model.to_binary(), as_binary(s))[unit]
        energies = binary_energy(*model.to_binary(), as_binary(both_ways(s, unit)))
    else:
        field, energies = model.field(s)[unit], model.energy(both_ways(s, unit))
    draw = random(settings.seed, f"toss {settings.tosses}").random()
    return Step(model, unit, s, field, energies, float(_chance(settings, field)), draw)


def _chance(settings: Update, field: Array) -> Array:
    rule = probability_on if settings.coding == "binary" else probability_up
    return rule(field, settings.temperature)


def scene(settings: Update) -> Scene:
    step = step_of(settings)
    from_joint = conditional_from_joint(step.model, step.before, step.unit, settings.temperature)
    symbol = "y" if settings.coding == "binary" else "h"
    return Scene(
        figures={
            "machine": _machine(settings, step),
            "energies": _energies(settings, step),
            "odds": _odds(settings, step, symbol),
            "joint": _joint(settings, step),
        },
        layout="machine energies odds / machine joint joint",
        columns=(1.75, 1, 1.55),
        rows=(1.2, 1),
        readouts={
            "field": Readout(f"Field {symbol}", _from("field", step.field), decimals=2),
            "p0": Readout("p₀", _from("odds", 1 - step.on), decimals=4),
            "p1": Readout("p₁ from the field", _from("odds", step.on), decimals=4, colour="fit"),
            "p1_joint": Readout(
                "p₁ from the joint", _from("joint", from_joint), decimals=4, colour="truth"
            ),
            "draw": Readout("The draw u", _from("draw", step.draw), decimals=4, colour="focus"),
            "gap": Readout("Energy saved", step.energies[0] - step.energies[1], shown=False),
        },
        message=Frames(_narration(settings, step, symbol)),
        timeline=Timeline("", [f"{n}. {stage}" for n, stage in enumerate(STAGES, 1)], seconds=17),
    )


def _from(stage: str, value: Any) -> Frames:
    """Nothing until that stage, and the value from then on."""
    value = np.asarray(value, dtype=np.float64)
    return Frames(np.stack([np.full_like(value, np.nan)] * STAGES.index(stage) + [value]))


def _said_from(stage: str, texts: list[str]) -> Frames:
    return Frames([[""] * len(texts)] * STAGES.index(stage) + [texts])


def _neighbours(step: Step) -> list[int]:
    return np.flatnonzero(np.abs(step.model.couplings[step.unit]) > 1e-9).tolist()


def _machine(settings: Update, step: Step) -> Figure:
    lit = np.zeros((2, step.model.size))
    lit[:, step.unit], lit[1, _neighbours(step)] = 2.5, 1
    edges = touching(step.model, step.unit)
    return machine_figure(
        f"Unit {NAMES[step.unit]}",
        step.model,
        settings.coding,
        Frames(np.stack([step.before] * (len(STAGES) - 1) + [step.after])),
        lit=Frames(lit),
        lit_edges=Frames(np.stack([0 * edges, edges])),
    )


def _energies(settings: Update, step: Step) -> Figure:
    off, on = step.energies
    reach = max(1.0, abs(on - off))
    limits = span([min(off, on) - 0.4 * reach, max(off, on) + 0.5 * reach])
    ticks = dict(enumerate(value_names(settings.coding)))
    return chart(
        "Two energies",
        Axis(
            f"Unit {NAMES[step.unit]}", (-0.6, 1.6), ticks={float(k): v for k, v in ticks.items()}
        ),
        Axis("Energy", limits),
        [
            line([-0.4, 0.4], _from("energies", [off, off]), colour="muted", width=7),
            line([0.6, 1.4], _from("energies", [on, on]), width=7),
            line([0.5, 0.5], _from("energies", [off, on]), colour="ink", width=2, dash="dot"),
            labels(
                [0, 1],
                step.energies + 0.2 * reach,
                _said_from("energies", [number(off), number(on)]),
            ),
        ],
    )


def _odds(settings: Update, step: Step, symbol: str) -> Figure:
    reach = max(6 if settings.coding == "binary" else 3, np.ceil(1.4 * abs(step.field)))
    fields, width = np.linspace(-reach, reach, 201), reach / 5
    side = step.field + (0.7 if step.field < 0.3 * reach else -2.5) * width
    return chart(
        "p₁ = σ(y/T)" if settings.coding == "binary" else "p₁ = σ(2h/T)",
        Axis(f"Field {symbol}", (-reach, reach)),
        Axis("Probability", (-0.04, 1.04)),
        [
            rule(x=_from("field", step.field), width=1.5),
            bars([step.field], _from("odds", [1]), "p₀", "muted/0.4", width=width, base=step.on),
            bars([step.field], _from("odds", [step.on]), "p₁", "fit", width=width),
            line(fields, _chance(settings, fields), colour="ink"),
            points(
                step.field, _from("draw", step.draw), "Draw u", "focus", size=18, symbol="diamond"
            ),
            labels(
                side,
                step.draw,
                _said_from("draw", ["→ on" if step.draw < step.on else "→ off"]),
                position="middle right",
            ),
        ],
    )


def _joint(settings: Update, step: Step) -> Figure:
    law = boltzmann_distribution(step.model, settings.temperature)
    pair = state_index(both_ways(step.before, step.unit))
    (off, on), name = value_names(settings.coding), NAMES[step.unit]
    height = probability_axis(law)
    return chart(
        "The joint distribution, by listing every state",
        state_axis(step.model.size, settings.coding, 4),
        height,
        [
            bars(np.arange(len(law)), law, "Exact", "truth/0.35"),
            bars(
                pair[:1], _from("joint", law[pair[:1]]), f"This state with {name} = {off}", "muted"
            ),
            bars(pair[1:], _from("joint", law[pair[1:]]), f"With {name} = {on}", "fit"),
            labels(
                pair + np.array([-1, 1]) * len(law) / 40,  # the two may be side by side
                law[pair] + 0.1 * height.limits[1],
                _said_from("joint", [f"{p:.2g}" for p in law[pair]]),
            ),
        ],
    )


def _narration(settings: Update, step: Step, symbol: str) -> list[str]:
    name, binary = NAMES[step.unit], settings.coding == "binary"
    row = table_of(step.model, settings.coding)[step.unit]
    values = as_binary(step.before) if binary else step.before
    terms = [f"({number(row[j])})({number(values[j])})" for j in _neighbours(step)]
    neighbours = ", ".join(NAMES[j] for j in _neighbours(step)) or "none"
    law = boltzmann_distribution(step.model, settings.temperature)
    off, on = law[state_index(both_ways(step.before, step.unit))]
    gap = symbol if binary else f"2{symbol}"
    side, outcome = ("below", "on") if step.draw < step.on else ("above", "off")
    return [
        f"Pick unit {name}, and hold all the others still. Its own present value plays no part.",
        f"Only its neighbours matter ({neighbours}). Given them, {name} is independent of every other "
        "unit: that is the Markov property.",
        f"Its field adds up weight times value over the neighbours, and the bias: {symbol} = "
        f"{' + '.join([*terms, f'({number(row[step.unit])})'])} = {number(step.field)}.",
        f"With {name} off the energy is {number(step.energies[0])}, and with it on "
        f"{number(step.energies[1])}. Off minus on is {gap}: every other term cancels.",
        f"Only that gap sets the odds: p₁ = σ({gap}/T) = {step.on:.3f} and p₀ = {1 - step.on:.3f}.",
        f"The slow way: list all {len(law)} states, and keep the two that agree with the other units. "
        f"{on:.3g} / ({off:.3g} + {on:.3g}) is the same p₁.",
        f"Draw u evenly between 0 and 1. It is {step.draw:.3f}, which is {side} p₁.",
        f"The draw fell {side} p₁ = {step.on:.3f}, so {name} is {outcome}. The neighbours alone gave the "
        f"same p₁ as listing all {len(law)} states, which makes this a Gibbs sampler. Play shows each step.",
    ]


def reproduce(
    couplings: Array, biases: Array, temperature: float, s: Spins, unit: int
) -> dict[str, float]:
    model = SpinModel(couplings, biases)
    return {
        "p1": float(probability_up(model.field(s)[unit], temperature)),
        "p1_joint": conditional_from_joint(model, s, unit, temperature),
    }


def script(settings: Update) -> partial[dict[str, float]]:
    step = step_of(settings)
    return partial(reproduce, **arguments(settings), s=step.before, unit=step.unit)


def _holding(settings: Update, s: Spins, unit: int) -> Update:
    state = int(state_index(s)) << (MOST_UNITS - len(s))
    return replace(settings, state=state, unit=unit % len(s))


def next_update(settings: Update, _: Gesture) -> Update:
    step = step_of(settings)
    following = _holding(settings, step.after, step.unit + 1)
    return replace(following, tosses=(settings.tosses + 1) % MOST_TOSSES)


def touch(settings: Update, gesture: Gesture) -> Update:
    """A click picks a unit, and with Shift flips it. A drag changes a weight or a bias."""
    dragged = abs(gesture.end[1] - gesture.path[0, 1]) > 0.02
    if gesture.handle is None or gesture.handle >= settings.size or dragged:
        return drag_weight(settings, gesture)
    step = step_of(settings)
    if gesture.remove:
        return replace(settings, state=settings.state ^ (1 << (MOST_UNITS - 1 - gesture.handle)))
    if gesture.handle == step.unit:
        return settings
    # The units stay as they are on show.
    finished = gesture.frame >= len(STAGES) - 1
    return _holding(settings, step.after if finished else step.before, gesture.handle)


VIEW = View(
    name="update",
    title="One update",
    settings=Update,
    scene=scene,
    main=("temperature", "machine", "coding"),
    gestures={"machine": Action("Click a unit. Drag a weight up or down", touch)},
    buttons={
        "next": Action("Next unit", next_update),
        "slowly": Action("Next, slowly", next_update, replay=True),
    },
    after=AFTER,
    script=script,
    presets=(
        Preset(
            "Cold: Hopfield's rule",
            "The sigmoid has become a step, so the unit all but surely takes the value with the lower "
            "energy. At T = 0 this is Hopfield's update.",
            Update(temperature=0.1),
        ),
        Preset(
            "Hot: nearly a fair coin",
            "Heat flattens the sigmoid and the joint distribution alike. p₁ nears ½, but equals it only "
            "when the field is zero or T is infinite.",
            Update(temperature=10),
        ),
        Preset(
            "The same update with ±1 units",
            "The weights, the field and the energies all have other values, and p₁ is unchanged. Going "
            "from −1 to +1 is a step of 2, so the gap is 2h and the rule is σ(2h/T).",
            Update(coding="spin"),
        ),
    ),
)
