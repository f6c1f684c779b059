"""The settings and the training runs that the views of digit classifiers share."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from basins.caching import resumable
from basins.digits import Digits, digits
from basins.lessons.invariance.routes import Classifier, Recipe, train, with_margin
from basins.settings import Settings, choice, count, slider

EXAMPLES = 200  # for training, and as many again for testing
NAMES = {
    "plain": "Plain",
    "augmentation": "Augmented",
    "tangent": "Tangent",
    "features": "Features",
    "convolution": "Convolution",
}
COLOURS = dict(zip(NAMES, ("rival", "extra", "fit", "ink", "sky"), strict=True))
WINDOWS = {"16": "Whole map", "8": "8 × 8", "2": "2 × 2"}


@dataclass(frozen=True)
class Moved(Settings):
    angle: float = slider("Turn, degrees", 20, -60, 60, "Clockwise, after training.", step=1)
    shift: float = slider("Shift, pixels", 0, -4, 4, "To the right, after training.", step=0.1)
    maps: int = count("Feature maps", 16, 2, 20, "The convolutional network's 7 × 7 filters.")
    window: str = choice("Pooling", "16", WINDOWS, "The block that each pooling unit covers.")

    def convolution(self) -> Recipe:
        return Recipe("convolution", self.seed, maps=self.maps, window=int(self.window))


@dataclass(frozen=True)
class Routes(Moved):
    strength: float = slider("Tangent λ", 0.1, 0, 10, "The tangent penalty's weight.", log=True)
    blur: float = slider(
        "Blur for tangents", 1.5, 0, 3, "Smooths that network's inputs, in pixels.", step=0.1
    )
    most_angle: float = slider(
        "Augment up to, degrees", 30, 0, 90, "The largest turn in the augmented data.", step=5
    )
    most_shift: float = slider(
        "Augment up to, pixels", 2, 0, 4, "The largest shift in the augmented data.", step=0.25
    )

    def recipes(self) -> list[Recipe]:
        return [
            Recipe("plain", self.seed),
            Recipe("augmentation", self.seed, angle=self.most_angle, shift=self.most_shift),
            Recipe("tangent", self.seed, strength=self.strength, blur=self.blur),
            Recipe("features", self.seed),
            self.convolution(),
        ]


@cache
def examples() -> tuple[Digits, Digits]:
    training, test = (Digits(with_margin(x[:EXAMPLES]), t[:EXAMPLES]) for x, t in digits())
    return training, test


@resumable
def trained(recipe: Recipe) -> Iterator[Classifier]:
    return train(recipe, *examples()[0])


def finished(recipe: tuple[Any, ...]) -> Classifier:
    """For scripts, in which a recipe arrives as a plain tuple."""
    *_, classifier = trained(Recipe(*recipe))
    return classifier
