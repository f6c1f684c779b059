"""Grids of cells: spin states, digits, filters and weight matrices."""

from collections.abc import Iterable, Sequence

from basins import theme
from basins.figures.legends import Entry, levels, ramp
from basins.figures.marks import Values
from basins.frames import Frames, Unsent, lift
from basins.scene import Figure


def images(
    title: str | Frames,
    values: Values,
    scale: theme.Scale = "ink",
    limits: tuple[float, float] = (-1, 1),
    *,
    captions: Sequence[str] | Frames = (),
    name: str = "",
    ends: tuple[str, str] | None = None,
    keys: Iterable[Entry] = (),
    columns: int | None = None,
    framed: int | Frames = -1,
    ringed: int | Frames = -1,
    dividers: Sequence[int] = (),
) -> Figure:
    """One image (rows, columns) or a gallery (images, rows, columns), row 0 at the top.

    `name` labels a colour bar; `keys` explains a few discrete colours in its place. `framed` picks
    out an image, and `ringed` a cell of the first by its flat index. `dividers` rules lines before
    those rows and columns. A gallery takes the `columns` that make it largest, unless told.
    """
    rank = 4 if isinstance(values, Frames) else 3
    gallery = lift(lambda array: array if array.ndim == rank else array[..., None, :, :], values)
    return {
        "kind": "images",
        "title": title,
        "legend": [*([ramp(name, scale, limits, ends)] if name else []), *keys],
        "levels": levels(gallery, limits),
        "values": Unsent(gallery),
        "colorscale": theme.colour_scale(scale),
        "captions": captions,
        "columns": columns,
        "framed": framed,
        "ringed": ringed,
        "dividers": dividers,
    }
