import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import norm

from engine.feedforward import DataError, Gaussian, Network, predict
from engine.feedforward.mixture_density import MixtureDensity
from engine.feedforward.soft_sharing import SoftSharing
from engine.feedforward.teacher import TEACHER, examples, matched, teacher_weights, unit_rows
from tests.engine.oracles import central_differences, relative_error

STRENGTH = 0.3


def problem(floor=0.0):
    rng = np.random.default_rng(0)
    network = Network.dense(2, 3, 1)
    error = DataError(network, Gaussian(), rng.normal(size=(6, 2)), rng.normal(size=6))
    return SoftSharing(error, MixtureDensity(3, floor=floor), STRENGTH), rng.normal(
        size=network.size + 9
    )


@pytest.mark.parametrize("floor", [0, 0.2])
def test_the_gradient_matches_finite_differences(floor):
    objective, v = problem(floor)
    assert relative_error(objective.gradient(v), central_differences(objective.value, v)) < 1e-8
    np.testing.assert_allclose(objective.gradient(np.stack([v, -v]))[1], objective.gradient(-v))


def test_value_and_gradient_are_the_books_corrected_formulae():
    objective, v = problem()
    w, (eta, log_sigma, mu) = v[:-9], v[-9:].reshape(3, 3, 1)
    pi, sigma = softmax(eta), np.exp(log_sigma)
    joint = pi * norm.pdf(w, mu, sigma)
    gamma, miss = joint / joint.sum(axis=0), w - mu
    penalty = -STRENGTH * np.log(joint.sum(axis=0))
    assert objective.value(v) == pytest.approx(objective.error.value(w) + penalty.sum())
    np.testing.assert_allclose(objective.penalty(v, w), penalty)
    np.testing.assert_allclose(objective.responsibilities(v, w), gamma)
    np.testing.assert_allclose(objective.pulls(v, w), -STRENGTH * gamma * miss / sigma**2)
    by_weight = objective.error.gradient(w) + STRENGTH * (gamma * miss / sigma**2).sum(axis=0)
    by_mixture = [pi - gamma, gamma * (1 - (miss / sigma) ** 2), -gamma * miss / sigma**2]
    expected = np.concatenate([by_weight, STRENGTH * np.sum(by_mixture, axis=-1).ravel()])
    np.testing.assert_allclose(objective.gradient(v), expected)


def test_zero_weights_still_give_a_finite_start():
    objective, v = problem()
    assert np.isfinite(objective.gradient(objective.start(0 * v[:-9]))).all()


def test_the_teachers_examples_have_the_stated_noise():
    rng = np.random.default_rng(0)
    w = teacher_weights(rng, clustered=True)
    x, t = examples(w, 5000, 0.3, rng)
    assert set(w) == {-1, 0, 1}
    assert np.std(t - predict(TEACHER, w, x)[:, 0]) == pytest.approx(0.3, rel=0.04)


def test_matching_undoes_a_shuffle_and_sign_flips():
    rows = unit_rows(TEACHER, teacher_weights(np.random.default_rng(0), clustered=False))
    spare = np.full(rows.shape[1], 0.01)
    student = np.array([-rows[2], spare, rows[0], -rows[1]])
    np.testing.assert_array_equal(matched(student, student, rows), [*rows, spare])
