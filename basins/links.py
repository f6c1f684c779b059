"""A lesson's state as the query string of a link."""

from collections.abc import Collection
from urllib.parse import parse_qsl, urlencode

from basins.lesson import Lesson
from basins.settings import SettingError, Settings
from basins.settings.codec import apply_texts, changed_texts

# Read by the stage, or by Streamlit, and no part of any scene.
NOT_SETTINGS = ("frame", "present", "controls", "equation", "embed", "embed_options")


def to_query(lesson: Lesson, settings: Settings) -> str:
    view = lesson.view_of(settings)
    texts = {} if view is lesson.views[0] else {"view": view.name}
    return urlencode(texts | changed_texts(settings), safe=",;")


def split_link(link: str, lessons: Collection[str]) -> tuple[str, str]:
    """The lesson's name and the query, from a copied address or just `lesson?query`."""
    path, _, query = link.strip().strip("<>").partition("#")[0].partition("?")
    name = path.rstrip("/").rpartition("/")[2]
    if name not in lessons:
        raise SettingError(
            f"There is no lesson called “{name[:40]}”. There are: {', '.join(lessons)}."
        )
    return name, query


def from_query(lesson: Lesson, query: str) -> tuple[Settings, list[str]]:
    """The settings in a link, and a sentence for each part of it that had to be left out."""
    pairs = parse_qsl(query, keep_blank_values=True)
    texts = {name: text for name, text in pairs if name not in NOT_SETTINGS}
    views = {view.name: view for view in lesson.views}
    name = texts.pop("view", lesson.views[0].name)
    settings, problems = apply_texts(views.get(name, lesson.views[0]).settings(), texts)
    if name not in views:
        problems.insert(0, f"The view must be one of {', '.join(views)}, not “{name[:24]}”.")
    return settings, problems
