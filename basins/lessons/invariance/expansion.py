"""One step along the tangent, x + ετ, beside the transformation that it imitates (Fig. 5.16)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy.ndimage import zoom

from basins.caching import cached
from basins.digits import digits
from basins.figures import Axis, chart, images, line, rule
from basins.lesson import Preset, View
from basins.scene import Figure, Readout, Scene
from basins.settings import Settings, choice, count, slider
from engine import warps
from engine.arrays import Array
from engine.randomness import random

KINDS = {"rotation": "Rotation", "shift": "Shift", "elastic": "Warp"}
MOST_DEGREES, MOST_PIXELS = 60, 8


@dataclass(frozen=True)
class Expansion(Settings):
    angle: float = slider(
        "Angle ε, degrees",
        15,
        -MOST_DEGREES,
        MOST_DEGREES,
        "Clockwise.",
        step=1,
        when={"kind": "rotation"},
    )
    distance: float = slider(
        "Distance ε, pixels",
        2,
        -MOST_PIXELS,
        MOST_PIXELS,
        "How far the pixels of this 48 × 48 image move.",
        step=0.1,
        when={"kind": ("shift", "elastic")},
    )
    kind: str = choice("Transformation", "rotation", KINDS, "The family s(x, ξ).")
    blur: float = slider("Blur, pixels", 0, 0, 6, "Smooths the image first.", step=0.1)
    digit: int = count("Digit", 3, 0, 99, "Which image. Its last figure is the class.")
    smoothness: float = slider(
        "Smoothing of the shifts",
        6,
        0,
        15,
        "The width of the Gaussian that smooths each pixel's random shift.",
        step=0.25,
        when={"kind": "elastic"},
    )

    @property
    def epsilon(self) -> float:
        return self.angle if self.kind == "rotation" else self.distance


def enlarged(image: Array, blur: float) -> Array:
    large = zoom(np.pad(image, 1), 4.8, order=3, mode="grid-constant", grid_mode=True)
    return warps.blurred(large.clip(0, 1), blur)


def family(x: Array, kind: str, smoothness: float, seed: int) -> Callable[[Array | float], Array]:
    """ξ to s(x, ξ)."""
    if kind == "elastic":
        field = warps.displacement_field(len(x), smoothness, random(seed, "field"))
        return lambda xi: warps.displaced(x, field, xi)
    return lambda xi: warps.moved(x, xi) if kind == "rotation" else warps.moved(x, right=xi)


def miss(guess: Array, truth: Array) -> Array:
    """The distance between the images, as a share of the true one's length."""
    return np.linalg.norm(guess - truth, axis=(-2, -1)) / np.linalg.norm(truth, axis=(-2, -1))


@cached
def _study(
    digit: int, blur: float, kind: str, smoothness: float, seed: int
) -> tuple[Array, Array, Callable[[float], Array], Array]:
    x = enlarged(digits()[1].images[digit], blur)
    transform = family(x, kind, smoothness, seed)
    tau = warps.tangent(transform)
    amounts = np.linspace(-1, 1, 41) * (MOST_DEGREES if kind == "rotation" else MOST_PIXELS)
    truths = transform(amounts)
    curves = [amounts, miss(x + amounts[:, None, None] * tau, truths), miss(x, truths)]
    return x, tau, transform, np.array(curves)


def scene(settings: Expansion) -> Scene:
    x, tau, transform, (amounts, stepped, unmoved) = _study(
        settings.digit, settings.blur, settings.kind, settings.smoothness, settings.seed
    )
    turning, epsilon = settings.kind == "rotation", settings.epsilon
    guess, truth = x + epsilon * tau, transform(epsilon)
    top, steepest = float(x.max()), float(np.abs(tau).max())
    curves = [
        rule(colour="focus", x=epsilon, dash="solid"),
        line(amounts, 100 * unmoved, "x alone", "rival", dash="dash"),
        line(amounts, 100 * stepped, "x + ετ", width=4),
    ]
    across = Axis("ε, degrees" if turning else "ε, pixels", (amounts[0], amounts[-1]), follow=True)
    return Scene(
        figures={
            "original": _ink("The image x", x, top),
            "tangent": images(
                "Its tangent τ",
                tau,
                "signed",
                (-steepest, steepest),
                name="Ink",
                ends=("goes", "comes"),
            ),
            "guess": _ink("x + ετ", guess, top),
            "truth": _ink(f"True {KINDS[settings.kind].lower()}", truth, top),
            "miss": chart("Distance from the truth", across, Axis("Per cent", (0, 150)), curves),
        },
        layout="original tangent miss / truth guess miss",
        columns=(1, 1, 1.4),
        readouts={
            "miss": Readout(
                "x + ετ is off by", float(miss(guess, truth)), percent=True, colour="fit"
            ),
            "unmoved": Readout(
                "x alone is off by", float(miss(x, truth)), percent=True, colour="rival"
            ),
        },
        message="τ adds ink on one side of each stroke and takes it from the other. That passes for "
        "movement until the stroke has to move by about its own width.",
    )


def _ink(title: str, image: Array, top: float) -> Figure:
    """x + ετ can overshoot into negative ink."""
    return images(title, image, ("rival", "panel", "ink"), (-top, top), name="Ink", ends=("−", "+"))


def reproduce(
    epsilon: float, kind: str, digit: int, blur: float, smoothness: float, seed: int
) -> dict[str, Array]:
    x = enlarged(digits()[1].images[digit], blur)
    transform = family(x, kind, smoothness, seed)
    truth = transform(epsilon)
    return {"miss": miss(x + epsilon * warps.tangent(transform), truth), "unmoved": miss(x, truth)}


def script(s: Expansion) -> partial[Any]:
    return partial(reproduce, s.epsilon, s.kind, s.digit, s.blur, s.smoothness, s.seed)


VIEW = View(
    name="expansion",
    title="x + ετ",
    settings=Expansion,
    scene=scene,
    script=script,
    main=("angle", "distance", "kind", "blur", "digit"),
    presets=(
        Preset(
            "Fig. 5.16",
            "At 15° the straight step already shows its seams, as orange negative ink, but it is much "
            "nearer the turned digit than the original is.",
            Expansion(blur=2),
        ),
        Preset(
            "Elastic warps (Fig. 5.14)",
            "Every pixel gets a random shift, and smoothing makes neighbours move together, as another "
            "hand might write it. With the smoothing at 0 the digit merely frays.",
            Expansion(kind="elastic", distance=2.5),
        ),
        Preset(
            "Failure: too far along the tangent",
            "The turned images lie on a curve, and the tangent runs straight off it. At 50° the result "
            "is no digit at all, and is further from the truth than x itself.",
            Expansion(angle=50),
        ),
    ),
)
