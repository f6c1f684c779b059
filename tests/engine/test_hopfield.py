import numpy as np
import pytest

from engine.spins import SpinModel, all_states, random_spins, run
from engine.spins import mean_field as theory
from engine.spins.attractors import attractors, orbit, ring_twist, successors
from engine.spins.capacity import held_at, order_parameters, paired_overlaps
from engine.spins.dense_memory import EXPONENTIAL, dense_capacity, dense_energy, dense_settle
from engine.spins.glyphs import glyph_patterns
from engine.spins.recall import (
    Kind,
    corrupted,
    descend_by_flips,
    descend_together,
    identify,
    mixture,
    overlaps,
    settle,
)
from engine.spins.storage import aligned_fields, hebb, pseudo_inverse, store, storkey


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def stable_share(patterns, rule):
    return (aligned_fields(store(patterns, rule), patterns) > 0).all(axis=1).mean()


def test_hebbs_energy_is_the_sum_of_squared_overlaps(rng):
    patterns, s = random_spins((4, 30), rng), random_spins((5, 30), rng)
    expected = 4 / 2 - 30 / 2 * (overlaps(s, patterns) ** 2).sum(axis=1)
    assert SpinModel.unbiased(hebb(patterns)).energy(s) == pytest.approx(expected)


def test_storkey_agrees_with_its_definition(rng):
    patterns, J = random_spins((70, 12), rng), np.zeros((12, 12))
    for xi in patterns:
        h = np.array(
            [
                [sum(J[i, k] * xi[k] for k in range(12) if k not in (i, j)) for j in range(12)]
                for i in range(12)
            ]
        )
        J = J + (np.outer(xi, xi) - xi[:, None] * h.T - h * xi) / 12
        np.fill_diagonal(J, 0)
    assert storkey(patterns) == pytest.approx(J)


@pytest.mark.parametrize("count", [5, 19, 40])
def test_the_pseudo_inverse_agrees_with_numpys_even_with_repeats(count, rng):
    patterns = random_spins((count, 20), rng)
    patterns[1] = patterns[0]
    projection = np.linalg.pinv(patterns.astype(float)) @ patterns
    assert pseudo_inverse(patterns) == pytest.approx(projection * (1 - np.eye(20)), abs=1e-9)


def test_how_many_patterns_each_rule_holds_exactly(rng):
    patterns = random_spins((190, 200), rng)
    assert stable_share(patterns[:9], "hebb") == 1
    assert stable_share(patterns[:40], "hebb") < 0.3
    assert stable_share(patterns[:50], "storkey") >= 0.95
    assert stable_share(patterns, "pseudo_inverse") == 1


def test_the_first_icons_are_nearly_orthogonal_and_letters_are_not(rng):
    icons, letters = glyph_patterns("icons", 5, rng), glyph_patterns("letters", 5, rng)
    pairs = np.triu_indices(5, 1)
    assert np.abs(overlaps(icons, icons)[pairs]).max() < 0.11
    assert overlaps(letters, letters)[pairs].mean() > 0.5


def test_more_noise_flips_the_same_units_and_more(rng):
    pattern = random_spins(200, rng)
    less, more = (corrupted(pattern, p, np.random.default_rng(1)) != pattern for p in (0.1, 0.3))
    assert (less.sum(), more.sum(), (less & more).sum()) == (20, 60, 20)


def test_every_flip_lowers_the_energy_by_twice_its_field(rng):
    model = store(random_spins((30, 80), rng))
    descent = descend_by_flips(model, random_spins(80, rng), rng)
    before, units = descent.states[:-2], descent.flipped[1:-1]
    fields = model.field(before)[np.arange(len(units)), units]
    assert np.diff(model.energy(descent.states))[:-1] == pytest.approx(-2 * np.abs(fields))
    assert (aligned_fields(model, descent.states[-1]) > -1e-9).all()
    assert (np.diff(descent.sweeps) > 0).all()


def test_a_descent_by_sweeps_is_the_samplers_own_run(rng):
    model, cue = store(random_spins((10, 80), rng)), random_spins(80, rng)
    sweeps = descend_by_flips(model, cue, np.random.default_rng(3)).by_sweeps().states[:7]
    expected = run(model, cue, np.zeros(len(sweeps) - 1), np.random.default_rng(3)).states
    assert (sweeps == expected).all()


def test_updating_together_ends_with_the_period_that_enumeration_finds(rng):
    model = store(random_spins((3, 7), rng))
    following = successors(model, together=True)
    periods = [descend_together(model, state).period for state in all_states(7)]
    assert periods == [len(orbit(following, k)[1]) for k in range(128)]
    assert set(periods) == {1, 2}


def test_attractors_are_the_local_minima_until_the_weights_are_twisted(rng):
    upper = np.triu(rng.normal(size=(5, 5)), 1)
    model, states = SpinModel(upper + upper.T, rng.normal(size=5)), all_states(5)
    E = model.energy(states)
    minima = [[k] for k in range(32) if all(E[k] < E[k ^ (1 << bit)] for bit in range(5))]
    assert attractors(successors(model))[0] == minima
    twisted = SpinModel(model.couplings + 20 * ring_twist(5), model.biases)
    assert twisted.energy(states) == pytest.approx(E)
    assert min(map(len, attractors(successors(twisted))[0])) > 2


def test_states_are_named(rng):
    patterns = random_spins((6, 400), rng)
    signed = patterns[[1, 3, 4]] * np.int8([[1], [-1], [1]])
    near = corrupted(patterns[2], 0.02, rng)
    states = [near, -patterns[5], mixture(signed), mixture(patterns[:5]), random_spins(400, rng)]
    found = identify(np.array(states), patterns)
    assert list(found.kind) == [Kind.MEMORY, Kind.INVERSE, Kind.MIXTURE, Kind.MIXTURE, Kind.OTHER]
    assert list(found.ranked[:2, 0]) == [2, 5]
    assert list(found.parts[:4]) == [1, 1, 3, 5]
    assert dict(zip(found.ranked[2, :3], found.signs[2], strict=False)) == {1: 1, 3: -1, 4: 1}


