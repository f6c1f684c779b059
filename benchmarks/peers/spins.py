"""Spin workloads. `scale` multiplies the number of units, or for the RBM of images.

All sides run the same temperatures, visiting the units in order, by Metropolis's rule (on the lattice,
ours is Gibbs's in chessboard order). Building a peer's model is left out.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import openjij.cxxjij as cxxjij
from dwave.samplers.sa.simulated_annealing import simulated_annealing
from scipy.sparse import csr_array, triu
from sklearn.datasets import load_digits
from sklearn.neural_network import BernoulliRBM

from benchmarks.peers.race import Race
from engine.arrays import Array
from engine.spins import SpinModel, Spins, random_spins, run
from engine.spins.contrastive import ContrastiveDivergence, learn
from engine.spins.ising import checkerboard, ising_model
from engine.spins.restricted import RestrictedMachine
from engine.spins.storage import store

Anneal = Callable[[int], Spins]  # from a seed to the final state


def _peers(model: SpinModel, start: Spins, temperatures: Array) -> dict[str, Anneal]:
    pairs = triu(csr_array(model.couplings)).tocoo()
    graph = cxxjij.graph.Sparse(model.size)
    for i, j, weight in zip(
        pairs.row.tolist(), pairs.col.tolist(), pairs.data.tolist(), strict=True
    ):
        graph[i, j] = -weight
    system = cxxjij.system.make_classical_ising(start.tolist(), graph)
    schedule, spins = [(1 / t, 1) for t in temperatures], start.tolist()

    def openjij(seed: int) -> Spins:
        system.reset_spins(spins)
        cxxjij.algorithm.Algorithm_SingleSpinFlip_run(system, seed, schedule)
        return np.array(cxxjij.result.get_solution(system), dtype=np.int8)

    couplers = (np.zeros(model.size), pairs.row, pairs.col, -pairs.data)

    def dwave(seed: int) -> Spins:
        return simulated_annealing(1, *couplers, 1, 1 / temperatures, seed, start[None].copy())[0][
            0
        ]

    return {"openjij": openjij, "dwave-samplers": dwave}


def _races(
    name: str, model: SpinModel, temperatures: Array, targets: dict[str, float], ours: Any = None
) -> Iterator[Race]:
    start = random_spins(model.size, np.random.default_rng(0))

    def anneal(seed: int) -> Spins:
        rng = np.random.default_rng(seed)
        if ours:
            return ours(start, rng)
        return run(model, start, temperatures, rng, shuffle=False, metropolis=True).final

    def energy(method: Anneal) -> float:
        return float(np.mean([model.energy(method(seed)) for seed in range(1, 21)])) / model.size

    for peer, theirs in _peers(model, start, temperatures).items():
        quality = f"energy a unit {energy(anneal):.3f} against {energy(theirs):.3f}"
        yield Race(name, peer, partial(anneal, 1), partial(theirs, 1), targets.get(peer), quality)


def hopfield(scale: int) -> Iterator[Race]:
    """Few patterns favour the engine's overlaps, so a network near its capacity runs too."""
    for size, count in [(400 * scale, 5), (400 * scale, 40 * scale), *[(1024, 5)] * (scale == 1)]:
        model = store(random_spins((count, size), np.random.default_rng(1)))
        schedule = np.geomspace(1.5, 0.05, 1000 // scale)
        name = f"Hopfield annealing, N = {size}, P = {count}"
        yield from _races(name, model, schedule, {"openjij": 3})


def lattice(scale: int) -> Iterator[Race]:
    side, schedule = 2 * round(64 * scale**0.5), np.full(200, 2.6)

    def ours(start: Spins, rng: np.random.Generator) -> Spins:
        return checkerboard(
            start.reshape(side, side), schedule, rng, keep_states=False
        ).final.ravel()

    yield from _races(
        f"Ising lattice {side}²",
        ising_model(side),
        schedule,
        {"openjij": 10, "dwave-samplers": 10},
        ours,
    )


def sparse_graph(scale: int) -> Iterator[Race]:
    size, count = 800 * scale, 19_176 * scale
    rng = np.random.default_rng(2)
    drawn = np.unique(np.sort(rng.integers(size, size=(2 * count, 2)), axis=1), axis=0)
    edges = rng.permutation(drawn[drawn[:, 0] != drawn[:, 1]])[:count]
    model = SpinModel.from_edges(edges, -np.ones(count), np.zeros(size))
    name = f"Sparse graph, {size} nodes, {count:,} edges"
    yield from _races(name, model, np.geomspace(4, 0.5, 1000), {"openjij": 2, "dwave-samplers": 2})


def restricted_machine(scale: int) -> Iterator[Race]:
    digits = np.tile(np.random.default_rng(0).permutation(load_digits().data) > 7, (scale, 1))
    for batch in (10, 100):
        ours = partial(_our_machine, digits.astype(np.float64), batch)
        peer = BernoulliRBM(64, learning_rate=0.05, batch_size=batch, n_iter=10, random_state=0)
        theirs = partial(peer.fit, digits.astype(np.float32))
        score, machine = theirs().score_samples(digits).mean(), ours()
        peer.components_, peer.intercept_hidden_ = machine.weights.T, machine.hidden_biases
        peer.intercept_visible_ = machine.visible_biases
        quality = f"pseudo-likelihood {peer.score_samples(digits).mean():.1f} against {score:.1f}"
        yield Race(
            f"RBM 64 × 64, N = {len(digits)}, batch {batch}",
            "scikit-learn",
            ours,
            theirs,
            3,
            quality,
        )


def _our_machine(digits: Array, batch: int) -> RestrictedMachine:
    rng = np.random.default_rng(0)
    rule = ContrastiveDivergence(0.05, batch_size=batch, settle=False)
    return next(
        learn(
            RestrictedMachine.untrained(digits, 64, rng),
            digits,
            rule,
            [10 * len(digits) // batch],
            rng,
        )
    )


WORKLOADS = (hopfield, lattice, sparse_graph, restricted_machine)
