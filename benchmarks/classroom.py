"""A class of visitors on the real sockets, each changing a setting every five seconds.

python -m benchmarks.classroom [--visitors 50] [--minutes 10]
"""

import argparse
import asyncio
import os
import random
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any

import numpy as np
import orjson
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from basins.catalogue import lessons
from basins.lesson import Lesson
from basins.stage.declaration import declaration
from benchmarks.scenes import link_to
from tools.browser import server, warmed_up

PERIOD = 5.0
CHANGES_A_LESSON = 12

Ask = Callable[[dict[str, Any]], Awaitable[dict[str, Any]]]


@dataclass
class Record:
    first_answers: list[float] = field(default_factory=list)
    finished: list[float] = field(default_factory=list)
    pages: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    memory: list[float] = field(default_factory=list)


class Page:
    """Streamlit's side of a visit: the page, and its notes after each change."""

    def __init__(self, socket: ClientConnection, record: Record) -> None:
        self.socket, self.record = socket, record
        self.stage = self.fragment = ""

    async def run(self, lesson: str, query: str | None = None) -> None:
        request, began = BackMsg(), time.perf_counter()
        request.rerun_script.page_name = lesson
        if query is not None:
            request.rerun_script.fragment_id = self.fragment
            state = request.rerun_script.widget_states.widgets.add(id=self.stage)
            state.json_value = orjson.dumps({"rest": {"query": query, "readouts": {}}}).decode()
        await self.socket.send(request.SerializeToString())
        while not (message := ForwardMsg.FromString(await self.socket.recv(False))).HasField(
            "script_finished"
        ):
            element = message.delta.new_element
            if element.HasField("bidi_component"):
                self.stage, self.fragment = element.bidi_component.id, message.delta.fragment_id
            if element.HasField("exception"):
                self.record.errors.append(f"{lesson}?{query}: {element.exception.message}")
        self.record.pages.append(time.perf_counter() - began)


@asynccontextmanager
async def scene_socket(address: str, lesson: str, record: Record) -> AsyncIterator[Ask]:
    async with connect(
        f"{address}/stage/scenes/{lesson}", max_size=None, proxy=None, compression=None
    ) as scenes:

        async def ask(request: dict[str, Any]) -> dict[str, Any]:
            await scenes.send(orjson.dumps(request).decode())
            reply = orjson.loads(await scenes.recv())
            if "has a fault" in reply.get("failure", ""):
                record.errors.append(f"{lesson}?{reply['query']}")
            return reply

        yield ask


async def study(address: str, lesson: Lesson, page: Page, rng: random.Random, until: float) -> None:
    view, record = rng.choice(declaration(lesson)["views"]), page.record
    sliders = [
        item for item in view["controls"] if item["name"] in view["main"] and "stops" in item
    ]
    await page.run(lesson.name)
    async with scene_socket(address, lesson.name, record) as ask:
        request = {"query": f"view={view['name']}"}
        for _ in range(rng.randint(CHANGES_A_LESSON // 2, 3 * CHANGES_A_LESSON // 2)):
            if (began := time.perf_counter()) > until:
                return
            reply = await ask(request)
            record.first_answers.append(time.perf_counter() - began)
            notes = asyncio.create_task(page.run(lesson.name, reply["query"]))
            while not reply["done"] and time.perf_counter() < began + PERIOD:
                reply = await ask({"more": True})
            record.finished.append(time.perf_counter() - began if reply["done"] else np.inf)
            await notes
            await asyncio.sleep(began + PERIOD - time.perf_counter())
            slider = rng.choice(sliders)
            request = {
                "query": reply["query"],
                "set": slider["name"],
                "text": rng.choice(slider["stops"]),
            }


async def visitor(address: str, seed: int, record: Record, until: float) -> None:
    rng = random.Random(seed)
    await asyncio.sleep(rng.uniform(0, PERIOD))
    async with connect(f"{address}/_stcore/stream", max_size=None, proxy=None) as socket:
        page = Page(socket, record)
        while time.perf_counter() < until:
            await study(address, rng.choice(list(lessons().values())), page, rng, until)


async def hog(address: str, record: Record, until: float) -> None:
    """One more visitor, who never rests: every view at its largest, for a few seconds each."""
    views = [(name, view.name) for name, lesson in lessons().items() for view in lesson.views]
    for seed, (name, view) in enumerate(cycle(views)):
        if (began := time.perf_counter()) > until:
            return
        async with scene_socket(address, name, record) as ask:
            reply = await ask({"query": f"{link_to(name, view, largest=True)}&seed={seed}"})
            while not reply["done"] and time.perf_counter() < began + PERIOD:
                reply = await ask({"more": True})


async def drag_beside_hmc(address: str, seconds: float = 10) -> float:
    """Answers a second to one visitor's drag, at a display's pace, while another's HMC runs."""
    record, until, answers = Record(), time.perf_counter() + seconds, 0

    async def sample() -> None:
        async with scene_socket(address, "error_bars", record) as ask:
            await ask({"query": link_to("error_bars", "hmc", largest=True)})
            while time.perf_counter() < until:
                await ask({"more": True})

    sampling, rng = asyncio.create_task(sample()), random.Random(0)
    async with scene_socket(address, "mixture_density", record) as ask:
        while (began := time.perf_counter()) < until:
            await ask({"query": f"fold={rng.uniform(0, 0.6):.4f}", "quick": True})
            await asyncio.sleep(began + 1 / 60 - time.perf_counter())
            answers += 1
    await sampling
    return answers / seconds


async def hold_class(address: str, visitors: int, minutes: float) -> Record:
    record, until = Record(), time.perf_counter() + 60 * minutes
    process = psutil.Process(os.getpid()).children()[0]
    async with asyncio.TaskGroup() as group:
        for seed in range(visitors):
            group.create_task(visitor(address.replace("http", "ws"), seed, record, until))
        group.create_task(hog(address.replace("http", "ws"), record, until))
        for _ in range(10):
            await asyncio.sleep(6 * minutes)
            record.memory.append(process.memory_info().rss / 1e6)
    return record


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=50)
    parser.add_argument("--minutes", type=float, default=10)
    options = parser.parse_args()
    with server() as address:
        warmed_up(address)
        record = asyncio.run(hold_class(address, options.visitors, options.minutes))
        rate = asyncio.run(drag_beside_hmc(address.replace("http", "ws")))
    print(f"Afterwards, a drag beside another visitor's HMC: {rate:.0f} answers a second")
    for label, seconds in (
        ("First answer", record.first_answers),
        ("Finished scene", record.finished),
        ("Page and notes", record.pages),
    ):
        median, slow = np.quantile(seconds, [0.5, 0.95], method="nearest")
        within = np.mean(np.array(seconds) <= 1)
        print(
            f"{label}: {len(seconds)} times, median {median:.3f} s, 95% {slow:.3f} s, {within:.1%} within 1 s"
        )
    print("Server memory through the run, MB:", *(f"{size:.0f}" for size in record.memory))
    print(f"{len(record.errors)} errors", *record.errors, sep="\n  ")


if __name__ == "__main__":
    main()
