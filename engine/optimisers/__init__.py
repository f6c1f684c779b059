"""Optimisers: each is an `init` and a `step`, run by the one loop in `minimise`."""

from engine.optimisers.curvature import BFGS, ConjugateGradients, LevenbergMarquardt
from engine.optimisers.first_order import Adam, GradientDescent, stability_limit
from engine.optimisers.loop import Optimiser, State, Stop, Trajectory, descend, minimise

__all__ = [
    "BFGS",
    "Adam",
    "ConjugateGradients",
    "GradientDescent",
    "LevenbergMarquardt",
    "Optimiser",
    "State",
    "Stop",
    "Trajectory",
    "descend",
    "minimise",
    "stability_limit",
]
