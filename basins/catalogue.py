"""Every lesson in `basins.lessons`, in teaching order."""

import importlib
import pkgutil
from functools import cache
from itertools import groupby

import basins.lessons
from basins.lesson import Lesson

SECTIONS = {
    1: "Networks and their errors",
    2: "Regularisation",
    3: "Densities and error bars",
    4: "Energy landscapes",
}


@cache
def lessons() -> dict[str, Lesson]:
    names = (module.name for module in pkgutil.iter_modules(basins.lessons.__path__))
    found = [importlib.import_module(f"basins.lessons.{name}").LESSON for name in names]
    return {lesson.name: lesson for lesson in sorted(found, key=lambda lesson: lesson.position)}


def sections() -> dict[str, list[Lesson]]:
    groups = groupby(lessons().values(), key=lambda lesson: SECTIONS[lesson.position // 100])
    return {title: list(group) for title, group in groups}
