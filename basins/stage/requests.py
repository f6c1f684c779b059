"""What the stage asks for: a link's settings, and at most one change to them."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from basins.lesson import Gesture, Lesson
from basins.links import from_query
from basins.own_data.pictures import Picture
from basins.own_data.settings import WithTable, attach
from basins.own_data.table import Table
from basins.settings import SettingError, Settings, declared
from basins.settings.codec import apply_texts, to_texts
from basins.settings.kinds import Number
from engine.arrays import EngineError

LONGEST_PATH = 5000
GESTURE_FIELDS = ("handle", "edge", "column", "remove", "frame")
TYPED = Number(label="A cell", help="", low=-1e6, high=1e6, whole=False, stops=())


def requested_settings(
    lesson: Lesson, request: Mapping[str, Any], files: Mapping[str, Table | Picture]
) -> tuple[Settings, list[str]]:
    """The settings after the change. One that is refused leaves them as they were, and says why."""
    settings, problems = from_query(lesson, request["query"])
    settings = attach(settings, files)
    view = lesson.view_of(settings)
    changed, react = settings, None
    if "view" in request:
        return _carried_over(lesson, settings, request["view"]), problems
    if "set" in request:
        changed, refused = apply_texts(settings, _texts(settings, request))
        if refused:
            return settings, problems + refused
        react = view.after.get(request["set"])
    elif "figure" in request:
        react = action.apply if (action := view.gestures.get(request["figure"])) else None
    elif "button" in request:
        react = action.apply if (action := view.buttons.get(request["button"])) else None
    elif "extend" in request:
        react = view.extend
    try:
        changed = attach(changed, files)
        return attach(_reacted(react, changed, request), files) if react else changed, problems
    except (SettingError, EngineError) as error:
        return settings, [*problems, str(error)]


def _texts(settings: Settings, request: Mapping[str, Any]) -> dict[str, str]:
    """Another table has other columns. Choosing one column sends both choices, under `also`."""
    columns = (
        {"x": "", "t": ""} if request["set"] == "data" and isinstance(settings, WithTable) else {}
    )
    return columns | {request["set"]: request["text"]} | request.get("also", {})


def _reacted(
    react: Callable[[Any, Gesture], Settings], settings: Settings, request: Mapping[str, Any]
) -> Settings:
    """The result goes through the codec, so a gesture can do nothing that a link cannot."""
    path = np.array(request.get("path", [[0, 0]])[:LONGEST_PATH], dtype=np.float64).reshape(-1, 2)
    given = {name: request[name] for name in GESTURE_FIELDS if name in request}
    if "column" in request:
        given["value"] = TYPED.parse(request["text"])
    result = react(settings, Gesture(path, **given))
    checked, refused = apply_texts(result, to_texts(result))
    if refused:
        raise SettingError(refused[0])
    return checked


def _carried_over(lesson: Lesson, settings: Settings, name: str) -> Settings:
    """Another view's defaults, keeping the settings that both inherit from one declaration."""
    target = next(view for view in lesson.views if view.name == name).settings
    own = declared(type(settings))
    shared = [
        name for name, kind in declared(target).items() if own.get(name) is kind and name != "hide"
    ]
    return replace(target(), **{name: getattr(settings, name) for name in shared})
