"""Under- and overfitting: three sizes of network under one weight decay (Fig. 5.9)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from basins.caching import resumable
from basins.curve_data import CurveData
from basins.figures import Axis, chart, line, points, rule, span
from basins.lesson import Preset, View
from basins.lessons.regularisation.fitting import (
    EDIT_POINTS,
    REGENERATE,
    Fitting,
    data,
    decay_slider,
    decayed,
    known_noise,
)
from basins.scene import Figure, Readout, Scene
from basins.settings import count
from engine.arrays import Array
from engine.feedforward import Network, predict
from engine.feedforward.generalisation import rms_error
from engine.randomness import random

NAMES = ("small", "medium", "large")
STYLES = (("extra", "dot"), ("rival", "dash"), ("fit", "solid"))
DECAYS = np.array([0, *np.geomspace(3e-5, 3, 21)])
ZERO_AT = 1e-5  # where λ = 0 stands on the logarithmic axis
TICKS = {ZERO_AT: "0"} | {10.0**power: f"{10.0**power:g}" for power in range(-4, 1)}


@dataclass(frozen=True)
class Sizes(Fitting):
    decay: float = decay_slider(0)
    small: int = count("Units on the left", 1, 1, 20, "Hidden units of the first network.")
    medium: int = count("Units in the middle", 3, 1, 20, "Hidden units of the second network.")
    large: int = count("Units on the right", 10, 1, 20, "Hidden units of the third network.")


def fitted(x: Array, t: Array, hidden: int, decay: float, seed: int) -> tuple[Network, Array]:
    network = Network.dense(1, hidden, 1)
    start = network.initial_weights(random(seed, "start"), scale=2)
    return network, decayed(network, x, t, decay, start)


@resumable
def _sweep(given: CurveData, sizes: tuple[int, ...], seed: int) -> Iterator[Array]:
    """The test error of each size (rows) at each of DECAYS. NaN until it is known."""
    errors = np.full((len(sizes), len(DECAYS)), np.nan)
    yield errors.copy()
    for column, decay in enumerate(DECAYS):
        fits = (fitted(given.x, given.t, hidden, decay, seed) for hidden in sizes)
        errors[:, column] = [rms_error(*fit, given.held_x, given.held_t) for fit in fits]
        yield given.scale * errors


def scene(settings: Sizes) -> Iterator[Scene]:
    given = data(settings, held_out=1)
    sizes = (settings.small, settings.medium, settings.large)
    fits = [fitted(given.x, given.t, hidden, settings.decay, settings.seed) for hidden in sizes]
    training = [given.scale * float(rms_error(*fit, given.x, given.t)) for fit in fits]
    test = [given.scale * float(rms_error(*fit, given.held_x, given.held_t)) for fit in fits]
    panels, readouts = {}, {}
    for index, (name, hidden, (colour, _)) in enumerate(zip(NAMES, sizes, STYLES, strict=True)):
        curve = line(given.grid, predict(*fits[index], given.grid)[:, 0], "Fit", colour, width=4)
        t_axis = replace(given.t_axis, title="") if index else given.t_axis
        marks = [given.truth_mark(), curve, given.data_mark(11)]
        panels[name] = chart(f"M = {hidden}", given.x_axis, t_axis, marks)
        readouts[f"{name}_training"] = Readout(f"M = {hidden}: training RMS", training[index])
        readouts[name] = Readout(f"M = {hidden}: test RMS", test[index], colour=colour)
    floor = known_noise(settings)
    for errors in _sweep(given, sizes, settings.seed):
        yield Scene(
            figures=panels | {"sweep": _against_decay(settings.decay, sizes, errors, test, floor)},
            layout="small medium large / sweep sweep sweep",
            rows=(1.3, 1),
            readouts=readouts,
            message=_message(sizes[-1], training[-1], test[-1], settings.decay, errors[-1]),
            progress=float(np.isfinite(errors).mean()),
            data=given.own,
            results={"test_rms": {"decay": DECAYS} | dict(zip(NAMES, errors, strict=True))},
        )


def _against_decay(
    decay: float, sizes: tuple[int, ...], errors: Array, now: list[float], floor: float | None
) -> Figure:
    here = max(decay, ZERO_AT)
    # The top is set by the underfitted end, since an overfitted error can be of any size.
    top = span(errors[:, -1], [0, min(now)], pad=0.3)[1] if floor is None else 0.45 + floor
    marks = [rule(colour="focus", x=here, dash="solid")]
    if floor is not None:
        marks.append(rule("Noise: the best possible", "truth", y=floor))
    for hidden, row, error, (colour, dash) in zip(sizes, errors, now, STYLES, strict=True):
        marks.append(line(np.maximum(DECAYS, ZERO_AT), row, f"M = {hidden}", colour, dash=dash))
        symbol = "circle" if error < top else "triangle-up"
        marks.append(points(here, min(error, 0.96 * top), colour=colour, size=13, symbol=symbol))
    return chart(
        "Error on points not used in training",
        Axis("Weight decay λ", (0.8 * ZERO_AT, 3.6), log=True, ticks=TICKS),
        Axis("Test RMS", (0.85 * (floor or 0), top)),
        marks,
    )


def _message(hidden: int, training: float, test: float, decay: float, sweep: Array) -> str:
    now = f"With M = {hidden} the RMS error is {training:.2g} on the data and {test:.2g} on new points."
    if np.isnan(sweep).any():
        return now
    best = int(sweep.argmin())
    if test < 1.05 * sweep[best]:
        return f"{now} No other λ does much better."
    fault = "fitting the noise" if decay < DECAYS[best] else "held too stiff"
    return f"{now} It is {fault}: λ = {DECAYS[best]:.2g} would give {sweep[best]:.2g}."


def reproduce(
    x: Array,
    t: Array,
    held: tuple[Array, Array],
    sizes: tuple[int, ...],
    decay: float,
    seed: int,
    scale: float,
) -> dict[str, float]:
    return {
        name: scale * float(rms_error(*fitted(x, t, hidden, decay, seed), *held))
        for name, hidden in zip(NAMES, sizes, strict=True)
    }


def _script(s: Sizes) -> partial[dict[str, float]]:
    given, sizes = data(s), (s.small, s.medium, s.large)
    held = (given.held_x, given.held_t)
    return partial(reproduce, given.x, given.t, held, sizes, s.decay, s.seed, given.scale)


VIEW = View(
    name="sizes",
    title="Size and decay",
    settings=Sizes,
    scene=scene,
    main=("decay", "large", "size", "noise"),
    gestures=dict.fromkeys(NAMES, replace(EDIT_POINTS, label="Add, drag or delete points")),
    after=REGENERATE,
    script=_script,
    presets=(
        Preset(
            "Fig. 5.9",
            "Ten noisy points and no decay. One unit cannot bend twice. Ten units pass through every "
            "point, noise and all, and so their training error says nothing about new points.",
            Sizes(size=10),
        ),
        Preset(
            "Decay tames the large network",
            "With a little decay, ten units give almost the same curve as three. The penalty sets the "
            "complexity, and the size hardly matters once it is large enough.",
            Sizes(decay=0.01),
        ),
        Preset(
            "More data",
            "Fifty points and no decay. The same ten units can no longer pass through them all, and "
            "their test error comes down towards the noise.",
            Sizes(size=50),
        ),
        Preset(
            "Failure: too much decay",
            "Small weights keep every tanh in its straight middle part, so all three networks draw "
            "nearly the same line, however many units they have.",
            Sizes(decay=1),
        ),
    ),
)
