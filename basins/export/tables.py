"""A scene's numbers as JSON and as CSV."""

import csv
import io
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import orjson

from basins.frames import still
from basins.lesson import Lesson
from basins.links import to_query
from basins.scene import Figure, Scene
from basins.settings import Settings, declared

Row = tuple[Any, ...]


def to_json(lesson: Lesson, settings: Settings, scene: Scene) -> bytes:
    """Settings and readouts, and whatever arrays the view names as its results."""
    if own := scene.data:  # the columns as they were chosen, if that was automatic
        chosen: dict[str, Any] = {
            "x": tuple(item.name for item in own.inputs),
            "t": (own.target.name,),
        }
        settings = replace(settings, **chosen)
    values = {
        name: value
        if isinstance(value := getattr(settings, name), int | float | str | tuple | None)
        else kind.format(value)
        for name, kind in declared(type(settings)).items()
    }
    document = {
        "lesson": lesson.name,
        "view": lesson.view_of(settings).name,
        "link": f"{lesson.name}?{to_query(lesson, settings)}",
        "settings": values,
        "readouts": {name: scene.value(name) for name in scene.readouts},
        "message": still(scene.message),
        **({"note": own.note} if own else {}),
        **scene.results,
    }
    return orjson.dumps(document, default=lambda array: array.tolist(), option=orjson.OPT_INDENT_2)


def to_csv(scene: Scene, frame: int = -1) -> bytes:
    """Every number on show, one a row. The byte-order mark tells spreadsheets that it is UTF-8."""
    rows: list[Row] = [("figure", "layer", "x name", "x", "y name", "y", "value")]
    for name, readout in scene.readouts.items():
        rows.append(("Readouts", readout.label, "", "", "", "", scene.value(name, frame)))
    for name, figure in still(dict(scene.figures), frame).items():
        rows += [(figure["title"] or name, *row) for row in _rows(figure, frame)]
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value) for value in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _rows(figure: Figure, frame: int) -> Iterator[Row]:
    if figure["kind"] in ("chart", "surface"):
        across, up = (figure["layout"][axis]["title"]["text"] for axis in ("xaxis", "yaxis"))
        for trace in figure["data"]:
            for x, y, value in _points(trace, frame):
                if np.isfinite([x, y]).all():
                    yield trace["name"], across, x, up, y, value
    elif figure["kind"] == "images":
        for (image, row, column), value in np.ndenumerate(still(figure["values"].value, frame)):
            yield f"image {image + 1}", "column", column + 1, "row", row + 1, value
    elif figure["kind"] == "table":
        for first, *cells in figure["cells"]:
            for heading, cell in zip(figure["header"][1:], cells, strict=False):
                yield first, "column", heading, "", "", cell
    elif "weights" in figure:
        for (start, end), weight in zip(
            figure["edges"]["pairs"], still(figure["weights"].value, frame), strict=True
        ):
            yield "weight", "from", start + 1, "to", end + 1, weight


def _points(trace: dict[str, Any], frame: int) -> Iterator[Row]:
    x, y = np.asarray(trace["x"], dtype=np.float64), np.asarray(trace["y"], dtype=np.float64)
    if trace["type"] in ("heatmap", "surface"):
        heights = still(trace["values"].value, frame) if "values" in trace else trace["z"]
        return ((x[column], y[row], value) for (row, column), value in np.ndenumerate(heights))
    shown = int(trace.get("upto", len(x))) + 1
    return zip(x[:shown], y, trace.get("z", trace.get("text", [""] * len(x))), strict=False)


def _cell(value: Any) -> Any:
    """A spreadsheet would run text that begins like a formula; an apostrophe keeps it text."""
    if isinstance(value, str):
        return "'" + value if value.lstrip()[:1] in ("=", "+", "-", "@") else value
    return value if np.isfinite(value) else ""
