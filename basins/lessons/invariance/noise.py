"""Training on noisy inputs, beside the Tikhonov penalty that it comes to when the noise is small."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from basins.caching import cached
from basins.curve_data import MADE_UP, CurveData, from_table, generated
from basins.figures import Axis, chart, line, points, rule
from basins.lesson import Preset, View
from basins.own_data import WithTable, own_data
from basins.scene import Figure, Readout, Scene
from basins.settings import count, slider
from engine.arrays import Array
from engine.feedforward import DataError, Gaussian, Network, predict
from engine.feedforward.tangent import noisy_copies, tikhonov
from engine.objectives import Objective, WeightDecay
from engine.optimisers import LevenbergMarquardt, minimise
from engine.randomness import random

NETWORK = Network.dense(1, 8, 1)
DEVIATIONS = np.geomspace(0.01, 0.6, 20)


@dataclass(frozen=True)
class Noise(WithTable):
    deviation: float = slider(
        "Input noise σ", 0.1, 0.01, 0.6, "The noise's standard deviation. λ is σ².", log=True
    )
    pairs: int = count("Pairs of copies", 12, 1, 20, "Each point is copied to x + ξ and x − ξ.")
    decay: float = slider("Weight decay α", 3e-3, 1e-6, 1, "On all three networks.", log=True)
    size: int = count("Data points", 12, 3, 20, "Noisy values of a sine.", when=MADE_UP)


def curve_of(settings: Noise) -> CurveData:
    if own := own_data(settings, most=40):
        return from_table(own, 0.02)
    return generated(settings.size, 0.25, 0.0, None, settings.seed, 1.0)


def noisy_error(x: Array, t: Array, deviation: float, pairs: int, seed: int) -> DataError:
    copies = noisy_copies(x, t, deviation, pairs, random(seed, "noise"))
    error = DataError(NETWORK, Gaussian(), *copies)
    error.scale = 1 / (2 * pairs)  # (5.130)
    return error


def fit(error: Objective, decay: float, seed: int, steps: int = 25) -> Array:
    start = NETWORK.initial_weights(random(seed, "start"), scale=2)
    return minimise(error + WeightDecay(decay), LevenbergMarquardt(), start, steps).final


def regularised_fits(
    x: Array, t: Array, deviation: float, pairs: int, decay: float, seed: int
) -> Array:
    """The weights from noisy copies, and those from the Tikhonov penalty."""
    penalised = DataError(NETWORK, Gaussian(), x, t) + tikhonov(NETWORK, x, deviation**2)
    errors = (noisy_error(x, t, deviation, pairs, seed), penalised)
    return np.array([fit(error, decay, seed) for error in errors])


@cached
def _plain(curve: CurveData, decay: float, seed: int) -> tuple[Array, Array, Array]:
    """The fit with neither, what each level of noise adds to its error, and Tikhonov's forecast."""
    x, t = curve.x, curve.t
    error = DataError(NETWORK, Gaussian(), x, t)
    w = fit(error, decay, seed)
    noisy = np.array([noisy_error(x, t, sigma, 40, seed).value(w) for sigma in DEVIATIONS])
    return w, noisy - error.value(w), DEVIATIONS**2 * tikhonov(NETWORK, x, 1).value(w)


def scene(settings: Noise) -> Scene:
    sigma, seed = settings.deviation, settings.seed
    curve = curve_of(settings)
    x, t, grid = curve.x, curve.t, curve.grid
    w, added, forecast = _plain(curve, settings.decay, seed)
    fits = regularised_fits(x, t, sigma, settings.pairs, settings.decay, seed)
    plain, noisy, penalised = predict(NETWORK, np.vstack([w, fits]), grid)[..., 0]
    copies = noisy_error(x, t, sigma, settings.pairs, seed)
    marks = [
        points(copies.x[:, 0], copies.t[:, 0], "Copies", "extra/0.45", size=5, outline=None),
        curve.truth_mark(),
        line(grid, plain, "Plain", "rival", dash="dot", width=2.5),
        line(grid, noisy, "Noisy inputs", "extra/0.6", width=9),
        line(grid, penalised, "Tikhonov", "fit", width=3),
        curve.data_mark(11),
    ]
    gap, change = (
        curve.scale * float(np.sqrt(np.mean((noisy - other) ** 2))) for other in (penalised, plain)
    )
    return Scene(
        figures={
            "fits": chart("Two ways to the same smoothing", curve.x_axis, curve.t_axis, marks),
            "cost": _cost(sigma, added, forecast),
        },
        columns=(1.8, 1),
        readouts={
            "strength": Readout("λ = σ²", sigma**2),
            "gap": Readout("Noisy fit to Tikhonov, RMS", gap, decimals=3, colour="fit"),
            "change": Readout("Noisy fit to plain, RMS", change, decimals=3, colour="rival"),
        },
        message="Noise on the inputs costs most where the curve is steep, and so does Tikhonov's "
        "penalty. They agree while the network is nearly straight across one smear of copies.",
        data=curve.own,
    )


def _cost(sigma: float, added: Array, forecast: Array) -> Figure:
    return chart(
        "Cost to the plain fit",
        Axis("Input noise σ", (0.01, 0.6), log=True),
        Axis("Added error", (1e-3, 30), log=True),
        [
            rule(colour="focus", x=sigma, dash="solid"),
            line(DEVIATIONS, np.where(added > 0, added, np.nan), "Measured", "extra/0.6", width=9),
            line(DEVIATIONS, forecast, "λΩ"),
        ],
    )


def reproduce(
    x: Array,
    t: Array,
    grid: Array,
    scale: float,
    deviation: float,
    pairs: int,
    decay: float,
    seed: int,
) -> dict[str, float]:
    fits = regularised_fits(x, t, deviation, pairs, decay, seed)
    noisy, penalised = predict(NETWORK, fits, grid)
    return {"gap": scale * float(np.sqrt(np.mean((noisy - penalised) ** 2)))}


def script(s: Noise) -> partial[Any]:
    curve = curve_of(s)
    return partial(
        reproduce, curve.x, curve.t, curve.grid, curve.scale, s.deviation, s.pairs, s.decay, s.seed
    )


VIEW = View(
    name="noise",
    title="Noise",
    settings=Noise,
    scene=scene,
    script=script,
    main=("deviation", "pairs", "decay", "size"),
    presets=(
        Preset(
            "Failure: noise that is not small",
            "The copies now reach round the bends of the curve, where one slope no longer describes "
            "it. The expansion (5.131) fails, and the two fits part.",
            Noise(deviation=0.5),
        ),
        Preset(
            "Failure: flat only at the points",
            "The penalty measures the slope only at the data. With almost no weight decay the network "
            "flattens at the points and leaps in between, where only real noise would catch it.",
            Noise(deviation=0.3, decay=1e-6, size=8, pairs=20),
        ),
    ),
)
