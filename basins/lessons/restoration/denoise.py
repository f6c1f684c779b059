"""De-noising by ICM, Gibbs sampling and annealing, beside the exact minimum (Fig. 8.30)."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from basins.caching import resumable
from basins.figures import Axis, chart, images, key, line, points, rule, span
from basins.frames import Frames
from basins.lesson import Action, Preset, View
from basins.lessons.restoration.canvas import as_layer, draw, essentials
from basins.lessons.restoration.methods import (
    METHODS,
    Stage,
    accuracy,
    final_energies,
    method_pictures,
    method_readouts,
    method_results,
    solve,
    stages,
    starting_temperature,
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
from basins.scene import Figure, Readout, Scene
from engine.spins import Spins
from engine.spins.image_field import denoising_field


@dataclass(frozen=True)
class Denoise(Noisy):
    hot: float = starting_temperature()


@resumable
def _stages(settings: Denoise) -> Iterator[Stage]:
    _, y = pictures(settings)
    model = denoising_field(y, settings.beta, settings.eta, settings.bias)
    return stages(model, first_guess(y), settings.sweeps, settings.hot, settings.seed)


def scene(settings: Denoise) -> Iterator[Scene]:
    clean, y = pictures(settings)
    before = float(np.mean(y == clean))
    for stage in _stages(essentials(settings)):
        yield Scene(
            figures={
                "clean": images("Clean x", clean, keys=[key("Ink, +1", "ink")]),
                "noisy": observed(y),
                **method_pictures(stage, y.shape, clean, settings.marked),
                "energy": _energy(stage, settings.sweeps, y.size),
            },
            layout="clean noisy cut energy / icm gibbs annealing energy",
            columns=(1, 1, 1, 1.3),
            rows=(1.09, 1),
            readouts={
                "before": Readout("Noisy pixels right", before, 1, percent=True),
                "matched": matched_readout(settings),
                **method_readouts(stage, clean),
            },
            message=_message(stage, clean, before),
            timeline=stage.timeline,
            progress=stage.progress,
            results={
                "pixels": method_results(stage, y.shape)
                | {"clean": clean.ravel(), "noisy": y.ravel()}
            },
        )


def _energy(stage: Stage, sweeps: int, pixels: int) -> Figure:
    marks = []
    for name, (label, colour, dash) in METHODS.items():
        course = stage.courses.get(name)
        across, up = (
            (course.sweeps, course.energies / pixels) if course else np.full((2, 1), np.nan)
        )
        if name == "cut":
            marks.append(rule(label, colour, y=up[0], width=3))
            continue
        # ICM stops early, and stays where it stopped.
        across, up = np.append(across, sweeps), np.append(up, up[-1])
        ticks: Any = stage.timeline.ticks if stage.timeline else None
        if ticks is None:
            marks += [
                line(across, up, label, colour, dash=dash),
                points(sweeps, up[-1], label, colour, size=11),
            ]
        else:
            up = np.interp(ticks, across, up)
            marks += [
                line(ticks, up, label, colour, dash=dash, upto=Frames(np.arange(len(up)))),
                points(Frames(ticks), Frames(up), label, colour, size=11),
            ]
    limits = span(*(each.energies / pixels for each in stage.runs.values()))
    return chart(
        "Energy for each pixel",
        Axis("Sweep", (-0.02 * sweeps, 1.04 * sweeps), follow=True),
        Axis("E / pixels", limits, follow=True),
        marks,
    )


def _message(stage: Stage, clean: Spins, before: float) -> str:
    if "cut" not in stage.runs:
        return "The methods fill in one at a time. The graph cut comes last."
    icm, annealing, lowest = (stage.runs[name].energies[-1] for name in ("icm", "annealing", "cut"))
    right = accuracy(stage.runs["cut"].final, clean)
    verdict = "up from" if right > before else "no gain on"
    return (
        f"The picture of lowest energy has {right:.1%} of its pixels right, {verdict} "
        f"{before:.1%}. Greedy ICM stops {abs(icm - lowest):.0f} above that energy, and annealing "
        f"{abs(annealing - lowest):.0f} above it."
    )


def reproduce(
    y: Spins, beta: float, eta: float, bias: float, sweeps: int, hot: float, seed: int
) -> dict[str, float]:
    model = denoising_field(y, beta, eta, bias)
    return final_energies(solve(model, first_guess(y), sweeps, hot, seed))


def script(settings: Denoise) -> partial[dict[str, float]]:
    names = ("beta", "eta", "bias", "sweeps", "hot", "seed")
    return partial(reproduce, pictures(settings)[1], *(getattr(settings, name) for name in names))


def _torn_strips() -> bytes:
    row, column = np.indices((64, 64))
    return as_layer(2 * ((row + column // 3) % 16 < 2))


VIEW = View(
    name="denoise",
    title="De-noising",
    settings=Denoise,
    scene=scene,
    main=("noise", "beta", "eta", "subject"),
    gestures={"clean": Action("Draw; Shift erases", draw), "noisy": DAMAGE},
    buttons=BUTTONS,
    after=AFTER,
    script=script,
    presets=(
        Preset(
            "Fig. 8.30",
            "The book's numbers: 10% noise, β = 1, η = 2.1 and h = 0. ICM gets about 96% of the pixels right "
            "and the graph cut 98–99%. Pairs of wrong pixels hold each other in place, and trap ICM.",
            Denoise(side="128"),
        ),
        Preset(
            "η matched to the noise",
            "The book's η = 2.1 would suit 1.5% noise. The value for 10% is 1.1, and with it even ICM gets "
            "about 99% right. A better model has done as much as a better optimiser.",
            Denoise(side="128", eta=1.1),
        ),
        Preset(
            "Heavy noise",
            "Three pixels in ten are flipped. ICM freezes the first blotches that it finds. Annealing melts "
            "them, and comes close to the cut.",
            Denoise(subject="flower", side="128", noise=0.3, eta=0.42, beta=0.8),
        ),
        Preset(
            "Torn strips",
            "Grey pixels are missing, so they have no data term. Their neighbours fill them in, by the "
            "shortest boundary that joins the two sides.",
            Denoise(subject="flower", noise=0.05, eta=1.47, brush="tear", damage=_torn_strips()),
        ),
        Preset(
            "Failure: thin lines",
            "The prior charges for every step of boundary, and a thin line is all boundary. The exact minimum "
            "wipes out the word, and still scores over 90%. The fault lies in the model, not the optimiser.",
            Denoise(subject="thin_letters", eta=1.1, marked=False),
        ),
        Preset(
            "Failure: the optimum is blank",
            "With so strong a coupling, the lowest energy belongs to an empty page. ICM gets stuck long before "
            "it reaches that minimum, and so gives the better picture.",
            Denoise(beta=3, eta=0.5, marked=False),
        ),
    ),
)
