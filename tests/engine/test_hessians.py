from dataclasses import dataclass, replace

import numpy as np
import pytest

from engine.arrays import EngineError
from engine.feedforward import (
    ACTIVATIONS,
    Bernoulli,
    Categorical,
    DataError,
    Gaussian,
    Network,
    gauss_newton,
    hessian_costs,
    hessians,
    weight_jacobian,
)
from engine.feedforward.hessians import (
    ExactCurvature,
    block_hessian,
    diagonal_hessian,
    difference_product,
    four_point_hessian,
)
from engine.feedforward.inverse_hessian import direct_inverse, newton_update, sequential_inverses
from engine.feedforward.layers import Dense
from engine.feedforward.mismatched import SumOfSquares
from engine.feedforward.pruning import by_diagonal, by_inverse, by_size, prune
from engine.feedforward.sweeps import forward
from engine.objectives import WeightDecay, central_difference_hessian
from tests.engine.oracles import central_differences, relative_error

SHAPES = [(3, 2), (1, 5, 1), (2, 4, 3), (2, 4, 3, 3), (2, 3, 1, 4, 2), (2, 3, 4, 1)]
POINTS = 9


def case(shape, likelihood=None, activation="tanh"):
    rng = np.random.default_rng(3)
    network = Network.dense(*shape, activation=ACTIVATIONS[activation])
    t = rng.dirichlet(np.ones(shape[-1]), POINTS)
    error = DataError(network, likelihood or Gaussian(), rng.normal(size=(POINTS, shape[0])), t)
    return error, rng.normal(size=network.size)


@pytest.mark.parametrize("likelihood", [Gaussian(2.5), Bernoulli(), Categorical()])
@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("shape", SHAPES)
def test_blocks_agree_with_the_r_operator_and_with_differences(shape, activation, likelihood):
    error, w = case(shape, likelihood, activation)
    blocks = block_hessian(error, w)
    np.testing.assert_allclose(blocks, error.hessian(w), atol=1e-11)
    np.testing.assert_allclose(blocks, central_differences(error.gradient, w), atol=1e-5)


def test_blocks_allow_one_output_whose_curvature_is_negative():
    class Capped(Gaussian):
        def delta(self, a, t):
            return np.sin(a - t)

        def curvature(self, a, t):
            return np.cos(a - t)[None]

    error, w = case((2, 4, 1), Capped())
    assert np.cos(forward(error.network, w, error.x).a[-1] - error.t.T).min() < 0
    expected = central_differences(error.gradient, w)
    np.testing.assert_allclose(block_hessian(error, w), expected, atol=1e-6)


def test_the_outer_product_is_never_passed_off_as_a_mismatched_errors_exact_hessian():
    error, w = case((2, 4, 1), SumOfSquares(Bernoulli()))
    for route in (block_hessian, diagonal_hessian, DataError.hessian):
        with pytest.raises(EngineError, match="mismatched"):
            route(error, w)


def test_blocks_follow_a_minibatch_and_survive_having_no_data():
    error, w = case((2, 4, 3))
    batch, _ = error.minibatch(4, np.random.default_rng(0))
    assert relative_error(block_hessian(batch, w), batch.hessian(w)) < 1e-12
    empty = DataError(error.network, Gaussian(), np.empty((0, 2)), np.empty((0, 3)))
    assert not block_hessian(empty, w).any()


def test_exact_curvature_changes_only_the_curvature():
    error, w = case((2, 4, 3))
    value, gradient, curvature = ExactCurvature(error).quadratic(w)
    assert value == error.value(w)
    assert relative_error(gradient, central_differences(error.value, w)) < 1e-7
    assert relative_error(curvature, error.hessian(w)) < 1e-12


@pytest.mark.parametrize(
    ("shape", "likelihood", "exact"),
    [
        ((2, 4, 3), Gaussian(2.0), True),
        ((2, 4, 3), Bernoulli(), True),
        ((2, 4, 3), Categorical(), False),
        ((2, 4, 3, 3), Gaussian(), False),
    ],
)
def test_the_diagonal_is_exact_only_where_no_cross_terms_are_dropped(shape, likelihood, exact):
    error, w = case(shape, likelihood)
    truth, diagonal = np.diag(central_differences(error.gradient, w)), diagonal_hessian(error, w)
    missed = relative_error(diagonal, truth)
    assert missed < 1e-8 if exact else missed > 0.01
    last = error.network.spans[-1]
    assert relative_error(diagonal[last], truth[last]) < 1e-8


def test_differences_of_values_and_along_a_direction():
    error, w = case((2, 4, 3))
    v = np.random.default_rng(1).normal(size=len(w))
    assert relative_error(four_point_hessian(error, w), error.hessian(w)) < 1e-6
    assert relative_error(difference_product(error, w, v), error.hessian(w) @ v) < 1e-7


@pytest.mark.parametrize(("alpha", "tolerance"), [(1e-2, 1e-11), (1e-6, 1e-7), (1e-10, 1e-3)])
def test_every_woodbury_update_gives_the_inverse_so_far(alpha, tolerance):
    error, w = case((1, 5, 1))
    b = weight_jacobian(error.network, w, error.x)[:, 0]
    for count, inverse in enumerate(sequential_inverses(b, alpha)):
        truth = np.linalg.inv(b[:count].T @ b[:count] + alpha * np.eye(len(w)))
        assert relative_error(inverse, truth) < tolerance
    truth = np.linalg.inv(error.gauss_newton(w) + alpha * np.eye(len(w)))
    assert relative_error(direct_inverse(b, alpha), truth) < tolerance


