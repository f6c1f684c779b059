"""What the common gestures do: edit a set of points, and paint cells."""

from itertools import pairwise

import numpy as np
from scipy.ndimage import binary_dilation

from basins.lesson import Gesture
from basins.settings import Rows, to_rows
from engine.arrays import Array, Mask


def edited_points(points: Array, gesture: Gesture, *rest: float) -> Rows:
    """Add, move or delete a row whose first two columns are its place. A new row ends in `rest`."""
    if gesture.handle is None or gesture.handle >= len(points):
        return to_rows(points if gesture.remove else np.vstack([points, [*gesture.end, *rest]]))
    if gesture.remove:
        return to_rows(np.delete(points, gesture.handle, axis=0))
    moved = points.copy()
    if len(gesture.path) > 1:  # a press alone leaves it where it is
        moved[gesture.handle, :2] = gesture.end
    return to_rows(moved)


def stroke(gesture: Gesture, shape: tuple[int, int], radius: float = 0) -> Mask:
    """The cells of an image that a round brush has passed over, however fast it moved."""
    joined = [
        np.linspace(a, b, int(2 * np.abs(b - a).max()) + 2) for a, b in pairwise(gesture.path)
    ]
    columns, rows = np.concatenate([gesture.path, *joined]).astype(int).T
    touched = np.zeros(shape, dtype=bool)
    touched[rows.clip(0, shape[0] - 1), columns.clip(0, shape[1] - 1)] = True
    reach = np.arange(-int(radius), int(radius) + 1)
    return binary_dilation(touched, np.hypot(reach, reach[:, None]) <= radius)
