"""Arithmetic in numbers, and weights that can be typed."""

from collections.abc import Sequence

from basins.figures.marks import Values
from basins.frames import Frames
from basins.scene import Figure


def table(
    title: str | Frames,
    header: Sequence[str],
    cells: Sequence[Sequence[str]] | Frames,
    *,
    editable: Values = (),
    lit: int | Frames = -1,
) -> Figure:
    """Rows of text, the first cell naming its row. `lit` picks out a row.

    Typing in a cell of the `editable` mask sends a `Gesture` with `handle` (the row), `column` and
    `value`.
    """
    spec = {"header": header, "cells": cells, "editable": editable, "lit": lit}
    return {"kind": "table", "title": title, "legend": [], **spec}
