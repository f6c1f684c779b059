"""Arrays to figure specs, by kind of picture. Any array, number or text may be `Frames`."""

from basins.figures.charts import Axis, chart, span
from basins.figures.graphs import Edges, Nodes, graph, ring
from basins.figures.images import images
from basins.figures.legends import key
from basins.figures.marks import (
    Mark,
    arrows,
    band,
    bars,
    contours,
    heatmap,
    labels,
    line,
    lines,
    points,
    polygon,
    rule,
)
from basins.figures.surfaces import path_3d, surface
from basins.figures.tables import table

__all__ = [
    "Axis",
    "Edges",
    "Mark",
    "Nodes",
    "arrows",
    "band",
    "bars",
    "chart",
    "contours",
    "graph",
    "heatmap",
    "images",
    "key",
    "labels",
    "line",
    "lines",
    "path_3d",
    "points",
    "polygon",
    "ring",
    "rule",
    "span",
    "surface",
    "table",
]
