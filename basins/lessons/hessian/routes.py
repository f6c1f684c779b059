"""The four routes to the Hessian that two of the views set side by side."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from basins.lessons.hessian.training import Training
from basins.settings import choice, slider
from engine.arrays import Array
from engine.feedforward import DataError
from engine.feedforward.hessians import block_hessian, diagonal_hessian, four_point_hessian
from engine.objectives import central_difference_hessian


class Route(NamedTuple):
    name: str
    title: str
    colour: str
    dash: str


ROUTES = (
    Route("exact", "Exact", "truth", "solid"),
    Route("diagonal", "Diagonal", "rival", "dash"),
    Route("outer", "Outer product", "fit", "solid"),
    Route("differences", "Finite differences", "extra", "dot"),
)


@dataclass(frozen=True)
class Routes(Training):
    epsilon: float = slider(
        "Difference step ε", 1e-3, 1e-15, 1, "How far a weight is nudged.", log=True
    )
    differences: str = choice(
        "Differences of",
        "gradient",
        {"gradient": "∇E (5.91)", "error": "E (5.90)"},
        "Differences of the error alone need no backpropagation, but W times the work.",
    )


def four_hessians(error: DataError, w: Array, epsilon: float, differences: str) -> Array:
    """Exact, diagonal, outer product and finite differences, shape (4, W, W)."""
    by_differences = central_difference_hessian if differences == "gradient" else four_point_hessian
    return np.array(
        [
            block_hessian(error, w),
            np.diag(diagonal_hessian(error, w)),
            error.gauss_newton(w),
            by_differences(error, w, epsilon),
        ]
    )
