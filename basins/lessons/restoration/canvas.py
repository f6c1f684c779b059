"""The clean picture that every view starts from, and painting on it."""

from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from basins.caching import cached
from basins.gestures import stroke
from basins.lesson import Gesture
from basins.own_data import GENERATED, WithPicture, own_picture
from basins.settings import cells, choice, count, slider, toggle
from engine.arrays import Mask
from engine.randomness import random
from engine.scaling import two_tone
from engine.spins import Spins
from engine.synthetic_pictures import PICTURES

CANVAS = 256  # paint is kept at the largest size, so that it survives a change of size
SIDES = {str(side): f"{side} × {side}" for side in (32, 64, 128, CANVAS)}
SUBJECTS = {
    "letters": "Thick letters",
    "thin_letters": "Thin letters",
    "flower": "Flower",
    "islands": "Islands",
    "prior_draw": "From the prior",
    "blank": "Blank, to draw on",
}


def subject(default: str) -> str:
    help = "The clean picture. The prior's is drawn with β = 0.4."
    return choice("Subject", default, SUBJECTS, help, when={"picture": GENERATED})


def paint_layer(label: str, levels: int, help: str) -> bytes | None:
    return cells(label, CANVAS**2, levels, help)


@dataclass(frozen=True)
class Canvas(WithPicture):
    subject: str = subject("letters")
    side: str = choice("Pixels", "64", SIDES, "Larger pictures fill in one method at a time.")
    sweeps: int = count("Sweeps", 40, 5, 100, "How often each method visits every pixel.")
    width: float = slider("Brush width", 6, 1, 20, "As a percentage of the picture's.", step=0.5)
    marked: bool = toggle(
        "Mark the wrong pixels", True, "Those that differ from the clean picture."
    )
    # 0 leaves the picture showing, 1 is ink and 2 is paper.
    drawing: bytes | None = paint_layer("Drawing", 3, "What is drawn over the clean picture.")


C = TypeVar("C", bound=Canvas)
DISPLAY_ONLY = ("hide", "marked", "width", "brush")


def essentials(settings: C) -> C:
    """The settings without those that change no result: the key of a cache."""
    usual = type(settings)()
    return replace(settings, **{name: getattr(usual, name) for name in DISPLAY_ONLY})


def clean_picture(settings: Canvas) -> Spins:
    side = int(settings.side)
    own = own_picture(settings, side, side)
    under = _generated(settings.subject, side, settings.seed) if own is None else two_tone(own)
    return np.choose(paint_of(settings.drawing, side), [under, 1, -1]).astype(np.int8)


@cached
def _generated(name: str, side: int, seed: int) -> Spins:
    return PICTURES[name](side, random(seed, "picture"))


def paint_of(layer: bytes | None, side: int) -> Spins:
    """A layer's level at each pixel of a picture of this size."""
    if layer is None:
        return np.zeros((side, side), np.int8)
    step = CANVAS // side
    middles = slice(step // 2, None, step)
    return np.frombuffer(layer, np.int8).reshape(CANVAS, CANVAS)[middles, middles]


def as_layer(paint: Spins | Mask) -> bytes:
    step = CANVAS // len(paint)
    return paint.astype(np.int8).repeat(step, axis=0).repeat(step, axis=1).tobytes()


def painted(layer: bytes | None, settings: Canvas, gesture: Gesture, level: int) -> bytes:
    side = int(settings.side)
    touched = stroke(gesture, (side, side), settings.width * side / 200)
    return np.where(paint_of(as_layer(touched), CANVAS), level, paint_of(layer, CANVAS)).tobytes()


def draw(settings: Any, gesture: Gesture) -> Any:
    level = 2 if gesture.remove else 1
    return replace(settings, drawing=painted(settings.drawing, settings, gesture, level))
