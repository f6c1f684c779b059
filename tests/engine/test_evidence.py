import math

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.special import expit, logsumexp
from scipy.stats import multivariate_normal, norm

from engine.class_mixtures import ONE_AGAINST_TWO, RIPLEY
from engine.feedforward import Bernoulli, DataError, Gaussian, Network
from engine.feedforward.evidence import (
    evidence_rounds,
    fit,
    groups_by_input,
    log_equivalent_modes,
)
from engine.feedforward.evidence_surface import fits_over_ratios, log_evidence_surface
from engine.feedforward.moderation import UncertainActivation, uncertain_activation
from engine.objectives import grid
from engine.synthetic import noisy_sinusoid


def linear_evidence(x, t, alpha, beta):
    design = np.column_stack([np.ones(len(x)), x])
    covariance = np.eye(len(x)) / beta + (design / alpha) @ design.T
    return multivariate_normal(np.zeros(len(x)), covariance).logpdf(t)


def test_the_surface_is_the_exact_evidence_of_a_linear_model():
    x, t = noisy_sinusoid(15, 0.2, np.random.default_rng(0))
    ratios, alphas, betas = np.logspace(-4, 2, 7), np.logspace(-2, 2, 5), np.logspace(0, 2, 3)
    fits = list(fits_over_ratios(Network.dense(1, 1), x, t, ratios, np.zeros(2)))
    exact = [[linear_evidence(x, t, alpha, beta) for alpha in alphas] for beta in betas]
    np.testing.assert_allclose(log_evidence_surface(fits, alphas, betas), exact, rtol=1e-6)


def test_between_its_ratios_the_surface_matches_a_fresh_fit():
    rng = np.random.default_rng(0)
    network, (x, t) = Network.dense(1, 3, 1), noisy_sinusoid(30, 0.2, rng)
    fits = list(
        fits_over_ratios(network, x, t, np.logspace(-4, 0, 21), network.initial_weights(rng))
    )
    fresh = fit(DataError(network, Gaussian(27), x, t), 0.21, fits[0].w)
    surface = log_evidence_surface(fits, np.array([0.21]), np.array([27.0]))
    assert surface.item() == pytest.approx(fresh.log_evidence, abs=0.1)
    assert fresh.gamma == pytest.approx((fresh.eigenvalues / (0.21 + fresh.eigenvalues)).sum())


def test_groups_follow_the_inputs():
    assert groups_by_input(Network.dense(2, 2, 1)).tolist() == [2, 0, 1, 2, 0, 1, 3, 3, 3]


def test_grouped_reestimation_climbs_to_the_exact_evidence_peak_of_a_linear_model():
    rng = np.random.default_rng(1)
    x, network = rng.normal(size=(30, 2)), Network.dense(2, 1)
    t = 1 + x @ [2.0, 0.3] + 0.3 * rng.normal(size=30)
    *_, last = evidence_rounds(
        network, Gaussian(), x, t, 1.0, np.zeros(3), rounds=30, groups=groups_by_input(network)
    )
    assert last.log_evidence == pytest.approx(linear_evidence(x, t, last.alpha, last.noise.beta))
    for nudge in np.exp(0.1 * np.vstack([np.eye(3), -np.eye(3)])):
        assert linear_evidence(x, t, nudge * last.alpha, last.noise.beta) < last.log_evidence


def test_three_hidden_units_have_48_modes():
    assert math.exp(log_equivalent_modes(3)) == pytest.approx(48)


def test_a_classifier_s_evidence_and_moderated_output_match_quadrature():
    rng = np.random.default_rng(0)
    x = rng.normal(size=300)
    network = Network.dense(1, 1)
    error = DataError(network, Bernoulli(), x, rng.random(300) < expit(x - 0.5))
    result = fit(error, 0.5, np.zeros(2))
    axis = np.linspace(-2.5, 2.5, 101)
    w = grid(axis, axis).reshape(-1, 2)
    log_joint = norm(0, 0.5**-0.5).logpdf(w).sum(axis=1) - error.value(w)
    assert result.log_evidence == pytest.approx(logsumexp(log_joint) + np.log(0.05**2), abs=0.02)
    exact = np.exp(log_joint - logsumexp(log_joint)) @ expit(w @ [1, -4])
    activation = uncertain_activation(network, result.posterior, [-4.0])
    assert activation.integrated.item() == pytest.approx(exact, rel=0.1)


def test_kappa_is_within_two_hundredths_of_the_integral():
    mean, variance = grid(np.linspace(-15, 15, 31), np.linspace(0, 25, 11)).reshape(-1, 2).T
    activation = UncertainActivation(mean, variance)
    assert 0.01 < np.abs(activation.moderated - activation.integrated).max() < 0.02
    one = UncertainActivation(np.array([2.0]), np.array([9.0]))
    integral, _ = quad(lambda a: expit(a) * norm(2, 3).pdf(a), -30, 30)
    assert one.integrated.item() == pytest.approx(integral, abs=1e-8)


@pytest.mark.parametrize(("mixture", "bayes_error"), [(ONE_AGAINST_TWO, 0.173), (RIPLEY, 0.089)])
def test_the_class_mixtures_have_their_known_bayes_errors(mixture, bayes_error):
    x, t = mixture.sample(100_000, np.random.default_rng(0))
    log_odds = mixture.log_odds(x)
    assert np.mean((log_odds > 0) != t) == pytest.approx(bayes_error, abs=0.004)
    assert expit(-np.abs(log_odds)).mean() == pytest.approx(bayes_error, abs=0.004)
