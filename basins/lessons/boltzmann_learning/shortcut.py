"""Unlearning on random inputs, beside the true gradient of the outputs given the inputs."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest
from typing import Any

import numpy as np

from basins.figures import Axis, bars, chart, rule
from basins.frames import Frames
from basins.lesson import Preset, View
from basins.lessons.boltzmann_learning.pictures import curve, digits, divergence_chart, pattern_axis
from basins.lessons.boltzmann_learning.training import (
    AFTER,
    Training,
    cycles_slider,
    data_of,
    machine_of,
    progress,
    rate_slider,
    recipe,
    timeline_of,
    training,
)
from basins.scene import Figure, Readout, Scene
from basins.settings import slider
from engine.arrays import Array
from engine.spins import total_variation
from engine.spins.boltzmann_learning import Divergence, Learning, second_phase
from engine.spins.boltzmann_machine import BoltzmannMachine
from engine.spins.boltzmann_tasks import with_uneven_inputs

GROUPS = ("Among the inputs", "From an input", "The rest")


@dataclass(frozen=True)
class Shortcut(Training):
    unevenness: float = slider(
        "Uneven inputs",
        6,
        1,
        20,
        "How many times commoner the first input is than the last.",
        log=True,
    )
    rate: float = rate_slider(0.5)
    cycles: int = cycles_slider(120)


def _data(settings: Shortcut) -> Array:
    return with_uneven_inputs(data_of(settings), machine_of(settings).inputs, settings.unevenness)


def reproduce(**recipe: Any) -> dict[str, float]:
    *_, run = training(**recipe)
    return {"shortcut": run.divergences[-1], "largest": np.abs(run.weights[-1]).max()}


def scene(settings: Shortcut) -> Iterator[Scene]:
    data = _data(settings)
    runs = (training(**recipe(settings, data, phase)) for phase in ("inputs", "random"))
    latest: list[Any] = [None, None]
    for news in zip_longest(*runs):
        # One of them may be further on, or finished, from an earlier visit.
        latest = [new or old for new, old in zip(news, latest, strict=True)]
        yield _compare(settings, data, *latest)


def _compare(settings: Shortcut, data: Array, proper: Learning, shortcut: Learning) -> Scene:
    machine, behind = machine_of(settings), min(proper, shortcut, key=lambda run: len(run.weights))
    cycles, timeline = timeline_of(behind)
    downhill = -Divergence(machine, data, conditional=True).gradient(shortcut.weights[cycles])
    taken = (shortcut.clamped - shortcut.free)[cycles]
    inputs, uniform = (second_phase(machine, data, phase) for phase in ("inputs", "random"))
    curves = [
        curve(proper.divergences, cycles, "On the data's inputs", "truth"),
        curve(shortcut.divergences, cycles, "On random inputs", "rival", "dash"),
    ]
    largest = [np.abs(run.weights[cycles]).max(axis=1) for run in (proper, shortcut)]
    highest = 1.1 * max(
        run.divergences[len(run.divergences) // 4 :].max() for run in (proper, shortcut)
    )
    nats = Axis(
        "Nats", (0, next((top for top in (0.6, 1.5, 4) if highest <= top), highest)), follow=True
    )
    return Scene(
        figures={
            "divergence": divergence_chart(curves, settings.cycles, conditional=True, nats=nats),
            "inputs": _inputs(machine, inputs, uniform),
            "steps": _steps(machine, downhill, taken),
        },
        layout="divergence inputs / steps steps",
        columns=(1.7, 1),
        rows=(1.2, 1),
        readouts={
            "proper": Readout(
                "KL, true rule", Frames(proper.divergences[cycles]), 3, colour="truth"
            ),
            "shortcut": Readout(
                "KL, shortcut", Frames(shortcut.divergences[cycles]), 3, colour="rival"
            ),
            "proper_largest": Readout(
                "Top weight, true rule", Frames(largest[0]), 1, colour="truth"
            ),
            "largest": Readout("Top weight, shortcut", Frames(largest[1]), 1, colour="rival"),
            "departure": Readout(
                "Distance from the gradient", Frames(np.linalg.norm(taken - downhill, axis=1)), 3
            ),
        },
        message=_message(float(total_variation(inputs, uniform)), proper, shortcut),
        timeline=timeline,
        progress=progress(settings, behind),
        results={
            "learning": {
                "cycle": cycles,
                "true_rule": proper.divergences[cycles],
                "shortcut": shortcut.divergences[cycles],
            }
        },
    )


def _inputs(machine: BoltzmannMachine, inputs: Array, uniform: Array) -> Figure:
    index = np.arange(len(inputs))
    names = [digits(k, machine.inputs) if len(index) <= 4 or k % 5 == 0 else "" for k in index]
    return chart(
        "The inputs clamped",
        pattern_axis("Inputs", names),
        Axis("Probability", (0, 0.7 if inputs.max() <= 0.7 else 1)),
        [
            bars(index - 0.2, inputs, "The data's", "truth", width=0.38),
            bars(index + 0.2, uniform, "Random", "rival", width=0.38),
        ],
    )


def _steps(machine: BoltzmannMachine, downhill: Array, taken: Array) -> Figure:
    units = np.arange(machine.units)
    ends = np.vstack([machine.pairs, np.column_stack([units, units])])
    group = (ends >= machine.inputs).sum(axis=1)
    order, sizes = np.argsort(group, kind="stable"), np.bincount(group, minlength=3)
    edges, index = np.cumsum(sizes) - 0.5, np.arange(machine.size)
    ticks = {
        edge - size / 2: name for edge, size, name in zip(edges, sizes, GROUPS, strict=True) if size
    }
    reach = 0.7 if machine.inputs <= 2 else 1.0
    return chart(
        "Each weight's step, at the shortcut's weights",
        Axis("", (-0.6, machine.size - 0.4), ticks=ticks),
        Axis("Δw / η", (-reach, reach)),
        [
            *(rule(x=edge, width=1) for edge in edges[:-1]),
            bars(
                index - 0.2, Frames(downhill[:, order], glide=True), "Downhill", "truth", width=0.38
            ),
            bars(index + 0.2, Frames(taken[:, order], glide=True), "Taken", "rival", width=0.38),
        ],
    )


def _message(mismatch: float, proper: Learning, shortcut: Learning) -> str:
    if mismatch < 1e-9:
        return (
            "Here the data's inputs are uniform, so random inputs are the data's inputs, and the "
            "shortcut is the true rule. Make them uneven."
        )
    worse = shortcut.divergences[-1] > proper.divergences[-1]
    return (
        "The shortcut unlearns rare inputs too much and common ones too little, so its step is not the "
        "gradient. "
        + (
            "It ends worse than the true rule, and weights among the inputs grow without end."
            if worse
            else "In this run it happens to be ahead, but weights among the inputs grow without end."
        )
    )


VIEW = View(
    name="shortcut",
    title="The shortcut",
    settings=Shortcut,
    scene=scene,
    main=("unevenness", "hidden", "task", "cycles"),
    after=AFTER,
    script=lambda s: partial(reproduce, **recipe(s, _data(s), "random")),
    presets=(
        Preset(
            "Where the shortcut is harmless",
            "XOR shows its four inputs equally often, so random inputs are the data's inputs. The two "
            "rules are one and the same, so testing on XOR would never reveal the mistake.",
            Shortcut(task="xor", unevenness=1),
        ),
        Preset(
            "Failure: uneven inputs",
            "One input is twenty times as common as another. The shortcut drives the divergence up, above "
            "that of a machine with no weights at all, while the true rule brings it down.",
            Shortcut(unevenness=20),
        ),
    ),
)
