"""The data and the two fits that every view shares."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from basins.caching import cached
from basins.frames import Frames
from basins.lesson import Gesture
from basins.lessons.weight_sharing import experiment
from basins.own_data import GENERATED, OwnData, WithTable, own_data
from basins.scene import Readout, Scene, Timeline
from basins.settings import choice, count, slider
from engine.arrays import Array, Integers
from engine.feedforward import DataError
from engine.feedforward.soft_sharing import SoftSharing
from engine.optimisers import Trajectory

TEACHERS = {"clustered": "−1, 0 or 1", "gaussian": "Gaussian"}
MADE_UP = {"data": GENERATED}
STRENGTHS, ALPHAS = (0.01, 30), (0.1, 300)
COLOURS = ("fit", "extra", "focus", "sky", "ink", "muted")  # of the components; orange is decay's


@dataclass(frozen=True)
class Fitting(WithTable):
    strength: float = slider("Sharing λ", 1, *STRENGTHS, "The weight of Ω in E + λΩ.", log=True)
    components: int = count("Components M", 3, 1, 6, "The number of Gaussians in the prior.")
    floor: float = slider("Least σ", 0.05, 0, 0.5, "No component can be narrower.", step=0.005)
    alpha: float = slider(
        "Decay α", 10, *ALPHAS, "Plain decay, whose result is also where sharing starts.", log=True
    )
    teacher: str = choice(
        "Teacher",
        "clustered",
        TEACHERS,
        "The weights of the network that makes the data.",
        when=MADE_UP,
    )
    hidden: int = count("Hidden units", 5, 1, 10, "The student's tanh units. The teacher has 3.")
    size: int = count(
        "Data points", 150, 20, 400, "How many are generated.", log=True, when=MADE_UP
    )
    noise: float = slider(
        "Noise",
        0.2,
        0.05,
        1,
        "The error assumes this much, and generated targets have it.",
        step=0.01,
    )


@dataclass(frozen=True, eq=False)
class Problem:
    x: Array
    t: Array
    held_x: Array
    held_t: Array
    teacher: Array | None = None
    own: OwnData | None = None

    @property
    def scale(self) -> float:
        """The targets' own units in one unit of `t`."""
        return self.own.target.units.scale if self.own else 1.0

    @property
    def scored_on(self) -> str:
        """A table with no rows to spare is scored on those that were fitted."""
        return "Training" if self.held_t is self.t else "Held-out"

    def score(self, error: DataError, w: Array) -> Array:
        return self.scale * experiment.rms_error(error.network, w, self.held_x, self.held_t)


def problem(settings: Fitting) -> Problem:
    if own := own_data(settings, inputs=(1, 10), most=400):
        return _from_table(own)
    return _generated(settings.teacher == "clustered", settings.size, settings.noise, settings.seed)


@cached
def _from_table(own: OwnData) -> Problem:
    held = (own.held_x, own.held_t) if len(own.held_t) else (own.x, own.t)
    return Problem(own.x, own.t, *held, own=own)


@cached
def _generated(clustered: bool, size: int, noise: float, seed: int) -> Problem:
    teacher = experiment.teacher_of(clustered, seed)
    return Problem(*experiment.taught(clustered, size, noise, seed), teacher)


@dataclass(frozen=True, eq=False)
class Fits:
    """Both networks train by decay, and then one of them goes on under the mixture.

    What the properties return is for the last step or, in a replay, has the frames' axis first.
    """

    data: Problem
    error: DataError
    decay: Trajectory
    objective: SoftSharing
    sharing: Trajectory
    replay: bool = False

    @property
    def steps(self) -> Integers:
        """Those that a replay shows: every second one, counted through both stages."""
        last = self.decay.steps + self.sharing.steps
        return np.append(np.arange(0, last, 2), last)

    @property
    def decay_history(self) -> Array:
        return self.decay.weights[np.minimum(self.steps, self.decay.steps)]

    @property
    def sharing_history(self) -> Array:
        """The weights, followed by the mixture's parameters."""
        history = self.sharing.weights[np.maximum(self.steps - self.decay.steps, 0)]
        early = self.steps < self.decay.steps
        history[early, : self.error.network.size] = self.decay_history[early]
        return history

    @property
    def decayed(self) -> Array:
        return self.decay_history if self.replay else self.decay.final

    @property
    def state(self) -> Array:
        return self.sharing_history if self.replay else self.sharing.final

    @property
    def shared(self) -> Array:
        return self.objective.split(self.state)[0]

    @property
    def begun(self) -> Array:
        """1 once the mixture is in force, and 0 before."""
        return np.asarray(self.steps >= self.decay.steps if self.replay else 1, dtype=np.float64)

    def moving(self, values: Any) -> Any:
        return Frames(values, glide=True) if self.replay else values

    def now(self) -> Any:
        return self.moving(self.steps.astype(np.float64) if self.replay else float(self.steps[-1]))

    def scores(self) -> dict[str, Readout]:
        def readout(name: str, w: Array, colour: str) -> Readout:
            value = self.moving(self.data.score(self.error, w))
            return Readout(f"{self.data.scored_on} error: {name}", value, colour=colour)

        return {
            "sharing_error": readout("sharing", self.shared, "fit"),
            "decay_error": readout("decay", self.decayed, "rival"),
        }


def fitted(settings: Fitting) -> Fits:
    s = settings
    return _shared(
        problem(s), s.hidden, s.noise, s.alpha, s.seed, s.strength, s.components, s.floor
    )


@cached
def _decayed(
    data: Problem, hidden: int, noise: float, alpha: float, seed: int
) -> tuple[DataError, Trajectory]:
    error = experiment.student(data.x, data.t, hidden, noise)
    return error, experiment.decay(error, alpha, seed)


@cached
def _shared(
    data: Problem, hidden: int, noise: float, alpha: float, seed: int, *sharing: Any
) -> Fits:
    error, decay = _decayed(data, hidden, noise, alpha, seed)
    return Fits(data, error, decay, *experiment.share(error, decay.final, *sharing))


def with_replay(settings: Fitting, draw: Callable[[Fits], Scene]) -> Iterator[Scene]:
    """The final picture at once, and then the same with its replay."""
    fits = fitted(settings)
    results = {"weights": {"sharing": fits.shared, "decay": fits.decayed}}
    yield replace(draw(fits), results=results, data=fits.data.own)
    timeline = Timeline("Training step", fits.steps, seconds=8)
    replay = draw(replace(fits, replay=True))
    yield replace(replay, timeline=timeline, results=results, data=fits.data.own)


def script(settings: Fitting) -> partial[dict[str, float]]:
    data = problem(settings)
    names = ("hidden", "noise", "alpha", "strength", "components", "floor", "seed")
    model = {name: getattr(settings, name) for name in names}
    if data.own:
        arrays = data.x, data.t, data.held_x, data.held_t
        return partial(experiment.compare, *arrays, scale=data.scale, **model)
    clustered = settings.teacher == "clustered"
    return partial(experiment.compare_on_a_teacher, clustered, settings.size, **model)


def _new_table(settings: Any, _: Gesture) -> Any:
    """Real tables are noisier than the teacher: this is in standard deviations of the target."""
    return replace(settings, noise=Fitting.noise if settings.data == GENERATED else 0.4)


AFTER = {"data": _new_table}
