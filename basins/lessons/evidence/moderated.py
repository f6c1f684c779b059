"""The most probable network's output, beside its average over the posterior (Fig. 5.23)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.special import expit

from basins.caching import cached
from basins.figures import Axis, Mark, band, chart, line, points, rule
from basins.lesson import Action, Gesture, Preset, View
from basins.lessons.evidence.classes import (
    REACH,
    Classes,
    Labelled,
    chosen,
    classifier_rounds,
    data,
)
from basins.lessons.evidence.held_out import average
from basins.scene import Figure, Readout, Scene
from basins.settings import slider
from engine.arrays import Array
from engine.feedforward import Bernoulli
from engine.feedforward.evidence import BayesianFit
from engine.feedforward.moderation import UncertainActivation, uncertain_activation
from engine.gaussian import log_density

PROBE_HELP = "Where the output is examined, in standard deviations from the mean."
A = np.linspace(-12, 12, 241)


@dataclass(frozen=True)
class Moderated(Classes):
    across: float = slider("Probe x₁", -2.6, -REACH, REACH, PROBE_HELP, step=0.05)
    up: float = slider("Probe x₂", -2.3, -REACH, REACH, PROBE_HELP, step=0.05)


@cached
def _maps(labelled: Labelled, result: BayesianFit) -> tuple[list[Mark], list[Mark], float, float]:
    """The marks of both maps, and both held-out errors (5.21) a point."""
    plane, held = (
        uncertain_activation(result.error.network, result.posterior, x)
        for x in (labelled.plane, labelled.held_x)
    )
    plain, moderated = (
        average(Bernoulli().error(a[None], labelled.held_t[None]))
        for a in (held.mean, held.kappa * held.mean)
    )
    return _map(labelled, plane.plug_in), _map(labelled, plane.moderated), plain, moderated


def _map(labelled: Labelled, output: Array) -> list[Mark]:
    return [
        labelled.shading(output),
        *labelled.marks(6),
        labelled.level(output, [0.1, 0.3, 0.7, 0.9], "", "ink/0.7", 1.5),
        labelled.level(output, 0.5, "p = ½", "ink", 3.5),
    ]


def scene(settings: Moderated) -> Iterator[Scene]:
    labelled, where = data(settings), [[settings.across, settings.up]]
    across, up = labelled.axes
    probe = points(settings.across, settings.up, "", "focus", size=18, outline="ink")
    for result, done in chosen(labelled, settings.hidden, settings.seed):
        plain_map, moderated_map, plain_error, error = _maps(labelled, result)
        here = uncertain_activation(result.error.network, result.posterior, where)
        yield Scene(
            figures={
                "plain": chart("Most probable", across, up, [*plain_map, probe]),
                "moderated": chart("Moderated", across, up, [*moderated_map, probe]),
                "probe": _at_the_probe(here),
            },
            columns=(1, 1, 0.9),
            readouts={
                "plug_in": Readout("Most probable", here.plug_in[0], 3, colour="extra"),
                "moderated": Readout("Moderated", here.moderated[0], 3, colour="fit"),
                "integrated": Readout("Exact integral", here.integrated[0], 3, colour="truth"),
                "plain_error": Readout("Held-out NLL", plain_error, 3),
                "error": Readout("when moderated", error, 3),
                "a": Readout("Activation", here.mean[0], shown=False),
                "variance": Readout("Its variance", here.variance[0], shown=False),
                "kappa": Readout("κ", here.kappa[0], shown=False),
            },
            message=(
                f"At the probe a = {here.mean[0]:.1f} ± {here.variance[0] ** 0.5:.1f}, and averaging over that "
                "doubt pulls the output towards ½. The contours 0.1, 0.3, 0.7 and 0.9 spread out; the thick one, "
                "at ½, cannot move."
            ).replace("-", "−"),
            data=labelled.own,
            progress=done if done < 1 else None,
        )


def _at_the_probe(here: UncertainActivation) -> Figure:
    mean, std = here.mean[0], max(here.variance[0] ** 0.5, 0.05)
    height = np.exp(log_density(A, mean, std) - log_density(mean, mean, std))
    return chart(
        "At the probe",
        Axis("Output activation a", (A[0], A[-1])),
        Axis("Output", (-0.08, 1.08), ticks={0: "0", 0.5: "½", 1: "1"}),
        [
            band(A, 0 * A, height, "p(a), scaled", "focus/0.4"),
            line(A, expit(A), "σ(a)", "ink"),
            rule("Exact", "truth", y=here.integrated[0]),
            points(mean, here.plug_in, "Most probable", "extra", size=14, symbol="diamond"),
            points(mean, here.moderated, "Moderated", "fit", size=14),
        ],
    )


def reproduce(
    x: Array, t: Array, hidden: int, seed: int, probe: tuple[float, float]
) -> dict[str, float]:
    *_, last = classifier_rounds(x, t, hidden, seed)
    here = uncertain_activation(last.error.network, last.posterior, [probe])
    return {name: getattr(here, name)[0] for name in ("plug_in", "moderated", "integrated")}


def script(settings: Moderated) -> partial[dict[str, float]]:
    labelled, probe = data(settings), (settings.across, settings.up)
    return partial(reproduce, labelled.x, labelled.t, settings.hidden, settings.seed, probe)


def _move_probe(settings: Moderated, gesture: Gesture) -> Moderated:
    across, up = gesture.end.clip(-REACH, REACH).round(2).tolist()
    return replace(settings, across=across, up=up)


VIEW = View(
    name="moderated",
    title="Moderation",
    settings=Moderated,
    scene=scene,
    main=("across", "up", "size", "problem"),
    gestures={"plain": Action("Drag the probe", _move_probe), "moderated": Action("", _move_probe)},
    script=script,
    presets=(
        Preset(
            "Fig. 5.23",
            "Among the points the two maps nearly agree. Away from them the moderated contours fan out, "
            "and the output retreats towards ½.",
            Moderated(),
        ),
        Preset(
            "Failure: no better on new points",
            "Compare the two held-out NLLs. New points fall where the old ones did, and the network was not "
            "overconfident there. On most seeds moderation loses a little.",
            Moderated(problem="ripley", size=250, across=0, up=1),
        ),
    ),
)
