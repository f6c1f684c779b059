"""How probable each pixel is under the posterior, and whether those probabilities come true."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from basins.caching import resumable
from basins.figures import Axis, chart, images, line, points
from basins.frames import Frames, keyframes
from basins.lesson import Preset, View
from basins.lessons.restoration.canvas import essentials
from basins.lessons.restoration.methods import (
    AT_ONCE,
    PENDING,
    REPLAY_CELLS,
    accuracy,
    gibbs,
    result_picture,
)
from basins.lessons.restoration.noisy import (
    AFTER,
    BUTTONS,
    DAMAGE,
    Noisy,
    first_guess,
    matched_readout,
    observed,
    pictures,
)
from basins.scene import Figure, Readout, Scene, Timeline
from engine.arrays import Array, Integers
from engine.spins import SpinModel, Spins
from engine.spins.graph_cut import graph_cut
from engine.spins.image_field import calibration, denoising_field, running_marginals

FEWEST_PIXELS = 8  # in a group, for its share of ink to be worth drawing


@dataclass(frozen=True)
class Marginals(Noisy):
    pass


def estimates(model: SpinModel, samples: Spins) -> Iterator[Array]:
    """The first fifth of the samples still remember the start, and are left out."""
    return running_marginals(model, samples, settle=len(samples) // 5)


def marginal_picture(marginals: Any, title: str = "Posterior marginals") -> Figure:
    scale = ("panel", "rival", "ink")
    return images(title, marginals, scale, (0, 1), name="p(ink)")


@dataclass(frozen=True, eq=False)
class Sampled:
    sweeps: Integers
    samples: Spins  # one for each of those sweeps
    marginals: Array
    cut: Spins | None


@resumable
def _sampled(settings: Marginals) -> Iterator[Sampled]:
    _, y = pictures(settings)
    model = denoising_field(y, settings.beta, settings.eta, settings.bias)
    samples = gibbs(model, first_guess(y), settings.sweeps, settings.seed).states
    kept = keyframes(settings.sweeps, max(20, REPLAY_CELLS // y.size))
    marginals = np.array([each for k, each in enumerate(estimates(model, samples)) if k in kept])
    if y.size > AT_ONCE:
        yield Sampled(kept, samples[kept], marginals, None)
    yield Sampled(kept, samples[kept], marginals, graph_cut(model))


def scene(settings: Marginals) -> Iterator[Scene]:
    for sampled in _sampled(essentials(settings)):
        yield _scene(settings, sampled, replay=False)
    yield _scene(settings, sampled, replay=True)


def _scene(settings: Marginals, sampled: Sampled, *, replay: bool) -> Scene:
    clean, y = pictures(settings)
    rows = slice(None) if replay else slice(-1, None)
    marginals = sampled.marginals[rows]

    def moving(values: Any, *, glide: bool = False) -> Any:
        return Frames(values, glide) if replay else values[-1]

    decided = np.where(marginals > 0.5, 1, -1).astype(np.int8)
    expected, right = np.maximum(marginals, 1 - marginals).mean(axis=1), accuracy(decided, clean)
    claimed, found, counts = np.array([calibration(each, clean) for each in marginals]).swapaxes(
        0, 1
    )
    found[counts < FEWEST_PIXELS] = np.nan
    judged = y.shape, clean, settings.marked
    cut_right = PENDING if sampled.cut is None else float(accuracy(sampled.cut, clean))
    return Scene(
        figures={
            "marginals": marginal_picture(moving(marginals.reshape(-1, *y.shape), glide=True)),
            "noisy": observed(y),
            "cut": result_picture("Graph cut", sampled.cut, *judged, keyed=True),
            "sample": result_picture(
                "One sample", moving(sampled.samples[rows]), *judged, keyed=True
            ),
            "decided": result_picture("p > ½", moving(decided), *judged, keyed=True),
            "calibration": chart(
                "Does p come true?",
                Axis("Marginal p(ink)", (-0.05, 1.05)),
                Axis("Share that is ink", (-0.05, 1.05)),
                [
                    line([0, 1], [0, 1], "Honest", "truth", dash="dash"),
                    points(moving(claimed), moving(found), "Pixels", "fit", size=13),
                ],
            ),
        },
        layout="marginals noisy sample calibration / marginals cut decided calibration",
        columns=(1.6, 1, 1, 1.15),
        readouts={
            "expected": Readout("Expected right", moving(expected), 1, percent=True),
            "right": Readout("Really right", moving(right), 1, percent=True, colour="fit"),
            "cut_right": Readout("Graph cut right", cut_right, 1, percent=True, colour="truth"),
            "matched": matched_readout(settings),
        },
        message=(
            "Averaging the Gibbs samples shows where the posterior is unsure. Choosing each pixel's likelier "
            f"value, the model expects to get {expected[-1]:.1%} right, and really gets {right[-1]:.1%}."
        ),
        timeline=Timeline("Sweep", sampled.sweeps) if replay else None,
        results={"pixels": {"noisy": y.ravel(), "marginal": marginals[-1]}},
    )


def reproduce(
    y: Spins, beta: float, eta: float, bias: float, sweeps: int, seed: int
) -> dict[str, float]:
    model = denoising_field(y, beta, eta, bias)
    *_, marginals = estimates(model, gibbs(model, first_guess(y), sweeps, seed).states)
    return {"expected": np.maximum(marginals, 1 - marginals).mean()}


def script(settings: Marginals) -> partial[dict[str, float]]:
    names = ("beta", "eta", "bias", "sweeps", "seed")
    return partial(reproduce, pictures(settings)[1], *(getattr(settings, name) for name in names))


VIEW = View(
    name="marginals",
    title="How sure?",
    settings=Marginals,
    scene=scene,
    main=("noise", "beta", "eta", "subject"),
    gestures={"noisy": DAMAGE},
    buttons=BUTTONS,
    after=AFTER,
    script=script,
    presets=(
        Preset(
            "Doubt lives on the edges",
            "Inside a petal the neighbours all agree, and outvote any noise. Along its outline they are "
            "split, and the samples keep changing their minds.",
            Marginals(subject="flower", noise=0.2, beta=0.7, eta=0.69),
        ),
        Preset(
            "When the model is right",
            "This picture is a draw from the prior, and η matches the noise, so the probabilities come true. "
            "Choosing pixel by pixel now beats the graph cut, which maximises the chance of getting all of them.",
            Marginals(subject="prior_draw", noise=0.2, beta=0.4, eta=0.69, sweeps=100),
        ),
        Preset(
            "Failure: sure of the noise",
            "η = 2.1 claims that only 1.5% of pixels are flipped, when 25% are. The posterior believes the "
            "noise, and expects to be right far more often than it is.",
            Marginals(noise=0.25),
        ),
    ),
)
