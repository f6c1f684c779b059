"""Answers one stage's requests, advancing a slow scene a little with each."""

import inspect
import logging
import math
import time
from collections.abc import Iterator, Mapping
from typing import Any

import orjson

from basins.lesson import Lesson
from basins.links import to_query
from basins.own_data.table import DataFileError
from basins.scene import Scene
from basins.settings import SettingError
from basins.settings.codec import to_texts
from basins.stage.encoding import encode
from basins.stage.requests import requested_settings
from basins.stage.uploads import Files, absent_file, read_upload, table_summary
from engine.arrays import EngineError

SLICE_SECONDS = 0.1
DRAG_SECONDS = 0.065
GLANCE_SECONDS = 0.012

log = logging.getLogger(__name__)


def beside_figures(scene: Scene) -> dict[str, Any]:
    """What the stage shows of a scene besides its figures."""
    shown = ("readouts", "message", "layout", "columns", "rows", "timeline", "progress")
    return {name: getattr(scene, name) for name in shown}


def _will_do_for_a_drag(scene: Scene, spent: float) -> bool:
    """The true result is worth waiting for if it is near. If not, a prompt draft is better."""
    if scene.progress is None or scene.progress >= 1:
        return True
    return spent > max(GLANCE_SECONDS, min(DRAG_SECONDS, 1.25 * DRAG_SECONDS * scene.progress))


class Runner:
    """A new request drops the scene in progress, which is all that cancellation takes."""

    def __init__(self, lesson: Lesson) -> None:
        self.slices = 0  # that the scene in progress has had
        self._lesson, self._view = lesson, lesson.views[0]
        self._settings = self._view.settings()
        self._scenes: Iterator[Scene] = iter(())
        self._problems: list[str] = []
        self._refused = False  # whether a file just sent could not be read
        self._files: Files = {}
        self._sent: dict[str, bytes] = {}
        self._reached = math.inf  # the progress of a slow scene that has been given full slices

    def answer(self, request: Mapping[str, Any]) -> bytes:
        """`more` continues the scene. `quick` asks for a result fit for a drag."""
        try:
            if not request.get("more"):
                self._begin(request)
            self.slices += 1
            scene, done = self._advance(bool(request.get("quick")))
            if scene is None:
                return self._reply(done=done)
            return self._reply(
                done=done,
                scene=self._packed(scene),
                table=table_summary(self._settings, scene.data),
            )
        except (EngineError, SettingError) as error:
            failure = str(error)
        except Exception as error:
            log.exception(
                "No scene for %s?%s", self._lesson.name, to_query(self._lesson, self._settings)
            )
            failure = (
                f"Basins has a fault here ({type(error).__name__}). Other settings still work."
            )
        self._sent = {}
        return self._reply(done=True, failure=failure, table=table_summary(self._settings, None))

    def not_yet(self) -> bytes:
        return self._reply(done=False)

    def _begin(self, request: Mapping[str, Any]) -> None:
        refusals = []
        if "file" in request:
            try:
                self._files |= read_upload(request["file"])
            except DataFileError as error:
                request, refusals = (
                    {"query": request["query"]},
                    [f"{request['file']['name'][:80]}: {error}"],
                )
        self._settings, problems = requested_settings(self._lesson, request, self._files)
        self._problems, self._refused = refusals + problems, bool(refusals)
        if (view := self._lesson.view_of(self._settings)) is not self._view:
            self._view, self._sent = view, {}
        self._scenes, self.slices = view.scenes(self._settings), 0

    def _advance(self, quick: bool) -> tuple[Scene | None, bool]:
        """The latest scene within the time, if there is a new one, and whether it is the last."""
        began, scene = time.perf_counter(), None
        for scene in self._scenes:
            spent, progress = time.perf_counter() - began, scene.progress or 0.0
            if not quick:
                enough, self._reached = spent >= SLICE_SECONDS, progress or math.inf
            elif progress >= self._reached:  # a display slider: the slow run goes on afterwards
                enough = True
            else:
                enough, self._reached = _will_do_for_a_drag(scene, spent), math.inf
            if enough and inspect.isgeneratorfunction(self._view.scene):
                return scene, False
        return scene, True

    def _packed(self, scene: Scene) -> dict[str, Any]:
        """The scene, with null for each figure that the stage already has."""
        figures = {name: encode(figure) for name, figure in scene.figures.items()}
        changed = {
            name: None if self._sent.get(name) == figure else orjson.Fragment(figure)
            for name, figure in figures.items()
        }
        self._sent = figures
        return {"figures": changed} | beside_figures(scene)

    def _reply(self, **result: Any) -> bytes:
        state = {
            "view": self._view.name,
            "query": to_query(self._lesson, self._settings),
            "values": to_texts(self._settings),
            "problems": self._problems,
            "refused": self._refused,
            "needs": absent_file(self._settings),
        }
        return encode(state | result)
