"""The trained machine left to itself: Gibbs sampling from noise."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from basins.caching import cached
from basins.figures import Axis, chart, images, line, rule
from basins.frames import Frames, keyframes
from basins.lesson import Preset, View
from basins.lessons.features.machines import Recipe, Trained, as_images, finished, history, pixels
from basins.scene import Readout, Scene, Timeline
from basins.settings import slider
from engine.arrays import Array, Integers
from engine.randomness import random
from engine.spins.restricted import RestrictedMachine, coins

CHAINS, STEPS = 20, 100
MEASURED = keyframes(STEPS, 12, slow_start=True)


@dataclass(frozen=True)
class Dreams(Trained):
    temperature: float = slider(
        "Temperature T", 1, 0.1, 4, "Divides the energy. The machine learned at T = 1.", log=True
    )


def dream(machine: RestrictedMachine, temperature: float, seed: int) -> Array:
    """The noise that each chain starts from, then its pixels' means after each step."""
    rng = random(seed, "dreams")
    noise = coins(np.full((CHAINS, 64), 0.5), rng)
    return np.array([noise, *machine.gibbs(noise, STEPS, rng, temperature)])


def nearest(v: Array, known: Array, *, binary: bool = False) -> tuple[Integers, Array]:
    """The closest row of `known` to each image, and their RMS difference."""
    if binary:  # a grey mean would be nearer to every binary digit than a real one is
        v = v.round()
    scores = v.reshape(-1, 64) @ known.T - 0.5 * np.vecdot(known, known)
    index = scores.argmax(axis=1).reshape(v.shape[:-1])
    return index, np.sqrt(np.mean((v - known[index]) ** 2, axis=-1))


@cached
def _real_distance(gaussian: bool) -> float:
    training, test = pixels(gaussian)
    return float(nearest(test[:200], training)[1].mean())


def scene(settings: Dreams) -> Iterator[Scene]:
    training, real = pixels(settings.gaussian)[0], _real_distance(settings.gaussian)
    for run in history(settings.chosen()):
        v = dream(run.machines[-1], settings.temperature, settings.seed)
        index, distances = nearest(v[MEASURED], training, binary=not settings.gaussian)
        at = np.searchsorted(MEASURED, np.arange(STEPS + 1), side="right") - 1
        distance = distances.mean(axis=1)
        curves = [
            rule("Unseen real digits", "truth", y=real),
            line(MEASURED, distance, "Dreams", width=4, upto=Frames(at)),
        ]
        yield Scene(
            figures={
                "dreams": images(
                    f"{CHAINS} dreams", Frames(as_images(v), glide=True), limits=(0, 1), columns=5
                ),
                "nearest": images(
                    Frames(
                        [f"Nearest training digits, at step {step}" for step in MEASURED], at=at
                    ),
                    Frames(as_images(training[index]), at=at),
                    limits=(0, 1),
                    columns=5,
                ),
                "distance": chart(
                    "Distance to them",
                    Axis("Gibbs step", (0, STEPS)),
                    Axis("RMS", (0, 0.65)),
                    curves,
                ),
            },
            layout="dreams nearest / dreams distance",
            columns=(1.7, 1),
            rows=(1.1, 1),
            readouts={
                "distance": Readout("Dream to nearest", Frames(distance, at=at), 3, colour="fit"),
                "real": Readout("Real digit to nearest", real, 3, colour="truth"),
                "variety": Readout(
                    "Spread among dreams", Frames(v[MEASURED].std(axis=1).mean(axis=1), at=at), 3
                ),
            },
            message="Each chain starts as coin tosses and sees no data. Going back and forth between "
            "the two layers, it falls into the valleys that learning dug. Press Play.",
            timeline=Timeline("Gibbs step", np.arange(STEPS + 1), seconds=10),
            progress=run.progress,
        )


def reproduce(temperature: float, **options: Any) -> dict[str, float]:
    recipe = Recipe(**options)
    v, gaussian = dream(finished(recipe), temperature, recipe.seed)[-1], bool(recipe.sigma)
    distances = nearest(v, pixels(gaussian)[0], binary=not gaussian)[1]
    return {"distance": float(distances.mean()), "real": _real_distance(gaussian)}


def script(settings: Dreams) -> partial[Any]:
    return partial(reproduce, settings.temperature, **settings.chosen()._asdict())


VIEW = View(
    name="dreams",
    title="Dreams",
    settings=Dreams,
    scene=scene,
    script=script,
    main=("temperature", "hidden", "rule", "steps", "pixels"),
    presets=(
        Preset(
            "Gaussian–Bernoulli",
            "With Gaussian pixels the dreams have grey levels. They are shown without the pixel noise.",
            Dreams(pixels="gaussian"),
        ),
        Preset(
            "Failure: CD-1 never looks far",
            "CD-1 unlearns only one step away from the data, so distant false valleys survive, and "
            "chains from noise find them. Switch the rule to persistent CD, and compare the distance.",
            Dreams(pixels="gaussian", rule="cd"),
        ),
        Preset(
            "Failure: too hot",
            "At three times the temperature that it learned at, the machine cannot stay in any valley, "
            "and the digits melt.",
            Dreams(temperature=3),
        ),
    ),
)
