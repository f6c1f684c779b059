"""Each lesson's picture on the home page: a figure of its default scene."""

from functools import cache
from itertools import islice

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
    """Imports and compiles all that a first visit to any view would otherwise wait for."""
    for name in lessons():
        cover(name)
    for lesson in lessons().values():
        for view in lesson.views[1:]:
            list(islice(view.scenes(view.settings()), 2))
