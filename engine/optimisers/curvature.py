"""Methods that use or learn the error's curvature, and choose their own step length."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dposv

from engine.arrays import Array
from engine.objectives import Objective
from engine.optimisers.line_search import wolfe_search
from engine.optimisers.loop import State


@dataclass(frozen=True)
class ConjugateGradients:
    """Polak–Ribière: each direction keeps what the line searches before it achieved."""

    def init(self, objective: Objective, w: Array) -> State:
        value, gradient = objective.value_and_gradient(w)
        return State(w, value, gradient, 1.0, (-gradient, _first_length(gradient)))

    def step(self, objective: Objective, state: State, rng: np.random.Generator) -> State | None:
        direction, length = state.memory
        found = wolfe_search(objective, state, direction, length, flatness=0.1)
        if found is None:
            return None
        old, new = state.gradient, found.gradient
        direction = max(0.0, new @ (new - old) / (old @ old)) * direction - new
        if new @ direction >= 0:
            direction = -new
        # Expect the next step to gain, to first order, what this one did.
        length = float(old @ (found.w - state.w) / min(new @ direction, -1e-300))
        longest = 10 * float(
            np.linalg.norm(found.w - state.w) / (np.linalg.norm(direction) + 1e-300)
        )
        return found._replace(memory=(direction, min(length, longest)))


@dataclass(frozen=True)
class BFGS:
    """Quasi-Newton: builds an inverse Hessian from the changes in the gradient."""

    def init(self, objective: Objective, w: Array) -> State:
        return State(w, *objective.value_and_gradient(w), 1.0)

    def step(self, objective: Objective, state: State, rng: np.random.Generator) -> State | None:
        inverse = state.memory
        if inverse is None:
            direction, length = -state.gradient, _first_length(state.gradient)
        else:
            direction, length = -(inverse @ state.gradient), 1.0
        found = wolfe_search(objective, state, direction, length, flatness=0.9)
        if found is None:
            return None
        s, y = found.w - state.w, found.gradient - state.gradient
        if (curvature := float(s @ y)) <= 0:  # an update would lose positive definiteness
            return found._replace(memory=inverse)
        if inverse is None:
            inverse = curvature / (y @ y) * np.eye(len(s))
        mapped = inverse @ y
        u = (0.5 * (1 + y @ mapped / curvature) * s - mapped) / curvature
        return found._replace(memory=inverse + np.array([s, u]).T @ np.array([u, s]))


@dataclass(frozen=True)
class LevenbergMarquardt:
    """Gauss–Newton steps (H + λI)⁻¹∇E, with λ raised or lowered as the quadratic model earns it.

    An evaluation is one trial point, with the Jacobian that H is made from if the step is taken.
    """

    damping: float = 1e-2  # the first λ, as a share of H's largest diagonal entry

    def init(self, objective: Objective, w: Array) -> State:
        value, gradient, curvature = objective.quadratic(w)
        damping = self.damping * max(float(curvature.diagonal().max()), 1e-8)
        return State(w, value, gradient, 1.0, (curvature, damping))

    def step(self, objective: Objective, state: State, rng: np.random.Generator) -> State | None:
        curvature, damping = state.memory
        for trial in range(1, 13):
            damped = curvature.copy()
            damped.ravel()[:: len(damped) + 1] += damping
            _, uphill, indefinite = dposv(damped.T, state.gradient, overwrite_a=True)
            if not indefinite:
                w = state.w - uphill
                value, derivatives = objective.trial(w)
                if value < state.value:
                    gradient, new_curvature = derivatives()
                    promised = 0.5 * (damping * uphill.dot(uphill) + uphill.dot(state.gradient))
                    earned = min(float((state.value - value) / promised), 1.0)
                    damping *= max(1 / 3, 1 - (2 * earned - 1) ** 3)  # Nielsen's rule
                    memory = (new_curvature, damping)
                    return State(w, value, gradient, state.evaluations + trial, memory)
            damping *= 2.0**trial
        return None


def _first_length(gradient: Array) -> float:
    """With no curvature known yet, try a step of length at most one."""
    return 1 / max(1.0, math.sqrt(gradient @ gradient))
