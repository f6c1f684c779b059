"""What a lesson computes from its settings, and the stage draws."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from numpy.typing import ArrayLike

from basins.frames import Frames, still

if TYPE_CHECKING:
    from basins.own_data import OwnData

Figure = dict[str, Any]


@dataclass(frozen=True)
class Readout:
    """A named number, to three significant figures unless `decimals` is given, or a short text."""

    label: str
    value: float | str | Frames
    decimals: int | None = None
    percent: bool = False
    colour: str | None = None  # ties it to a mark in the picture
    shown: bool = True  # off for a number that only an equation or an export needs


@dataclass(frozen=True, eq=False)
class Timeline:
    """The frames that the player runs through. It shows `name` and the frame's entry of `ticks`."""

    name: str
    ticks: ArrayLike
    seconds: float = 6.0
    rests_at: Literal["start", "end"] = "end"
    # An open-ended run sends a window that begins at frame `first`, and the view's `extend` is
    # called as the player nears its end.
    first: int = 0
    open_ended: bool = False


@dataclass(frozen=True, eq=False)
class Scene:
    """`layout` places the figures by name, rows split by "/": "fit side / fit below".

    `columns` and `rows` give relative sizes. Without a layout the figures stand in one row.
    """

    figures: Mapping[str, Figure]
    readouts: Mapping[str, Readout]
    message: str | Frames = ""  # what this picture shows, in a sentence or two
    layout: str = ""
    columns: tuple[float, ...] = ()
    rows: tuple[float, ...] = ()
    timeline: Timeline | None = None
    progress: float | None = None  # the share done, while a slow scene is still improving
    # Arrays for export, by name.
    results: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    data: "OwnData | None" = None  # a table in use; the stage says which rows were fitted

    def value(self, readout: str, frame: int = -1) -> Any:
        return still(self.readouts[readout].value, frame)


Scenes = Scene | Iterator[Scene]
