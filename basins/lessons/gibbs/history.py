"""An endless lattice run as a pure function of the moves made by hand, with checkpoints.

Time passes in blocks of sweeps. Each block has its own random stream, so a run can be taken up from
the end of any block and still be the run that a link describes.
"""

from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass
from threading import Lock

import numpy as np

from basins.lessons.gibbs.spin_picture import first_state
from basins.settings import Rows
from engine.arrays import Array
from engine.randomness import random
from engine.spins import Spins
from engine.spins.ising import LatticeRun, checkerboard

BLOCK = 8  # sweeps
TRAIL = 1200  # sweeps whose measurements are remembered
CHECKPOINTS = 160


@dataclass(frozen=True)
class History:
    side: int
    start: str
    seed: int
    moves: Rows  # (sweep, temperature, field), ascending from sweep 0

    def before(self, sweep: int) -> "History":
        """All that the lattice at that sweep depends on."""
        count = len(self.moves)
        while count and self.moves[count - 1][0] >= sweep:
            count -= 1
        return History(self.side, self.start, self.seed, self.moves[:count])


@dataclass(frozen=True, eq=False)
class Checkpoint:
    sweep: int
    state: Spins
    trail: Array  # the latest sweeps: (sweep, temperature, field, energy, magnetisation)


_checkpoints: OrderedDict[tuple[History, int], Checkpoint] = OrderedDict()
_lock = Lock()


def run_block(state: Spins, sweep: int, temperature: float, field: float, seed: int) -> LatticeRun:
    rng = random(seed, f"sweeps from {sweep}")
    return checkerboard(state, np.full(BLOCK, temperature), rng, field)


def reproduce(
    side: int, start: str, seed: int, moves: tuple[tuple[float, ...], ...], sweeps: int
) -> dict[str, float]:
    """The same run with no checkpoints. Each move is (sweep, temperature, field)."""
    state = first_state(side, start, seed)
    for sweep in range(0, sweeps, BLOCK):
        _, temperature, field = max(move for move in moves if move[0] <= sweep)
        block = run_block(state, sweep, temperature, field, seed)
        state = block.final
    return {"energy": block.energies[-1], "magnetisation": block.magnetisations[-1]}


def advance(history: History, point: Checkpoint) -> tuple[Checkpoint, Spins]:
    """One block further on, and the lattice after each of its sweeps."""
    _, temperature, field = history.before(point.sweep + 1).moves[-1]
    block = run_block(point.state, point.sweep, temperature, field, history.seed)
    rows = np.empty((BLOCK, 5))
    rows[:, 0], rows[:, 1:3] = point.sweep + 1 + np.arange(BLOCK), (temperature, field)
    rows[:, 3], rows[:, 4] = block.energies, block.magnetisations
    trail = np.vstack([point.trail[BLOCK - TRAIL :], rows])
    return Checkpoint(point.sweep + BLOCK, block.final.copy(), trail), block.states


def remember(history: History, point: Checkpoint) -> None:
    with _lock:
        _checkpoints[history.before(point.sweep), point.sweep] = point
        if len(_checkpoints) > CHECKPOINTS:
            _checkpoints.popitem(last=False)


def approach(history: History, sweep: int) -> Iterator[Checkpoint]:
    """From the latest checkpoint on the way, block by block, to that sweep."""
    point = _latest(history, sweep)
    yield point
    while point.sweep < sweep:
        point, _ = advance(history, point)
        if point.sweep == sweep or point.sweep % (256 * BLOCK) == 0:
            remember(history, point)
        yield point


def _latest(history: History, sweep: int) -> Checkpoint:
    with _lock:
        for reached in sorted({at for _, at in _checkpoints if at <= sweep}, reverse=True):
            if (key := (history.before(reached), reached)) in _checkpoints:
                _checkpoints.move_to_end(key)
                return _checkpoints[key]
    return Checkpoint(0, first_state(history.side, history.start, history.seed), np.empty((0, 5)))
