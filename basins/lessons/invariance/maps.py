"""Inside the convolutional network: filters, feature maps, and what pooling keeps."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from basins.figures import Axis, chart, images, line, points
from basins.lesson import Preset, View
from basins.lessons.invariance.classifiers import COLOURS, Moved, examples, finished, trained
from basins.lessons.invariance.routes import SIDE, Classifier, Recipe
from basins.scene import Figure, Readout, Scene
from basins.settings import count, slider
from basins.side_by_side import side_by_side
from engine.arrays import Array
from engine.feedforward.sweeps import forward
from engine.warps import moved


@dataclass(frozen=True)
class Maps(Moved):
    angle: float = slider("Turn, degrees", 0, -60, 60, "Clockwise, after training.", step=1)
    shift: float = slider("Shift, pixels", 2, -4, 4, "To the right, after training.", step=0.1)
    digit: int = count("Digit", 3, 0, 99, "Which test image. Its last figure is the class.")


def last_hidden(classifier: Classifier, pair: Array) -> Array:
    """What the output layer reads for two images, (2, units), standardised by the first."""
    z = forward(classifier.network, classifier.w, classifier.inputs(pair)).z[-2].T
    return (z - z[0].mean()) / z[0].std()


def change(hidden: Array) -> float:
    return float(np.sqrt(np.mean((hidden[1] - hidden[0]) ** 2)))


def scene(settings: Maps) -> Iterator[Scene]:
    original, label = (part[settings.digit] for part in examples()[1])
    pair = np.array([original, moved(original, settings.angle, settings.shift)])
    recipes = settings.convolution(), Recipe("plain", settings.seed)
    for shared, plain in side_by_side(map(trained, recipes)):
        filters = shared.network.matrices(shared.w)[0][:, 1:].reshape(-1, 7, 7)
        a = forward(shared.network, shared.w, shared.inputs(pair)).a[0]
        pooled, dense = last_hidden(shared, pair), last_hidden(plain, pair)
        largest = float(np.quantile(np.abs(filters), 0.99))
        dot = 13 if pooled.shape[1] < 100 else 5
        marks = [
            line([-3, 3], [-3, 3], colour="truth", dash="dash", width=2),
            points(pooled[0], pooled[1], "Pooled", COLOURS["convolution"], size=dot),
            points(dense[0], dense[1], "Plain", "rival", size=7, symbol="square"),
        ]
        sure = [net.probabilities(pair)[1, label] for net in (shared, plain)]
        yield Scene(
            figures={
                "digit": images("The input", pair[1], "ink", (0, 1)),
                "filters": images(
                    "Filters",
                    filters,
                    "signed",
                    (-largest, largest),
                    name="Wants",
                    ends=("paper", "ink"),
                ),
                "maps": _maps(a.T.reshape(2, -1, SIDE, SIDE), pair[1]),
                "pooled": chart(
                    "Last hidden layer", Axis("Unmoved", (-3, 3)), Axis("Moved", (-3, 3)), marks
                ),
            },
            layout="digit maps pooled / filters maps pooled",
            columns=(1, 1.65, 1.15),
            rows=(1, 1.6),
            readouts={
                "change": Readout("Pooled units moved", change(pooled), decimals=2, colour="sky"),
                "plain_change": Readout(
                    "Plain units moved", change(dense), decimals=2, colour="rival"
                ),
                "sure": Readout(f"Convolution: p({label})", sure[0], percent=True, colour="sky"),
                "plain_sure": Readout(f"Plain: p({label})", sure[1], percent=True, colour="rival"),
                "weights": Readout("Weights", f"{shared.network.size} / {plain.network.size}"),
            },
            message="Each filter slides over the whole image, so a shift only moves its map. Pooling "
            "keeps each block's best match. A unit on the diagonal has not noticed the move.",
            progress=(4 * shared.progress + plain.progress) / 5,
        )


def _maps(a: Array, digit: Array) -> Figure:
    """The top of each map, which is all that pooling sees, over a ghost of the digit."""
    low, high = np.quantile(a[0], [0.88, 1], axis=(1, 2), keepdims=True)
    match = (a[1] - low) / np.maximum(high - low, 1e-9)
    return images(
        "Their feature maps",
        np.where(match > 0, match, -digit),
        ("muted/0.45", "muted/0.27", "panel", "fit/0.6", "fit"),
        name="Match",
        ends=("digit", "best"),
    )


def reproduce(recipe: Recipe, digit: int, angle: float, shift: float) -> dict[str, float]:
    original = examples()[1].images[digit]
    pair = np.array([original, moved(original, angle, shift)])
    return {"change": change(last_hidden(finished(recipe), pair))}


def script(s: Maps) -> partial[Any]:
    return partial(reproduce, s.convolution(), s.digit, s.angle, s.shift)


VIEW = View(
    name="maps",
    title="Convolution",
    settings=Maps,
    scene=scene,
    script=script,
    main=("shift", "angle", "digit", "maps", "window"),
    presets=(
        Preset(
            "Small blocks (Fig. 5.17)",
            "Pooling 2 × 2 blocks keeps the place of each feature, so a shift of two pixels hands it to "
            "another unit. The book stacks several such stages, each adding a little tolerance.",
            Maps(window="2"),
        ),
        Preset(
            "Failure: filters do not turn",
            "Weights are shared across places, and not across angles. A turned stroke matches other "
            "filters, and the pooled units leave the diagonal.",
            Maps(shift=0, angle=45),
        ),
    ),
)
