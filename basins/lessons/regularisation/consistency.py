"""The same data in other units: plain decay beside decay by layer (section 5.5.1)."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from basins.caching import cached
from basins.curve_data import CurveData
from basins.figures import Axis, chart, line
from basins.lesson import Preset, View
from basins.lessons.regularisation.fitting import REGENERATE, Fitting, data
from basins.scene import Figure, Readout, Scene
from basins.settings import choice, count, slider
from engine.arrays import Array
from engine.feedforward import DataError, Gaussian, Network, predict
from engine.feedforward.consistency import ChangeOfUnits
from engine.feedforward.priors import group_precisions
from engine.objectives import Restricted, WeightDecay
from engine.optimisers import LevenbergMarquardt, minimise
from engine.randomness import random
from engine.scaling import Units

RULES = {
    "rescaled": "a²λ₁ and λ₂/c²",
    "printed": "As first printed",
    "unchanged": "Not rescaled",
    "biases": "Biases decay too",
}
STEPS = 50
SAME = 1e-3  # a smaller change of the fit cannot be seen


@dataclass(frozen=True)
class Consistency(Fitting):
    a: float = slider("Scale the inputs, a", 0.2, 0.02, 50, "x becomes ax + b.", log=True)
    b: float = slider("Shift the inputs, b", 0, -10, 10, "x becomes ax + b.", step=0.1)
    c: float = slider("Scale the targets, c", 1, 0.02, 50, "t becomes ct + d.", log=True)
    d: float = slider("Shift the targets, d", 0, -50, 50, "t becomes ct + d.", step=0.5)
    rule: str = choice(
        "Layers' λ", "rescaled", RULES, "How the right-hand penalty follows the units."
    )
    decay: float = slider("Weight decay λ", 0.01, 1e-4, 1, "In the original units.", log=True)
    hidden: int = count("Hidden units", 5, 1, 12, "The number of tanh units.")


def layer_decays(rule: str, decay: float, change: ChangeOfUnits) -> tuple[float, float]:
    if rule in ("plain", "unchanged"):
        return decay, decay
    if rule == "printed":
        return decay * change.a**0.5, decay * change.c**-0.5
    return change.decays(decay, decay)


def fit_in_units(
    x: Array,
    t: Array,
    grid: Array,
    hidden: int,
    decay: float,
    seed: int,
    rule: str,
    change: ChangeOfUnits,
) -> Array:
    """Train on the changed data. The fit on `grid` comes back in the original units."""
    network = Network.dense(1, hidden, 1)
    decays = layer_decays(rule, decay, change)
    alpha = group_precisions(network, decays, decays if rule in ("plain", "biases") else (0, 0))
    error = DataError(network, Gaussian(1 / change.c**2), change.inputs(x), change.targets(t))
    # The optimiser's start and steps are carried into the new units too. Otherwise it might reach
    # another minimum, and the penalty would not be the only thing on trial.
    origin = change.weights(network, np.zeros(network.size))
    directions = change.weights(network, np.eye(network.size)) - origin
    objective = Restricted(error + WeightDecay(alpha), origin, directions)
    start = network.initial_weights(random(seed, "start"), scale=2)
    w = objective.weights(minimise(objective, LevenbergMarquardt(), start, STEPS, None, 1e-4).final)
    return (predict(network, w, change.inputs(grid))[:, 0] - change.d) / change.c


@cached
def _fit(
    given: CurveData, hidden: int, decay: float, seed: int, rule: str, change: ChangeOfUnits
) -> Array:
    return fit_in_units(given.x, given.t, given.grid, hidden, decay, seed, rule, change)


def scene(settings: Consistency) -> Scene:
    given = data(settings)
    change = ChangeOfUnits(settings.a, settings.b, settings.c, settings.d)
    fit = partial(_fit, given, settings.hidden, settings.decay, settings.seed)
    plain, layered = (
        np.array([fit(rule, ChangeOfUnits()), fit(rule, change)])
        for rule in ("plain", settings.rule)
    )
    moved = [given.scale * float(np.abs(new - old).max()) for old, new in (plain, layered)]
    first, second = layer_decays(settings.rule, settings.decay, change)
    return Scene(
        figures={
            "plain": _panel("One λ for every weight (5.112)", given, change, plain, "rival"),
            "layered": _panel("A λ for each layer (5.121)", given, change, layered, "fit"),
        },
        readouts={
            "plain": Readout("One λ: fit moved by", moved[0], 3, colour="rival"),
            "layered": Readout("By layer: fit moved by", moved[1], 3, colour="fit"),
            "first": Readout("First layer's λ₁", first),
            "second": Readout("Second layer's λ₂", second),
        },
        message=_message(*(distance > SAME * given.scale for distance in moved)),
        data=given.own,
    )


def _panel(title: str, given: CurveData, change: ChangeOfUnits, fits: Array, colour: str) -> Figure:
    """Only the axes' numbers follow the units, so a consistent fit stands still."""
    return chart(
        title,
        _in_units(given.x_axis, "ax + b", change.a, change.b),
        _in_units(given.t_axis, "ct + d", change.c, change.d),
        [
            line(given.grid, fits[0], "Fit in the old units", "truth/0.4", width=11),
            line(given.grid, fits[1], "Fit in the new units", colour, width=4),
            *given.marks(11),
        ],
    )


