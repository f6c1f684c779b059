"""Each lesson's picture on the home page: a figure of its default scene."""

from functools import cache

from basins import theme
from basins.catalogue import lessons
from basins.frames import still
from basins.stage.encoding import encode


@cache
def cover(name: str) -> bytes:
    lesson = lessons()[name]
    view = lesson.views[0]
    figures = view.final().figures
    figure = still(figures[lesson.cover or next(iter(figures))])
    return encode({"figure": figure, "hide": view.settings().hide, "palette": theme.palette()})


def warm_up() -> None:
    """Computing every cover also imports and compiles all that a first visit would wait for."""
    for name in lessons():
        cover(name)
