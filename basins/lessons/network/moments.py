"""The network at chosen moments of its training: only the last, or every frame of the replay."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from basins.frames import Frames, keyframes
from basins.lessons.network.training import Run
from basins.lessons.network.workbench import Workbench
from engine.arrays import Array, Integers
from engine.feedforward.sweeps import forward
from engine.feedforward.tasks import input_features

FRAMES = 120


def frame_rows(run: Run) -> Integers:
    return keyframes(len(run.steps) - 1, FRAMES, slow_start=True)


@dataclass(frozen=True, eq=False)
class Moments:
    settings: Workbench
    run: Run
    animated: bool

    @property
    def w(self) -> Array:
        """(moments, W)."""
        return self.run.weights[frame_rows(self.run) if self.animated else [-1]]

    def shown(self, values: Any, *, glide: bool = True) -> Any:
        """One value a moment, as a figure takes it."""
        return Frames(values, glide=glide) if self.animated else values[-1]

    def responses(self, x: Array) -> list[Array]:
        """Each hidden layer's z and then y, as (moments, units, N), in a picture's precision."""
        settings = self.settings
        features: Any = input_features(x, settings.features).astype(np.float32)
        with np.errstate(over="ignore", invalid="ignore"):  # a run that diverged is still drawn
            signals = forward(settings.network, self.w.astype(np.float32), features)
            return [*signals.z[1:-1], settings.task.likelihood.output(signals.a[-1])]

    @property
    def chosen_unit(self) -> tuple[int, int] | None:
        """The hidden layer and the unit, both from 0, whose bias is being edited."""
        network, weight = self.settings.network, self.settings.weight
        for index, (layer, span) in enumerate(
            zip(network.layers[:-1], network.spans, strict=False)
        ):
            unit, source = divmod(weight - span.start, layer.fan_in + 1)
            if span.start <= weight < span.stop and not source:
                return index, unit
        return None
