"""An error over two coordinates, drawn as a contour map or in 3-D."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from basins.figures import Axis, Mark, contours, heatmap, surface
from basins.scene import Figure
from engine.arrays import Array

CONTOURS = 13
SCALE = ("sky/0.5", "sky/0.2", "sky/0.03", "focus/0.12", "focus/0.3")  # pale, so paths stand out


@dataclass(frozen=True, eq=False)
class ReliefMap:
    """Heights are shown as log(E − floor + cushion), or the walls would hide the valley floor."""

    ticks: Array  # along both coordinates
    errors: Array
    floor: float
    cushion: float

    def height(self, error: ArrayLike) -> Array:
        return np.log10(np.maximum(np.subtract(error, self.floor), 0) + self.cushion)

    @cached_property
    def heights(self) -> Array:
        return self.height(self.errors)

    @cached_property
    def limits(self) -> tuple[float, float]:
        low = float(self.height(self.floor))
        return low, max(float(self.heights.max()), low + 1e-3)

    @cached_property
    def levels(self) -> Array:
        """The heights of the contours."""
        return np.linspace(*self.limits, CONTOURS + 2)[1:-1]

    @cached_property
    def lines(self) -> Mark:
        return contours(self.ticks, self.ticks, self.heights, self.levels, colour="ink/0.28")

    @cached_property
    def shading(self) -> Mark:
        low, high = (_short(error) for error in (self.floor, self.errors.max()))
        return heatmap(
            self.ticks, self.ticks, self.heights, "Error", SCALE, self.limits, ends=(low, high)
        )

    def over(self, error: Array) -> Array:
        """The height of a path in 3-D, lifted a little so that the sheet does not swallow it."""
        return self.height(error) + 0.025 * np.ptp(self.limits)

    def in_3d(self, title: str, across: Axis, along: Axis, paths: Iterable[Mark]) -> Figure:
        low, high = self.limits
        marked = np.linspace(low, high, 4)[1:]
        ticks = {float(h): _short(10**h - self.cushion + self.floor) for h in marked}
        up = Axis("Error", (low - 0.02 * (high - low), high + 0.1 * (high - low)), ticks=ticks)
        every = slice(None, None, 1 + len(self.ticks) // 60)  # a finer sheet is slow to turn
        at, sheet = self.ticks[every], self.heights[every, every]
        # A quarter turn, so that the camera begins where both coordinates are positive.
        axes = along, replace(across, limits=across.limits[::-1]), up
        turned = [path | {"x": path["y"], "y": path["x"]} for path in paths]
        return surface(title, axes, at, at, sheet.T.copy(), turned, ("sky", "grid", "focus"))


def _short(error: float) -> str:
    return f"{error:.0f}" if error >= 10 else f"{error:.2g}"
