"""The re-estimation of α and β, half a round at a time."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from basins.figures import Axis, bars, chart, line, points, rule
from basins.frames import Frames
from basins.lesson import Preset, View
from basins.lessons.evidence.regression import (
    Reestimation,
    collapsed,
    data,
    fit_chart,
    reference_beta,
    rounds_of,
    script,
)
from basins.scene import Figure, Readout, Scene, Timeline
from engine.arrays import Array
from engine.feedforward.evidence import BayesianFit

FLOOR, CEILING = 1e-4, 1e6


@dataclass(frozen=True)
class Loop(Reestimation):
    pass


def scene(settings: Loop) -> Scene:
    fits, curve = rounds_of(settings), data(settings)
    # Even steps fit the weights. Odd ones keep that fit, and take the next round's α and β.
    steps = np.arange(2 * len(fits) - 1)
    fitted, estimated = steps // 2, (steps + 1) // 2
    alpha, beta = np.array([(each.alpha[0], each.noise.beta) for each in fits])[estimated].T
    gamma, evidence = np.array([(each.gamma, each.log_evidence) for each in fits])[fitted].T
    eigenvalues = np.array([each.eigenvalues for each in fits])[fitted]
    reference = reference_beta(settings, fits[-1])
    return Scene(
        figures={
            "fit": fit_chart("The most probable network", curve, fits, fitted),
            "spectrum": _spectrum(eigenvalues, alpha),
            "history": _history(alpha, beta, gamma, reference),
        },
        layout="fit spectrum / fit history",
        readouts={
            "alpha_now": Readout("Prior α", Frames(alpha), colour="rival"),
            "beta_now": Readout("Noise β", Frames(beta), colour="extra"),
            "true_beta": Readout(*reference, colour="truth"),
            "noise_now": Readout("Noise std dev.", Frames(curve.scale * beta**-0.5)),
            "gamma": Readout(f"γ, of {len(fits[0].w)} weights", Frames(gamma), 1, colour="fit"),
            "log_evidence": Readout("Log evidence", Frames(evidence), decimals=1),
        },
        message=Frames(_narration(fits, curve.scale)),
        data=curve.own,
        timeline=Timeline("Step", steps + 1, seconds=0.8 * len(steps)),
        results={"steps": {"alpha": alpha, "beta": beta, "gamma": gamma, "log_evidence": evidence}},
    )


def _spectrum(eigenvalues: Array, alpha: Array) -> Figure:
    direction = np.arange(1, eigenvalues.shape[1] + 1)
    above = eigenvalues > alpha[:, None]
    marks = [
        bars(
            direction,
            Frames(np.where(chosen, eigenvalues.clip(FLOOR), FLOOR)),
            name,
            colour,
            base=FLOOR,
        )
        for chosen, name, colour in (
            (above, "Set by the data", "fit"),
            (~above, "Left to the prior", "muted/0.5"),
        )
    ]
    return chart(
        "Eigenvalues of βH",
        Axis("Direction in weight space", (0.3, len(direction) + 0.7), follow=True),
        Axis("λ", (FLOOR, CEILING), log=True),
        [*marks, rule("α", "rival", y=Frames(alpha), width=3.5)],
    )


def _history(alpha: Array, beta: Array, gamma: Array, reference: tuple[str, float]) -> Figure:
    step = np.arange(1, len(alpha) + 1)
    marks = [rule(reference[0], "truth", y=reference[1])]
    for values, name, colour, dash in (
        (alpha, "α", "rival", "dash"),
        (beta, "β", "extra", "solid"),
        (gamma.clip(FLOOR), "γ", "fit", "dot"),
    ):
        marks += [
            line(step, values, name, colour, dash=dash, upto=Frames(step - 1)),
            points(Frames(step, glide=True), Frames(values, glide=True), name, colour, size=11),
        ]
    across = Axis("Step", (0.5, len(step) + 0.5), follow=True)
    return chart("The estimates", across, Axis("Value", (5e-4, 2e4), log=True), marks)


def _narration(fits: list[BayesianFit], scale: float) -> list[str]:
    told = []
    for number, (now, following) in enumerate(pairwise(fits), start=1):
        told += [
            f"Round {number}: fit the weights with α and β held still. The eigenvalues that stand "
            f"above α are the directions that the data determine: γ = {now.gamma:.1f}.",
            f"Round {number}: hold the weights still. α = γ / ‖w‖² = {now.gamma:.1f} / {now.w @ now.w:.3g} "
            f"gives {following.alpha[0]:.3g}, and the residuals, shared among N − γ = "
            f"{now.error.t.size - now.gamma:.1f} points, give β = {following.noise.beta:.3g}.",
        ]
    first, last = fits[0], fits[-1]
    if collapsed(last):
        return [
            *told,
            "α has climbed above every eigenvalue. The fit is flat, and all is called noise.",
        ]
    return [
        *told,
        f"With no held-out points, the loop took the noise from {scale * first.noise.beta**-0.5:.3g} to "
        f"{scale * last.noise.beta**-0.5:.3g}, and uses {last.gamma:.1f} of the {len(last.w)} weights. "
        "Press Play to see each step.",
    ]


VIEW = View(
    name="loop",
    title="The loop",
    settings=Loop,
    scene=scene,
    main=("alpha", "beta", "noise", "size", "hidden"),
    script=script,
    presets=(
        Preset(
            "From too stiff a start",
            "The first fit is nearly straight. Its few weights are large for such a prior, so α falls, "
            "and the loop reaches the same answer as it does from an overconfident start.",
            Loop(alpha=3, beta=5),
        ),
        Preset(
            "Twice the network",
            "Twelve hidden units have 37 weights, but γ stays near 7. The new directions have "
            "eigenvalues far below α, and the prior keeps them.",
            Loop(hidden=12),
        ),
        Preset(
            "Failure: everything is noise",
            "A strong prior flattens the first fit. Tiny weights call for a larger α, which makes them "
            "tinier still. The loop settles with γ = 0, on far lower evidence. Start with a weak prior.",
            Loop(alpha=100, beta=2),
        ),
    ),
)
