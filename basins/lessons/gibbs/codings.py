"""One machine written for 0/1 and for ±1 units. Typing in either table converts the other."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from basins.figures import bars, chart, table
from basins.lesson import Action, Gesture, Preset, View
from basins.lessons.gibbs.machine import (
    AFTER,
    NAMES,
    Machine,
    arguments,
    model_of,
    number,
    probability_axis,
    state_axis,
    table_of,
    with_weight,
)
from basins.scene import Figure, Readout, Scene
from basins.settings import choice
from engine.arrays import Array
from engine.spins import SpinModel, all_states, boltzmann_distribution, total_variation
from engine.spins.binary import as_binary, binary_energy
from engine.spins.exact import boltzmann_law

CONVERSIONS = {"exact": "Converted", "copied": "Copied as they are", "no_two": "The 2 left out"}
MESSAGES = {
    "exact": "Put s = 2x − 1 into the energy, and W = 4J and b = 2θ − 2 ΣJ come out, with a constant left "
    "over. Type in either table: the other follows, and the two distributions stay equal.",
    "copied": "The same numbers mean another machine. A unit at 0 is silent, but a unit at −1 pushes its "
    "neighbours as hard as one at +1.",
    "no_two": "The weights are converted, but the ±1 units use σ(h/T) in place of σ(2h/T). "
    "That samples the right machine at twice the temperature.",
}


@dataclass(frozen=True)
class Codings(Machine):
    conversion: str = choice("The ±1 weights", "exact", CONVERSIONS, "The right way, or a slip.")


def spin_version(model: SpinModel, conversion: str) -> SpinModel:
    return SpinModel(*model.to_binary()) if conversion == "copied" else model


def both_laws(model: SpinModel, temperature: float, conversion: str) -> tuple[Array, Array]:
    """What the 0/1 machine samples, and what the ±1 machine does."""
    energies = binary_energy(*model.to_binary(), as_binary(all_states(model.size)))
    in_effect = 2 * temperature if conversion == "no_two" else temperature
    return (
        boltzmann_law(energies, temperature),
        boltzmann_distribution(spin_version(model, conversion), in_effect),
    )


def reproduce(
    couplings: Array, biases: Array, temperature: float, conversion: str
) -> dict[str, float]:
    binary, spin = both_laws(SpinModel(couplings, biases), temperature, conversion)
    return {"distance": float(total_variation(binary, spin))}


def scene(settings: Codings) -> Scene:
    model = model_of(settings)
    binary, spin = both_laws(model, settings.temperature, settings.conversion)
    index, colour = np.arange(len(binary)), "fit" if settings.conversion == "exact" else "rival"
    return Scene(
        figures={
            "binary": _table("0/1 units: W and b", table_of(model, "binary")),
            "spin": _table(
                "±1 units: J and θ", table_of(spin_version(model, settings.conversion), "spin")
            ),
            "laws": chart(
                "What each samples",
                state_axis(model.size, settings.coding),
                probability_axis(binary, spin),
                [
                    bars(index, binary, "0/1 units", "truth/0.4", width=0.92),
                    bars(index, spin, "±1 units", colour, width=0.45),
                ],
            ),
        },
        layout="binary spin / laws laws",
        rows=(1, 1.15),
        readouts={
            "distance": Readout(
                "Distance between them", float(total_variation(binary, spin)), decimals=3
            ),
            # With every unit off, the 0/1 energy is zero.
            "offset": Readout(
                "Constant in the energy", float(model.energy(all_states(model.size)[0]))
            ),
        },
        message=MESSAGES[settings.conversion],
        results={"states": {"state": index, "binary": binary, "spin": spin}},
    )


def _table(title: str, values: Array) -> Figure:
    size = len(values)
    cells = [
        [NAMES[i], *("" if i == j else number(w, 3) for j, w in enumerate(row)), number(row[i], 3)]
        for i, row in enumerate(values)
    ]
    editable = np.column_stack([np.zeros(size), 1 - np.eye(size), np.ones(size)]).astype(bool)
    return table(title, ["", *NAMES[:size], "Bias"], cells, editable=editable)


def _typed(coding: str, settings: Codings, gesture: Gesture) -> Codings:
    row, column = gesture.handle, gesture.column
    if row is None or not column or row >= settings.size:
        return settings
    other = column - 1 if column <= settings.size else row
    coding = "binary" if settings.conversion == "copied" else coding
    return with_weight(settings, row, other, gesture.value, coding)


VIEW = View(
    name="codings",
    title="0/1 or ±1",
    settings=Codings,
    scene=scene,
    main=("temperature", "conversion", "machine", "size"),
    gestures={name: Action("Type a weight", partial(_typed, name)) for name in ("binary", "spin")},
    after=AFTER,
    script=lambda settings: partial(reproduce, **arguments(settings, "conversion")),
    presets=(
        Preset(
            "Failure: weights copied across",
            "The 0/1 machine's numbers are given to ±1 units unchanged. The couplings are then four "
            "times too strong and the biases wrong, so the distribution is another one altogether.",
            Codings(conversion="copied"),
        ),
    ),
)