def test_inverses_broadcast_over_alpha_and_refuse_zero():
    b, alphas = np.random.default_rng(0).normal(size=(8, 3)), np.array([0.1, 2.0])
    truth = np.linalg.inv(b.T @ b + alphas[:, None, None] * np.eye(3))
    assert relative_error(sequential_inverses(b, alphas)[-1], truth) < 1e-12
    assert relative_error(direct_inverse(b, alphas), truth) < 1e-12
    with pytest.raises(EngineError, match="α > 0"):
        sequential_inverses(b, 0.0)


def ridge(error, decay, kept=slice(None)):
    """The closed-form minimum of a linear model that uses only some of its weights."""
    design, w = np.column_stack([np.ones(len(error.x)), error.x])[:, kept], np.zeros(5)
    gram = design.T @ design + decay * np.eye(design.shape[1])
    w[kept] = np.linalg.solve(gram, design.T @ error.t[:, 0])
    return w


def test_one_newton_step_retrains_a_linear_model_exactly():
    error, _ = case((4, 1))
    w = ridge(error, 0.3)
    moved = DataError(error.network, Gaussian(), error.x, error.t + 2 * np.eye(POINTS, 1))
    inverse = np.linalg.inv(error.hessian(w) + 0.3 * np.eye(5))
    updated = newton_update(moved + WeightDecay(0.3), w, inverse)
    assert relative_error(updated, ridge(moved, 0.3)) < 1e-12


def test_saliencies_are_the_true_rises_in_a_linear_model():
    error, _ = case((4, 1))
    w, objective, every = ridge(error, 0.3), error + WeightDecay(0.3), np.ones(5, dtype=bool)
    others = ~np.eye(5, dtype=bool)
    held = objective.value(w * others) - objective.value(w)
    refitted = np.array([objective.value(ridge(error, 0.3, kept)) for kept in others])
    assert relative_error(by_diagonal(error, 0.3, w, every)[0], held) < 1e-9
    assert relative_error(by_inverse(error, 0.3, w, every)[0], refitted - objective.value(w)) < 1e-9
    with pytest.raises(EngineError, match="some decay"):
        by_inverse(error, 0.0, w, every)


@pytest.mark.parametrize(("criterion", "retraining"), [(by_inverse, 0), (by_size, 10)])
def test_pruning_a_linear_model_leaves_the_best_weights_that_remain(criterion, retraining):
    error, _ = case((4, 1))
    path = list(prune(error, 0.3, ridge(error, 0.3), criterion, retraining))
    assert [kept.sum() for _, kept in path] == [5, 4, 3, 2, 1, 0]
    for w, kept in path:
        np.testing.assert_allclose(w, ridge(error, 0.3, kept), atol=1e-6)


def test_size_removes_the_smallest_first_and_moves_nothing():
    error, w = case((1, 5, 1))
    for removed, (pruned, _) in enumerate(prune(error, 0.1, w, by_size)):
        assert (pruned == np.where(np.abs(w).argsort().argsort() < removed, 0, w)).all()


@pytest.mark.parametrize("shape", SHAPES)
def test_costs_match_a_tally_of_the_products_really_taken(shape, monkeypatch):
    tally = []

    def counted(owner, name, terms):
        original = getattr(owner, name)

        def wrapper(*arguments, **options):
            result = original(*arguments, **options)
            tally.append(result.size * terms(arguments[0]))
            return result

        monkeypatch.setattr(owner, name, wrapper)

    def cost_of(job, *arguments):
        tally.clear()
        job(*arguments)
        return sum(tally)

    counted(Dense, "apply", lambda layer: layer.inputs)
    counted(Dense, "pull_back", lambda layer: layer.units)
    counted(Dense, "gradient", lambda _: POINTS)
    counted(Dense, "gradient_by_point", lambda _: 1)
    counted(hessians, "block", lambda _: POINTS)
    counted(gauss_newton, "block", lambda _: POINTS)
    monkeypatch.setattr(gauss_newton, "suits_blocks", lambda _: False)
    error, w = case(shape)
    network, layers = error.network, error.network.layers
    # Some products are written out with `@`, where the tally cannot see them.
    outer = (network.outputs * len(w) + (network.outputs == 1)) * len(w) * POINTS
    first = sum(POINTS * layers[0].size * (shape[0] + 1 + above.units) for above in layers[1:2])
    one_row = (network.outputs == 1) * len(w) ** 2 * POINTS
    tallied = {
        "forward": cost_of(error.value, w),
        "gradient": cost_of(error.gradient, w),
        "diagonal": cost_of(diagonal_hessian, error, w),
        "product": cost_of(error.hessian_times, w, w),
        "outer_product": cost_of(error.gauss_newton, w) + outer,
        "difference": cost_of(central_difference_hessian, error, w),
        "four_point": cost_of(four_point_hessian, error, w),
        "block": cost_of(block_hessian, error, w) + first + one_row,
    }
    assert tallied == {n: getattr(hessian_costs, f"{n}_cost")(network, POINTS) for n in tallied}
    assert cost_of(error.hessian, w) == hessian_costs.product_cost(network, POINTS, len(w))


def test_a_layer_that_may_share_weights_is_refused():
    @dataclass(frozen=True)
    class Other:
        inputs, units, size, activation = 1, 5, 10, ACTIVATIONS["tanh"]

    error, w = case((1, 5, 1))
    network = replace(error.network, layers=(Other(), error.network.layers[1]))
    with pytest.raises(EngineError, match="dense"):
        block_hessian(DataError(network, Gaussian(), error.x, error.t), w)
