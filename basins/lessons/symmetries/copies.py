"""Every equivalent weight vector at once, counted against M! 2^M."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from basins.caching import cached
from basins.figures import Axis, chart, labels, line, lines, points, span
from basins.lesson import Preset, View
from basins.lessons.symmetries.specimen import X_AXIS, X, change_text, specimen, y_axis
from basins.scene import Figure, Readout, Scene
from basins.settings import Settings, count, slider
from engine.arrays import Array
from engine.feedforward import Network, predict
from engine.feedforward.symmetries import (
    all_symmetries,
    distinct,
    hidden_units,
    symmetry_count,
    transform,
)

MOST_CURVES = 48  # drawn; all are compared
PROBES = X[::4]


@dataclass(frozen=True)
class Copies(Settings):
    angle: float = slider(
        "Turn the view, degrees", 50, 0, 180, "Look at weight space from another side.", step=0.5
    )
    hidden: int = count("Hidden units M", 4, 1, 5, "Each unit multiplies the count by 2M.")
    likeness: float = slider(
        "Make unit B like unit A", 0, 0, 1, "At 1 they are twins. It needs two units.", step=0.01
    )
    fading: float = slider(
        "Shrink the last unit", 0, 0, 1, "At 1 all three of its weights are zero.", step=0.01
    )


@cached
def equivalents(
    hidden: int, likeness: float, fading: float, seed: int
) -> tuple[Network, Array, dict[str, float]]:
    """A network, all arrangements of its weights with the original first, and what they come to."""
    network = Network.dense(1, hidden, 1)
    into, out = network.matrices(specimen(network, seed))
    for part in (into, out[0, 1:]):
        part[1:2] += likeness * (part[0] - part[1:2])
        part[-1] *= 1 - fading
    weights = transform(network, network.join([into, out]), all_symmetries(hidden))
    y = predict(network, weights, PROBES)
    return (
        network,
        weights,
        {
            "formula": symmetry_count(hidden),
            "distinct": distinct(weights),
            "change": float(np.abs(y - y[0]).max()),
        },
    )


def counts(hidden: int, likeness: float, fading: float, seed: int) -> dict[str, float]:
    return equivalents(hidden, likeness, fading, seed)[2]


def script(settings: Copies) -> partial[dict[str, float]]:
    return partial(counts, settings.hidden, settings.likeness, settings.fading, settings.seed)


def scene(settings: Copies) -> Scene:
    network, weights, found = equivalents(*script(settings).args)
    formula, different = int(found["formula"]), int(found["distinct"])
    curves = predict(network, weights[:: max(1, len(weights) // MOST_CURVES)], X)[..., 0]
    marks = [line(X, curves[0], "Original", "truth/0.4", width=11), lines(X, curves, "Copies")]
    return Scene(
        figures={
            "space": _weight_space(settings, network, weights),
            "function": chart("Their functions", X_AXIS, y_axis(curves), marks),
            "growth": _growth(settings.hidden, different),
        },
        layout="space function / space growth",
        columns=(1.35, 1),
        readouts={
            "orders": Readout("Orders, M!", formula >> settings.hidden, decimals=0, colour="rival"),
            "signs": Readout("Signs, 2ᴹ", 2**settings.hidden, decimals=0, colour="extra"),
            "formula": Readout("Their product", formula, decimals=0, colour="truth"),
            "distinct": Readout("Different vectors, counted", different, decimals=0, colour="fit"),
            "shown_change": Readout("Largest change in y", change_text(found["change"])),
            "change": Readout("Largest change in y", found["change"], shown=False),
        },
        message=(
            f"Each dot is a different weight vector, and all {different} compute one function. If any "
            "of them is a minimum of the error, they all are."
            if different == formula
            else f"Only {different} of the {formula} arrangements differ, because swapping twins, or "
            "flipping a unit that is zero, changes no weight."
        ),
        results={"weights": {f"w{index}": w for index, w in enumerate(weights.T, start=1)}},
    )


def _weight_space(settings: Copies, network: Network, weights: Array) -> Figure:
    """A linear projection that gives each place its own spoke, so the symmetry shows as a rosette."""
    hidden, angle = settings.hidden, np.radians(settings.angle)
    spokes = np.exp(1j * np.pi * np.arange(hidden) / hidden) / np.sqrt(hidden)
    units = hidden_units(network, weights)
    at = units @ np.array([np.sin(angle), np.cos(angle), 1j * np.sin(angle)]) @ spokes
    orders, signs = all_symmetries(hidden)
    unflipped, unmoved = (signs > 0).all(axis=1), (orders == orders[0]).all(axis=1)
    size = (18, 16, 12, 8, 3.5)[hidden - 1]
    marks = [
        points(
            at[chosen].real, at[chosen].imag, name, colour, size=width, symbol=symbol, outline=None
        )
        for chosen, name, colour, width, symbol in (
            (~unflipped & ~unmoved, "Both", "fit/0.7", size, "circle"),
            (unflipped, "Swapped", "rival", size + 2, "square"),
            (unmoved, "Flipped", "extra", size + 2, "diamond"),
        )
    ]
    marks.append(points(at[0].real, at[0].imag, "Original", "truth", size=22, symbol="star"))
    reach = span(np.abs(at), 0, 4.5, pad=0.03)[1]
    axes = (Axis(name, (-reach, reach)) for name in ("One mixture of the weights", "Another"))
    return chart(
        f"Weight space: 2 of its {network.size} dimensions",
        next(axes),
        next(axes),
        marks,
        equal=True,
    )


def _growth(hidden: int, different: int) -> Figure:
    sizes = np.arange(1, 11)
    totals = np.array([symmetry_count(size) for size in sizes.tolist()], dtype=float)
    return chart(
        "How the count grows",
        Axis("Hidden units M", (0.5, 10.5)),
        Axis("Equivalents", (0.3, 1e12), log=True),
        [
            line(sizes, totals, "M! 2ᴹ", "truth", dash="dash"),
            points(hidden, different, "Counted", "fit", size=15),
            labels(10, 4 * totals[-1], [f"{totals[-1]:,.0f}"], "truth", position="top left"),
        ],
    )


VIEW = View(
    name="copies",
    title="Count them",
    settings=Copies,
    scene=scene,
    script=script,
    main=("angle", "hidden", "likeness", "fading"),
    presets=(
        Preset(
            "Three units: 48 (section 5.1.1)",
            "Three units have 3! = 6 orders, and each order has 2³ = 8 choices of sign. All 48 weight "
            "vectors differ, and their functions differ only by rounding.",
            Copies(hidden=3),
        ),
        Preset(
            "Five units: 3,840",
            "A network of only 16 weights has 3,840 copies of every minimum. An optimiser needs to find "
            "just one of them, and it does not matter which.",
            Copies(hidden=5),
        ),
        Preset(
            "Failure: the formula overcounts",
            "With twin units a swap changes nothing, and with a zero unit a flip changes nothing. M! 2ᴹ "
            "then counts each vector four times, as it can in a network with units to spare.",
            Copies(likeness=1, fading=1),
        ),
    ),
)
