"""Surveying an error surface: its minima, its principal curvatures, and planes to slice it by."""

import numpy as np
from scipy.ndimage import minimum_filter

from engine.arrays import Array
from engine.objectives import Objective, Restricted
from engine.optimisers import BFGS, minimise

SAME_MINIMUM = 0.05  # descents that end this close have found one minimum


def local_minima(objective: Objective, places: Array, heights: Array, most: int = 12) -> Array:
    """The minima that the `most` lowest dips of a grid lead to, deepest first, shape (minima, W).

    `heights` is the objective at `places`. A minimum narrower than the grid can be missed.
    """
    dips = heights == minimum_filter(heights, size=3, mode="nearest")
    starts = places[dips][np.argsort(heights[dips], kind="stable")[:most]]
    runs = [minimise(objective, BFGS(), start, 60, tolerance=1e-7) for start in starts]
    found: list[Array] = []
    for run in sorted(runs, key=lambda run: run.values[-1]):
        if all(np.linalg.norm(run.final - known) > SAME_MINIMUM for known in found):
            found.append(run.final)
    # (5.37) rules out saddles. The lowest point stays even where the surface is flat.
    return np.array(
        [found[0], *(w for w in found[1:] if np.linalg.eigvalsh(objective.hessian(w))[0] > 0)]
    )


def principal_curvatures(hessian: Array) -> tuple[Array, Array]:
    """The eigenvalues λ_i, largest first, and the eigenvectors u_i as rows."""
    values, vectors = np.linalg.eigh(hessian)  # (5.33)
    return values[::-1], _oriented(vectors.T[::-1])


def principal_directions(path: Array) -> Array:
    """The two orthonormal directions that hold most of a path's displacement from its end."""
    offsets = path - path[-1]
    directions = np.linalg.eigh(offsets.T @ offsets)[1].T[:-3:-1]
    # Signs that put the start at the lower left keep the picture steady as the path changes.
    return directions * np.where(directions @ offsets[0] > 0, -1.0, 1.0)[:, None]


def random_directions(size: int, rng: np.random.Generator) -> Array:
    """Two orthonormal directions, with no preference for any."""
    return np.linalg.qr(rng.standard_normal((size, 2)))[0].T


def project(plane: Restricted, w: Array) -> tuple[Array, Array]:
    """The nearest point of an orthonormal slice, in its coordinates, and the distance to it."""
    shadow = (w - plane.origin) @ plane.directions.T
    return shadow, np.linalg.norm(w - plane.weights(shadow), axis=-1)


def share_in_plane(plane: Restricted, path: Array) -> float:
    """How much of a path's squared displacement from the slice's origin lies within the slice."""
    shadow, distance = project(plane, path)
    inside, outside = float((shadow**2).sum()), float((distance**2).sum())
    return inside / (inside + outside) if outside else 1.0


def _oriented(directions: Array) -> Array:
    """An eigenvector's sign is arbitrary, so make its largest entry positive."""
    largest = directions[np.arange(len(directions)), np.abs(directions).argmax(axis=1)]
    return directions * np.sign(largest)[:, None]
