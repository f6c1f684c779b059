"""What a whole gradient costs by each method, counted in multiplications."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from basins.figures import Axis, bars, chart, labels, line, points, rule
from basins.lesson import Preset, View
from basins.scene import Readout, Scene
from basins.settings import Settings, count
from engine.feedforward import Network
from engine.feedforward.gradient_check import gradient_costs
from engine.feedforward.hessian_costs import forward_cost

METHODS = {  # label, colour, dash
    "backprop": ("Backprop", "truth", "solid"),
    "forward": ("Forward", "rival", "dash"),
    "central": ("Central", "fit", "dot"),
}
WIDEST = 1000
WIDTHS = np.unique(np.geomspace(1, WIDEST, 25).round().astype(int)).tolist()


@dataclass(frozen=True)
class Cost(Settings):
    width: int = count("Units in a layer", 20, 1, WIDEST, "The hidden layers' width.", log=True)
    layers: int = count("Hidden layers", 1, 1, 5, "The network's depth.")
    fan_in: int = count("Inputs", 2, 1, 1000, "The size of one data point.", log=True)
    fan_out: int = count("Outputs", 1, 1, 10, "The size of one target.")


def counted(widths: tuple[int, ...]) -> dict[str, float]:
    network = Network.dense(*widths)
    return {
        "weights": network.size,
        "one_pass": forward_cost(network, 1),
        **gradient_costs(network),
    }


def _widths(settings: Cost, width: int) -> tuple[int, ...]:
    return settings.fan_in, *[width] * settings.layers, settings.fan_out


def scene(settings: Cost) -> Scene:
    now = counted(_widths(settings, settings.width))
    every = [counted(_widths(settings, width)) for width in WIDTHS]
    curves = {name: np.array([one[name] for one in every], dtype=float) for name in now}
    passes = {name: now[name] / now["one_pass"] for name in METHODS}
    growth, columns = [rule(x=now["weights"], colour="focus", dash="solid")], []
    for place, (name, (label, colour, dash)) in enumerate(METHODS.items()):
        growth += [
            line(curves["weights"], curves[name], label, colour, dash=dash, width=3.5),
            points(now["weights"], float(now[name]), label, colour, size=14),
        ]
        text = f"{passes[name]:,.{1 if name == 'backprop' else 0}f}"
        columns += [
            bars(np.array([place]), np.array([passes[name]]), label, colour),
            labels(place, passes[name] + 0.02 * passes["central"], [text], position="top center"),
        ]
    names = {float(place): label for place, (label, *_) in enumerate(METHODS.values())}
    return Scene(
        figures={
            "growth": chart(
                "One gradient, for one data point",
                Axis(
                    "Weights W", (curves["weights"][0] / 1.5, curves["weights"][-1] * 1.5), log=True
                ),
                Axis("Multiplications", (1, 3 * curves["central"][-1]), log=True),
                growth,
            ),
            "passes": chart(
                "The same, in forward passes",
                Axis("", (-0.6, 2.6), ticks=names),
                Axis("Forward passes", (0, 1.12 * passes["central"]), follow=True),
                columns,
                legend=False,
            ),
        },
        columns=(1.6, 1),
        readouts={
            "weights": Readout("Weights W", now["weights"], decimals=0),
            **{
                name: Readout(label, now[name], colour=colour)
                for name, (label, colour, _) in METHODS.items()
            },
            "one_pass": Readout("One forward pass", now["one_pass"]),
        },
        message="Differences run the whole network again for each weight, so their cost grows as W². "
        "Backprop's grows as W. "
        f"Here it does {now['central'] / now['backprop']:,.0f} times fewer multiplications than central differences.",
        results={"multiplications": curves},
    )


VIEW = View(
    name="cost",
    title="The cost",
    settings=Cost,
    scene=scene,
    main=("width", "layers", "fan_in", "fan_out"),
    seeded=False,
    script=lambda s: partial(counted, _widths(s, s.width)),
    presets=(
        Preset(
            "Failure: differences on a digit reader",
            "A modest network for 28 × 28 images has 80,000 weights. For the price of one gradient by "
            "central differences, backprop would deliver over 70,000.",
            Cost(width=100, fan_in=784, fan_out=10),
        ),
    ),
)
