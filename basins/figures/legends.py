"""Legend entries, and the colour levels that they explain."""

from typing import Any

import numpy as np

from basins import theme
from basins.frames import lift

Entry = dict[str, Any]


def key(name: str, colour: str, symbol: str = "square") -> Entry:
    """An entry for a colour that no named mark explains."""
    marker = {
        "color": theme.colour(colour),
        "symbol": symbol,
        "size": 12,
        "line": {"width": 2 * symbol.endswith("-open")},
    }
    return {"name": name, "sample": {"mode": "markers", "marker": marker}}


def ramp(
    name: str, scale: theme.Scale, limits: tuple[float, float], ends: tuple[str, str] | None = None
) -> Entry:
    """A colour bar. `ends` replaces the limits' numbers with words."""
    low, high = ends or (f"{limit:.3g}".replace("-", "−") for limit in limits)
    return {"name": name, "colorscale": theme.colour_scale(scale), "ends": [low, high]}


def levels(values: Any, limits: tuple[float, float]) -> Any:
    """Values as 256 steps between the limits, which is all that a colour can show."""
    low, high = limits

    def quantise(array: Any) -> Any:
        if array.itemsize == 1:  # spins come by the million, so each byte's level is looked up
            every_byte = np.arange(256, dtype=np.uint8).view(
                np.int8 if array.dtype == np.int8 else np.uint8
            )
            table = quantise(every_byte.astype(np.float64)).tobytes()
            return np.frombuffer(array.tobytes().translate(table), np.uint8).reshape(array.shape)
        scaled = (array - float(low)) * (255 / ((high - low) or 1.0)) + 0.5
        return np.fmin(np.fmax(scaled, 0), 255).astype(np.uint8)  # NaN takes the lowest

    return lift(quantise, values)
