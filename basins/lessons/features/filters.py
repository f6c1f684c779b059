"""Each hidden unit's weights, forming as the machine learns."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from basins.caching import cached
from basins.figures import images
from basins.frames import Frames
from basins.lesson import Action, Gesture, Preset, View
from basins.lessons.features.machines import (
    History,
    Recipe,
    Trained,
    as_images,
    finished,
    history,
    pixels,
)
from basins.scene import Readout, Scene, Timeline
from basins.settings import count
from engine.arrays import Array
from engine.spins.restricted import RestrictedMachine

TESTED = 150


@dataclass(frozen=True)
class Filters(Trained):
    unit: int = count("Unit on show", 1, 1, 64, "Past the last unit, the count starts again.")


def reconstruction_error(machine: RestrictedMachine, v: Array) -> float:
    return float(np.sqrt(np.mean((machine.visible_mean(machine.hidden_mean(v)) - v) ** 2)))


def _responses(machine: RestrictedMachine) -> tuple[float, Array]:
    v = pixels(bool(machine.sigma))[1][:TESTED]
    return reconstruction_error(machine, v), machine.hidden_field(v).T


@cached
def _stacked(run: History) -> tuple[Array, Array, Array]:
    """At every snapshot: the filters, the error, and each unit's field for each test digit."""
    errors, fields = map(np.array, zip(*map(_responses, run.machines), strict=True))
    return as_images(np.array([machine.weights.T for machine in run.machines])), errors, fields


def scene(settings: Filters) -> Iterator[Scene]:
    unit, test = (settings.unit - 1) % settings.hidden, as_images(pixels(settings.gaussian)[1])
    for run in history(settings.chosen()):
        filters, errors, fields = _stacked(run)
        top = max(0.1, float(np.sqrt(np.mean(filters[-1] ** 2)) * 3))
        ranked, limits = np.argsort(fields[:, unit]), (-top, top)
        yield Scene(
            figures={
                "filters": images(
                    "Every hidden unit's weights",
                    Frames(filters, glide=True),
                    "signed",
                    limits,
                    name="Wants",
                    ends=("paper", "ink"),
                    framed=unit,
                ),
                "unit": images(
                    f"Unit {unit + 1}", Frames(filters[:, unit], glide=True), "signed", limits
                ),
                "liked": images(
                    "Digits that it likes most", Frames(test[ranked[:, :-6:-1]]), limits=(0, 1)
                ),
                "disliked": images(
                    "Digits that it likes least", Frames(test[ranked[:, :5]]), limits=(0, 1)
                ),
            },
            layout="filters unit / filters liked / filters disliked",
            columns=(1.25, 1),
            rows=(2.1, 1, 1),
            readouts={
                "error": Readout("Rebuilt pixels, RMS error", Frames(errors), decimals=3),
                "active": Readout(
                    f"Digits that turn {unit + 1} on",
                    Frames((fields[:, unit] > 0).mean(axis=1)),
                    percent=True,
                    colour="focus",
                ),
            },
            message="No unit stands for a whole digit. Each looks for ink in one place and paper in "
            "another, and a digit is the choice of units that are on. Press Play to see them form.",
            timeline=Timeline("Update", np.array(run.stops)),
            progress=run.progress,
            results={"filters": {f"unit_{j + 1}": w.ravel() for j, w in enumerate(filters[-1])}},
        )


def pick(settings: Filters, gesture: Gesture) -> Filters:
    return replace(settings, unit=(gesture.handle or 0) % settings.hidden + 1)


def reproduce(**recipe: Any) -> dict[str, float]:
    return {"error": _responses(finished(Recipe(**recipe)))[0]}


def script(settings: Filters) -> partial[Any]:
    return partial(reproduce, **settings.chosen()._asdict())


VIEW = View(
    name="filters",
    title="Filters",
    settings=Filters,
    scene=scene,
    script=script,
    main=("unit", "hidden", "rule", "steps", "pixels"),
    gestures={"filters": Action("Click one", pick)},
    presets=(
        Preset(
            "Gaussian–Bernoulli",
            "Real grey levels in, binary features out. Each unit that is on adds its filter to the "
            "image, and Gaussian noise of width σ covers what is left.",
            Filters(pixels="gaussian"),
        ),
        Preset(
            "Four hidden units",
            "With so few units each must cover the whole image, and sets one group of digits against "
            "another. Sixteen states cannot rebuild a digit well.",
            Filters(hidden=4),
        ),
        Preset(
            "Failure: σ explains everything",
            "With σ = 1 the noise alone is wider than the digits' whole spread. There is nothing left "
            "for the hidden units to explain, so their weights stay near zero.",
            Filters(pixels="gaussian", sigma=1),
        ),
    ),
)
