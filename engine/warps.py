"""Transformations s(x, ξ) of square images (..., side, side), and features that ignore them.

Row 0 is the top. Angles are in degrees, clockwise, and distances in pixels, right and down.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.ndimage import gaussian_filter

from engine.arrays import Array


def moved(
    images: Array, angle: ArrayLike = 0.0, right: ArrayLike = 0.0, down: ArrayLike = 0.0
) -> Array:
    """Rotate about the centre, then shift. The amounts broadcast against the leading axes."""
    across, below = _places(images.shape[-1])
    turn, right, down = (np.asarray(a)[..., None, None] for a in (np.radians(angle), right, down))
    across, below, cos, sin = across - right, below - down, np.cos(turn), np.sin(turn)
    return _read(images, cos * across + sin * below, cos * below - sin * across)


def displacement_field(side: int, smoothness: float, rng: np.random.Generator) -> Array:
    """Random shifts of every pixel, smoothed (Fig. 5.14), shape (2, side, side), of RMS length 1.

    They are centred, or heavy smoothing would leave only a translation.
    """
    field = gaussian_filter(rng.random((2, side, side)), (0, smoothness, smoothness))
    field -= field.mean(axis=(1, 2), keepdims=True)
    return field / np.sqrt(2 * np.mean(field**2))


def displaced(images: Array, field: Array, amount: ArrayLike) -> Array:
    """Move every pixel by `amount` times its own entry in the field."""
    across, below = _places(images.shape[-1])
    amount = np.asarray(amount)[..., None, None]
    return _read(images, across - amount * field[0], below - amount * field[1])


def tangent(transform: Callable[[float], Array], step: float = 1e-3) -> Array:
    """τ = ∂s(x, ξ)/∂ξ at ξ = 0 (5.125), by central differences."""
    return (transform(step) - transform(-step)) / (2 * step)


def rigid_tangents(images: Array) -> Array:
    """τ for rotation (by the radian) and for each shift (by the pixel), on a new first axis."""
    return np.array(
        [
            tangent(lambda xi: moved(images, angle=np.degrees(xi))),
            tangent(lambda xi: moved(images, right=xi)),
            tangent(lambda xi: moved(images, down=xi)),
        ]
    )


def jostled(images: Array, angle: float, shift: float, rng: np.random.Generator) -> Array:
    """Each image turned and shifted at random, by up to these amounts either way."""
    turn, right, down = rng.uniform(-1, 1, (3, *images.shape[:-2]))
    return moved(images, angle * turn, shift * right, shift * down)


def blurred(images: Array, width: float, *, wrap: bool = False) -> Array:
    """Convolved with a Gaussian of this standard deviation. `wrap` joins opposite edges."""
    mode = "wrap" if wrap else "constant"
    spread = gaussian_filter(np.eye(images.shape[-1]), (width, 0), mode=mode)
    return spread @ images @ spread.T


def upright(images: Array) -> Array:
    """Each image with its ink centred and its long axis vertical: an invariant feature.

    An axis has no direction, so an image that leans by more than 90° comes back upside down.
    """
    across, below = _places(images.shape[-1])
    powers = np.array([np.ones_like(across), across, below, across**2, across * below, below**2])
    ink, *sums = np.tensordot(powers, images, axes=((1, 2), (-2, -1)))[..., None, None]
    x, y, xx, xy, yy = np.array(sums) / np.maximum(ink, 1e-12)
    lean = 0.5 * np.arctan2(2 * (xy - x * y), (yy - y * y) - (xx - x * x))
    cos, sin = np.cos(lean), np.sin(lean)
    return _read(images, x + cos * across + sin * below, y + cos * below - sin * across)


def _places(side: int) -> tuple[Array, Array]:
    """Each pixel's distance to the right of the centre, and below it."""
    below, across = np.indices((side, side)) - (side - 1) / 2
    return across, below


def _read(images: Array, across: Array, below: Array) -> Array:
    """The images at these places, interpolated bilinearly, and blank outside.

    SciPy's version takes one image at a time, or pays for interpolating between images too.
    """
    side, leading = images.shape[-1], images.shape[:-2]
    width = side + 3
    padded = np.zeros((*leading, width, width))
    padded[..., 1:-2, 1:-2] = images
    column, row = (np.clip(place + (side + 1) / 2, 0, side + 1) for place in (across, below))
    left, top = column.astype(np.intp), row.astype(np.intp)
    corner = np.arange(0, padded.size, width * width).reshape(*leading, 1, 1) + (top * width + left)
    flat, rightward, downward = padded.ravel(), column - left, row - top
    upper, lower = (
        (1 - rightward) * flat[start:].take(corner) + rightward * flat[start + 1 :].take(corner)
        for start in (0, width)
    )
    return upper + downward * (lower - upper)
