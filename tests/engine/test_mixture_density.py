import numpy as np
import pytest
from scipy.special import entr
from scipy.stats import multivariate_normal

from engine.arrays import EngineError
from engine.feedforward import DataError, Network
from engine.feedforward.density_fitting import MixtureNetwork, PlainNetwork, rounding_step
from engine.feedforward.mixture_density import MixtureDensity
from engine.inverse_problems import Arm, FoldedCurve
from engine.mixture import Mixture
from tests.engine.oracles import central_differences, relative_error

LAYERS = [MixtureDensity(3), MixtureDensity(2, 2), MixtureDensity(3, 2, 0.4), MixtureDensity(1)]
every_layer = pytest.mark.parametrize("layer", LAYERS)


def outputs_and_targets(layer, points=5):
    rng = np.random.default_rng(0)
    return 0.7 * rng.normal(size=(layer.outputs, points)), rng.normal(
        size=(layer.dimensions, points)
    )


def both(x, t, seed, components=3, hidden=6):
    """The mixture network and the plain one, each with its trained weights."""
    rng = np.random.default_rng(seed)
    models = MixtureNetwork(x, t, components, hidden, 1, rng), PlainNetwork(x, t, hidden, 1, rng)
    return [(model, model.fit(16).final) for model in models]


@every_layer
def test_the_error_matches_scipy(layer):
    a, t = outputs_and_targets(layer, 1)
    k = layer.components
    pi, sigma = np.exp(a[:k, 0]) / np.exp(a[:k]).sum(), layer.floor + np.exp(a[k : 2 * k, 0])
    parts = zip(pi, a[2 * k :].reshape(k, -1), sigma, strict=True)
    density = sum(p * multivariate_normal(mu, s**2).pdf(t[:, 0]) for p, mu, s in parts)
    assert layer.error(a, t) == pytest.approx(-np.log(density))


@every_layer
def test_gradient_and_exact_hessian_match_finite_differences(layer):
    rng = np.random.default_rng(1)
    network = Network.dense(2, 3, layer.outputs)
    error = DataError(
        network, layer, rng.normal(size=(6, 2)), rng.normal(size=(6, layer.dimensions))
    )
    w = network.initial_weights(rng)
    assert relative_error(error.gradient(w), central_differences(error.value, w)) < 1e-7
    assert relative_error(error.hessian(w), central_differences(error.gradient, w)) < 1e-7
    np.testing.assert_allclose(error.gradient(np.stack([w, -w]))[1], error.gradient(-w))
    assert np.linalg.eigvalsh(error.gauss_newton(w))[0] > -1e-9


@every_layer
def test_the_roots_square_to_the_fisher_curvature(layer):
    a, t = outputs_and_targets(layer)
    roots = layer.curvature_root(a, t)
    squared = np.einsum("cin,cjn->ijn", roots, roots)
    np.testing.assert_allclose(squared, layer.trial(a, t)[1]()[1], atol=1e-12)


def test_far_apart_components_have_the_fisher_curvature_on_average():
    layer = MixtureDensity(2, floor=0.2)
    a = np.tile([[0.3], [-0.4], [-0.5], [0.1], [-20.0], [20.0]], 40_000)
    t = layer.mixture(a).sample(np.random.default_rng(0))
    exact, fisher = layer.curvature(a, t).mean(axis=-1), layer.trial(a, t)[1]()[1].mean(axis=-1)
    assert relative_error(fisher, exact) < 0.02


@every_layer
def test_huge_activations_stay_finite(layer):
    a, t = outputs_and_targets(layer)
    errors, terms = layer.trial(1e4 * a, t)
    assert all(np.isfinite(part).all() for part in (errors, *terms()))


def test_a_target_forty_deviations_out_has_its_exact_error_and_gradient():
    """Every density is below e⁻⁸⁰⁰ here, which is zero in floating point."""
    layer, a = MixtureDensity(2), np.array([[0.0, 0, 0, 0, 0, -10]]).T
    error, delta = layer.total_and_delta(a, np.array([[40.0]]))
    assert error == pytest.approx(800 + np.log(2) + 0.5 * np.log(2 * np.pi), rel=1e-14)
    assert delta[:, 0] == pytest.approx([-0.5, 0.5, 1 - 1600, 0, -40, 0], abs=1e-12)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("trouble", ["outlier", "duplicates", "no noise"])
def test_awkward_data_are_fitted_without_collapse(trouble, seed):
    rng = np.random.default_rng(seed)
    x = np.linspace(-1, 1, 10).repeat(20) if trouble == "duplicates" else rng.uniform(-1, 1, 200)
    t = np.sin(2 * x)
    if trouble == "outlier":
        t += 0.1 * np.append(40, rng.normal(size=199))
    (model, w), _ = both(x, t, seed)
    mixture = model.predict(w, x)
    assert np.isfinite(model.nll(w, x, t))
    assert model.floor > 0
    assert mixture.sigma.min() >= model.floor
    assert np.median(np.abs(mixture.mode()[0] - np.sin(2 * x))) < 0.05


def test_moments_match_samples_in_two_dimensions():
    layer = LAYERS[1]
    mixture = layer.mixture(np.tile(outputs_and_targets(layer, 1)[0], 100_000))
    drawn = mixture.sample(np.random.default_rng(0))
    np.testing.assert_allclose(drawn.mean(axis=1), mixture.mean()[:, 0], atol=0.02)
    assert drawn.var(axis=1).sum() == pytest.approx(sum(mixture.variance())[0], rel=0.02)


