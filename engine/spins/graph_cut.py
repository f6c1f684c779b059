"""The exact ground state of a model with no negative coupling, as a minimum cut.

Join a source to the units whose bias favours +1, and the others to a sink. Cutting the graph in two
then costs E/2 plus a constant, with +1 on the source's side (Greig, Porteous and Seheult, 1989).
"""

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import breadth_first_order, maximum_flow

from engine.arrays import EngineError
from engine.spins.model import SpinModel, Spins

# SciPy's capacities are 32-bit integers, and a residual capacity can be twice an edge's own.
LARGEST_CAPACITY = 2**29


def graph_cut(model: SpinModel, clamped: Spins | None = None) -> Spins:
    """A state of lowest energy. Units whose entry in `clamped` is ±1, not 0, keep that value.

    Couplings and biases are rounded to about seven digits of the largest. A tie gives −1.
    """
    bonds = coo_array(model.couplings)
    if (bonds.data < 0).any():
        raise EngineError("A graph cut finds the lowest energy only if no coupling is negative.")
    # A bias that outweighs all of a unit's bonds settles it, and more would only waste digits.
    decisive = np.bincount(bonds.row, bonds.data, model.size) + 1
    biases = np.clip(model.biases, -decisive, decisive)
    if clamped is not None:
        biases = np.where(clamped != 0, clamped * decisive, biases)

    units, source, sink = np.arange(model.size), model.size, model.size + 1
    tails = np.concatenate([bonds.row, np.where(biases > 0, source, units)])
    heads = np.concatenate([bonds.col, np.where(biases > 0, units, sink)])
    scale = 10 ** np.floor(np.log10(LARGEST_CAPACITY / decisive.max()))  # keeps decimals exact
    capacities = np.round(scale * np.concatenate([bonds.data, np.abs(biases)])).astype(np.int32)
    graph = csr_array((capacities, (tails, heads)), shape=(sink + 1, sink + 1))

    spare = graph - maximum_flow(graph, source, sink).flow
    state = np.full(sink + 1, -1, dtype=np.int8)
    state[breadth_first_order(spare > 0, source, return_predecessors=False)] = 1
    return state[: model.size]
