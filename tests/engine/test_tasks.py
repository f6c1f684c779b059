from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import Lasso as ReferenceLasso
from sklearn.linear_model import Ridge
from sklearn.metrics import log_loss

from engine.feedforward import Bernoulli, Categorical, DataError, Network, predict
from engine.feedforward.fixed_basis import as_network, even_basis, linear_fit, linear_prediction
from engine.feedforward.mismatched import SumOfSquares
from engine.feedforward.tasks import Task, held_out, input_features, mean_error, penalised
from engine.optimisers import BFGS, LevenbergMarquardt, minimise
from engine.randomness import random
from engine.synthetic_classes import blobs

BOOK_DATA = Path(__file__).parents[3] / "shared" / "data" / "classification.txt"


@pytest.mark.parametrize("classes", [2, 3])
def test_the_mean_error_is_the_log_loss(classes):
    task, (x, labels) = Task(classes), blobs(30, 0.3, random(0, "data"), classes)
    network = Network.dense(2, 3, task.outputs)
    w = network.initial_weights(random(0, "weights"))
    y = predict(network, w, x, task.likelihood)
    p = y if classes > 2 else np.column_stack([y, 1 - y])
    assert mean_error(network, task, x, labels).value(w) == pytest.approx(log_loss(labels, p))
    assert task.accuracy(y, labels) == np.mean(p.argmax(axis=1) == labels)


@pytest.mark.parametrize("optimiser", [BFGS(), LevenbergMarquardt()])
def test_l1_on_a_linear_network_is_the_lasso(optimiser):
    rng = random(0, "data")
    x = rng.standard_normal((60, 5))
    t = x @ [2, 0, 0, -1, 0] + 3 + 0.1 * rng.standard_normal(60)
    objective = penalised(mean_error(Network.dense(5, 1), Task(), x, t), 0.1, 0)
    reference = ReferenceLasso(0.1).fit(x, t)
    found = minimise(objective, optimiser, np.ones(6), 300).final
    np.testing.assert_allclose(found, [reference.intercept_, *reference.coef_], atol=2e-3)


def test_a_larger_test_share_only_adds_test_points():
    assert held_out(200, 0).sum() == 0
    assert held_out(200, 0.3).sum() == pytest.approx(60, abs=2)
    assert (held_out(200, 0.5) >= held_out(200, 0.3)).all()


def test_input_features():
    found = input_features(np.array([[0.25, 3.0]]), ["x2", "x1*x2", "x2*x2", "sinx1"])
    np.testing.assert_allclose(found, [[3, 0.75, 9, 1]])


def test_fixed_tanh_units_are_ridge_regression_and_a_network():
    x = np.linspace(-1, 1, 30)
    t, basis = np.abs(x), even_basis("tanh", 5, x)
    design = np.column_stack([np.ones(30), basis])
    expected = Ridge(0.01, fit_intercept=False).fit(design, t).predict(design)
    np.testing.assert_allclose(linear_prediction(basis, linear_fit(basis, t, 0.01)), expected)
    np.testing.assert_allclose(predict(*as_network(5, x, t, 0.01), x)[:, 0], expected)


@pytest.mark.parametrize("matched", [Bernoulli(), Categorical()])
def test_a_mismatched_error_has_the_right_gradient(matched):
    rng, network = random(0, "data"), Network.dense(2, 3, 3)
    error = DataError(network, SumOfSquares(matched), rng.random((5, 2)), rng.random((5, 3)))
    w, nudges = network.initial_weights(rng), 1e-5 * np.eye(network.size)
    differences = (error.value(w + nudges) - error.value(w - nudges)) / 2e-5
    np.testing.assert_allclose(error.gradient(w), differences, atol=1e-8)


@pytest.mark.skipif(not BOOK_DATA.exists(), reason="the book's classification data are absent")
def test_figure_5_4():
    table, task, network = np.loadtxt(BOOK_DATA), Task(2), Network.dense(2, 2, 1)
    x, labels = table[:, :2], table[:, 2]
    for seed in range(3):
        start = network.initial_weights(random(seed, "weights"))
        w = minimise(mean_error(network, task, x, labels), BFGS(), start, 200).final
        assert 0.2 <= 1 - task.accuracy(predict(network, w, x, task.likelihood), labels) <= 0.28
