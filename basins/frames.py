"""Values that change along a scene's timeline."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from engine.arrays import Integers


@dataclass(frozen=True, eq=False)
class Frames:
    """Stands in for any array, number or text in a figure or readout: one value a frame.

    Past its last value it stays there. `at` gives the row for each frame, for a heavy value that
    changes less often. With `glide`, playback slides between rows; a paused frame is always exact.
    """

    values: Any  # an array with the frames' axis first, or a list
    glide: bool = False
    at: Integers | None = None

    def __getitem__(self, frame: int) -> Any:
        row = frame if self.at is None else self.at[min(frame, len(self.at) - 1)]
        return self.values[min(row, len(self.values) - 1)]


class Unsent:
    """Exact values that a figure keeps for export. The stage is sent only their colour levels."""

    def __init__(self, value: Any) -> None:
        self.value = value


def lift(function: Callable[..., Any], *arguments: Any) -> Any:
    """Apply a function of arrays that broadcasts over leading axes, keeping any `Frames`."""
    animated = next((item for item in arguments if isinstance(item, Frames)), None)
    arrays = (np.asarray(item.values if isinstance(item, Frames) else item) for item in arguments)
    result = function(*arrays)
    return result if animated is None else replace(animated, values=result)


def still(value: Any, frame: int = -1) -> Any:
    """A value, or a whole figure, as it stands at one frame."""
    if isinstance(value, Frames):
        return value[frame]
    if isinstance(value, dict):
        return {key: still(item, frame) for key, item in value.items()}
    if isinstance(value, list):
        return [still(item, frame) for item in value]
    return value


def keyframes(steps: int, most: int, *, slow_start: bool = False) -> Integers:
    """At most `most` of the steps 0 … `steps`, ends included. Training changes fastest early on."""
    share = np.linspace(0, 1, min(most, steps + 1)) ** (2 if slow_start and steps >= most else 1)
    return np.unique(np.round(steps * share).astype(np.int64))
