import numpy as np
import pytest
from scipy.integrate import dblquad

from engine.arrays import EngineError
from engine.spins import (
    all_states,
    boltzmann_distribution,
    random_spins,
    run,
    state_index,
)
from engine.spins.ising import averages, checkerboard, ising_model
from engine.spins.onsager import CRITICAL_TEMPERATURE, onsager_energy, onsager_magnetisation


def ordered(side):
    return np.ones((side, side), dtype=np.int8)


def test_onsager_matches_the_published_values():
    assert pytest.approx(2.269185, abs=1e-6) == CRITICAL_TEMPERATURE
    energies = [-1.951117, -1.745565, -(2**0.5), -1.106079, -0.817310, -0.557272]
    temperatures = [1.5, 2, CRITICAL_TEMPERATURE, 2.5, 3, 4]
    np.testing.assert_allclose(onsager_energy(temperatures), energies, atol=1e-6)
    magnetisations = onsager_magnetisation([1e-3, 1.5, 2, 2.27, 9])
    np.testing.assert_allclose(magnetisations, [1, 0.9865, 0.911319, 0, 0], atol=1e-6)


@pytest.mark.parametrize("temperature", [1.2, 3.3])
def test_the_energy_is_the_slope_of_onsagers_double_integral(temperature):
    def log_partition(beta):
        def integrand(a, b):
            return np.log(np.cosh(2 * beta) ** 2 - np.sinh(2 * beta) * (np.cos(a) + np.cos(b)))

        return dblquad(integrand, 0, np.pi, 0, np.pi)[0] / (2 * np.pi**2)

    beta = 1 / temperature
    slope = (log_partition(beta + 1e-4) - log_partition(beta - 1e-4)) / 2e-4
    assert onsager_energy(temperature) == pytest.approx(-slope, abs=1e-6)


@pytest.mark.parametrize("temperature", [1.5, 2, 3])
def test_the_simulation_meets_onsager(temperature):
    rng = np.random.default_rng(0)
    chains = [averages(ordered(32), temperature, rng, 200, 1000) for _ in range(8)]
    energy, magnetisation = np.mean(chains, axis=0)
    assert energy == pytest.approx(onsager_energy(temperature), abs=0.01)
    # A finite lattice's |m| is not zero above T_c.
    expected = 0.087 if temperature == 3 else onsager_magnetisation(temperature)
    assert magnetisation == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("side", [2, 6, 70])
def test_the_recorded_numbers_are_those_of_the_general_model(side):
    rng = np.random.default_rng(side)
    start = random_spins((side, side), rng)
    before = start.copy()
    result = checkerboard(start, np.full(5, 2.5), rng, 0.3)
    flat = result.states.reshape(5, -1)
    np.testing.assert_allclose(result.energies, ising_model(side, 0.3).energy(flat) / side**2)
    np.testing.assert_allclose(result.magnetisations, flat.mean(axis=1))
    np.testing.assert_array_equal(start, before)


@pytest.mark.parametrize(("side", "temperature", "field"), [(2, 5.0, -0.7), (4, 3.5, 0.25)])
def test_visits_match_enumeration(side, temperature, field):
    model, rng = ising_model(side, field), np.random.default_rng(0)
    states = checkerboard(ordered(side), np.full(400_000, temperature), rng, field).states[::10]
    # States are pooled by their last seven spins, so that each pool is visited often.
    pools = np.arange(len(all_states(model.size))) % 128
    exact = np.bincount(pools, boltzmann_distribution(model, temperature))
    seen = np.bincount(state_index(states.reshape(len(states), -1)) % 128) / len(states)
    assert (np.abs(seen - exact) < 4.5 * np.sqrt(exact / len(states))).all()


def test_it_agrees_with_the_general_sweeps_in_a_field():
    rng, schedule = np.random.default_rng(0), np.full(3000, 2.8)
    fast = checkerboard(ordered(16), schedule, rng, 0.2)
    general = run(ising_model(16, 0.2), ordered(16).ravel(), schedule, rng)
    assert fast.energies[100:].mean() == pytest.approx(
        general.energies[100:].mean() / 256, abs=0.03
    )
    assert fast.magnetisations[100:].mean() == pytest.approx(general.states[100:].mean(), abs=0.02)


def test_the_coins_are_fair_and_unrelated_in_space_and_time():
    coins = checkerboard(ordered(128), np.full(64, 1e12), np.random.default_rng(0)).states
    power = np.abs(np.fft.fftn(coins)) ** 2
    correlations = np.fft.ifftn(power).real.ravel()[1:] / coins.size  # at every lag
    assert abs(coins.mean()) < 4 / coins.size**0.5
    assert np.abs(correlations).max() < 6 / coins.size**0.5


def test_keeping_only_the_last_state_changes_nothing():
    whole, last = (
        checkerboard(ordered(8), np.full(9, 3.0), np.random.default_rng(0), keep_states=keep)
        for keep in (True, False)
    )
    np.testing.assert_array_equal(whole.states[-1:], last.states)
    np.testing.assert_array_equal(whole.energies, last.energies)


@pytest.mark.parametrize(
    ("start", "temperature"),
    [(ordered(3), 1), (0 * ordered(4), 1), (ordered(4), 0), (ordered(4), np.nan), (ordered(4), [])],
)
def test_bad_lattices_and_temperatures_are_refused(start, temperature):
    with pytest.raises(EngineError, match="lattice"):
        checkerboard(start, temperature, np.random.default_rng(0))
