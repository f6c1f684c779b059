"""A lesson: a question, and views that answer it. A view is a pure function of its settings."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, TypeVar

import numpy as np

from basins.scene import Scene, Scenes
from basins.settings import Settings
from engine.arrays import Array

S = TypeVar("S", bound=Settings)


@dataclass(frozen=True, eq=False)
class Gesture:
    """Something done by hand.

    A drag is reported again and again with its whole path so far, each time against the settings
    from before it began.
    """

    # (n, 2) from press to now. Charts: data units, kept inside the axes. Images: column and row,
    # in cells, so that flooring gives the cell.
    path: Array = field(default_factory=lambda: np.zeros((1, 2)))
    handle: int | None = None  # the point, image, node or table row that was pressed
    edge: int | None = None  # the graph's edge that was pressed
    column: int | None = None  # the table's column that was typed in
    value: float = 0.0  # the number typed
    remove: bool = False  # right button, Shift, or a double click or tap
    frame: int = 0  # where the player stood

    @property
    def end(self) -> Array:
        return self.path[-1]


@dataclass(frozen=True)
class Action(Generic[S]):
    """Turns a gesture into new settings. `label` is a button's text, or the hint on a figure."""

    label: str
    apply: Callable[[S, Gesture], S]
    replay: bool = False  # play the timeline from its start afterwards
    edits_points: bool = False  # then its hint is hidden while the points are a table's


@dataclass(frozen=True)
class Preset(Generic[S]):
    title: str
    note: str  # what to see, and why; it takes the message's place
    settings: S


@dataclass(frozen=True, eq=False)
class View(Generic[S]):
    """`scene` returns a scene, or yields better and better ones if it is slow."""

    name: str
    title: str
    settings: type[S]
    scene: Callable[[S], Scenes]
    main: tuple[str, ...]  # at most five controls that stay in sight; the rest fold away
    presets: tuple[Preset[S], ...] = ()
    gestures: Mapping[str, Action[S]] = field(default_factory=dict)  # by figure name
    buttons: Mapping[str, Action[S]] = field(default_factory=dict)
    # Called, by setting name, after that control is moved.
    after: Mapping[str, Callable[[S, Gesture], S]] = field(default_factory=dict)
    extend: Callable[[S, Gesture], S] | None = None  # lengthens an open-ended timeline
    # An engine-only function, with its arguments, that returns some of the readouts by name.
    script: Callable[[S], partial[Any]] | None = None
    seeded: bool = True  # off where nothing is random, which removes the New seed button

    def scenes(self, settings: S) -> Iterator[Scene]:
        result = self.scene(settings)
        yield from [result] if isinstance(result, Scene) else result

    def final(self, settings: S | None = None) -> Scene:
        return deque(self.scenes(settings or self.settings()), maxlen=1)[0]


@dataclass(frozen=True, eq=False)
class Lesson:
    name: str  # the page's file and URL path
    title: str
    question: str
    views: tuple[View[Any], ...]
    position: int  # in teaching order; the hundreds give the section
    cover: str = ""  # the first view's figure for the home page, if not its first

    def view_of(self, settings: Settings) -> View[Any]:
        return next(view for view in self.views if view.settings is type(settings))

    def final(self, settings: Settings) -> Scene:
        """The finished scene for any view's settings."""
        return self.view_of(settings).final(settings)
