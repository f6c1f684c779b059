import numpy as np
import pytest
from sklearn.decomposition import TruncatedSVD

from engine.landscape import (
    local_minima,
    principal_curvatures,
    principal_directions,
    project,
    random_directions,
    share_in_plane,
)
from engine.objectives import Objective, Restricted, WeightDecay, grid
from engine.optimisers import BFGS, Adam, GradientDescent, minimise
from engine.optimisers.many_starts import DIVERGED, UNSETTLED, fates, paths_from


class TiltedWells(Objective):
    """(a² − 1)² + 0.2a + b², whose stationary points are the roots of a cubic."""

    def value_and_gradient(self, w):
        a, b = w[..., 0], w[..., 1]
        return (a * a - 1) ** 2 + 0.2 * a + b * b, np.stack([4 * a**3 - 4 * a + 0.2, 2 * b], -1)


WELLS = TiltedWells()
DEEP, RIDGE, SHALLOW = np.sort(np.roots([4, 0, -4, 0.2]))
MINIMA = np.array([[DEEP, 0], [SHALLOW, 0]])
PLACES = grid(np.linspace(-2, 2, 20), np.linspace(-2, 2, 20))


def test_minima_are_found_once_each_and_deepest_first():
    np.testing.assert_allclose(local_minima(WELLS, PLACES, WELLS.value(PLACES)), MINIMA, atol=1e-6)


def test_curvatures_of_a_known_matrix():
    values, vectors = principal_curvatures(np.array([[5.0, 2.0], [2.0, 2.0]]))
    np.testing.assert_allclose(values, [6, 1])
    np.testing.assert_allclose(vectors * 5**0.5, [[2, 1], [-1, 2]])


def test_principal_directions_agree_with_scikit_learn():
    path = np.random.default_rng(0).normal(size=(50, 7)).cumsum(axis=0)
    expected = TruncatedSVD(2, algorithm="arpack", random_state=0).fit(path - path[-1])
    plane = Restricted(WeightDecay(1.0), path[-1], principal_directions(path))
    np.testing.assert_allclose(abs(plane.directions @ expected.components_.T), np.eye(2), atol=1e-9)
    held = (expected.singular_values_**2).sum() / ((path - path[-1]) ** 2).sum()
    assert share_in_plane(plane, path) == pytest.approx(held)


def test_a_shadow_is_the_least_squares_point_of_its_plane():
    rng = np.random.default_rng(0)
    origin, w = rng.normal(size=(2, 6))
    plane = Restricted(WeightDecay(1.0), origin, random_directions(6, rng))
    expected, residual, *_ = np.linalg.lstsq(plane.directions.T, w - origin)
    shadow, distance = project(plane, w)
    np.testing.assert_allclose([*shadow, distance**2], [*expected, *residual])


@pytest.mark.parametrize("optimiser", [GradientDescent(0.02, 0.8), Adam(0.05), BFGS()])
def test_many_starts_take_the_paths_that_they_would_alone(optimiser):
    starts = np.random.default_rng(0).uniform(-2, 2, (5, 2))
    paths = paths_from(WELLS, optimiser, starts, 30, np.random.default_rng(0))
    for start, path in zip(starts, paths.transpose(1, 0, 2), strict=True):
        alone = minimise(WELLS, optimiser, start, 30, tolerance=1e-4).weights
        np.testing.assert_allclose(path[: len(alone)], alone)


def test_the_basins_of_small_steps_meet_at_the_ridge():
    starts = PLACES.reshape(-1, 2)
    paths = paths_from(WELLS, GradientDescent(0.01), starts, 400, np.random.default_rng(0))
    np.testing.assert_array_equal(fates(paths, MINIMA, 0.05)[0], starts[:, 0] > RIDGE)


@pytest.mark.parametrize(
    ("rate", "fate", "step"), [(0.5, 0, 4), (2.0, UNSETTLED, 31), (11.0, DIVERGED, 7)]
)
def test_fates_in_a_bowl(rate, fate, step):
    """The offset is (1 − rate)^τ: 1/16 at step 4, ±1 for ever, or past 10⁶·√2 at step 7."""
    paths = paths_from(
        WeightDecay(1.0), GradientDescent(rate), np.ones((1, 1)), 30, np.random.default_rng(0)
    )
    assert [part.item() for part in fates(paths, np.zeros((1, 1)), 0.1)] == [fate, step]
