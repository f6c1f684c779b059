"""What the stage must know of a lesson before any scene: views, controls, presets, palette."""

from typing import Any

from basins import theme
from basins.lesson import Action, Lesson, View
from basins.links import to_query
from basins.settings import declared


def declaration(lesson: Lesson) -> dict[str, Any]:
    return {
        "name": lesson.name,
        "title": lesson.title,
        "question": lesson.question,
        "palette": theme.palette(),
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
            "when": {
                other: [kinds[other].format(value) for value in values]
                for other, values in kind.when.items()
            },
        }
        for name, kind in kinds.items()
        if (control := kind.control())
    ]
    return {
        "name": view.name,
        "title": view.title,
        "main": list(view.main),
        "controls": controls,
        "seeded": view.seeded,
        "gestures": {name: _action(action) for name, action in view.gestures.items()},
        "buttons": {name: _action(action) for name, action in view.buttons.items()},
        "presets": [
            {"title": preset.title, "note": preset.note, "query": to_query(lesson, preset.settings)}
            for preset in view.presets
        ],
    }


def _action(action: Action[Any]) -> dict[str, Any]:
    return {"label": action.label, "replay": action.replay}
