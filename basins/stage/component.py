"""The stage as a Streamlit component."""

from typing import Any

import streamlit as st

from basins import theme
from basins.lectures import read_lecture, shipped
from basins.lesson import Lesson
from basins.stage.declaration import declaration
from basins.stage.files import WEB

# An inline component cannot import by a relative path, so it only loads the real modules.
_LOADER = (WEB / "loader.js").read_text(encoding="utf-8")


def _mount(key: str, data: dict[str, Any], **callbacks: Any) -> Any:
    component = st.components.v2.component("basins_stage", js=_LOADER, isolate_styles=False)
    return component(key=key, data=data | {"classroom": _classroom_address()}, **callbacks)


def _classroom_address() -> str | None:
    """The host by which others reach this server, for links copied on its own screen."""
    address = st.get_option("browser.serverAddress")
    return None if address == "localhost" else address


def stage(lesson: Lesson) -> dict[str, Any] | None:
    """Show a lesson. Returns the link and the readouts as they stood when it last came to rest."""
    data = {"module": "streamlit-stage.js", "lesson": declaration(lesson)}
    return _mount(f"stage-{lesson.name}", data, on_rest_change=lambda: None).get("rest")


def lecture_stage() -> dict[str, Any] | None:
    """Offer the lectures and show the chosen one. Returns what `stage` does, and the lesson."""
    titles = {name: read_lecture(path.read_bytes()).title for name, path in shipped().items()}
    data = {"module": "streamlit-lectures.js", "shipped": titles, "palette": theme.palette()}
    return _mount("lectures", data, on_rest_change=lambda: None).get("rest")


def cover(lesson: Lesson) -> None:
    _mount(
        f"cover-{lesson.name}", {"module": "cover.js", "name": lesson.name, "title": lesson.title}
    )