def test_the_mode_is_the_highest_peak_and_the_book_takes_the_heaviest():
    mixture = Mixture(np.log([[0.7], [0.3]]), np.array([[[0.0]], [[1.5]]]), np.array([[1], [0.3]]))
    levels = np.linspace(-8, 8, 16_001)
    density = mixture.terms(levels).sum(axis=0)[:, 0]
    assert np.trapezoid(density, levels) == pytest.approx(1)
    assert mixture.mode().item() == pytest.approx(levels[density.argmax()], abs=1e-3)
    assert mixture.likeliest_mean().item() == 0


def test_the_true_density_and_moments_match_quadrature():
    curve, x = FoldedCurve(0.4, 0.06), 0.55
    t = np.linspace(0, 1, 200_001)
    density = curve.density(x, t)
    mass, mean, square = (np.trapezoid(density * t**power, t) for power in range(3))
    assert mass == pytest.approx(1, abs=0.005)
    moments = np.ravel(curve.moments(np.array([x])))
    np.testing.assert_allclose(moments, [mean, square - mean**2], atol=0.003)
    assert np.isnan(curve.moments(np.array([2.0]))).all()


def test_the_true_error_is_the_conditional_entropy():
    """H[t | x] = H[t] + H[x | t] − H[x], where the first is 0 and the second ln 0.2."""
    curve = FoldedCurve()
    x, t = curve.sample(400_000, np.random.default_rng(0))
    heights, edges = np.histogram(x, 200, density=True)
    entropy = np.log(0.2) - entr(heights) @ np.diff(edges)
    assert -np.log(curve.density(x, t)).mean() == pytest.approx(entropy, abs=0.003)
    assert entropy == pytest.approx(-1.29, abs=0.02)


@pytest.mark.parametrize("seed", range(4))
def test_the_books_figures(seed):
    curve, rng = FoldedCurve(), np.random.default_rng(seed)
    (x, t), held = curve.sample(300, rng), curve.sample(3000, rng)
    (model, w), (plain, v) = both(x, t, seed, hidden=5)
    assert model.nll(w, *held) < -1.0
    assert plain.nll(v, *held) == pytest.approx(-0.20, abs=0.04)
    np.testing.assert_allclose(model.predict(w, [0.5]).mu.ravel(), [0.21, 0.5, 0.79], atol=0.06)
    assert plain.predict(v, [0.5]).sigma.item() == pytest.approx(0.19, abs=0.025)
    forwards, v = both(t, x, seed)[1]
    assert forwards.predict(v, [0.5]).sigma.item() == pytest.approx(0.057, abs=0.006)


@pytest.mark.parametrize(("shift", "scale"), [(1990, 30), (0, 1e8), (0, 1e-8)])
def test_the_fit_does_not_depend_on_units(shift, scale):
    x, t = FoldedCurve().sample(100, np.random.default_rng(0))
    (model, w), _ = both(x, t, 0)
    (moved, v), _ = both(shift + scale * x, shift + scale * t, 0)
    nll = moved.nll(v, shift + scale * x, shift + scale * t)
    assert nll - np.log(scale) == pytest.approx(model.nll(w, x, t), abs=1e-4)


def test_tied_targets_raise_the_floor():
    x, t = FoldedCurve().sample(300, np.random.default_rng(0), rounding=0.1)
    (model, w), _ = both(x, t, 0, components=6)
    assert model.floor == pytest.approx(0.05)
    assert model.narrowest(w) > 0.05
    assert rounding_step(x[:, None]) == 0


def test_output_gradients_are_the_books_in_the_datas_units():
    x, t = FoldedCurve().sample(50, np.random.default_rng(0))
    model = MixtureNetwork(x, 7 * t, 3, 4, 1, np.random.default_rng(0), floored=False)
    mixture, (deltas, differences) = (
        model.predict(model.start, x),
        model.output_gradients(model.start, x, 7 * t),
    )
    gamma, miss = mixture.posterior(7 * t[None])[0], mixture.mu[:, 0] - 7 * t
    book = [
        mixture.pi - gamma,
        gamma * (1 - (miss / mixture.sigma) ** 2),
        gamma * miss / mixture.sigma**2,
    ]
    np.testing.assert_allclose(deltas, np.concatenate(book), atol=1e-12)
    np.testing.assert_allclose(deltas, differences, atol=1e-7)


@pytest.mark.parametrize(
    ("x", "t", "cause"), [([1], [1], "two points"), ([1, 2], [3, 3], "the same")]
)
def test_data_with_no_density_are_refused(x, t, cause):
    with pytest.raises(EngineError, match=cause):
        both(x, t, 0)


def test_the_arms_solutions_reach_the_hand_and_their_mean_does_not():
    arm = Arm()
    hands, angles = arm.sample(200, 0, np.random.default_rng(0))
    solutions = arm.solutions(hands)
    assert np.nanmax(arm.miss(solutions, hands[:, None])) < 1e-7
    assert np.nanmin(np.abs(solutions - angles[:, None]).sum(axis=-1), axis=1).max() < 1e-6
    above = np.array([0, 1.1])
    assert arm.miss(arm.solutions(above).mean(axis=0), above) == pytest.approx(1.7 - 1.1)
    assert np.isnan(arm.solutions(np.array([0, 1.75]))).all()
