import asyncio
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from basins.stage import lanes

MORE, DRAG = {"more": True}, {"quick": True}


class Visitor:
    """Stands in for a runner. With `held`, its work lasts until it is released."""

    def __init__(self, slices=0, *, held=False):
        self.slices, self.started, self.released = slices, Event(), Event()
        if not held:
            self.released.set()

    def answer(self, _):
        self.started.set()
        assert self.released.wait(30)
        return "scene"

    def not_yet(self):
        return "not yet"


def run(test):
    # The browser tests leave an event loop running in the main thread.
    with ThreadPoolExecutor() as thread:
        thread.submit(asyncio.run, test(lanes.Lanes().answer)).result()


def test_a_long_run_holds_up_only_other_long_runs():
    async def test(answer):
        busy = Visitor(50, held=True)
        working = asyncio.create_task(answer(busy, MORE))
        assert await asyncio.to_thread(busy.started.wait, 30)
        others = [(Visitor(), {}), (Visitor(1), MORE), (Visitor(50), MORE)]
        replies = [await answer(*other) for other in others]
        busy.released.set()
        assert [*replies, await working] == ["scene", "scene", "not yet", "scene"]

    run(test)


def test_long_runs_rest_during_a_drag_but_are_never_shut_out(monkeypatch):
    monkeypatch.setattr(lanes, "DRAG_GAP_SECONDS", 600)
    monkeypatch.setattr(lanes, "REST_SECONDS", 600)

    async def test(answer):
        assert [await answer(Visitor(50), MORE) for _ in range(2)] == ["scene", "scene"]
        await answer(Visitor(), DRAG)
        assert await answer(Visitor(50), MORE) == "not yet"
        monkeypatch.setattr(lanes, "REST_SECONDS", 0)
        assert await answer(Visitor(50), MORE) == "scene"

    run(test)
