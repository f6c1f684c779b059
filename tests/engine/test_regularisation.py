import numpy as np
import pytest
from scipy.integrate import quad
from scipy.stats import norm

from engine.arrays import EngineError
from engine.early_stopping import (
    decay_shares,
    descent_shares,
    matching_decay,
    parameters_after,
    parameters_under,
)
from engine.feedforward import Network, predict
from engine.feedforward.consistency import ChangeOfUnits
from engine.feedforward.generalisation import rms_error
from engine.feedforward.priors import group_precisions, prior_samples, prior_variance
from engine.objectives import Quadratic, WeightDecay
from engine.optimisers import GradientDescent, minimise

CHANGE = ChangeOfUnits(a=-2.5, b=0.7, c=3.0, d=-4.0)


@pytest.mark.parametrize("shape", [(2, 3), (1, 4, 1), (3, 4, 2), (2, 3, 3, 2)])
def test_changed_weights_compute_the_same_function_in_the_new_units(shape):
    rng, network = np.random.default_rng(0), Network.dense(*shape)
    w, x = rng.normal(size=(5, network.size)), rng.normal(size=(6, shape[0]))
    changed = predict(network, CHANGE.weights(network, w), CHANGE.inputs(x))
    np.testing.assert_allclose(changed, CHANGE.targets(predict(network, w, x)), atol=1e-13)


def test_rescaled_decays_keep_the_penalty_and_the_printed_ones_do_not():
    network, change = Network.dense(3, 4, 2), ChangeOfUnits(2.5, 0.7, 3.0, -4.0)
    w = np.random.default_rng(0).normal(size=network.size)
    first, second = (matrix[:, 1:] for matrix in network.matrices(w))
    by_hand = 0.15 * (first**2).sum() + 0.35 * (second**2).sum()

    def penalty(decays):
        return WeightDecay(group_precisions(network, decays)).value(change.weights(network, w))

    assert penalty(change.decays(0.3, 0.7)) == pytest.approx(by_hand, rel=1e-13)
    assert penalty((0.3 * 2.5**0.5, 0.7 / 3**0.5)) != pytest.approx(by_hand, rel=0.5)


def test_each_group_gets_its_own_precision():
    alpha = group_precisions(Network.dense(1, 2, 1), weights=(1, 2), biases=(3, 4))
    assert alpha.tolist() == [3, 1, 3, 1, 4, 2, 2]


def test_the_prior_variance_matches_the_reference_and_the_samples():
    assert prior_variance(np.zeros(1), 12, (1, 1), (1, 1))[0] == pytest.approx(5.7315, abs=1e-4)
    network, x = Network.dense(1, 12, 1), np.array([0.0, 0.3, -1.0])
    for weights, biases in [((1, 1), (1, 1)), ((0.01, 10), (5, 0.5))]:
        alpha = group_precisions(network, weights, biases)
        y = predict(network, prior_samples(alpha, 20_000, np.random.default_rng(0)), x)[..., 0]
        assert y.var(axis=0) == pytest.approx(prior_variance(x, 12, weights, biases), rel=0.05)


@pytest.mark.parametrize("std", [0.03, 0.5, 1.5, 4.0, 45.0])
def test_the_quadrature_holds_at_any_width(std):
    missing, _ = quad(
        lambda a: norm.pdf(a, 0, std) / np.cosh(a) ** 2, -30, 30, points=[-std / 2, 0, 0.3]
    )
    variance = prior_variance(np.zeros(1), 1, (1, 1), (std**-2, 1))[0]
    assert variance == pytest.approx(2 - missing, abs=1e-7)


def test_shares_match_real_descent_and_a_ridge_solution():
    rng = np.random.default_rng(0)
    root, minimum = rng.normal(size=(4, 4)), rng.normal(size=4)
    hessian, eye = root @ root.T, np.eye(4)
    eigenvalues, axes = np.linalg.eigh(hessian)
    error = Quadratic(minimum, 0.0, np.zeros(4), hessian)
    stopped = minimise(error, GradientDescent(0.02), np.zeros(4), 30).final
    assert stopped @ axes == pytest.approx(descent_shares(eigenvalues, 0.02, 30) * (minimum @ axes))
    smoother = np.linalg.solve(hessian + 0.4 * eye, hessian)
    assert smoother @ minimum @ axes == pytest.approx(
        decay_shares(eigenvalues, 0.4) * (minimum @ axes)
    )
    assert parameters_under(hessian, 0.4) == pytest.approx(np.trace(smoother))
    left = np.linalg.matrix_power(eye - 0.02 * hessian, 30)
    assert parameters_after(hessian, 0.02, 30) == pytest.approx(4 - np.trace(left))
    assert parameters_after(np.diag([1e3, 0.0]), 0.02, 30) == 1


def test_with_small_steps_descent_leads_matching_decay_by_at_most_a_fifth():
    eigenvalues = np.geomspace(1e-4, 10, 300)
    lead = descent_shares(eigenvalues, 0.01, 500) - decay_shares(
        eigenvalues, matching_decay(0.01, 500)
    )
    assert lead.min() > 0
    assert lead.max() == pytest.approx(0.2, abs=0.01)


def test_rms_error_by_hand_and_with_no_points():
    line, w = Network.dense(1, 1), np.array([[1.0, 2.0], [0.0, 0.0]])
    errors = rms_error(line, w, np.array([0.0, 1.0]), np.array([1.0, 7.0]))
    assert errors == pytest.approx([8**0.5, 5])
    assert np.isnan(rms_error(line, w, np.empty(0), np.empty(0))).all()


def test_questions_with_no_answer_are_refused():
    with pytest.raises(EngineError, match="scale of zero"):
        ChangeOfUnits(a=0)
    with pytest.raises(EngineError, match="one hidden layer"):
        group_precisions(Network.dense(1, 2, 2, 1), (1, 1))
    with pytest.raises(EngineError, match="improper"):
        prior_samples(group_precisions(Network.dense(1, 2, 1), (1, 1)), 1, np.random.default_rng(0))
