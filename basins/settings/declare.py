"""Declaring settings. Each function returns a dataclass field, typed as the value it holds."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from basins.settings import kinds
from basins.settings.kinds import Kind, Rows

T = TypeVar("T")
When = Mapping[str, object] | None  # other settings' values; a tuple means any of them


def slider(
    label: str,
    default: float,
    low: float,
    high: float,
    help: str,
    *,
    step: float | None = None,
    log: bool = False,
    when: When = None,
) -> float:
    """A real number. A log slider may start at 0, which then comes before five decades."""
    stops = tuple(sorted({*kinds.slider_stops(low, high, step, log=log), default}))
    limits: dict[str, Any] = {"low": low, "high": high, "whole": False, "stops": stops}
    return declare(float(default), kinds.Number, label, help, when, **limits)


def count(
    label: str,
    default: int,
    low: int,
    high: int,
    help: str,
    *,
    log: bool = False,
    when: When = None,
) -> int:
    stops = sorted({default, *map(round, kinds.slider_stops(low, high, 1, log=log))})
    limits: dict[str, Any] = {"low": low, "high": high, "whole": True, "stops": tuple(stops)}
    return declare(default, kinds.Number, label, help, when, **limits)


def choice(
    label: str, default: str, options: Mapping[str, str], help: str, *, when: When = None
) -> str:
    """`options` maps the word in the link to the label on screen."""
    return declare(default, kinds.Choice, label, help, when, options=options)


def several(
    label: str,
    default: tuple[str, ...],
    options: Mapping[str, str],
    help: str,
    *,
    when: When = None,
) -> tuple[str, ...]:
    """One or more of `options`, in their order."""
    return declare(default, kinds.Several, label, help, when, options=options)


def toggle(label: str, default: bool, help: str, *, when: When = None) -> bool:
    return declare(default, kinds.Toggle, label, help, when)


def picked(label: str, default: int, low: int, high: int, help: str) -> int:
    """A whole number that a gesture or a button sets. It has no control of its own."""
    return declare(
        default, kinds.Picked, label, help, None, low=low, high=high, whole=True, stops=()
    )


def rows(label: str, columns: tuple[tuple[float, float], ...], most: int, help: str) -> Rows | None:
    """Up to `most` rows made by hand, within each column's limits. None until touched."""
    return declare(None, kinds.Table, label, help, None, columns=columns, most=most)


def cells(label: str, size: int, levels: int, help: str) -> bytes | None:
    """`size` painted cells, a byte each, from 0 to `levels` − 1. None until touched."""
    return declare(None, kinds.Cells, label, help, None, size=size, levels=levels)


def hidden_layers(*names: str) -> tuple[str, ...]:
    """The legend entries that start switched off."""
    help = "Click a legend entry to show or hide it."
    return declare(tuple(sorted(names)), kinds.Layers, "Hidden layers", help, None)


def to_rows(values: ArrayLike, decimals: int = 3) -> Rows:
    """A 2-D array as the value of a `rows` setting, rounded to keep the link short."""
    return tuple(map(tuple, np.round(np.asarray(values, dtype=np.float64), decimals).tolist()))


def declare(default: T, kind: type[Kind], label: str, help: str, when: When, **rest: Any) -> T:
    conditions = {
        name: value if isinstance(value, tuple) else (value,)
        for name, value in (when or {}).items()
    }
    return field(
        default=default, metadata={"kind": kind(label=label, help=help, when=conditions, **rest)}
    )


@dataclass(frozen=True)
class Settings:
    """All that a scene depends on. Subclass it, as a frozen dataclass, once for each view."""

    seed: int = picked("Seed", 0, 0, 999_999, "Fixes the noise and the starting weights.")
    hide: tuple[str, ...] = hidden_layers()


def declared(settings: type[Settings]) -> dict[str, Kind]:
    return {item.name: item.metadata["kind"] for item in fields(settings)}
