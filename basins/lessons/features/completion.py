"""Paint over part of a digit. The machine clamps what is left and samples the rest."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from basins.figures import images, key
from basins.frames import Frames
from basins.gestures import stroke
from basins.lesson import Action, Gesture, Preset, View
from basins.lessons.features.machines import Recipe, Trained, as_images, finished, history, pixels
from basins.scene import Readout, Scene, Timeline
from basins.settings import cells, count
from engine.arrays import Array, Mask
from engine.randomness import random
from engine.spins.restricted import RestrictedMachine

CHAINS, STEPS = 24, 50
LISTED = 12  # hidden units, up to which the exact answer is quick


@dataclass(frozen=True)
class Completion(Trained):
    covered: int = count("Pixels covered", 24, 0, 64, "From the bottom up. It clears the paint.")
    digit: int = count("Digit", 2, 0, 99, "Which test image. Its last figure is the class.")
    paint: bytes | None = cells("Paint", 64, 2, "The pixels covered by hand.")


def cover(settings: Completion) -> Mask:
    if settings.paint is None:
        return np.arange(64) >= 64 - settings.covered
    return np.frombuffer(settings.paint, np.uint8) > 0


def guesses(machine: RestrictedMachine, v: Array, covered: Mask, steps: int, seed: int) -> Array:
    """Each row of v with its covered pixels blanked, then filled in after each Gibbs step."""
    start = np.where(covered, 0.0, v)
    return np.array([start, *machine.gibbs(start, steps, random(seed, "guess"), known=~covered)])


def later_half(means: Array) -> Array:
    """At each step, the average over the later half of the steps so far."""
    sums = np.concatenate([np.zeros_like(means[:1]), means.cumsum(axis=0)])
    steps = np.arange(len(means))
    first = (steps + 1) // 2
    return (sums[steps + 1] - sums[first]) / (steps + 1 - first)[:, None]


def error(guess: Array, v: Array, covered: Mask) -> float:
    return float(np.sqrt(np.mean((guess - v)[..., covered] ** 2))) if covered.any() else 0.0


def scene(settings: Completion) -> Iterator[Scene]:
    training, test = pixels(settings.gaussian)
    v, covered, others = test[settings.digit], cover(settings), test[100:160]
    paint = images(
        "What the machine is given",
        as_images(np.where(covered, -1, v)),
        ("focus/0.6", "panel", "ink"),
        keys=[key("Covered", "focus/0.6")],
    )
    for run in history(settings.chosen()):
        machine = run.machines[-1]
        chains = guesses(machine, np.tile(v, (CHAINS, 1)), covered, STEPS, settings.seed)
        average = later_half(chains.mean(axis=1))
        typical = guesses(machine, others, covered, 24, settings.seed)[8:].mean(axis=0)
        truths, captions, gap = [v], ["As written"], np.nan
        if settings.hidden <= LISTED:
            truths, captions = (
                [v, machine.exact_completion(v, ~covered)],
                [*captions, "Exact average"],
            )
            gap = error(average[-1], truths[-1], covered)
        yield Scene(
            figures={
                "paint": paint,
                "average": images(
                    "Its average guess",
                    Frames(as_images(average), glide=True),
                    limits=(0, 1),
                    name="Ink",
                ),
                "truth": images(
                    "The truth", as_images(np.array(truths)), limits=(0, 1), captions=captions
                ),
                "chains": images(
                    "Eight separate guesses",
                    Frames(as_images(chains[:, :8]), glide=True),
                    limits=(0, 1),
                    columns=8,
                ),
            },
            layout="paint average truth / chains chains chains",
            columns=(1.5, 1.5, 0.85),
            rows=(2.6, 1),
            readouts={
                "error": Readout("RMS error, this digit", error(average[-1], v, covered), 3),
                "typical": Readout(
                    "On 60 others", error(typical, others, covered), 3, colour="fit"
                ),
                "baseline": Readout(
                    "Mean digit, on those",
                    error(training.mean(axis=0), others, covered),
                    3,
                    colour="rival",
                ),
                "gap": Readout(
                    "Sampled to exact", gap, 3, colour="truth", shown=settings.hidden <= LISTED
                ),
            },
            message="The visible pixels are clamped, and the covered ones are sampled. Where the "
            "separate guesses disagree, the average is grey: the machine knows that it is unsure.",
            timeline=Timeline("Gibbs step", np.arange(STEPS + 1)),
            progress=run.progress,
        )


def paint_over(settings: Completion, gesture: Gesture) -> Completion:
    covered = np.where(stroke(gesture, (8, 8)).ravel(), not gesture.remove, cover(settings))
    return replace(settings, paint=covered.astype(np.uint8).tobytes())


def reproduce(digit: int, covered: Mask, **options: Any) -> dict[str, float]:
    recipe = Recipe(**options)
    v = pixels(bool(recipe.sigma))[1][digit]
    chains = guesses(finished(recipe), np.tile(v, (CHAINS, 1)), covered, STEPS, recipe.seed)
    return {"error": error(later_half(chains.mean(axis=1))[-1], v, covered)}


def script(settings: Completion) -> partial[Any]:
    return partial(reproduce, settings.digit, cover(settings), **settings.chosen()._asdict())


VIEW = View(
    name="completion",
    title="Completion",
    settings=Completion,
    scene=scene,
    script=script,
    main=("covered", "digit", "hidden", "pixels"),
    gestures={"paint": Action("Paint; Shift uncovers", paint_over)},
    after={"covered": lambda settings, _: replace(settings, paint=None)},
    presets=(
        Preset(
            "Against the exact answer",
            "Ten hidden units have 1,024 states, few enough to list. The sampled average comes close to "
            "the exact one, so what error remains belongs to the model.",
            Completion(hidden=10),
        ),
        Preset(
            "Failure: too little to go on",
            "One row can seldom say which digit this was. Each chain invents its own, their average is a "
            "blur, and the machine does no better than the mean digit.",
            Completion(covered=56),
        ),
    ),
)
