import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.linear_model import BayesianRidge

from engine.feedforward import DataError, Gaussian, Network
from engine.feedforward.evidence import evidence_rounds, fit
from engine.feedforward.laplace import (
    GaussianPosterior,
    NotAMaximumError,
    laplace,
    linearised,
    predictive,
)
from engine.grid_posterior import GridPosterior
from engine.hmc import hmc, leapfrog, split_r_hat
from engine.objectives import Quadratic, grid
from engine.synthetic import noisy_sinusoid

ALPHA, BETA = 0.7, 9.0


@pytest.fixture
def linear():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(25, 2)) @ [[1, 0.9], [0, 0.4]] + 1
    t = x @ [1.0, -2.0] + rng.normal(size=25) / 3
    return (
        DataError(Network.dense(2, 1), Gaussian(BETA), x, t),
        np.column_stack([np.ones(25), x]),
        t,
    )


def test_laplace_is_exact_for_bayesian_linear_regression(linear):
    error, design, t = linear
    covariance = np.linalg.inv(ALPHA * np.eye(3) + BETA * design.T @ design)  # (3.54)
    result = fit(error, ALPHA, np.zeros(3))
    np.testing.assert_allclose(result.w, BETA * covariance @ design.T @ t, atol=1e-6)
    np.testing.assert_allclose(result.posterior.covariance, covariance)
    variance = 1 / BETA + np.diag(design @ covariance @ design.T)  # (3.59)
    band = predictive(error.network, result.posterior, result.noise, error.x)
    np.testing.assert_allclose(band.std[:, 0] ** 2, variance)
    marginal = multivariate_normal(np.zeros(25), np.eye(25) / BETA + design @ design.T / ALPHA)
    assert result.log_evidence == pytest.approx(marginal.logpdf(t), abs=1e-8)
    eigenvalues = np.linalg.eigvalsh(BETA * design.T @ design)
    assert result.gamma == pytest.approx((eigenvalues / (ALPHA + eigenvalues)).sum())


def test_samples_have_the_posterior_covariance_and_not_that_of_a_transposed_root(linear):
    error, design, _ = linear
    posterior = fit(error, ALPHA, np.zeros(3)).posterior
    samples = posterior.sample(40_000, np.random.default_rng(0))
    whitened = np.cov(samples.T) @ (ALPHA * np.eye(3) + BETA * design.T @ design)
    np.testing.assert_allclose(whitened, np.eye(3), atol=0.08)
    functions = linearised(error.network, posterior.mean, samples[:5], error.x)
    np.testing.assert_allclose(functions[..., 0], samples[:5] @ design.T)


def test_reestimation_agrees_with_scikit_learn(linear):
    error, design, t = linear
    *_, ours = evidence_rounds(error.network, Gaussian(), error.x, t, 1.0, np.zeros(3), rounds=30)
    flat = dict.fromkeys(("alpha_1", "alpha_2", "lambda_1", "lambda_2"), 0.0)
    peer = BayesianRidge(fit_intercept=False, tol=1e-12, **flat).fit(design, t)
    assert (ours.alpha[0], ours.noise.beta) == pytest.approx((peer.lambda_, peer.alpha_), rel=1e-4)


def test_the_evidence_recovers_the_noise_of_netlab_demev1():
    network, betas = Network.dense(1, 3, 1), []
    for seed in range(20):
        rng = np.random.default_rng(seed)
        x = rng.normal(0.25, 0.07, 16)
        t = np.sin(2 * np.pi * x) + rng.normal(0, 0.1, 16)
        start = network.initial_weights(rng)
        *_, last = evidence_rounds(network, Gaussian(50), x, t, 0.01, start, rounds=4, steps=100)
        betas.append(last.noise.beta)
    assert 70 < np.median(betas) < 170


@pytest.mark.parametrize(
    "t", [np.zeros(8), np.full(8, 3.0), np.array([1.0]), np.array([1.0, -1.0])]
)
def test_the_evidence_stays_finite_with_constant_targets_or_too_few(t):
    network = Network.dense(1, 5, 1)
    start = network.initial_weights(np.random.default_rng(0))
    for result in evidence_rounds(
        network, Gaussian(10), np.linspace(-1, 1, len(t)), t, 0.1, start, rounds=20
    ):
        assert np.isfinite([result.log_evidence, result.gamma, result.noise.beta]).all()


def test_the_exact_hessian_at_a_saddle_is_refused_and_gauss_newton_is_not():
    x, t = noisy_sinusoid(20, 0.1, np.random.default_rng(0))
    error = DataError(Network.dense(1, 2, 1), Gaussian(100), x, t)
    with pytest.raises(NotAMaximumError, match="saddle"):
        laplace(error, 0.1, np.zeros(7), "exact")
    assert np.isfinite(laplace(error, 0.1, np.zeros(7)).covariance).all()


def test_hmc_samples_a_correlated_gaussian():
    covariance = np.array([[1.0, 0.8], [0.8, 1.0]])
    energy = Quadratic(np.array([1.0, -2.0]), 0.0, np.zeros(2), np.linalg.inv(covariance))
    moves = hmc(
        energy, np.zeros((20, 2)), np.random.default_rng(0), draws=500, warm_up=100, leapfrogs=8
    )
    draws = np.array([move.w for move in moves if not move.warming_up])
    np.testing.assert_allclose(draws.mean(axis=(0, 1)), energy.centre, atol=0.05)
    np.testing.assert_allclose(np.cov(draws.reshape(-1, 2).T), covariance, atol=0.06)
    assert split_r_hat(draws).max() < 1.02


def test_leapfrog_is_reversible(linear):
    error, w, r = linear[0], np.ones(3), np.array([0.3, -1.0, 2.0])
    there, momentum = leapfrog(error, w, r, np.array(0.01), 20)
    np.testing.assert_allclose(leapfrog(error, there, -momentum, np.array(0.01), 20)[0], w)


def test_r_hat_notices_chains_that_disagree_or_drift():
    noise = np.random.default_rng(0).normal(size=(400, 4))
    assert split_r_hat(noise) < 1.01
    assert split_r_hat(noise + np.arange(4)) > 1.4
    assert split_r_hat(noise + np.linspace(0, 4, 400)[:, None]) > 1.2


def test_more_points_keep_the_first_ones():
    few, many = (noisy_sinusoid(count, 0.1, np.random.default_rng(3), gap=0.2) for count in (5, 50))
    np.testing.assert_array_equal(np.array(few), np.array(many)[:, :5])
    assert np.abs(many[0]).min() >= 0.2


def test_the_grid_posterior_of_a_gaussian_has_its_moments_and_its_ellipse():
    precision = np.array([[2.0, 1.0], [1.0, 1.5]])
    axis = np.linspace(-7, 7, 281)
    exact = GridPosterior.of(Quadratic(np.ones(2), 0.0, np.zeros(2), precision), grid(axis, axis))
    mean, std = exact.moments(exact.weights)
    np.testing.assert_allclose(
        [mean, std**2], [np.ones(2), np.diag(np.linalg.inv(precision))], atol=1e-6
    )
    gaussian = GaussianPosterior.from_precision(np.ones(2), precision)
    inside = gaussian.distance(exact.weights) <= gaussian.distance(gaussian.ellipse(0.9)).mean()
    assert exact.mass[inside].sum() == pytest.approx(0.9, abs=0.003)
    assert exact.mass[exact.mass >= exact.level(0.9)].sum() == pytest.approx(0.9, abs=0.003)
