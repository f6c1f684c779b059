"""A posterior small enough to draw whole, under the Gaussian that Laplace puts on it."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from basins.figures import Axis, band, chart, contours, heatmap, line, points
from basins.lesson import Preset, View
from basins.scene import Readout, Scene
from basins.settings import Settings, count, slider
from engine.arrays import Array
from engine.feedforward import DataError, Gaussian, predict, weight_jacobian
from engine.feedforward.laplace import GaussianPosterior, ellipse_deviations
from engine.feedforward.two_weights import NETWORK, full_weights, without_biases
from engine.grid_posterior import GridPosterior
from engine.objectives import WeightDecay, grid
from engine.optimisers import LevenbergMarquardt, minimise
from engine.randomness import random
from engine.synthetic import spread_out

SHARE = 0.95
HEIGHT = 1.3  # the true w₂
LIMITS = (-4.0, 4.0)
X = np.linspace(-2, 2, 41)


@dataclass(frozen=True)
class TwoWeights(Settings):
    size: int = count("Data points", 8, 1, 150, "More data make the posterior more Gaussian.")
    alpha: float = slider(
        "Prior precision α", 0.5, 0.2, 20, "Larger α pulls both weights to zero.", log=True
    )
    beta: float = slider(
        "Noise precision β", 10, 1, 50, "The data are made with this noise too.", log=True
    )
    steepness: float = slider("True w₁", 1.0, 0, 3, "The data come from 1.3 tanh(w₁x).")


def points_of(size: int, beta: float, steepness: float, seed: int) -> tuple[Array, Array]:
    rng = random(seed, "data")
    x = 2 * spread_out(size, rng) - 1
    return x, _curves(np.array([steepness, HEIGHT]), x) + rng.standard_normal(size) / beta**0.5


def posteriors(
    x: Array, t: Array, alpha: float, beta: float
) -> tuple[GridPosterior, GaussianPosterior]:
    """The exact one and Laplace's. E(−w) = E(w), so the half-plane w₁ > 0 says everything."""
    energy = without_biases(DataError(NETWORK, Gaussian(beta), x, t) + WeightDecay(alpha))
    # A coarse grid that reaches well into the tails finds where to put the fine one.
    reach = max(5.0, 4.5 / alpha**0.5)
    coarse = GridPosterior.of(
        energy, grid(_cells(0, reach, 40), _cells(-reach, reach, 60))
    ).likely()
    low, high = coarse.weights.min(axis=0) - reach / 20, coarse.weights.max(axis=0) + reach / 20
    exact = GridPosterior.of(
        energy, grid(_cells(max(low[0], 0), high[0], 70), _cells(low[1], high[1], 70))
    )
    best = exact.weights.reshape(-1, 2)[exact.mass.argmax()]
    mode = minimise(energy, LevenbergMarquardt(), best, 60).final
    return exact, GaussianPosterior.from_precision(mode, energy.quadratic(mode)[2])


def mass_inside(exact: GridPosterior, gaussian: GaussianPosterior) -> float:
    distance = np.minimum(gaussian.distance(exact.weights), gaussian.distance(-exact.weights))
    return float(exact.mass[distance <= ellipse_deviations(SHARE)].sum())


def reproduce(
    size: int, alpha: float, beta: float, steepness: float, seed: int
) -> dict[str, float]:
    return {
        "inside": mass_inside(*posteriors(*points_of(size, beta, steepness, seed), alpha, beta))
    }


def scene(settings: TwoWeights) -> Scene:
    x, t = points_of(settings.size, settings.beta, settings.steepness, settings.seed)
    exact, gaussian = posteriors(x, t, settings.alpha, settings.beta)
    first, second = exact.weights[0, :, 0], exact.weights[:, 0, 1]
    mode, inside, likely = gaussian.mean, mass_inside(exact, gaussian), exact.likely()
    mean, std = likely.moments(_curves(likely.weights, X))
    slopes = weight_jacobian(NETWORK, full_weights(mode), X)[:, 0, ~NETWORK.is_bias()]
    centre, spread = _curves(mode, X), np.sqrt(gaussian.variance_along(slopes))

    height = exact.mass / exact.mass.max()
    level = exact.level(SHARE) / exact.mass.max()
    halves = [(first, second, height), (-first[::-1], -second[::-1], height[::-1, ::-1])]
    ellipse = gaussian.ellipse(SHARE)
    weight_marks = [
        *(
            heatmap(*half, "Posterior", ("truth/0", "truth/0.85"), (0, 1), ends=("0", "peak"))
            for half in halves
        ),
        *(contours(*half, level, "Exact 95%", "truth", width=2.5, dash="dash") for half in halves),
        line(ellipse[:, 0], ellipse[:, 1], "Laplace 95%", width=3.5),
        points(mode[0], mode[1], "Mode", "fit", size=10),
        points(settings.steepness, HEIGHT, "True weights", symbol="star", size=13),
    ]
    function_marks = [
        band(X, centre - 2 * spread, centre + 2 * spread, "Laplace ± 2σ", "fit/0.25"),
        line(X, centre, "Mode"),
        *(line(X, mean + k * std, "Exact ± 2σ", "truth", dash="dash") for k in (-2, 2)),
        points(x, t, "Data"),
    ]
    return Scene(
        figures={
            "weights": chart("Weight space", Axis("w₁", LIMITS), Axis("w₂", LIMITS), weight_marks),
            "functions": chart(
                "y = w₂ tanh(w₁x)",
                Axis("Input x", (-2, 2)),
                Axis("Output y", (-3, 3)),
                function_marks,
            ),
        },
        columns=(1.15, 1),
        readouts={
            "inside": Readout("Mass in the 95% ellipse", inside, percent=True),
            "laplace_std": Readout("Laplace σ at x = 2", spread[-1], colour="fit"),
            "exact_std": Readout("Exact σ at x = 2", std[-1], colour="truth"),
            "hessian": Readout("Hessian", "Gauss–Newton"),
        },
        message=(
            f"The ellipse claims 95% of the posterior and, with its mirror image, holds {inside:.0%}. "
            "The twin mode at −w computes the same function, so leaving it out costs nothing."
        ),
    )


def _curves(w: Array, x: Array) -> Array:
    return predict(NETWORK, full_weights(w), x)[..., 0]


def _cells(low: float, high: float, count: int) -> Array:
    """The centres of equal cells."""
    return low + (high - low) * (np.arange(count) + 0.5) / count


VIEW = View(
    name="two_weights",
    title="Two weights, exactly",
    settings=TwoWeights,
    scene=scene,
    main=("size", "alpha", "beta", "steepness"),
    script=lambda s: partial(reproduce, s.size, s.alpha, s.beta, s.steepness, s.seed),
    presets=(
        Preset(
            "Plenty of data",
            "With many points and a visible bend, each mode shrinks to a small Gaussian blob, and the "
            "ellipse holds close to the 95% that it claims.",
            TwoWeights(size=150, steepness=2, beta=30),
        ),
        Preset(
            "Failure: a banana",
            "These data are nearly straight, so they fix only the product w₁w₂. The posterior bends along "
            "that hyperbola, and an ellipse cannot follow it.",
            TwoWeights(size=60, steepness=0.4, beta=30, alpha=0.2),
        ),
    ),
)
