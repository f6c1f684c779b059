"""A picture after noise and damage, and the field (8.42) on it: shared by two views."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from basins.figures import images, key
from basins.lesson import Action, Gesture
from basins.lessons.restoration.canvas import Canvas, clean_picture, paint_layer, paint_of, painted
from basins.scene import Figure, Readout
from basins.settings import choice, slider
from engine.randomness import random
from engine.spins import Spins
from engine.spins.image_field import flipped, matched_trust

MOST_TRUST = 4.5
BRUSHES = {"scribble": "Scribble", "tear": "Tear out"}


@dataclass(frozen=True)
class Noisy(Canvas):
    noise: float = slider("Noise", 0.1, 0, 0.5, "The chance that a pixel is flipped.", step=0.005)
    beta: float = slider("Coupling β", 1, 0, 3, "How much neighbours like to agree.", step=0.02)
    eta: float = slider(
        "Trust in the data η", 2.1, 0, MOST_TRUST, "How much a pixel likes to match y.", step=0.02
    )
    bias: float = slider("Bias h", 0, -1, 1, "A positive h favours paper over ink.", step=0.02)
    brush: str = choice(
        "Damage",
        "scribble",
        BRUSHES,
        "Scribbles pass for data. Torn pixels are known to be missing.",
    )
    # 0 is undamaged, 1 a scribble and 2 torn out.
    damage: bytes | None = paint_layer("Damage", 3, "What is painted on the noisy picture.")


def pictures(settings: Noisy) -> tuple[Spins, Spins]:
    """The clean picture, and the observed y, which is 0 where it is missing."""
    clean = clean_picture(settings)
    noisy = flipped(clean, settings.noise, random(settings.seed, "noise"))
    return clean, np.choose(paint_of(settings.damage, len(clean)), [noisy, 1, 0]).astype(np.int8)


def first_guess(y: Spins) -> Spins:
    """x = y, with paper wherever y is missing."""
    return np.where(y > 0, 1, -1).astype(np.int8).ravel()


def observed(y: Spins) -> Figure:
    return images("Noisy y", y, keys=[key("Ink", "ink"), key("Missing", "ink/0.5")])


def matched_readout(settings: Noisy) -> Readout:
    return Readout(
        "η matching the noise", matched_trust(settings.noise) if settings.noise else "∞", 2
    )


def _damage(settings: Any, gesture: Gesture) -> Any:
    level = 0 if gesture.remove else 1 + list(BRUSHES).index(settings.brush)
    return replace(settings, damage=painted(settings.damage, settings, gesture, level))


def _match(settings: Any, _: Gesture) -> Any:
    trust = matched_trust(settings.noise) if settings.noise else MOST_TRUST
    return replace(settings, eta=round(min(trust, MOST_TRUST), 2))


def _wipe(settings: Any, _: Gesture) -> Any:
    return replace(settings, drawing=None, damage=None)


DAMAGE = Action("Paint damage", _damage)
BUTTONS = {"match": Action("Match η", _match), "wipe": Action("Wipe paint", _wipe)}
AFTER = dict.fromkeys(("subject", "picture"), _wipe)
