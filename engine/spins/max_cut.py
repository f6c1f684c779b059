"""Max-cut: split a graph's nodes in two so that the edges between the sides weigh most.

With s_i the side of node i and J = −w, the energy is Σ w_ij s_i s_j over the edges, so the cut is
(Σw − E)/2. A triangle cannot have all three edges cut: the problem is frustrated.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import eigsh

from engine.arrays import Array, EngineError, Integers
from engine.spins.exact import all_states
from engine.spins.model import SpinModel, Spins, random_spins

MOST_EXACT = 28


@dataclass(frozen=True, eq=False)
class Graph:
    size: int
    edges: Integers  # (E, 2), each pair once
    weights: Array  # (E,)

    @cached_property
    def model(self) -> SpinModel:
        return SpinModel.from_edges(self.edges, -self.weights, np.zeros(self.size))

    @property
    def typical_field(self) -> float:
        """The root mean square of h in a random state, which sets the scale of temperature."""
        return float(np.sqrt(2 * (self.weights**2).sum() / self.size))

    def is_cut(self, s: Spins) -> Array:
        """1 for each edge whose ends are on different sides, shape (..., E)."""
        return (s[..., self.edges[:, 0]] != s[..., self.edges[:, 1]]).astype(np.float64)

    def cut(self, s: Spins) -> Array:
        return self.is_cut(s) @ self.weights

    def cut_at(self, energy: Array) -> Array:
        return (self.weights.sum() - energy) / 2

    def strain(self, s: Spins) -> Array:
        """For each node, the share of its edges' weight that is on the wrong side of the cut."""
        total = abs(self.model.couplings) @ np.ones(self.size)
        return (total - s * self.model.field(s)) / (2 * np.maximum(total, 1e-300))


def best_cut(graph: Graph) -> float:
    """The exact optimum. Every state's energy is a sum of its two halves' and their interaction."""
    if graph.size > MOST_EXACT:
        raise EngineError(f"Only graphs of up to {MOST_EXACT} nodes can be solved exactly.")
    J, half = csr_array(graph.model.couplings).toarray(), graph.size // 2
    # Swapping the sides changes nothing, so the first node can stay on one of them.
    left, right = all_states(half)[: 2 ** (half - 1)], all_states(graph.size - half)
    left_energy = SpinModel.unbiased(J[:half, :half]).energy(left)
    right_energy = SpinModel.unbiased(J[half:, half:]).energy(right)
    pull = J[:half, half:] @ right.T
    lowest = min(
        (left_energy[k : k + 64, None] + right_energy - left[k : k + 64] @ pull).min()
        for k in range(0, len(left), 64)
    )
    return float(graph.cut_at(lowest))


def cut_bound(graph: Graph) -> float:
    """No cut exceeds this, since E = −½ sᵀJs ≥ −½ N λ_max(J)."""
    start = np.cos(np.arange(graph.size))  # a fixed one, so that the answer is repeatable
    (largest,) = eigsh(graph.model.couplings, 1, which="LA", v0=start, return_eigenvectors=False)
    return float(graph.cut_at(-graph.size * largest / 2))


def random_graph(size: int, edges: int, rng: np.random.Generator) -> Graph:
    """That many edges of weight 1, or every possible one, chosen uniformly."""
    possible = size * (size - 1) // 2
    pair = rng.choice(possible, min(edges, possible), replace=False)
    j = ((1 + np.sqrt(1 + 8 * pair)) / 2).astype(np.int64)
    return Graph(size, np.column_stack([pair - j * (j - 1) // 2, j]), np.ones(len(pair)))


def signed_torus(side: int, rng: np.random.Generator) -> Graph:
    """A square grid, of even side, that wraps round, with weights ±1 at random."""
    edges = _tile_edges(side).reshape(-1, 2)
    return Graph(side**2, edges, random_spins(len(edges), rng).astype(np.float64))


def planted_torus(picture: Spins, rng: np.random.Generator) -> Graph:
    """A frustrated grid whose best cut is a square picture, of even side.

    The edges are shared out among alternate squares. In each, three edges of strength 2 want what
    the picture has and one of strength 1 wants the opposite. Every state must disappoint an edge
    of every such square, and the picture disappoints only the weak one.
    """
    tiles, s = _tile_edges(len(picture)), picture.ravel()
    strength = np.where(np.arange(4) == rng.integers(4, size=(len(tiles), 1)), -1.0, 2.0)
    edges = tiles.reshape(-1, 2)
    return Graph(s.size, edges, -strength.ravel() * s[edges].prod(axis=1))


def read_gset(text: str) -> Graph:
    """The Gset format: a line `nodes edges`, then `i j weight` for each edge, counting from 1."""
    try:
        size, count, *rest = text.split()
        rows = np.array(rest, dtype=np.float64).reshape(int(count), 3)
        inside = np.isin(rows[:, :2], np.arange(1, int(size) + 1)).all()
    except ValueError as error:
        raise EngineError("Expected `nodes edges`, then `i j weight` for each edge.") from error
    if not inside or not np.isfinite(rows).all():
        raise EngineError(f"Every edge must join nodes from 1 to {size}, with a finite weight.")
    return Graph(int(size), rows[:, :2].astype(np.int64) - 1, rows[:, 2])


def _tile_edges(side: int) -> Integers:
    """The four edges round each black square of a chessboard on the torus: (tiles, 4, 2)."""
    if side % 2 or side < 4:
        raise EngineError("The grid's side must be even, and at least 4.")
    row, column = np.nonzero(np.indices((side, side)).sum(axis=0) % 2)
    corners = (row[:, None] + [0, 0, 1, 1]) % side * side + (column[:, None] + [0, 1, 1, 0]) % side
    return np.stack([corners, np.roll(corners, 1, axis=1)], axis=-1)
