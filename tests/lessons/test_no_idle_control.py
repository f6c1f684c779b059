"""A control that can be moved does something, or a lecturer drags it in front of a still picture."""

from itertools import islice, zip_longest

import pytest

from basins.catalogue import lessons
from basins.links import to_query
from basins.settings.codec import to_texts
from basins.stage.declaration import declaration
from basins.stage.encoding import encode
from basins.stage.requests import requested_settings

# These say what the next gesture will do.
PENS = {"network pen", "hopfield mirror", "restoration brush", "restoration width"}


def pictures(view, settings):
    for scene in islice(view.scenes(settings), 400):
        yield encode([dict(scene.figures), dict(scene.readouts), scene.message])


def other_values(control, present):
    match control["type"]:
        case "slider":
            values = [control["stops"][0], control["stops"][-1]]
        case "toggle":
            values = ["0", "1"]
        case _:
            values = [word for word, _ in control["options"]]
    return [value for value in values if value != present]


@pytest.mark.parametrize("lesson", lessons().values(), ids=lessons())
def test_every_control_that_applies_changes_the_scene(lesson):
    idle = []
    for view, declared in zip(lesson.views, declaration(lesson)["views"], strict=True):
        query, texts = to_query(lesson, view.settings()), to_texts(view.settings())

        def changes(name, text, view=view, query=query):
            moved, _ = requested_settings(lesson, {"query": query, "set": name, "text": text}, {})
            pairs = zip_longest(pictures(view, view.settings()), pictures(view, moved))
            return any(before != after for before, after in pairs)

        for control in declared["controls"]:
            name = control["name"]
            applies = all(texts[other] in values for other, values in control["when"].items())
            if not applies or f"{lesson.name} {name}" in PENS:
                continue
            if not any(changes(name, text) for text in other_values(control, texts[name])):
                idle.append(f"{view.name} {name}")
    assert idle == []
