"""A deep belief net fine-tuned on a few labels, against a random start and logistic regression."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from basins.caching import resumable
from basins.digits import digits
from basins.figures import Axis, Mark, chart, images, line, points, rule
from basins.lesson import Preset, View
from basins.lessons.features.machines import as_images, pixels
from basins.scene import Readout, Scene
from basins.settings import Settings, choice, count, slider
from engine.arrays import Array, Integers
from engine.feedforward import Categorical, DataError, Network, predict
from engine.objectives import WeightDecay
from engine.optimisers import Adam, descend
from engine.randomness import random
from engine.spins.belief import dream, unrolled, upward
from engine.spins.contrastive import ContrastiveDivergence, learn
from engine.spins.restricted import RestrictedMachine

LABELS = (10, 20, 50, 100, 400)
STEPS = np.arange(0, 201, 4)
METHODS = {  # name, colour, dash and symbol
    "belief": ("Pre-trained", "fit", "solid", "circle"),
    "random": ("Random start", "rival", "dash", "square"),
    "logistic": ("Logistic", "extra", "dot", "diamond"),
}


@dataclass(frozen=True)
class Belief(Settings):
    step: float = slider("Fine-tuning steps", 200, 0, 200, "Steps of Adam on the labels.", step=4)
    labels: str = choice(
        "Labels",
        "50",
        {str(n): str(n) for n in LABELS},
        "For the readouts and the left-hand chart.",
    )
    depth: int = count("Hidden layers", 2, 1, 3, "One machine of 64 hidden units for each.")
    updates: int = count("Pre-training updates", 6000, 10, 6000, "For each machine.", log=True)


class Results(NamedTuple):
    dreams: Array
    accuracies: Array  # (methods, LABELS, STEPS), NaN until measured


def pretrain(v: Array, depth: int, updates: int, seed: int) -> Iterator[list[RestrictedMachine]]:
    """The stack after each new machine. Grey levels stand in for probabilities."""
    machines: list[RestrictedMachine] = []
    for layer in range(depth):
        rng, data = random(seed, f"layer {layer}"), upward(machines, v)
        rule = ContrastiveDivergence(0.2, decay=5e-4)
        machines += learn(RestrictedMachine.untrained(data, 64, rng), data, rule, [updates], rng)
        yield machines


def starts(machines: list[RestrictedMachine], seed: int) -> list[tuple[Network, Array, float]]:
    """A network, its starting weights and its learning rate, for each of METHODS."""
    (deep, pretrained), flat = unrolled(machines, 10, random(seed, "output")), Network.dense(64, 10)
    return [
        (deep, pretrained, 0.01),
        (deep, deep.initial_weights(random(seed, "start")), 0.01),
        (flat, flat.initial_weights(random(seed, "start")), 0.05),
    ]


def labelled(labels: Integers, size: int, seed: int) -> Integers:
    """Equally many of each class. A larger set holds every smaller one."""
    order = random(seed, "labels").permutation(len(labels))
    return np.concatenate([order[labels[order] == digit][: size // 10] for digit in range(10)])


def fine_tune(
    network: Network, w: Array, rate: float, v: Array, labels: Integers, steps: int
) -> Iterator[Array]:
    """The weights at every step so far."""
    objective = DataError(network, Categorical(), v, np.eye(10)[labels]) + WeightDecay(1e-3)
    return (run.weights for run in descend(objective, Adam(rate), w, steps, tolerance=0, every=51))


def accuracy(network: Network, w: Array, v: Array, labels: Integers) -> float:
    return float(np.mean(predict(network, w, v).argmax(axis=1) == labels))


@resumable
def _results(depth: int, updates: int, seed: int) -> Iterator[Results]:
    (v, test), (labels, answers) = pixels(True), (part.labels for part in digits())
    accuracies = np.full((len(METHODS), len(LABELS), len(STEPS)), np.nan)
    yield Results(np.zeros((10, 64)), accuracies.copy())
    for machines in pretrain(v, depth, updates, seed):
        dreams = dream(machines, 10, 200, random(seed, "dreams"))
        yield Results(dreams, accuracies.copy())
    for column, size in enumerate(LABELS):
        chosen = labelled(labels, size, seed)
        for row, (network, start, rate) in enumerate(starts(machines, seed)):
            scores: list[float] = []
            for weights in fine_tune(network, start, rate, v[chosen], labels[chosen], STEPS[-1]):
                fresh = weights[:: STEPS[1]][len(scores) :]
                scores += [accuracy(network, w, test, answers) for w in fresh]
                accuracies[row, column, : len(scores)] = scores
                yield Results(dreams, accuracies.copy())


def scene(settings: Belief) -> Iterator[Scene]:
    index, size = round(settings.step / STEPS[1]), int(settings.labels)
    for dreams, accuracies in _results(settings.depth, settings.updates, settings.seed):
        by_labels, by_step = accuracies[:, :, index], accuracies[:, LABELS.index(size)]
        progress = float(np.isfinite(accuracies).mean())
        yield Scene(
            figures={
                "labels": chart(
                    f"Lead over logistic regression, at step {STEPS[index]}",
                    Axis("Labelled digits", (8, 500), log=True, ticks={n: str(n) for n in LABELS}),
                    Axis("Percentage points", (-20, 10)),
                    [
                        rule(colour="focus", x=size, dash="solid"),
                        *_curves(LABELS, by_labels - by_labels[-1], 11),
                    ],
                ),
                "steps": chart(
                    f"With {size} labels",
                    Axis("Fine-tuning step", (0, 200)),
                    Axis("Right, per cent", (0, 100)),
                    [
                        rule(colour="focus", x=STEPS[index], dash="solid"),
                        *_curves(STEPS, by_step, 0),
                    ],
                ),
                "dreams": images(
                    "The belief net's dreams, before any label",
                    as_images(dreams),
                    limits=(0, 1),
                    columns=10,
                ),
            },
            layout="steps labels / dreams dreams",
            rows=(3.2, 1),
            readouts={
                key: Readout(name, score, percent=True, colour=colour)
                for (key, (name, colour, *_)), score in zip(
                    METHODS.items(), by_step[:, index], strict=True
                )
            },
            message=_verdict(by_step[:, index], size)
            if progress == 1
            else "Each machine learns from the one below. Then all three classifiers meet the labels.",
            progress=progress,
            results={"accuracy": {"labels": LABELS, **dict(zip(METHODS, by_labels, strict=True))}},
        )


def _curves(across: tuple[int, ...] | Integers, accuracies: Array, size: float) -> list[Mark]:
    marks = []
    for (name, colour, dash, symbol), scores in zip(
        METHODS.values(), 100 * accuracies, strict=True
    ):
        marks.append(line(across, scores, name, colour, dash=dash))
        if size:
            marks.append(points(across, scores, name, colour, size=size, symbol=symbol))
    return marks


def _verdict(scores: Array, size: int) -> str:
    def against(rival: float) -> str:
        lead = round(100 * (scores[0] - rival))
        if abs(lead) < 3:
            return "about level with"
        return f"{abs(lead)} points {'ahead of' if lead > 0 else 'behind'}"

    return (
        f"With {size} labels, the pre-trained network is {against(scores[1])} the same network from a "
        f"random start, and {against(scores[2])} logistic regression, which has no hidden layer at all."
    )


def reproduce(steps: int, size: int, depth: int, updates: int, seed: int) -> dict[str, float]:
    (v, test), (labels, answers) = pixels(True), (part.labels for part in digits())
    *_, machines = pretrain(v, depth, updates, seed)
    chosen, scores = labelled(labels, size, seed), {}
    for method, (network, start, rate) in zip(METHODS, starts(machines, seed), strict=True):
        *_, weights = fine_tune(network, start, rate, v[chosen], labels[chosen], steps)
        scores[method] = accuracy(network, weights[-1], test, answers)
    return scores


def script(s: Belief) -> partial[Any]:
    return partial(reproduce, 4 * round(s.step / 4), int(s.labels), s.depth, s.updates, s.seed)


VIEW = View(
    name="belief",
    title="Deep belief net",
    settings=Belief,
    scene=scene,
    script=script,
    main=("step", "labels", "depth", "updates"),
    presets=(
        Preset(
            "A head start",
            "Early in fine-tuning the pre-trained network is ahead of the random one. Its hidden "
            "units already tell the digits apart, and only the outputs have to be learned.",
            Belief(step=16, labels="100"),
        ),
        Preset(
            "Plenty of labels",
            "With 400 labels the head start no longer matters: both deep networks end in the same place.",
            Belief(labels="400"),
        ),
        Preset(
            "Failure: deeper is not better",
            "Three layers on twenty labels lose to logistic regression, pre-trained or not. These small, "
            "centred digits are nearly separable as they are, and each layer discards something.",
            Belief(depth=3, labels="20"),
        ),
    ),
)
