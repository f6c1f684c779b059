import base64

import numpy as np
import orjson
import pytest

from basins.caching import resumable
from basins.catalogue import lessons
from basins.lessons.error_bars import LESSON
from basins.stage.encoding import encode
from basins.stage.runner import Runner
from engine.arrays import EngineError


def ask(runner, **request):
    return orjson.loads(runner.answer(request))


def test_only_changed_figures_are_sent():
    runner = Runner(LESSON)
    assert all(ask(runner, query="")["scene"]["figures"].values())
    figures = ask(runner, query="", set="samples", text="network")["scene"]["figures"]
    assert figures["band"]
    assert figures["parts"] is None


def test_a_slow_scene_comes_in_instalments_and_yields_to_a_change():
    runner = Runner(LESSON)
    first = ask(runner, query="view=hmc&draws=1500&seed=77", quick=True)
    assert not first["done"]
    assert first["scene"]["progress"] < ask(runner, more=True)["scene"]["progress"] < 1
    changed = ask(runner, query=first["query"], view="band")
    assert (changed["scene"]["progress"], changed["query"]) == (None, "seed=77")


def test_a_display_slider_is_answered_without_advancing_a_slow_run():
    runner = Runner(LESSON)
    query = ask(runner, query="view=hmc&draws=1500&leapfrogs=400&seed=78")["query"]
    reached = ask(runner, more=True)["scene"]["progress"]
    for text in ("0.5", "1"):
        moved = ask(runner, query=query, set="probe", text=text, quick=True)
        assert moved["scene"]["progress"] == reached < 1


def test_a_resumable_step_runs_once_and_remembers_its_failure():
    steps = []

    @resumable
    def counting(limit):
        for step in range(limit):
            steps.append(step)
            yield step
        raise EngineError("too far")

    assert next(counting(3)) == 0
    for expected in ([0, 1, 2], [2]):
        seen = []
        with pytest.raises(EngineError, match="too far"):
            seen.extend(counting(3))
        assert seen == expected
    assert steps == [0, 1, 2]


@pytest.mark.parametrize(
    "values", [[1e8, 1e8 + 1, np.nan], [1e-60, 3e-60, np.nan], [-1.5, 1e200, np.nan]]
)
def test_encoding_keeps_what_single_precision_would_lose(values):
    sent = orjson.loads(encode({"array": np.array(values), "number": np.float64("inf")}))
    received = np.frombuffer(base64.b64decode(sent["array"]["bdata"]), sent["array"]["dtype"])
    np.testing.assert_array_equal(received, values)
    assert sent["number"] is None


def test_moving_the_batch_size_enters_the_optimiser_that_reads_it():
    reply = ask(Runner(lessons()["error_surface"]), query="", set="batch", text="2", quick=True)
    assert reply["values"]["racers"] == "gd,sgd,momentum"