def _in_units(axis: Axis, formula: str, scale: float, shift: float) -> Axis:
    """A table's columns are changed after they have been standardised."""
    name = axis.title.split()[0] if axis.units == Units() else f"{axis.title}, standardised"
    return replace(axis, title=f"{name}: {formula}", units=Units(shift, scale), follow=True)


def _message(plain_moved: bool, layered_moved: bool) -> str:
    if layered_moved:
        return (
            "Now the right-hand fit depends on the units too. Consistency needs both parts: λ₁ and λ₂ "
            "rescaled by a² and 1/c², and biases that are left free."
        )
    if plain_moved:
        return (
            "These are the same data in other units: only the numbers on the axes differ. Plain decay "
            "now prefers another curve. Decay by layer, with λ rescaled, gives the very same one."
        )
    return "In these units both fits are as they were. Scale or shift the inputs or the targets."


def reproduce(
    x: Array,
    t: Array,
    limits: tuple[float, float],
    hidden: int,
    decay: float,
    seed: int,
    rule: str,
    abcd: tuple[float, ...],
    scale: float,
) -> dict[str, float]:
    moved = {}
    for name, penalty in (("plain", "plain"), ("layered", rule)):
        old, new = (
            fit_in_units(x, t, np.linspace(*limits, 121), hidden, decay, seed, penalty, change)
            for change in (ChangeOfUnits(), ChangeOfUnits(*abcd))
        )
        moved[name] = scale * float(np.abs(new - old).max())
    return moved


def _script(s: Consistency) -> partial[dict[str, float]]:
    given = data(s)
    training = given.x, given.t, given.x_axis.limits, s.hidden, s.decay, s.seed
    return partial(reproduce, *training, s.rule, (s.a, s.b, s.c, s.d), given.scale)


VIEW = View(
    name="consistency",
    title="Changing units",
    settings=Consistency,
    scene=scene,
    main=("a", "b", "c", "d", "rule"),
    after=REGENERATE,
    script=_script,
    presets=(
        Preset(
            "Celsius to Fahrenheit",
            "The targets become 1.8t + 32. Plain decay charges for the large output bias that this "
            "needs, and bends the fit to avoid the charge. Decay by layer leaves biases free.",
            Consistency(a=1, c=1.8, d=32),
        ),
        Preset(
            "All four at once",
            "Every weight and bias has to change (5.116–5.120), and still the right-hand fit is the same.",
            Consistency(a=5, b=8, c=10, d=-20),
        ),
        Preset(
            "Failure: the rule as first printed",
            "The first printing rescales λ₁ by √a. But the weights grow by 1/a and the penalty squares "
            "them, so it takes a² to make up for that.",
            Consistency(a=0.1, rule="printed"),
        ),
        Preset(
            "Failure: decaying the biases",
            "A shift has to be absorbed by the biases, and no rescaling of λ can make a penalty on "
            "them ignore it. That is why (5.121) leaves them out.",
            Consistency(a=1, b=5, rule="biases"),
        ),
    ),
)
