"""A rotatable surface, as a Plotly figure. The stage keeps its camera."""

from collections.abc import Iterable

from basins import theme
from basins.figures.charts import Axis
from basins.figures.marks import Mark, Values, line
from basins.frames import Frames
from basins.scene import Figure
from engine.arrays import Array


def surface(
    title: str,
    axes: tuple[Axis, Axis, Axis],
    x: Array,
    y: Array,
    z: Array,
    paths: Iterable[Mark] = (),
    scale: theme.Scale = "terrain",
) -> Figure:
    """The height z[row, column] over (x[column], y[row]), with paths on it."""
    relief = {"show": True, "color": theme.colour("ink/0.4"), "highlight": False}
    sheet = {
        "type": "surface",
        "name": "",
        "x": x,
        "y": y,
        "z": z,
        "colorscale": theme.colour_scale(scale),
        "showscale": False,
        "hoverinfo": "skip",
        "contours": {"z": relief, "x": {"highlight": False}, "y": {"highlight": False}},
        "lighting": {"ambient": 0.85, "diffuse": 0.4, "specular": 0.05},
    }
    data = [sheet, *paths]
    names = {path["name"]: path["line"] for path in data[1:] if path["name"]}
    return {
        "kind": "surface",
        "title": title,
        "legend": [
            {"name": name, "layer": True, "sample": {"mode": "lines", "line": style | {"width": 3}}}
            for name, style in names.items()
        ],
        "data": data,
        "layout": {f"{name}axis": axis.spec() for name, axis in zip("xyz", axes, strict=True)},
    }


def path_3d(
    x: Values,
    y: Values,
    z: Values,
    name: str = "",
    colour: str = "fit",
    *,
    dash: str = "solid",
    upto: Frames | None = None,
) -> Mark:
    flat = line(x, y, name, colour, width=7, dash=dash, upto=upto)
    return flat | {"type": "scatter3d", "z": z, "hoverinfo": "skip"}


def points_3d(x: Values, y: Values, z: Values, name: str = "", colour: str = "fit") -> Mark:
    """Balls. Each coordinate has shape (balls,)."""
    marker = {"color": theme.colour(colour), "size": 9, "symbol": "circle"}
    return path_3d(x, y, z, name, colour) | {"mode": "markers", "marker": marker}
