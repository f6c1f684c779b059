import numpy as np
import pytest

from engine.spins import SpinModel, all_states, state_index, total_variation
from engine.spins.synchronous import run_synchronous, step


def test_two_units_that_want_to_agree_swap_for_ever():
    model = SpinModel.unbiased(np.array([[0.0, 1], [1, 0]]))
    states = run_synchronous(model, np.int8([1, -1]), [0, 0], np.random.default_rng(0))
    assert states.tolist() == [[1, -1], [-1, 1], [1, -1]]


def test_a_tie_leaves_the_unit_alone():
    states = all_states(3)
    assert (step(SpinModel.unbiased(np.zeros((3, 3))), states) == states).all()


def test_the_chain_reaches_perettos_distribution():
    rng, T = np.random.default_rng(1), 1.3
    upper = np.triu(rng.normal(size=(3, 3)), 1)
    model = SpinModel(upper + upper.T, rng.normal(size=3))
    every = all_states(3)
    weight = np.exp(every @ model.biases / T) * np.cosh(model.field(every) / T).prod(axis=1)
    final = run_synchronous(model, np.ones((20_000, 3), np.int8), np.full(60, T), rng)[-1]
    visited = np.bincount(state_index(final), minlength=8) / len(final)
    assert total_variation(visited, weight / weight.sum()) == pytest.approx(0, abs=0.015)
