"""What the stage must know of a lesson before any scene: views, controls, presets, palette."""

from typing import Any

from basins import theme
from basins.lesson import Action, Lesson, View
from basins.links import to_query
from basins.own_data.pictures import MOST_PIXELS
from basins.own_data.settings import sources
from basins.own_data.table import MOST_BYTES, MOST_ROWS
from basins.settings import declared


def declaration(lesson: Lesson) -> dict[str, Any]:
    return {
        "name": lesson.name,
        "title": lesson.title,
        "question": lesson.question,
        "palette": theme.palette(),
        "limits": {"bytes": MOST_BYTES, "rows": MOST_ROWS, "pixels": MOST_PIXELS},
        "views": [_view(lesson, view) for view in lesson.views],
    }


def _view(lesson: Lesson, view: View[Any]) -> dict[str, Any]:
    kinds = declared(view.settings)
    controls = [
        control
        | {
            "name": name,
            "label": kind.label,
            "help": kind.help,
            "when": kind.conditions(kinds),
        }
        for name, kind in kinds.items()
        if (control := kind.control())
    ]
    return {
        "name": view.name,
        "title": view.title,
        "main": list(view.main),
        "controls": controls,
        "sources": {name: kind.samples for name, kind in sources(view.settings).items()},
        "seeded": view.seeded,
        "gestures": {name: _action(action) for name, action in view.gestures.items()},
        "buttons": {name: _action(action) for name, action in view.buttons.items()},
        "presets": [
            {"title": preset.title, "note": preset.note, "query": to_query(lesson, preset.settings)}
            for preset in view.presets
        ],
    }


def _action(action: Action[Any]) -> dict[str, Any]:
    return {"label": action.label, "replay": action.replay, "edits_points": action.edits_points}
