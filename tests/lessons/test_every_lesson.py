"""What must hold for every view, derived from its own declarations."""

import inspect
from dataclasses import replace

import numpy as np
import orjson
import plotly.graph_objects as go
import pytest

import basins.page
from basins.catalogue import lessons
from basins.export.script import script
from basins.frames import still
from basins.links import NOT_SETTINGS, from_query, to_query
from basins.own_data.settings import GENERATED, Source, WithTable
from basins.settings import declared, kinds
from basins.stage.encoding import encode
from basins.stage.runner import Runner

every_view = pytest.mark.parametrize(
    ("lesson", "view"),
    [
        pytest.param(lesson, view, id=f"{lesson.name}/{view.name}")
        for lesson in lessons().values()
        for view in lesson.views
    ],
)


@every_view
def test_declarations_agree(lesson, view):
    declarations = declared(view.settings)
    assert 1 <= len(view.main) <= 5
    assert all(declarations[name].control() for name in view.main)
    assert set(view.after) <= set(declarations)
    assert not {"view", *NOT_SETTINGS} & set(declarations)
    assert all(kind.help and set(kind.when) <= set(declarations) for kind in declarations.values())
    first_slider = next(
        declarations[name] for name in view.main if isinstance(declarations[name], kinds.Number)
    )
    assert len(first_slider.stops) >= 50
    assert lesson.view_of(view.settings()) is view


@every_view
def test_the_default_scene_is_whole_and_valid(lesson, view):
    scene = view.final()
    assert still(scene.message)
    assert set(view.gestures) <= set(scene.figures)
    assert not scene.layout or set(scene.layout.split()) - {"/", "."} == set(scene.figures)
    assert scene.progress in (None, 1)
    for figure in still(dict(scene.figures)).values():
        if figure["kind"] == "chart":
            assert figure["layout"]["xaxis"]["range"][0] != figure["layout"]["xaxis"]["range"][1]
            go.Figure([_for_plotly(trace) for trace in figure["data"]], figure["layout"])
    hidden = view.final(replace(view.settings(), hide=("anything",)))
    assert encode(dict(hidden.readouts)) == encode(dict(scene.readouts))


@pytest.mark.parametrize(
    ("lesson", "link"),
    [
        ("restoration", "view=denoise"),
        ("restoration", "view=segment"),
        ("error_surface", "view=slices"),
        ("network", "view=curve"),
    ],
)
def test_a_display_toggle_changes_the_picture_and_no_result(lesson, link):
    settings, _ = from_query(lessons()[lesson], link)
    (name,) = {"marked", "solid", "contributions"} & set(declared(type(settings)))
    on, off = (
        lessons()[lesson].final(replace(settings, **{name: value})) for value in (True, False)
    )
    assert encode(dict(on.figures)) != encode(dict(off.figures))
    assert encode([dict(on.readouts), dict(on.results)]) == encode(
        [dict(off.readouts), dict(off.results)]
    )


def _for_plotly(value):
    """A trace without the stage's additions, for Plotly's own validation."""
    if isinstance(value, dict):
        return {
            key: _for_plotly(item)
            for key, item in value.items()
            if key not in ("upto", "handles", "values")
        }
    if isinstance(value, list):
        return [_for_plotly(item) for item in value]
    return "red" if isinstance(value, str) and value.startswith("@") else value


@pytest.mark.parametrize("lesson", lessons().values(), ids=lessons())
def test_presets_survive_a_link_and_one_is_a_failure(lesson):
    presets = [preset for view in lesson.views for preset in view.presets]
    assert any(preset.title.startswith("Failure") for preset in presets)
    for preset in presets:
        assert from_query(lesson, to_query(lesson, preset.settings)) == (preset.settings, [])
        assert len(preset.note) <= 240


@every_view
def test_the_page_explains_every_view(lesson, view):
    notes = basins.page.notes_of(lesson.name)[view.name]
    assert 2 <= len(notes.things_to_try) <= 3
    assert notes.equations
    known = {*declared(view.settings), *view.final().readouts}
    for equation in notes.equations:
        assert set(basins.page.PLACEHOLDER.findall(equation.now)) <= known
        assert inspect.getmodule(
            getattr(equation.source, "fget", equation.source)
        ).__name__.startswith("engine.")


@every_view
def test_buttons_and_gestures_answer(lesson, view):
    query, runner = to_query(lesson, view.settings()), Runner(lesson)
    requests = [{"button": name} for name in view.buttons]
    requests += [
        {"figure": name, "path": [[0.5, 0.5], [0.6, 0.4]], "remove": remove, **target}
        for name in view.gestures
        for remove in (False, True)
        for target in _targets(still(view.final().figures[name]))
    ]
    for request in requests:
        reply = orjson.loads(runner.answer({"query": query, "quick": True, **request}))
        assert "failure" not in reply, request
        assert from_query(lesson, reply["query"])[1] == []


@every_view
def test_the_script_reproduces_the_readouts_with_the_engine_alone(lesson, view):
    cases = [view.settings(), *(preset.settings for preset in view.presets[-1:])]
    if issubclass(view.settings, WithTable):
        cases.append(view.settings(data=Source("tips")))
    for case in cases:
        text, scene, namespace = script(lesson, case), lesson.final(case), {"__name__": "__main__"}
        assert "basins" not in text
        exec(compile(text, "script", "exec"), namespace)
        assert namespace["readouts"]
        for name, value in namespace["readouts"].items():
            assert value == pytest.approx(scene.value(name), rel=1e-6, abs=1e-9, nan_ok=True), name
        assert (scene.data is None) == (getattr(case, "data", GENERATED) == GENERATED)


def _targets(figure):
    if figure["kind"] == "table":
        cells = np.argwhere(figure["editable"]).tolist()
        return [
            {"handle": row, "column": column, "text": "0.5"}
            for row, column in (cells[0], cells[-1])
        ]
    handles = (
        [{"handle": 0}] if any(trace.get("handles") for trace in figure.get("data", ())) else []
    )
    return {
        "chart": [{}, *handles],
        "images": [{"handle": 0}],
        "graph": [{"handle": 0}, {"edge": 0}],
    }[figure["kind"]]
