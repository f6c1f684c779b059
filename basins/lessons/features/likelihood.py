"""With few hidden units the likelihood can be computed exactly, and the learning rules marked."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy.special import softmax

from basins.caching import cached, resumable
from basins.figures import Axis, chart, images, line, rule, span
from basins.lesson import Preset, View
from basins.lessons.features.machines import DECAY, Machine, Recipe, as_images, pixels, snapshots
from basins.scene import Figure, Readout, Scene
from basins.settings import count, slider
from basins.side_by_side import side_by_side
from engine.arrays import Array
from engine.objectives import WeightDecay
from engine.optimisers import ConjugateGradients, Stop, descend
from engine.spins.restricted import ExactError, RestrictedMachine

PERCENTS = np.arange(0, 101, 2)
EXACT_STEPS = 100
STYLES = (("rival", "dash"), ("extra", "dot"), ("fit", "solid"))


@dataclass(frozen=True)
class Likelihood(Machine):
    done: float = slider("Training done, %", 100, 0, 100, "Where to look along the runs.", step=2)
    hidden: int = count("Hidden units", 10, 2, 12, "Each one doubles the states to be listed.")
    steps: int = count("k of the longer CD", 10, 2, 10, "Its Gibbs steps for each update.")


class Marked(NamedTuple):
    machines: list[RestrictedMachine]
    scores: Array  # the mean test log likelihood at each of PERCENTS, and NaN until reached


@resumable
def _marked(recipe: Recipe) -> Iterator[Marked]:
    training, test = pixels(bool(recipe.sigma))
    machines, scores = [], np.full(len(PERCENTS), np.nan)
    for index, machine in enumerate(snapshots(recipe, training, PERCENTS * recipe.updates // 100)):
        machines.append(machine)
        scores[index] = machine.log_likelihood(test).mean()
        if index % (2 if recipe.steps > 3 else 5) == 0:
            yield Marked(list(machines), scores.copy())


@resumable
def _exact(start: RestrictedMachine) -> Iterator[tuple[float, float]]:
    """Carry on with the true gradient and the same weight decay. Gives the score and the share done."""
    training, test = pixels(bool(start.sigma))
    yield np.nan, 0.0
    decay = WeightDecay(np.where(np.arange(len(start.flat())) < start.weights.size, DECAY, 0.0))
    objective = ExactError(start, training) + decay
    for run in descend(objective, ConjugateGradients(), start.flat(), EXACT_STEPS, every=4):
        share = min(run.steps / EXACT_STEPS, 0.99) if run.stop is Stop.RUNNING else 1.0
        yield float(start.with_flat(run.final).log_likelihood(test).mean()), share


@cached
def _favourites(machine: RestrictedMachine) -> Figure:
    h, log_weights = machine.hidden_states()
    probabilities = softmax(log_weights)
    best = np.argsort(-probabilities)[:12]
    return images(
        "Persistent CD's likeliest states",
        as_images(machine.visible_mean(h[best])),
        limits=(0, 1),
        captions=[f"{p:.1%}" for p in probabilities[best]],
    )


def scene(settings: Likelihood) -> Iterator[Scene]:
    recipes = [
        settings.recipe(1, False),
        settings.recipe(settings.steps, False),
        settings.recipe(1, True),
    ]
    for runs in side_by_side(map(_marked, recipes)):
        if any(len(run.machines) < len(PERCENTS) for run in runs):
            yield _scene(settings, runs, np.nan, 0.0)
        else:
            for exact, share in _exact(runs[1].machines[-1]):
                yield _scene(settings, runs, exact, share)


def _scene(settings: Likelihood, runs: list[Marked], exact: float, share: float) -> Scene:
    index, updates = round(settings.done / 2), PERCENTS * settings.updates // 100
    names = {"cd_1": "CD-1", "cd_k": f"CD-{settings.steps}", "persistent": "Persistent"}
    scores, untrained = np.array([run.scores for run in runs]), runs[0].scores[0]
    marks = [
        rule(colour="focus", x=updates[index], dash="solid"),
        rule("Exact gradient", "truth", y=exact, width=3),
        *(
            line(updates, score, name, colour, dash=dash)
            for score, name, (colour, dash) in zip(scores, names.values(), STYLES, strict=True)
        ),
    ]
    # A run that collapses may leave the chart, so that the others stay apart.
    floor = untrained - (40 if settings.gaussian else 12)
    limits = span(np.maximum(scores, floor), [exact, untrained + 1])
    machines = runs[-1].machines
    return Scene(
        figures={
            "curves": chart(
                "Exact log likelihood of unseen digits",
                Axis("Update", (0, settings.updates), follow=True),
                Axis("Mean ln p(v)", limits),
                marks,
            ),
            "states": _favourites(machines[min(index, len(machines) - 1)]),
        },
        columns=(1.65, 1),
        readouts={
            **{
                key: Readout(name, score[index], 2, colour=colour)
                for (key, name), score, (colour, _) in zip(
                    names.items(), scores, STYLES, strict=True
                )
            },
            "exact": Readout("Exact gradient", exact, 2, colour="truth"),
            "untrained": Readout("Independent pixels", untrained, 2),
        },
        message=f"Z is summed over all {2**settings.hidden:,} hidden states, so nothing here is "
        "estimated. None of the three rules ever computes it, and none is sure to climb at every step.",
        progress=(float(np.isfinite(scores).mean()) + share) / 2,
        results={"log_likelihood": {"update": updates, **dict(zip(names, scores, strict=True))}},
    )


def reproduce(done: float, **options: Any) -> dict[str, float]:
    *_, run = _marked(Recipe(**options))
    return {"persistent": run.scores[round(done / 2)], "untrained": run.scores[0]}


def script(settings: Likelihood) -> partial[Any]:
    return partial(reproduce, settings.done, **settings.recipe(1, True)._asdict())


VIEW = View(
    name="likelihood",
    title="Exact likelihood",
    settings=Likelihood,
    scene=scene,
    script=script,
    main=("done", "rate", "hidden", "steps", "pixels"),
    presets=(
        Preset(
            "Gaussian pixels: k matters",
            "These chains mix slowly, so one step from the data is a poor stand-in for the machine's "
            "own samples. CD-1 ends below CD-10.",
            Likelihood(pixels="gaussian"),
        ),
        Preset(
            "Failure: chains left behind",
            "Persistent chains stand for the machine only if it changes slowly. At this rate it does "
            "not, and the likelihood falls below where it began, until the rate has died down.",
            Likelihood(rate=1.5, done=20),
        ),
    ),
)
