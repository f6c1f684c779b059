import numpy as np
import pytest
from scipy.optimize import rosen, rosen_der

from engine.feedforward import DataError, Gaussian, Network, predict
from engine.objectives import Objective, Quadratic, WeightDecay
from engine.optimisers import (
    BFGS,
    Adam,
    ConjugateGradients,
    GradientDescent,
    LevenbergMarquardt,
    Stop,
    descend,
    minimise,
    stability_limit,
)

CURVATURE_METHODS = [ConjugateGradients(), BFGS(), LevenbergMarquardt()]
BOWL = Quadratic(np.zeros(2), 0.0, np.zeros(2), np.diag([1.0, 10.0]))


class Rosenbrock(Objective):
    def value_and_gradient(self, w):
        return np.apply_along_axis(rosen, -1, w), np.apply_along_axis(rosen_der, -1, w)


@pytest.mark.parametrize(
    ("optimiser", "accuracy"),
    [
        (method, 1e-5)
        for method in (GradientDescent(0.01), GradientDescent(0.01, 0.8), *CURVATURE_METHODS)
    ]
    + [(Adam(0.02), 1e-3), (GradientDescent(3e-4, batch_size=10), 0.05)],
)
def test_every_method_finds_the_ridge_solution(optimiser, accuracy):
    rng = np.random.default_rng(0)
    x, t = rng.normal(size=(40, 3)), rng.normal(size=40)
    design = np.column_stack([np.ones(40), x])
    exact = np.linalg.solve(design.T @ design + 0.5 * np.eye(4), design.T @ t)
    start = np.ones(4)
    objective = DataError(Network.dense(3, 1), Gaussian(), x, t) + WeightDecay(0.5)
    np.testing.assert_allclose(
        minimise(objective, optimiser, start, 800).final, exact, atol=accuracy
    )
    assert (start == 1).all()


@pytest.mark.parametrize("optimiser", CURVATURE_METHODS)
@pytest.mark.parametrize("seed", range(4))
def test_curvature_methods_descend_the_rosenbrock_valley(optimiser, seed):
    path = minimise(Rosenbrock(), optimiser, np.random.default_rng(seed).uniform(-2, 2, 2), 300)
    np.testing.assert_allclose(path.final, 1, atol=1e-4)
    assert (np.diff(path.values) < 0).all()
    assert (np.diff(path.evaluations) >= 1).all()


@pytest.mark.parametrize("momentum", [0.0, 0.5, 0.9])
def test_descent_diverges_just_above_the_stability_limit(momentum):
    limit = stability_limit(BOWL.curvature, momentum)
    below = minimise(BOWL, GradientDescent(0.98 * limit, momentum), np.ones(2), 3000)
    above = minimise(BOWL, GradientDescent(1.02 * limit, momentum), np.ones(2), 3000)
    assert (below.stop, above.stop) == (Stop.CONVERGED, Stop.DIVERGED)
    assert np.isfinite(above.weights).all()


def test_learning_rate_times_weight_decay_above_two_is_reported_as_divergence():
    assert minimise(WeightDecay(10.0), GradientDescent(0.3), np.ones(3), 500).stop is Stop.DIVERGED


def test_a_loose_tolerance_does_not_mistake_divergence_for_convergence():
    run = minimise(BOWL, GradientDescent(1.0), np.ones(2), 500, tolerance=1e-3)
    assert run.stop is Stop.DIVERGED


def test_the_first_step_of_adam_is_the_learning_rate_in_every_weight():
    np.testing.assert_allclose(minimise(BOWL, Adam(0.1), np.ones(2), 1).final, 0.9)


def test_instalments_add_up_to_the_whole_run():
    parts = list(descend(BOWL, Adam(0.01), np.ones(2), 25, every=10))
    assert [(part.steps, part.stop) for part in parts] == [
        (10, Stop.RUNNING),
        (20, Stop.RUNNING),
        (25, Stop.OUT_OF_STEPS),
    ]
    np.testing.assert_array_equal(
        parts[-1].weights, minimise(BOWL, Adam(0.01), np.ones(2), 25).weights
    )


@pytest.mark.parametrize(
    ("function", "rms"),
    [(np.square, 0.005), (np.sin, 0.005), (np.abs, 0.03), (lambda x: 1.0 * (x > 0), 0.02)],
)
def test_three_hidden_units_fit_the_functions_of_figure_5_3(function, rms):
    x, network = np.linspace(-1, 1, 50), Network.dense(1, 3, 1)
    error = DataError(network, Gaussian(), x, function(x))
    starts = network.initial_weights(np.random.default_rng(0), (3,))
    fits = np.array([minimise(error, LevenbergMarquardt(), w, 300).final for w in starts])
    assert (
        np.sqrt(((predict(network, fits, x)[..., 0] - function(x)) ** 2).mean(axis=1)).min() < rms
    )
