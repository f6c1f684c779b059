"""The stage as a Streamlit component."""

from typing import Any

import streamlit as st

from basins.lesson import Lesson
from basins.stage.declaration import declaration
from basins.stage.routes import WEB

# An inline component cannot import by a relative path, so it only loads the real modules.
_LOADER = (WEB / "loader.js").read_text(encoding="utf-8")


def _mount(key: str, data: dict[str, Any], **callbacks: Any) -> Any:
    component = st.components.v2.component("basins_stage", js=_LOADER, isolate_styles=False)
    return component(key=key, data=data, **callbacks)


def stage(lesson: Lesson) -> dict[str, Any] | None:
    """Show a lesson. Returns the link and the readouts as they stood when it last came to rest."""
    data = {"module": "streamlit-stage.js", "lesson": declaration(lesson)}
    return _mount(f"stage-{lesson.name}", data, on_rest_change=lambda: None).get("rest")


def cover(lesson: Lesson) -> None:
    _mount(
        f"cover-{lesson.name}", {"module": "cover.js", "name": lesson.name, "title": lesson.title}
    )
