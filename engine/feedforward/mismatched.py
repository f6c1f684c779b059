"""An output function with an error that is not its own, for which δ is no longer y − t."""

from dataclasses import dataclass

from engine.arrays import Array, EngineError
from engine.feedforward.likelihoods import Likelihood


@dataclass(frozen=True)
class SumOfSquares(Likelihood):
    """The outputs of `matched`, scored by ½‖y − t‖² in place of their own error."""

    matched: Likelihood

    def output(self, a: Array) -> Array:
        return self.matched.output(a)

    def error(self, a: Array, t: Array) -> Array:
        return 0.5 * ((self.output(a) - t) ** 2).sum(axis=-2)

    def delta(self, a: Array, t: Array) -> Array:
        """Σ_k (y_k − t_k) ∂y_k/∂a_l, for a of shape (K, N)."""
        return (self.curvature_root(a, t) * (self.output(a) - t)[:, None]).sum(axis=0)

    def curvature_root(self, a: Array, t: Array) -> Array:
        # A matched pair has δ = y − t, so its curvature ∂δ/∂a is the output's slope ∂y/∂a.
        return self.matched.curvature(a, t)

    def curvature(self, a: Array, t: Array) -> Array:
        raise EngineError(
            "The exact Hessian of a mismatched error is not worked out here. "
            "Use the outer product, or differences of the gradient."
        )
