"""A training run, in instalments, with the weights that were set by hand along the way."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from basins.caching import resumable
from basins.lessons.network.workbench import WITH_MEMORY, Workbench
from basins.optimiser_choices import USES_RATE, build_optimiser
from basins.settings import Rows
from engine.arrays import Array, Integers
from engine.feedforward import ACTIVATIONS, Network
from engine.feedforward.tasks import Task, input_features, mean_error, penalised
from engine.optimisers import Stop, Trajectory, descend
from engine.randomness import random

INSTALMENT = 20_000  # roughly in microseconds


@dataclass(frozen=True, eq=False)
class Run:
    weights: Array  # (rows, W)
    steps: Integers  # (rows,): the step that each row follows
    stop: Stop


def runs(settings: Workbench) -> Iterator[Run]:
    """Longer and longer. Training goes on from each edit, with the optimiser's memory cleared."""
    edits = sorted(valid_edits(settings), key=lambda edit: edit[0])
    ends = sorted({int(edit[0]) for edit in edits} | {settings.steps})
    plain = replace(settings, hide=(), weight=-1, edits=None)
    start = settings.network.initial_weights(random(settings.seed, "weights"))
    past = Run(start[None], np.zeros(1, dtype=int), Stop.RUNNING)
    for begin, end in zip([0, *ends], ends, strict=False):
        for stretch in _stretch(replace(plain, steps=end), begin, past.weights[-1].tobytes()):
            run = _joined(past, stretch)
            if stretch.stop is Stop.RUNNING:
                yield run
        past = _edited(run, end, tuple(edit for edit in edits if int(edit[0]) == end))
    yield past


def valid_edits(settings: Workbench) -> Rows:
    size = settings.network.size
    return tuple(row for row in settings.edits or () if row[0] <= settings.steps and row[1] < size)


@resumable
def _stretch(settings: Workbench, begin: int, start: bytes) -> Iterator[Run]:
    w, arguments = np.frombuffer(start), _arguments(settings)
    if not (points := len(arguments["t"])):
        yield Run(w[None], np.array([begin]), Stop.CONVERGED)
        return
    every = max(1, int(INSTALMENT / _step_cost(settings, points)))
    for path in train(settings.network, w, begin, settings.steps, every, **arguments):
        yield Run(path.weights, begin + np.arange(path.steps + 1), path.stop)


def train(
    network: Network,
    w: Array,
    begin: int,
    end: int,
    every: int,
    *,
    x: Array,
    t: Array,
    classes: int,
    l1: float,
    l2: float,
    optimiser: str,
    rate: float,
    batch: int,
    batched: tuple[str, ...],
    seed: int,
) -> Iterator[Trajectory]:
    objective = penalised(mean_error(network, Task(classes), x, t), l1, l2)
    method = build_optimiser(optimiser, rate, batch_size=batch, batched=batched)
    rng = random(seed, f"batches {begin}")
    return descend(objective, method, w, end - begin, rng, tolerance=1e-7, every=every)


def _arguments(settings: Workbench) -> dict[str, Any]:
    data, _ = settings.split()
    names = ("l1", "l2", "optimiser", "rate", "batch", "seed")
    return {
        "x": input_features(data.x, settings.features),
        "t": data.t,
        "classes": settings.task.classes,
        "batched": ("sgd", *(WITH_MEMORY if settings.minibatches else ())),
        **{name: getattr(settings, name) for name in names},
    }


def reproduce(
    widths: tuple[int, ...], activation: str, steps: int, edits: Any, **given: Any
) -> dict[str, float]:
    """Each edit is a step, a weight and its new value."""
    network = Network.dense(*widths, activation=ACTIVATIONS[activation])
    w, begin = network.initial_weights(random(given["seed"], "weights")), 0
    for step, index, value in [*sorted(edits, key=lambda edit: edit[0]), (steps, -1, 0)]:
        *_, path = train(network, w, begin, int(step), steps + 1, **given)
        w, begin = np.where(np.arange(len(w)) == int(index), value, path.final), int(step)
    error = mean_error(network, Task(given["classes"]), given["x"], given["t"])
    return {"training_error": float(error.value(w))}


def script(settings: Workbench) -> partial[dict[str, float]]:
    widths = len(settings.features), *settings.hidden, settings.task.outputs
    shape = widths, settings.activation, settings.steps, valid_edits(settings)
    return partial(reproduce, *shape, **_arguments(settings))


def _step_cost(settings: Workbench, points: int) -> float:
    """An estimate and not a clock, so that the same settings give the same drafts."""
    size = settings.network.size
    gradient = 30 + 10 * settings.depth + points * size / 800
    if settings.optimiser == "lm":
        return 2 * gradient + settings.task.outputs * points * size**2 / 15_000
    return gradient if settings.optimiser in USES_RATE else 2 * gradient + size**2 / 500


def _joined(past: Run, more: Run) -> Run:
    """`more` takes over from its first step."""
    kept = past.steps < more.steps[0]
    weights = np.concatenate([past.weights[kept], more.weights])
    return Run(weights, np.concatenate([past.steps[kept], more.steps]), more.stop)


def _edited(run: Run, step: int, edits: Rows) -> Run:
    if not edits:
        return run
    w = run.weights[-1].copy()
    for _, index, value in edits:
        w[int(index)] = value
    return _joined(run, Run(w[None], np.array([step]), run.stop))
