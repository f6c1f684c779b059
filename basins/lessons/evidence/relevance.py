"""Automatic relevance determination: one α for the weights that leave each input."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from basins import theme
from basins.figures import Axis, Edges, Nodes, chart, graph, key, line, points
from basins.figures.networks import diagram
from basins.frames import Frames
from basins.lesson import Preset, View
from basins.lessons.evidence.held_out import rms_error
from basins.lessons.evidence.regression import MADE_UP
from basins.own_data import OwnData, WithTable, own_data
from basins.own_data.settings import ColumnNames
from basins.scene import Figure, Readout, Scene, Timeline
from basins.settings import count, slider
from basins.settings.declare import declare
from engine.arrays import Array
from engine.feedforward import Gaussian, Network
from engine.feedforward.evidence import BayesianFit, evidence_rounds, groups_by_input
from engine.randomness import random

ROUNDS = 10
SYMBOLS = tuple(f"x{digit}" for digit in "₁₂₃₄₅₆₇")
NEGLIGIBLE = 0.02


@dataclass(frozen=True)
class Relevance(WithTable):
    # Its own choice of inputs, since the other views take only one.
    x: tuple[str, ...] = declare((), ColumnNames, "Inputs", "By name, or by number from 1.", None)
    effect: float = slider(
        "True effect of x₂",
        0.3,
        0,
        1,
        "The c in t = sin 2.5(x₁ + c x₂). x₃ has no effect.",
        when=MADE_UP,
    )
    size: int = count("Data points", 60, 8, 120, "How many points are generated.", when=MADE_UP)
    noise: float = slider(
        "True noise",
        0.15,
        0.03,
        0.8,
        "The standard deviation of the generated noise.",
        when=MADE_UP,
    )
    copy: float = slider(
        "Correlation of x₃ with x₁",
        0,
        0,
        1,
        "At 1, x₃ is a copy of x₁, though t never reads it.",
        when=MADE_UP,
    )
    hidden: int = count("Hidden units", 4, 1, 8, "The number of tanh units.")


@dataclass(frozen=True, eq=False)
class Inputs:
    names: tuple[str, ...]
    x: Array
    t: Array
    held_x: Array
    held_t: Array
    own: OwnData | None = None


def data(settings: Relevance) -> Inputs:
    if own := own_data(settings, inputs=(1, len(SYMBOLS))):
        names = tuple(f"{SYMBOLS[i]} {each.name[:18]}" for i, each in enumerate(own.inputs))
        return Inputs(names, own.x, own.t, own.held_x, own.held_t, own)

    def draw(size: int, purpose: str) -> tuple[Array, Array]:
        x = random(settings.seed, purpose).uniform(-1, 1, (size, 3))
        x[:, 2] = settings.copy * x[:, 0] + (1 - settings.copy**2) ** 0.5 * x[:, 2]
        noise = settings.noise * random(settings.seed, f"{purpose} noise").standard_normal(size)
        return x, np.sin(2.5 * (x[:, 0] + settings.effect * x[:, 1])) + noise

    return Inputs(SYMBOLS[:3], *draw(settings.size, "data"), *draw(400, "held out"))


def relevance_rounds(
    x: Array, t: Array, hidden: int, seed: int, *, grouped: bool = True
) -> list[BayesianFit]:
    network = Network.dense(x.shape[1], hidden, 1)
    start = network.initial_weights(random(seed, "start"))
    groups = groups_by_input(network) if grouped else None
    return list(
        evidence_rounds(
            network, Gaussian(30.0), x, t, 0.1, start, rounds=ROUNDS, steps=8, groups=groups
        )
    )


def scene(settings: Relevance) -> Iterator[Scene]:
    inputs = data(settings)
    fits = relevance_rounds(inputs.x, inputs.t, settings.hidden, settings.seed)
    network = fits[0].error.network
    weights = np.array([each.w for each in fits])
    # The first hidden unit has a weight from every input, after its bias.
    alphas = np.array([each.alpha[1 : 1 + network.inputs] for each in fits])
    figures = {
        "network": _network(network, weights),
        "alphas": _alphas(alphas, inputs.names),
    }

    scale = inputs.own.target.units.scale if inputs.own else 1.0

    def scores(rounds: list[BayesianFit]) -> tuple[Frames, Frames]:
        error = [scale * rms_error(each, inputs.held_x, inputs.held_t) for each in rounds]
        return Frames(error), Frames([each.log_evidence for each in rounds])

    error, evidence = scores(fits)

    def beside(
        one_error: Frames | str, one_evidence: Frames | str, progress: float | None
    ) -> Scene:
        return Scene(
            figures=figures,
            readouts={
                "error": Readout("Held-out RMS, grouped α", error, 3),
                "one_error": Readout("with one α", one_error, 3),
                "log_evidence": Readout("Log evidence, grouped α", evidence, 1),
                "one_log_evidence": Readout("with one α", one_evidence, 1),
                **{
                    f"alpha_{number}": Readout(f"α of input {number}", Frames(alpha), shown=False)
                    for number, alpha in enumerate(alphas.T, start=1)
                },
            },
            message=_message(alphas[-1]),
            timeline=Timeline("Round", np.arange(1, ROUNDS + 1)),
            data=inputs.own,
            progress=progress,
            results={"relevance": {"input": list(inputs.names), "alpha": alphas[-1]}},
        )

    yield beside("…", "…", 0.5)
    one = relevance_rounds(inputs.x, inputs.t, settings.hidden, settings.seed, grouped=False)
    yield beside(*scores(one), None)


def _network(network: Network, weights: Array) -> Figure:
    plan, drawn = diagram(network), np.where(np.abs(weights) < NEGLIGIBLE, 0.0, weights)
    inside = [*SYMBOLS[: network.inputs], *[""] * network.layers[0].units, "y"]
    return graph(
        f"The weights larger than {NEGLIGIBLE}",
        Nodes(plan.at, radius=22, inside=inside),
        Edges(plan.pairs, Frames(drawn[:, plan.weight], glide=True), full=1.5, widest=11),
        [key("Positive", "fit"), key("Negative (dashed)", "rival")],
    )


def _alphas(alphas: Array, names: tuple[str, ...]) -> Figure:
    rounds, marks = np.arange(1, ROUNDS + 1), []
    for index, (name, alpha) in enumerate(zip(names, alphas.T, strict=True)):
        colour, dash = theme.SERIES[(index + 2) % len(theme.SERIES)], theme.DASHES[index]
        marks += [
            line(rounds, alpha, name, colour, width=4, dash=dash, upto=Frames(rounds - 1)),
            points(Frames(rounds), Frames(alpha), name, colour, size=13),
        ]
    return chart(
        "Each input's α: high means ignored",
        Axis("Round", (0.6, ROUNDS + 0.4)),
        Axis("Prior precision α", (0.02, 3e4), log=True),
        marks,
    )


def _message(alpha: Array) -> str:
    if alpha.min() > 1000:
        return "Every α has grown large: the evidence finds no use for any of the inputs."
    scale = np.sqrt(alpha.min() / alpha)
    ranked = ", ".join(
        f"{SYMBOLS[i]}\u00a0{scale[i]:.2f}" for i in np.argsort(alpha, kind="stable")
    )
    return (
        "An input that doesn't help gets a large α, which squeezes its weights to zero. "
        f"The weights' scale 1/√α, relative to the largest: {ranked}."
    )


def reproduce(x: Array, t: Array, hidden: int, seed: int) -> dict[str, float]:
    last = relevance_rounds(x, t, hidden, seed)[-1]
    alphas = {f"alpha_{number}": last.alpha[number] for number in range(1, x.shape[1] + 1)}
    return alphas | {"log_evidence": last.log_evidence}


def script(settings: Relevance) -> partial[dict[str, float]]:
    inputs = data(settings)
    return partial(reproduce, inputs.x, inputs.t, settings.hidden, settings.seed)


VIEW = View(
    name="relevance",
    title="Relevance",
    settings=Relevance,
    scene=scene,
    main=("effect", "size", "noise", "copy"),
    script=script,
    presets=(
        Preset(
            "Two useless inputs",
            "Only x₁ matters. The other two α climb by orders of magnitude and their edges fade. "
            "One shared α cannot do that, and its held-out error is higher.",
            Relevance(effect=0, size=30),
        ),
        Preset(
            "Two equal inputs",
            "x₁ and x₂ matter equally and get about the same α. Only x₃ is switched off.",
            Relevance(effect=1),
        ),
        Preset(
            "Failure: useful is not causal",
            "x₃ is now a copy of x₁. It has no effect on t, yet it predicts t just as well, so the "
            "evidence cannot tell which to drop. A small α means useful, and nothing more.",
            Relevance(copy=1),
        ),
    ),
)
