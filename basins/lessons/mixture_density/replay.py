"""Both networks at the latest step of training, or at every step for the player."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from basins.frames import Frames, keyframes
from basins.scene import Scene, Timeline
from engine.arrays import Array, Integers
from engine.feedforward.density_fitting import MixtureNetwork, PlainNetwork
from engine.mixture import Mixture
from engine.optimisers import Stop, Trajectory

MOST_FRAMES = 33


@dataclass(frozen=True, eq=False)
class Moment:
    """In a replay, all that the methods return has the frames' axis first."""

    model: MixtureNetwork
    run: Trajectory
    plain: PlainNetwork
    plain_run: Trajectory
    replay: bool = False

    @property
    def recorded(self) -> Integers:
        """The steps that a replay shows."""
        return keyframes(self.run.steps, MOST_FRAMES, slow_start=True)

    @property
    def w(self) -> Array:
        return self.run.weights[self.recorded] if self.replay else self.run.final

    @property
    def plain_w(self) -> Array:
        if not self.replay:
            return self.plain_run.final
        steps = np.minimum(self.recorded, self.plain_run.steps)
        steps[-1] = self.plain_run.steps
        return self.plain_run.weights[steps]

    def mixture(self, x: Array) -> Mixture:
        return self.model.predict(self.w, x)

    def gaussian(self, x: Array) -> Mixture:
        return self.plain.predict(self.plain_w, x)

    def moving(self, values: Any, *, glide: bool = True) -> Any:
        return Frames(values, glide) if self.replay else values

    def latest(self, history: Array) -> Any:
        """The current entry of a history that has one for each recorded step."""
        return self.moving(history) if self.replay else history[-1]

    def each(self, describe: Callable[..., Any], *arrays: Array) -> Any:
        """Text, or a table of it, made from each frame's part of the arrays."""
        if not self.replay:
            return describe(*arrays)
        return Frames([describe(*parts) for parts in zip(*arrays, strict=True)])


def replayed(
    moments: Iterator[Moment], steps: int, draw: Callable[[Moment], Scene]
) -> Iterator[Scene]:
    """The latest picture as training goes on, and then the last one again with its replay."""
    for moment in moments:
        running = moment.run.stop is Stop.RUNNING
        scene = draw(moment)
        yield replace(scene, progress=moment.run.steps / (steps + 1) if running else None)
    timeline = Timeline("Training step", moment.recorded, seconds=7)
    yield replace(draw(replace(moment, replay=True)), timeline=timeline, results=scene.results)
