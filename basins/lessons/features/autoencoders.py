"""Networks trained to give back their input: one from clean digits, one from damaged ones."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from basins.caching import cached, resumable
from basins.figures import Axis, chart, images, line, rule
from basins.lesson import Preset, View
from basins.lessons.features.machines import as_images, pixels
from basins.scene import Figure, Readout, Scene
from basins.settings import Settings, count, slider
from basins.side_by_side import side_by_side
from engine.arrays import Array
from engine.feedforward import LOGISTIC, Bernoulli, Network, predict
from engine.feedforward.resampled import ResampledError
from engine.objectives import WeightDecay
from engine.optimisers import Adam
from engine.optimisers.rounds import in_rounds
from engine.randomness import random

SHARES = np.linspace(0, 0.9, 10)
ROUNDS, TESTED, SHOWN = 8, 200, 6


@dataclass(frozen=True)
class Autoencoders(Settings):
    damage: float = slider(
        "Pixels erased in the test", 0.3, 0, 0.9, "The chance that a pixel is blanked.", step=0.01
    )
    corruption: float = slider(
        "Pixels erased in training", 0.3, 0, 0.9, "For the denoising network only.", step=0.05
    )
    hidden: int = count("Hidden units", 32, 2, 64, "The width of the code. There are 64 pixels.")


@dataclass(frozen=True, eq=False)
class Autoencoder:
    network: Network
    w: Array
    progress: float

    def rebuild(self, v: Array) -> Array:
        return predict(self.network, self.w, v, Bernoulli())

    def error(self, v: Array, share: float, seed: int) -> float:
        rebuilt = self.rebuild(erased(v, share, random(seed, "damage")))
        return float(np.sqrt(np.mean((rebuilt - v) ** 2)))


def erased(v: Array, share: float, rng: np.random.Generator) -> Array:
    return v * (rng.random(v.shape) >= share)


def train(v: Array, hidden: int, corruption: float, seed: int) -> Iterator[Autoencoder]:
    network, rng = Network.dense(64, hidden, 64, activation=LOGISTIC), random(seed, "training")
    error = ResampledError(network, Bernoulli(), v, v, lambda x, rng: erased(x, corruption, rng))
    start = network.initial_weights(rng)
    yield Autoencoder(network, start, 0.0)
    run = in_rounds(error + WeightDecay(0.5), Adam(0.03, 64), start, ROUNDS, 150, rng)
    for done, w in enumerate(run, 1):
        yield Autoencoder(network, w, done / ROUNDS)


@resumable
def _trained(hidden: int, corruption: float, seed: int) -> Iterator[Autoencoder]:
    return train(pixels(True)[0], hidden, corruption, seed)


@cached
def _curve(autoencoder: Autoencoder, seed: int) -> Array:
    return np.array([autoencoder.error(pixels(True)[1][:TESTED], share, seed) for share in SHARES])


def scene(settings: Autoencoders) -> Iterator[Scene]:
    v, seed = pixels(True)[1][:TESTED], settings.seed
    damaged = erased(v, settings.damage, random(seed, "damage"))
    runs = (
        _trained(settings.hidden, corruption, seed) for corruption in (0.0, settings.corruption)
    )
    for plain, denoising in side_by_side(runs):
        rows = {
            "damaged": ("Damaged", damaged[:SHOWN]),
            "plain": ("Plain", plain.rebuild(damaged[:SHOWN])),
            "denoising": ("Denoising", denoising.rebuild(damaged[:SHOWN])),
            "original": ("As written", v[:SHOWN]),
        }
        marks = [
            rule(colour="focus", x=100 * settings.damage, dash="solid"),
            line(100 * SHARES, _curve(plain, seed), "Plain", "rival", dash="dash"),
            line(100 * SHARES, _curve(denoising, seed), "Denoising", width=4),
        ]
        axes = Axis("Pixels erased, %", (0, 90)), Axis("RMS", (0, 0.45))
        yield Scene(
            figures={
                **{
                    name: images(title, as_images(row), limits=(0, 1), columns=SHOWN)
                    for name, (title, row) in rows.items()
                },
                "error": chart("Error of the rebuilt digits", *axes, marks),
                "noisy": _filters("Plain filters", plain),
                "local": _filters("Denoising filters", denoising),
            },
            layout="original error error / damaged error error / plain noisy local / denoising noisy local",
            columns=(2.5, 1, 1),
            readouts={
                "damaged": Readout("Damaged, RMS error", np.sqrt(np.mean((damaged - v) ** 2)), 3),
                "plain": Readout("Plain", plain.error(v, settings.damage, seed), 3, colour="rival"),
                "denoising": Readout(
                    "Denoising", denoising.error(v, settings.damage, seed), 3, colour="fit"
                ),
            },
            message="The plain network was asked only to copy, and copies the damage too. To fill a "
            "gap, the denoising one had to learn which pixels go together.",
            progress=(plain.progress + denoising.progress) / 2,
        )


def _filters(title: str, autoencoder: Autoencoder) -> Figure:
    weights = autoencoder.network.matrices(autoencoder.w)[0][:9, 1:]
    top = 0.8 * float(np.abs(weights).max())
    return images(title, as_images(weights), "signed", (-top, top), name="w", ends=("−", "+"))


def reproduce(damage: float, corruption: float, hidden: int, seed: int) -> dict[str, float]:
    training, test = pixels(True)
    errors = {}
    for name, share in {"plain": 0.0, "denoising": corruption}.items():
        *_, autoencoder = train(training, hidden, share, seed)
        errors[name] = autoencoder.error(test[:TESTED], damage, seed)
    return errors


def script(s: Autoencoders) -> partial[Any]:
    return partial(reproduce, s.damage, s.corruption, s.hidden, s.seed)


VIEW = View(
    name="autoencoders",
    title="Autoencoders",
    settings=Autoencoders,
    scene=scene,
    script=script,
    main=("damage", "corruption", "hidden"),
    presets=(
        Preset(
            "Clean digits",
            "With nothing erased the plain network wins. The denoising one expects gaps, and adds ink "
            "that was never missing.",
            Autoencoders(damage=0),
        ),
        Preset(
            "Failure: a perfect copy",
            "With as many hidden units as pixels, the plain network can pass the image straight through. "
            "Its error on clean digits is tiny, and it repairs next to nothing.",
            Autoencoders(hidden=64, damage=0.4),
        ),
    ),
)
