"""Settings drawn from each view's own declarations, extremes included, never end in a dead end."""

import math
import os
import time
from itertools import islice

import numpy as np
import orjson
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from basins.catalogue import lessons
from basins.frames import still
from basins.links import from_query, to_query
from basins.own_data.settings import GENERATED, SourceKind
from basins.settings import SettingError, declared, kinds
from basins.stage.encoding import encode
from engine.arrays import EngineError

DRAWS_A_LESSON = int(os.environ.get("BASINS_DRAWS", "60"))
SCENES = 4  # of a slow view's improving ones
# A limit on runaway work, not a timing: processor time, with room for Numba's first compilation.
MOST_SECONDS_A_SCENE = 10


def values_of(kind):
    match kind:
        case kinds.Number():
            inner = (
                st.integers(int(kind.low), int(kind.high))
                if kind.whole
                else st.sampled_from(kind.stops)
            )
            return (st.sampled_from([kind.low, kind.high]) | inner).map(
                int if kind.whole else float
            )
        case kinds.Choice():
            return st.sampled_from(list(kind.options))
        case kinds.Several():
            chosen = st.sets(st.sampled_from(list(kind.options)), min_size=1)
            return chosen.map(lambda names: kind.parse(",".join(names)))
        case kinds.Toggle():
            return st.booleans()
        case kinds.Table():
            row = st.tuples(
                *(st.floats(low, high).map(lambda v: round(v, 3)) for low, high in kind.columns)
            )
            return st.none() | st.lists(row, max_size=min(kind.most, 12)).map(tuple)
        case kinds.Cells():
            noise = st.integers(0, 99).map(
                lambda seed: (
                    np.random.default_rng(seed)
                    .integers(kind.levels, size=kind.size, dtype=np.uint8)
                    .tobytes()
                )
            )
            return st.none() | st.just(bytes(kind.size)) | noise
        case SourceKind():
            return st.just(GENERATED) | st.sampled_from(["generated", *kind.samples]).map(
                kind.parse
            )
    return st.just(())


def settings_of(view):
    return st.builds(
        view.settings, **{name: values_of(kind) for name, kind in declared(view.settings).items()}
    )


def check_finite(scene):
    sent = orjson.loads(encode(scene))  # in which whatever is not finite has become null
    charts = [figure for figure in sent["figures"].values() if figure["kind"] == "chart"]
    assert all(None not in axis["range"] for chart in charts for axis in chart["layout"].values())
    check_sentence(still(scene.message))
    # A logarithmic axis would drop a negative value without a word.
    for figure in still(dict(scene.figures)).values():
        for name in "xy" if figure["kind"] == "chart" else ():
            if figure["layout"][f"{name}axis"]["type"] == "log":
                assert not any((np.array(mark[name], float) < 0).any() for mark in figure["data"])


def check_sentence(sentence):
    assert isinstance(sentence, str)
    assert " nan" not in sentence


@pytest.mark.parametrize("lesson", lessons().values(), ids=lessons())
def test_any_settings_give_a_scene_or_a_sentence_in_time(lesson):
    waits = []

    @settings(
        max_examples=math.ceil(DRAWS_A_LESSON / len(lesson.views)),
        derandomize=True,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(data=st.data())
    def check(view, data):
        drawn = data.draw(settings_of(view))
        query = to_query(lesson, drawn)
        assert from_query(lesson, query) == (drawn, [])
        times = [time.thread_time()]
        try:
            for scene in islice(view.scenes(drawn), SCENES):
                check_finite(scene)
                times.append(time.thread_time())
        except (EngineError, SettingError) as refusal:
            check_sentence(str(refusal))
            times.append(time.thread_time())
        waits.append((np.diff(times).max(), query))
        assert waits[-1][0] < MOST_SECONDS_A_SCENE

    for view in lesson.views:
        check(view)
    print(f"{len(waits)} draws; the longest waits:", *sorted(waits)[-3:], sep="\n")
