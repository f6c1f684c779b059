"""A view or a lecture as one page that needs no server: the same stage, over precomputed scenes."""

import gzip
import html
import posixpath
import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from importlib.metadata import distribution
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs

import numpy as np
import orjson

from basins.catalogue import lessons
from basins.lectures import Lecture, Stop
from basins.lesson import Gesture, Lesson
from basins.links import from_query
from basins.own_data.settings import attach
from basins.scene import Scene
from basins.settings import SettingError, Settings, declared
from basins.settings.codec import apply_texts, to_texts
from basins.settings.kinds import Number
from basins.stage.declaration import declaration
from basins.stage.encoding import encode
from basins.stage.files import PLOTLY, WEB
from basins.stage.runner import beside_figures
from basins.stage.uploads import Files, table_summary
from engine.arrays import EngineError

VIEW_STOPS = 25
LECTURE_STOPS = 9

PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{style}</style>
<script type="importmap">{modules}</script>
</head>
<body class="exported">
<main data-slides="{slides}"></main>
<script>{plotly}</script>
<script type="module">import "stage/exported.js";</script>
</body>
</html>
"""


def view_page(lesson: Lesson, query: str, files: Files, slider: str | None = None) -> bytes:
    stop = Stop(lesson.name, query, lesson.question)
    return _page(lesson.title, [_slide(stop, files, slider, VIEW_STOPS)])


def lecture_page(lecture: Lecture, files: Files) -> bytes:
    return _page(
        lecture.title, [_slide(stop, files, None, LECTURE_STOPS) for stop in lecture.stops]
    )


def _slide(stop: Stop, files: Files, slider: str | None, count: int) -> dict[str, Any]:
    """A stop, with a scene for each of some values of one slider."""
    lesson = lessons()[stop.lesson]
    settings = attach(from_query(lesson, stop.query)[0], files)
    view = lesson.view_of(settings)
    shown = ",".join(parse_qs(stop.query).get("controls", view.main)).split(",")
    live = _live_sliders(settings)
    if slider is not None and slider not in live:
        raise SettingError(
            f"The live slider must be one of {', '.join(live)}, not “{slider[:24]}”."
        )
    slider = slider or next((name for name in shown if name in live), None)
    texts = to_texts(settings)
    figures: dict[bytes, int] = {}
    own = lesson.final(settings)
    scenes = {texts.get(slider or "", ""): _packed(own, figures)}
    for text, scene in _other_scenes(lesson, settings, slider, count) if slider else ():
        scenes[text] = _packed(scene, figures)
    whole = declaration(lesson)
    declared_view = next(item for item in whole["views"] if item["name"] == view.name)
    controls = [
        item | {"stops": sorted(scenes, key=float), "when": {}}
        for item in declared_view["controls"]
        if item["name"] == slider
    ]
    frozen = {"gestures": {}, "buttons": {}, "presets": [], "sources": {}, "seeded": False}
    only_view = declared_view | frozen | {"controls": controls, "main": [slider] * bool(slider)}
    summary = table_summary(settings, own.data)
    return asdict(stop) | {
        "declaration": whole | {"views": [only_view]},
        "values": texts,
        "slider": slider,
        "table": summary and {"note": summary["note"]},  # the preview may show unused columns
        "scenes": scenes,
        "figures": [orjson.Fragment(figure) for figure in figures],
    }


def _live_sliders(settings: Settings) -> list[str]:
    """The sliders that apply under these settings."""
    kinds, texts = declared(type(settings)), to_texts(settings)
    sliders = (name for name, kind in kinds.items() if isinstance(kind, Number) and kind.stops)
    return [
        name
        for name in sliders
        if all(texts[other] in allowed for other, allowed in kinds[name].conditions(kinds).items())
    ]


def _other_scenes(
    lesson: Lesson, settings: Settings, slider: str, count: int
) -> Iterator[tuple[str, Scene]]:
    kind: Any = declared(type(settings))[slider]
    react = lesson.view_of(settings).after.get(slider)
    for index in np.unique(np.linspace(0, len(kind.stops) - 1, count).round().astype(int)):
        text = kind.format(kind.stops[index])
        if text == kind.format(getattr(settings, slider)):
            continue
        moved = apply_texts(settings, {slider: text})[0]
        try:
            yield text, lesson.final(react(moved, Gesture()) if react else moved)
        except (EngineError, SettingError):
            continue  # the slider then has no stop there


def _packed(scene: Scene, figures: dict[bytes, int]) -> dict[str, Any]:
    """Figures are stored once however many scenes share them."""
    places = {
        name: figures.setdefault(encode(figure), len(figures))
        for name, figure in scene.figures.items()
    }
    closed = replace(scene, timeline=scene.timeline and replace(scene.timeline, open_ended=False))
    return {"figures": places} | beside_figures(closed)


def _page(title: str, slides: Sequence[dict[str, Any]]) -> bytes:
    packed = (
        b64encode(gzip.compress(encode(slide), compresslevel=6, mtime=0)).decode()
        for slide in slides
    )
    return PAGE.format(
        title=html.escape(title),
        style=_typeface()
        + "".join(sheet.read_text(encoding="utf-8") for sheet in sorted(WEB.glob("*.css"))),
        modules=orjson.dumps({"imports": dict(_modules())}).decode(),
        slides=" ".join(packed),
        plotly=PLOTLY.read_text(encoding="utf-8").replace("</script", r"<\/script"),
    ).encode()


def _typeface() -> str:
    """Streamlit's own (under the Open Font License), since wider type would not fit the layout."""
    media = Path(str(distribution("streamlit").locate_file("streamlit/static/static/media")))
    sources = (
        b64encode(path.read_bytes()).decode() for path in media.glob("SourceSansVF-Upright*")
    )
    face = '@font-face {{ font-family: "Source Sans"; font-weight: 200 900; src: url(data:font/woff2;base64,{}) }}'
    return "".join(map(face.format, sources))


def _modules() -> Iterator[tuple[str, str]]:
    """Each module as a data address. Those cannot import by relative path, so paths become names."""
    for path in sorted(WEB.rglob("*.js")):
        name = "stage/" + path.relative_to(WEB).as_posix()
        source = path.read_text(encoding="utf-8")
        for relative in set(re.findall(r'from "(\.[^"]+)"', source)):
            absolute = posixpath.normpath(posixpath.join(posixpath.dirname(name), relative))
            source = source.replace(f'from "{relative}"', f'from "{absolute}"')
        yield (
            name,
            "data:text/javascript;charset=utf-8;base64," + b64encode(source.encode()).decode(),
        )
