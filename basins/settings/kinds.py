"""The kinds of setting. Each knows its own text form, its limits and the control that shows it."""

import math
import zlib
from abc import ABC, abstractmethod
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

Rows = tuple[tuple[float, ...], ...]


class SettingError(ValueError):
    """A value that a setting cannot take. The message names the setting and the cause."""


@dataclass(frozen=True, kw_only=True)
class Kind(ABC):
    label: str
    help: str
    # The control applies only while these other settings have one of the given values.
    when: Mapping[str, tuple[object, ...]] = field(default_factory=dict)

    @abstractmethod
    def parse(self, text: str) -> Any:
        """The value that `text` stands for, or a `SettingError`."""

    def format(self, value: Any) -> str:
        return str(value)

    def control(self) -> dict[str, Any] | None:
        """What the stage needs to build the control. None for what is set by gestures alone."""
        return None

    def conditions(self, kinds: Mapping[str, "Kind"]) -> dict[str, list[str]]:
        """`when`, in the other settings' text forms."""
        return {name: list(map(kinds[name].format, values)) for name, values in self.when.items()}

    def refuse(self, needed: str, text: str) -> SettingError:
        shown = text if len(text) <= 24 else text[:24] + "…"
        return SettingError(f"{self.label} must be {needed}, not “{shown}”.")


@dataclass(frozen=True, kw_only=True)
class Number(Kind):
    low: float
    high: float
    whole: bool
    stops: tuple[float, ...]  # where the slider rests; any value in range can be typed

    def parse(self, text: str) -> float:
        value = _number(text)
        if not self.low <= value <= self.high or (self.whole and value != int(value)):
            noun = "a whole number" if self.whole else "a number"
            raise self.refuse(f"{noun} from {_text(self.low)} to {_text(self.high)}", text)
        return int(value) if self.whole else value

    def format(self, value: float) -> str:
        return _text(value)

    def control(self) -> dict[str, Any]:
        return {"type": "slider", "stops": [_text(stop) for stop in self.stops]}


@dataclass(frozen=True, kw_only=True)
class Choice(Kind):
    options: Mapping[str, str]  # the link's word → the label

    def parse(self, text: str) -> str:
        if text not in self.options:
            raise self.refuse("one of " + ", ".join(self.options), text)
        return text

    def control(self) -> dict[str, Any]:
        return {"type": "choice", "options": list(self.options.items())}


@dataclass(frozen=True, kw_only=True)
class Several(Kind):
    options: Mapping[str, str]

    def parse(self, text: str) -> tuple[str, ...]:
        chosen = set(text.split(","))
        if not chosen <= set(self.options):
            raise self.refuse("one or more of " + ", ".join(self.options), text)
        return tuple(option for option in self.options if option in chosen)

    def format(self, value: tuple[str, ...]) -> str:
        return ",".join(value)

    def control(self) -> dict[str, Any]:
        return {"type": "several", "options": list(self.options.items())}


@dataclass(frozen=True, kw_only=True)
class Toggle(Kind):
    def parse(self, text: str) -> bool:
        if text.lower() in ("1", "true", "on", "yes"):
            return True
        if text.lower() in ("0", "false", "off", "no"):
            return False
        raise self.refuse("1 or 0", text)

    def format(self, value: bool) -> str:
        return "1" if value else "0"

    def control(self) -> dict[str, Any]:
        return {"type": "toggle"}


@dataclass(frozen=True, kw_only=True)
class Picked(Number):
    """A whole number with no slider: a seed, or the index of something clicked."""

    def control(self) -> None:  # type: ignore[override]
        return None


@dataclass(frozen=True, kw_only=True)
class Table(Kind):
    """Rows of numbers made by hand, as `1,2;3,4`. None, written `auto`, means untouched."""

    columns: tuple[tuple[float, float], ...]  # each column's limits
    most: int

    def parse(self, text: str) -> Rows | None:
        if text == "auto":
            return None
        lines = text.split(";") if text else []
        if len(lines) > self.most:
            raise SettingError(f"{self.label}: there can be at most {self.most}.")
        return tuple(self._row(line) for line in lines)

    def _row(self, line: str) -> tuple[float, ...]:
        row = tuple(map(_number, line.split(",")))
        pairs = zip(row, self.columns, strict=False)
        if len(row) != len(self.columns) or not all(lo <= v <= hi for v, (lo, hi) in pairs):
            limits = ", ".join(f"{_text(low)} to {_text(high)}" for low, high in self.columns)
            raise self.refuse(f"rows of {len(self.columns)} numbers ({limits})", line)
        return row

    def format(self, value: Rows | None) -> str:
        return "auto" if value is None else ";".join(",".join(map(_text, row)) for row in value)


@dataclass(frozen=True, kw_only=True)
class Cells(Kind):
    """A painted picture: a byte a cell, each below `levels`. None, written `auto`, means untouched."""

    size: int
    levels: int

    def parse(self, text: str) -> bytes | None:
        if text == "auto":
            return None
        try:
            cells = zlib.decompressobj().decompress(urlsafe_b64decode(text + "=="), self.size + 1)
        except (ValueError, zlib.error):
            cells = b""
        if len(cells) != self.size or max(cells) >= self.levels:
            raise SettingError(f"{self.label} is damaged: perhaps the link was cut short.")
        return cells

    def format(self, value: bytes | None) -> str:
        return (
            "auto"
            if value is None
            else urlsafe_b64encode(zlib.compress(value)).decode().rstrip("=")
        )


@dataclass(frozen=True, kw_only=True)
class Layers(Kind):
    """The legend entries that are switched off."""

    def parse(self, text: str) -> tuple[str, ...]:
        if len(text) > 1000:
            raise self.refuse("at most 1000 characters", text)
        return tuple(sorted(set(text.split("|")) - {""}))

    def format(self, value: tuple[str, ...]) -> str:
        return "|".join(value)


def slider_stops(low: float, high: float, step: float | None, *, log: bool) -> tuple[float, ...]:
    """Round values from low to high: `step` apart, or 100 or more if that is not given."""
    if log:
        inner = [float(f"{value:.3g}") for value in np.geomspace(low or high * 1e-5, high, 181)]
    else:
        step = step or 10.0 ** math.floor(math.log10((high - low) / 100))
        step *= max(k for k in (1, 2, 5) if k == 1 or (high - low) / (k * step) >= 200)
        inner = [float(f"{round(value, 12):.12g}") for value in np.arange(low, high, step)]
    return tuple(sorted({low, high, *(value for value in inner if low < value < high)}))


def _number(text: str) -> float:
    try:
        return float(text.replace("−", "-"))
    except ValueError:
        return math.nan  # fails every range check, which then names the limits


def _text(value: float) -> str:
    """The shortest text that reads back as exactly this number."""
    return repr(float(value) + 0.0).removesuffix(".0").replace("e+", "e")
