import numpy as np
import pytest

from engine.arrays import EngineError
from engine.spins.schedules import SCHEDULES, constant, geometric, linear, logarithmic


@pytest.mark.parametrize("name", ["linear", "geometric", "logarithmic"])
def test_a_schedule_runs_steadily_between_its_ends(name):
    cooling = SCHEDULES[name](2.0, 0.1, 50)
    assert cooling[[0, -1]] == pytest.approx([2.0, 0.1])
    assert (np.diff(cooling) < 0).all()
    assert SCHEDULES[name](0.1, 2.0, 50)[-1] == pytest.approx(2.0)
    assert SCHEDULES[name](2.0, 0.1, 1) == pytest.approx([2.0])


def test_each_schedule_has_its_own_shape():
    assert constant(3, 1, 3) == pytest.approx([3, 3, 3])
    assert linear(4, 1, 3) == pytest.approx([4, 2.5, 1])
    assert geometric(4, 1, 3) == pytest.approx([4, 2, 1])
    assert logarithmic(3, 1, 4)[1] == pytest.approx(1.5)


@pytest.mark.parametrize("schedule", [geometric, logarithmic])
def test_zero_is_out_of_reach(schedule):
    with pytest.raises(EngineError, match="never reaches 0"):
        schedule(1.0, 0.0, 10)
