"""Hv by the R operator: checked against forming H, and its cost both counted and measured."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from basins.caching import cached
from basins.figures import Axis, bars, chart, line, points, rule
from basins.lesson import Action, Gesture, Preset, View
from basins.lessons.hessian.stopwatch import LADDER, problem, timings
from basins.scene import Figure, Readout, Scene
from basins.settings import Settings, count, picked, slider
from engine.arrays import Array
from engine.feedforward import Network, hessian_costs
from engine.feedforward.hessians import block_hessian, difference_product, relative_error

SIZES = np.array([Network.dense(1, hidden, 1).size for hidden in LADDER])
WAYS = (  # in the order of the stopwatch's columns
    ("Gradient", "muted", "dot"),
    ("R operator", "fit", "solid"),
    ("H in blocks", "truth", "dash"),
    ("H by columns", "rival", "dashdot"),
)
TRIALS = 1000


@dataclass(frozen=True)
class Product(Settings):
    hidden: int = count(
        "Hidden units", 16, 1, LADDER[-1], "M tanh units make W = 3M + 1 weights.", log=True
    )
    size: int = count("Data points", 30, 1, 60, "Every way costs in proportion to N.")
    epsilon: float = slider(
        "Difference step ε", 1e-5, 1e-16, 1, "The step along v, for finite differences.", log=True
    )
    trial: int = picked("Trial", 0, 0, TRIALS - 1, "Each trial measures the times afresh.")


def multiplications(network: Network, size: int) -> list[int]:
    """For a gradient, and for Hv by the R operator, by blocks and by columns."""
    multiply = network.size**2
    return [
        hessian_costs.gradient_cost(network, size),
        hessian_costs.product_cost(network, size),
        hessian_costs.block_cost(network, size) + multiply,
        hessian_costs.product_cost(network, size, network.size) + multiply,
    ]


@cached
def _products(hidden: int, size: int, seed: int, epsilon: float) -> tuple[Array, Array, Array]:
    error, w, v = problem(hidden, size, seed)
    formed = block_hessian(error, w) @ v
    return error.hessian_times(w, v), formed, difference_product(error, w, v, epsilon)


@cached
def _counts(size: int) -> Array:
    return np.array([multiplications(Network.dense(1, hidden, 1), size) for hidden in LADDER])


def scene(settings: Product) -> Iterator[Scene]:
    network = Network.dense(1, settings.hidden, 1)
    by_r, formed, by_differences = _products(
        settings.hidden, settings.size, settings.seed, settings.epsilon
    )
    gradient, product, blocks, _ = multiplications(network, settings.size)
    rung = int(np.abs(np.log(SIZES / network.size)).argmin())
    check = _check(by_r, formed, by_differences)
    counts = Axis("Multiplications", (10, 1e8), log=True)
    counted = _against_size("Counted", counts, _counts(settings.size), network.size)
    for seconds in timings(settings.size, settings.trial):
        times = Axis("Milliseconds", (3e-3, 300), log=True)
        measured = _against_size("Measured on this computer", times, 1e3 * seconds, network.size)
        yield Scene(
            figures={"counted": counted, "measured": measured, "check": check},
            layout="counted measured / check check",
            rows=(1.6, 1),
            readouts={
                "weights": Readout("Weights W", network.size, colour="focus"),
                "r_error": Readout("R operator: error", relative_error(by_r, formed), colour="fit"),
                "difference_error": Readout(
                    "Differences: error", relative_error(by_differences, formed), colour="extra"
                ),
                "counted": Readout("Blocks ÷ R, counted", blocks / product, decimals=1),
                "measured": Readout(
                    f"Same, measured (W = {SIZES[rung]})", seconds[rung, 2] / seconds[rung, 1], 1
                ),
            },
            message=(
                f"The R operator gives Hv for the arithmetic of {product / gradient:.1f} gradients, and "
                f"never stores H's {network.size**2:,} entries. The times are measured on the computer "
                "running Basins, so they vary from run to run."
            ),
            progress=float(np.average(np.isfinite(seconds), weights=_counts(settings.size))),
            results={"product": {"r_operator": by_r, "formed": formed}},
        )


def _against_size(title: str, axis: Axis, costs: Array, size: int) -> Figure:
    marks = [
        line(SIZES, cost, name, colour, dash=dash)
        for (name, colour, dash), cost in zip(WAYS, costs.T, strict=True)
    ]
    here = rule(colour="focus", x=size, dash="solid")
    return chart(title, Axis("Weights W", (3.5, 450), log=True), axis, [here, *marks])


def _check(by_r: Array, formed: Array, by_differences: Array) -> Figure:
    index, largest = np.arange(1, len(formed) + 1), np.abs(formed).max()
    size = 11 if len(formed) < 80 else 6
    return chart(
        "Hv, three ways",
        Axis("Weight", (0, len(formed) + 1), follow=True),
        Axis("Hv ÷ largest", (-1.25, 1.25)),
        [
            bars(index, by_r / largest, "R operator", "fit/0.7"),
            points(index, formed / largest, "H times v", "truth", size=size, symbol="circle-open"),
            points(
                index, by_differences / largest, "Differences", "extra", size=0.7 * size, symbol="x"
            ),
        ],
    )


def reproduce(hidden: int, size: int, seed: int, epsilon: float) -> dict[str, float]:
    by_r, formed, by_differences = _products(hidden, size, seed, epsilon)
    _, product, blocks, _ = multiplications(Network.dense(1, hidden, 1), size)
    return {
        "r_error": relative_error(by_r, formed),
        "difference_error": relative_error(by_differences, formed),
        "counted": blocks / product,
    }


def _again(settings: Product, _: Gesture) -> Product:
    return replace(settings, trial=(settings.trial + 1) % TRIALS)


VIEW = View(
    name="product",
    title="Hv",
    settings=Product,
    scene=scene,
    main=("hidden", "size", "epsilon"),
    script=lambda s: partial(reproduce, s.hidden, s.size, s.seed, s.epsilon),
    buttons={"again": Action("Measure again", _again)},
    presets=(
        Preset(
            "A large network",
            "The R operator's count grows as W and forming H as W², so at 385 weights they are more "
            "than fifty times apart. The measured gap differs, since each NumPy call has a fixed cost too.",
            Product(hidden=128),
        ),
        Preset(
            "Failure: differences with a tiny ε",
            "Two gradients also give Hv in O(W), but only for a good ε. Here rounding throws the "
            "crosses off their bars. The R operator has no step to choose.",
            Product(hidden=8, epsilon=1e-16),
        ),
    ),
)
