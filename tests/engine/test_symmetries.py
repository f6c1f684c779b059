import numpy as np
import pytest

from engine.arrays import EngineError
from engine.feedforward import LOGISTIC, RELU, TANH, Network, predict
from engine.feedforward.symmetries import (
    Symmetry,
    alignment,
    all_symmetries,
    barrier,
    distinct,
    symmetry_count,
    transform,
)

X = np.random.default_rng(0).normal(size=(20, 2))


def changes(activation, **options):
    network = Network.dense(2, 3, 2, activation=activation)
    w = network.initial_weights(np.random.default_rng(1))
    copies = transform(network, w, all_symmetries(3), **options)
    return copies, np.abs(predict(network, copies, X) - predict(network, w, X)).max(axis=(1, 2))


@pytest.mark.parametrize("activation", [TANH, LOGISTIC])
def test_three_units_give_48_vectors_and_one_function(activation):
    copies, change = changes(activation)
    assert len(np.unique(copies, axis=0)) == distinct(copies) == symmetry_count(3) == 48
    assert change.max() < 1e-14


@pytest.mark.parametrize(("activation", "shift"), [(LOGISTIC, False), (RELU, True)])
def test_only_the_swaps_survive_without_an_odd_activation(activation, shift):
    _, change = changes(activation, shift=shift)
    np.testing.assert_array_equal(change < 1e-14, (all_symmetries(3).signs > 0).all(axis=1))


def test_a_swap_and_a_flip_worked_by_hand():
    network = Network.dense(1, 2, 1, activation=LOGISTIC)
    moved = transform(
        network, np.arange(1.0, 8.0), Symmetry(np.array([1, 0]), np.array([-1.0, 1.0]))
    )
    np.testing.assert_array_equal(moved, [-3, -4, 1, 2, 5 + 7, -7, 6])


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("swaps", "flips"), [(True, True), (True, False), (False, True)])
def test_alignment_finds_the_nearest_of_all_equivalents(seed, swaps, flips):
    network, every = Network.dense(2, 4, 2), all_symmetries(4)
    w, target = network.initial_weights(np.random.default_rng(seed), (2,))
    allowed = (swaps | (every.order == np.arange(4)).all(axis=1)) & (
        flips | (every.signs > 0).all(axis=1)
    )
    copies = transform(network, w, every)[allowed]
    found = transform(network, w, alignment(network, w, target, swaps=swaps, flips=flips))
    np.testing.assert_array_equal(found, copies[np.linalg.norm(copies - target, axis=1).argmin()])


def test_a_barrier_is_measured_from_the_chord():
    s = np.linspace(0, 1, 11)
    assert barrier(3 * s + 8 * s * (1 - s)) == pytest.approx(2)
    assert barrier(s**2) == 0


def test_deeper_networks_are_refused():
    network = Network.dense(1, 2, 2, 1)
    with pytest.raises(EngineError, match="one hidden layer"):
        transform(network, np.zeros(network.size), all_symmetries(2))
