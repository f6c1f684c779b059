from itertools import combinations
from math import comb
from pathlib import Path

import numpy as np
import pytest

from engine.arrays import EngineError
from engine.spins import SpinModel, all_states, boltzmann_distribution, random_spins, run
from engine.spins.annealing import (
    anneal,
    barrier,
    easiest_flips,
    flip_probability,
    free_energy_between,
    watch_anneal,
)
from engine.spins.max_cut import (
    best_cut,
    cut_bound,
    planted_torus,
    random_graph,
    read_gset,
    signed_torus,
)
from engine.spins.recall import along_flips
from engine.spins.schedules import geometric
from engine.spins.storage import aligned_fields

GSET = Path(__file__).parents[3] / "shared" / "data" / "gset"


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def model(rng):
    upper = np.triu(rng.normal(size=(9, 9)), 1)
    return SpinModel(upper + upper.T, rng.normal(size=9))


def test_the_chance_of_a_flip_is_the_boltzmann_conditional(model):
    E, p = model.energy(all_states(9)), boltzmann_distribution(model, 1.7)
    assert flip_probability(E[1::2] - E[::2], 1.7) == pytest.approx(p[1::2] / (p[::2] + p[1::2]))
    assert flip_probability([-1, 1], 0) == pytest.approx([1, 0])


@pytest.mark.parametrize("metropolis", [False, True])
@pytest.mark.parametrize(("scale", "temperature"), [(1, 0), (1, 1e-300), (1e150, 1), (1e6, 1e-6)])
def test_at_no_temperature_or_a_huge_energy_gap_annealing_is_descent(
    model, scale, temperature, metropolis
):
    steep = SpinModel(scale * model.couplings, scale * model.biases)
    starts = random_spins((50, 9), np.random.default_rng(1))
    rng = np.random.default_rng(2)
    ran = run(steep, starts, np.full(12, temperature), rng, metropolis=metropolis)
    assert (np.diff(model.energy(ran.states), axis=0) < 1e-12).all()
    assert (aligned_fields(model, ran.final) > 0).all()
    assert flip_probability([-1e4 * scale, 1e4 * scale], temperature).tolist() == [1, 0]


def test_a_watched_run_goes_from_its_start_to_a_local_minimum(model, rng):
    start = random_spins(9, rng)
    cooled = watch_anneal(model, start, np.array([9.0, 5.0]), 3, rng)
    assert (cooled.states[0] == start).all()
    assert (aligned_fields(model, cooled.states[-1]) > 0).all()
    assert cooled.temperatures[:7].tolist() == [9, 9, 9, 5, 5, 5, 0]
    assert (cooled.states[1:] != cooled.states[:-1]).sum(axis=1).max() <= 3


def test_the_easiest_path_always_takes_the_cheapest_flip_left(model, rng):
    start = random_spins(9, rng)
    end = along_flips(start, np.arange(7))[-1]
    units = easiest_flips(model, start, end)
    path = along_flips(start, units)
    assert (path[-1] == end).all()
    for k in range(7):
        assert aligned_fields(model, path[k])[units[k:]].argmin() == 0


def test_the_free_energy_agrees_with_listing_the_states_between(model, rng):
    start = random_spins(9, rng)
    listed = [
        np.mean(
            [
                model.energy(along_flips(start, np.array(c, int))[-1])
                for c in combinations(range(6), k)
            ]
        )
        - 0.7 * np.log(comb(6, k))
        for k in range(7)
    ]
    end = along_flips(start, np.arange(6))[-1]
    assert free_energy_between(model, start, end, 0.7) == pytest.approx(listed)
    assert barrier(np.array([0, -2, 1, -5, -4.0])) == 3


@pytest.mark.parametrize("size", [6, 11, 16])
def test_the_exact_cut_agrees_with_listing_every_split(size, rng):
    graph, states = random_graph(size, 2 * size, rng), all_states(size)
    cuts = graph.cut(states)
    assert len({frozenset(edge) for edge in graph.edges.tolist() if edge[0] != edge[1]}) == 2 * size
    assert graph.cut_at(graph.model.energy(states)) == pytest.approx(cuts)
    assert best_cut(graph) == cuts.max() <= cut_bound(graph)


@pytest.mark.parametrize("seed", range(4))
def test_the_planted_picture_and_its_inverse_are_the_only_best_cuts(seed):
    rng = np.random.default_rng(seed)
    picture, states = random_spins((4, 4), rng), all_states(16)
    cuts = planted_torus(picture, rng).cut(states)
    assert np.abs(states[cuts == cuts.max()] @ picture.ravel()).tolist() == [16, 16]


def test_a_torus_has_four_edges_at_every_node_and_strain_counts_the_unmet(rng):
    graph, s = signed_torus(8, rng), random_spins(64, rng)
    assert (np.diff(graph.model.couplings.indptr) == 4).all()
    unmet = graph.is_cut(s) != (graph.weights > 0)
    assert 4 * graph.strain(s) == pytest.approx(
        np.bincount(graph.edges[unmet].ravel(), minlength=64)
    )


@pytest.mark.parametrize("text", ["", "3 2\n1 2 1", "3 1\n1 4 1", "3 1\n1 2 x", "3 1\n1 2 nan"])
def test_a_damaged_graph_file_is_refused(text):
    with pytest.raises(EngineError):
        read_gset(text)


def test_a_triangle_is_frustrated():
    assert best_cut(read_gset("3 3\n1 2 1\n2 3 1\n1 3 1\n")) == 2


@pytest.mark.skipif(not GSET.exists(), reason="The Gset graphs are not distributed with Basins.")
@pytest.mark.parametrize(
    ("name", "hot", "cold", "best_known", "share"),
    [("G1", 4, 0.5, 11_624, 0.995), ("G11", 2, 0.2, 564, 0.975)],
)
def test_annealing_comes_near_the_best_known_gset_cuts(name, hot, cold, best_known, share, rng):
    graph = read_gset((GSET / f"{name}.txt").read_text())
    ends = anneal(graph.model, random_spins((8, graph.size), rng), geometric(hot, cold, 1000), rng)
    assert share * best_known <= graph.cut(ends).max() <= best_known <= cut_bound(graph)
