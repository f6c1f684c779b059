"""Shares the processor among visitors, so that one's long run never holds up another's slider."""

import asyncio
import math
import time
from collections.abc import Mapping
from typing import Any

from starlette.concurrency import run_in_threadpool

from basins.stage.runner import Runner

TURN_SECONDS = 0.1
SHORT_RUN = 4  # slices of work, after which a scene counts as a long run
DRAG_GAP_SECONDS = 0.05  # between the requests of one drag
REST_SECONDS = 0.25  # between long runs' slices during a drag, which is a third as fast beside one


class Lanes:
    """Python runs one thread at a time, so more threads than this only get in each other's way."""

    def __init__(self) -> None:
        self._changes = asyncio.Semaphore(2)
        self._short_runs = asyncio.Semaphore(1)
        self._long_runs = asyncio.Semaphore(1)
        self._unanswered = 0
        self._dragged_at = self._long_slice_at = -math.inf

    async def answer(self, runner: Runner, request: Mapping[str, Any]) -> bytes:
        if "file" in request:  # reading one can take seconds, which no lane should wait for
            return await run_in_threadpool(runner.answer, request)
        if request.get("more"):
            return await self._continue(runner, request)
        self._unanswered += 1
        try:
            async with self._changes:
                crowded = {"quick": True} if self._unanswered > 1 else {}
                return await run_in_threadpool(runner.answer, {**request, **crowded})
        finally:
            self._unanswered -= 1
            if request.get("quick"):
                self._dragged_at = time.monotonic()

    async def _continue(self, runner: Runner, request: Mapping[str, Any]) -> bytes:
        """A visitor who gets no turn is told so promptly, which leaves them free to change something."""
        short = runner.slices < SHORT_RUN
        lane = self._short_runs if short else self._long_runs
        try:
            async with asyncio.timeout(TURN_SECONDS):
                while self._unanswered > 1 or (not short and self._long_runs_wait()):
                    await asyncio.sleep(TURN_SECONDS / 10)
                await lane.acquire()
        except TimeoutError:
            return runner.not_yet()
        try:
            return await run_in_threadpool(runner.answer, request)
        finally:
            lane.release()
            if not short:
                self._long_slice_at = time.monotonic()

    def _long_runs_wait(self) -> bool:
        now = time.monotonic()
        dragging = now < self._dragged_at + DRAG_GAP_SECONDS
        resting = self._long_runs.locked() or now < self._long_slice_at + REST_SECONDS
        return self._short_runs.locked() or (dragging and resting)
