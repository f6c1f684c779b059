"""Training on noisy inputs, beside the Tikhonov penalty that it comes to when the noise is small."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from basins.caching import cached
from basins.figures import Axis, chart, line, points, rule
from basins.lesson import Preset, View
from basins.scene import Figure, Readout, Scene
from basins.settings import Settings, count, slider
from engine.arrays import Array
from engine.feedforward import DataError, Gaussian, Network, predict
from engine.feedforward.tangent import noisy_copies, tikhonov
from engine.objectives import Objective, WeightDecay
from engine.optimisers import LevenbergMarquardt, minimise
from engine.randomness import random
from engine.synthetic import noisy_sinusoid, sinusoid

NETWORK = Network.dense(1, 8, 1)
GRID = np.linspace(-1, 1, 161)
DEVIATIONS = np.geomspace(0.01, 0.6, 20)


@dataclass(frozen=True)
class Noise(Settings):
    deviation: float = slider(
        "Input noise σ", 0.1, 0.01, 0.6, "The noise's standard deviation. λ is σ².", log=True
    )
    pairs: int = count("Pairs of copies", 12, 1, 20, "Each point is copied to x + ξ and x − ξ.")
    decay: float = slider("Weight decay α", 3e-3, 1e-6, 1, "On all three networks.", log=True)
    size: int = count("Data points", 12, 3, 20, "Noisy values of a sine.")


def data(size: int, seed: int) -> tuple[Array, Array]:
    return noisy_sinusoid(size, 0.25, random(seed, "data"))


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
def _plain(size: int, decay: float, seed: int) -> tuple[Array, Array, Array]:
    """The fit with neither, what each level of noise adds to its error, and Tikhonov's forecast."""
    x, t = data(size, seed)
    error = DataError(NETWORK, Gaussian(), x, t)
    w = fit(error, decay, seed)
    noisy = np.array([noisy_error(x, t, sigma, 40, seed).value(w) for sigma in DEVIATIONS])
    return w, noisy - error.value(w), DEVIATIONS**2 * tikhonov(NETWORK, x, 1).value(w)


def scene(settings: Noise) -> Scene:
    sigma, seed = settings.deviation, settings.seed
    x, t = data(settings.size, seed)
    w, added, forecast = _plain(settings.size, settings.decay, seed)
    fits = regularised_fits(x, t, sigma, settings.pairs, settings.decay, seed)
    plain, noisy, penalised = predict(NETWORK, np.vstack([w, fits]), GRID)[..., 0]
    copies = noisy_error(x, t, sigma, settings.pairs, seed)
    marks = [
        points(copies.x[:, 0], copies.t[:, 0], "Copies", "extra/0.45", size=5, outline=None),
        line(GRID, sinusoid(GRID), "Truth", "truth", dash="dash", width=2),
        line(GRID, plain, "Plain", "rival", dash="dot", width=2.5),
        line(GRID, noisy, "Noisy inputs", "extra/0.6", width=9),
        line(GRID, penalised, "Tikhonov", "fit", width=3),
        points(x, t, "Data", size=11),
    ]
    gap, change = (float(np.sqrt(np.mean((noisy - other) ** 2))) for other in (penalised, plain))
    axes = Axis("Input x", (-1.1, 1.1)), Axis("Target t", (-1.8, 1.8))
    return Scene(
        figures={
            "fits": chart("Two ways to the same smoothing", *axes, marks),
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
        results={"fits": {"x": GRID, "plain": plain, "noisy": noisy, "tikhonov": penalised}},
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


def reproduce(deviation: float, pairs: int, decay: float, size: int, seed: int) -> dict[str, float]:
    fits = regularised_fits(*data(size, seed), deviation, pairs, decay, seed)
    noisy, penalised = predict(NETWORK, fits, GRID)
    return {"gap": float(np.sqrt(np.mean((noisy - penalised) ** 2)))}


def script(s: Noise) -> partial[Any]:
    return partial(reproduce, s.deviation, s.pairs, s.decay, s.size, s.seed)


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
