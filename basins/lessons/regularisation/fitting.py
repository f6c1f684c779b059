"""The few noisy points that the views fit, and the fit with plain weight decay."""

from dataclasses import dataclass

from basins.curve_data import MADE_UP, CurveData, editing, from_table, generated, regenerate
from basins.own_data import GENERATED, WithTable, own_data
from basins.settings import Rows, SettingError, count, rows, slider
from engine.arrays import Array
from engine.feedforward import DataError, Gaussian, Network
from engine.objectives import WeightDecay
from engine.optimisers import LevenbergMarquardt, minimise

EDGE = 1.1
MOST_POINTS = 60
STEPS = 60
REGENERATE = dict.fromkeys(("size", "noise"), regenerate)


def decay_slider(default: float) -> float:
    return slider("Weight decay λ", default, 0, 3, "Training minimises E + ½λ‖w‖².", log=True)


def noise_slider(default: float) -> float:
    help = "The standard deviation of the generated noise."
    return slider("Noise", default, 0, 0.8, help, when=MADE_UP)


@dataclass(frozen=True)
class Fitting(WithTable):
    size: int = count("Data points", 15, 2, 50, "How many points are generated.", when=MADE_UP)
    noise: float = noise_slider(0.3)
    points: Rows | None = rows(
        "Points", ((-EDGE, EDGE), (-5, 5)), MOST_POINTS, "Points placed by hand."
    )


def data(settings: Fitting, held_out: int = 0) -> CurveData:
    """`held_out` is the fewest held-out rows that the view can work with."""
    own = own_data(settings, most=MOST_POINTS)
    if not own:
        return generated(settings.size, settings.noise, 0.0, settings.points, settings.seed, EDGE)
    if len(own.held_t) < held_out:
        raise SettingError(
            f"This view judges fits on held-out rows, and needs at least {held_out}. "
            "Raise the share of rows held out, under More settings."
        )
    return from_table(own, (EDGE - 1) / 2)


def known_noise(settings: Fitting) -> float | None:
    """The test error of the true curve, where the points came from it."""
    return settings.noise if settings.data == GENERATED and settings.points is None else None


def decayed(network: Network, x: Array, t: Array, decay: float, start: Array) -> Array:
    """The weights that minimise (5.112), as found from `start`."""
    objective = DataError(network, Gaussian(), x, t) + WeightDecay(decay)
    return minimise(objective, LevenbergMarquardt(), start, STEPS, tolerance=1e-4).final


EDIT_POINTS = editing(data)