def test_the_theory_gives_the_published_numbers():
    loads, m = theory.cold_retrieval()
    assert loads[-1] == pytest.approx(0.137906, abs=1e-5)
    assert m[-1] == pytest.approx(0.96742, abs=2e-5)
    expected = [0.99999, 0.998, 0.99322, 0.98721]
    assert np.interp([0.05, 0.1, 0.12, 0.13], loads, m) == pytest.approx(expected, abs=1e-4)
    warm = [theory.retrieval_overlap(0, T) for T in (0.5, 0.6, 0.8, 1)]
    assert warm == pytest.approx([0.9575, 0.9073, 0.7104, 0], abs=1e-4)
    boundary = [theory.retrieval(T).loads[-1] for T in (0, 0.2, 0.4, 0.5, 0.6, 0.8)]
    assert boundary == pytest.approx([0.138, 0.1225, 0.081, 0.059, 0.039, 0.01], abs=0.002)
    assert theory.ground_state_load(0) == pytest.approx(0.0519, abs=0.002)
    melting = [theory.mixture_melting_point(parts) for parts in (3, 5, 7)]
    assert melting == pytest.approx([0.4598, 0.3847, 0.3439], abs=1e-3)


@pytest.mark.parametrize(("load", "error", "within"), [(0.138, 0.0036, 0.1), (0.37, 0.05, 0.03)])
def test_one_step_errors_follow_the_formula(load, error, within, rng):
    draws = random_spins((3, round(1000 * load), 1000), rng)
    counted = np.mean([aligned_fields(store(patterns), patterns) < 0 for patterns in draws])
    assert theory.bit_error(load) == pytest.approx(error, rel=0.02)
    assert counted == pytest.approx(error, rel=within)


@pytest.mark.parametrize(("count", "low", "high"), [(100, 0.98, 1), (200, 0, 0.55)])
def test_a_thousand_units_collapse_between_these_loads(count, low, high, rng):
    patterns = random_spins((count, 1000), rng)
    ends = settle(store(patterns), patterns[:40], rng)
    assert low < paired_overlaps(ends, patterns[:40]).mean() <= high


def test_a_warm_memory_keeps_the_overlap_of_theory(rng):
    patterns = random_spins((2, 2000), rng)
    m, q = order_parameters(held_at(store(patterns), patterns, 0.6, 30, rng))
    assert (m, q) == pytest.approx((0.9073, 0.9073**2), abs=0.03)


@pytest.mark.parametrize(("temperature", "survives"), [(0.25, True), (0.55, False)])
def test_heat_melts_a_mixture(temperature, survives, rng):
    patterns = random_spins((3, 2000), rng)
    model, start = store(patterns), np.tile(mixture(patterns), (5, 1))
    ends = settle(model, run(model, start, np.full(50, temperature), rng).final, rng)
    assert (identify(ends, patterns).kind == (Kind.MIXTURE if survives else Kind.MEMORY)).all()


@pytest.mark.parametrize("degree", [2, 3, 4, EXPONENTIAL])
def test_dense_descent_ends_in_a_local_minimum(degree, rng):
    patterns, cue = random_spins((25, 30), rng), random_spins(30, rng)
    end = dense_settle(patterns, cue, degree, rng)
    energy = dense_energy(end, patterns, degree)
    neighbours = dense_energy(end * (1 - 2 * np.eye(30, dtype=np.int8)), patterns, degree)
    assert energy < dense_energy(cue, patterns, degree)
    assert (neighbours >= energy - 1e-9 * abs(energy)).all()
    if degree == 2:
        assert (aligned_fields(store(patterns), end) > -1e-9).all()


@pytest.mark.parametrize(("count", "low", "high"), [(200, 0.95, 1), (1000, 0, 0.2)])
def test_a_cubic_memory_fails_around_its_capacity(count, low, high, rng):
    patterns = random_spins((count, 100), rng)
    kept = (dense_settle(patterns, patterns[:100], 3, rng) == patterns[:100]).all(axis=1)
    assert low <= kept.mean() <= high
    assert dense_capacity(100, 3) == pytest.approx(362, abs=0.5)


@pytest.mark.parametrize("metropolis", [False, True])
@pytest.mark.parametrize("count", [1, 2, 6])
def test_sweeping_by_overlaps_takes_the_same_path_as_by_the_matrix(count, metropolis):
    # An even count leaves exact ties, which both routes must treat alike.
    model = store(random_spins((count, 301), np.random.default_rng(count)))
    matrix = SpinModel.unbiased(np.array(model.couplings))
    assert model.factors is not None
    assert matrix.factors is None
    start = random_spins((2, 3, 301), np.random.default_rng(0))
    options = {"free": np.arange(301) > 9, "metropolis": metropolis}
    by_overlaps, by_matrix = (
        run(each, start, [0, 2, 1, 0.5, 0, 0], np.random.default_rng(1), **options)
        for each in (model, matrix)
    )
    np.testing.assert_array_equal(by_overlaps.states, by_matrix.states)
    np.testing.assert_allclose(by_overlaps.energies, matrix.energy(by_matrix.states), atol=1e-9)


def test_weights_that_sweeps_do_not_read_cannot_be_edited():
    model = store(random_spins((2, 400), np.random.default_rng(0)))
    with pytest.raises(ValueError, match="read-only"):
        model.couplings[0, 1] = 0
