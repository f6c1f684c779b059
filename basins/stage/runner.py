"""Answers one stage's requests, advancing a slow scene a little with each."""

import inspect
import logging
import time
from collections.abc import Iterator, Mapping
from typing import Any

import orjson

from basins.lesson import Lesson
from basins.links import to_query
from basins.scene import Scene
from basins.settings import SettingError
from basins.settings.codec import to_texts
from basins.stage.encoding import encode
from basins.stage.requests import requested_settings
from engine.arrays import EngineError

SLICE_SECONDS = 0.1

log = logging.getLogger(__name__)


class Runner:
    """A new request drops the scene in progress, which is all that cancellation takes."""

    def __init__(self, lesson: Lesson) -> None:
        self._lesson = lesson
        self._scenes: Iterator[Scene] = iter(())
        self._single = True
        self._state: dict[str, Any] = {}
        self._sent: dict[str, bytes] = {}

    def answer(self, request: Mapping[str, Any]) -> bytes:
        """`more` continues the scene. `quick` takes its first draft, as during a drag."""
        if not request.get("more"):
            self._begin(request)
        try:
            scene, done = self._advance(0.0 if request.get("quick") else SLICE_SECONDS)
            return encode(self._state | {"done": done, "scene": scene and self._packed(scene)})
        except (EngineError, SettingError) as error:
            failure = str(error)
        except Exception as error:
            log.exception("No scene for %s?%s", self._lesson.name, self._state["query"])
            failure = (
                f"Basins has a fault here ({type(error).__name__}). Other settings still work."
            )
        self._sent = {}
        return encode(self._state | {"done": True, "failure": failure})

    def _begin(self, request: Mapping[str, Any]) -> None:
        settings, problems = requested_settings(self._lesson, request, {})
        view = self._lesson.view_of(settings)
        if view.name != self._state.get("view"):
            self._sent = {}
        self._scenes = view.scenes(settings)
        self._single = not inspect.isgeneratorfunction(view.scene)
        self._state = {
            "view": view.name,
            "query": to_query(self._lesson, settings),
            "values": to_texts(settings),
            "problems": problems,
        }

    def _advance(self, seconds: float) -> tuple[Scene | None, bool]:
        """The latest scene within the time, if there is a new one, and whether it is the last."""
        deadline, scene = time.perf_counter() + seconds, None
        for scene in self._scenes:
            if time.perf_counter() >= deadline:
                return scene, self._single
        return scene, True

    def _packed(self, scene: Scene) -> dict[str, Any]:
        """The scene, with null for each figure that the stage already has."""
        figures = {name: encode(figure) for name, figure in scene.figures.items()}
        changed = {
            name: None if self._sent.get(name) == figure else orjson.Fragment(figure)
            for name, figure in figures.items()
        }
        self._sent = figures
        shown = ("readouts", "message", "layout", "columns", "rows", "timeline", "progress")
        return {"figures": changed} | {name: getattr(scene, name) for name in shown}
