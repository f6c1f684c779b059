"""A classifier whose α the evidence chose, beside one whose α is set by hand (Fig. 5.22)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from basins.caching import resumable
from basins.figures import Axis, Mark, chart, line, points, rule, span
from basins.lesson import Action, Gesture, Preset, View
from basins.lessons.evidence.classes import Classes, Labelled, chosen, classifier_rounds, data
from basins.lessons.evidence.held_out import error_rate
from basins.scene import Readout, Scene
from basins.settings import slider
from engine.arrays import Array
from engine.feedforward import Bernoulli, DataError, Network, predict
from engine.feedforward.evidence import BayesianFit, fit
from engine.randomness import random

LOWEST, HIGHEST = 1e-3, 100.0
ALPHAS = np.geomspace(LOWEST, HIGHEST, 26)
ALPHA_AXIS = Axis("Prior precision α", (LOWEST / 1.5, HIGHEST * 1.5), log=True)


@dataclass(frozen=True)
class Classifier(Classes):
    alpha: float = slider(
        "α by hand", LOWEST, LOWEST, HIGHEST, "The prior precision of the rival network.", log=True
    )


def fit_by_hand(x: Array, t: Array, hidden: int, alpha: float, seed: int) -> BayesianFit:
    network = Network.dense(2, hidden, 1)
    start = network.initial_weights(random(seed, "start"))
    return fit(DataError(network, Bernoulli(), x, t), alpha, start, steps=50)


@resumable
def _study(
    labelled: Labelled, hidden: int, seed: int
) -> Iterator[tuple[BayesianFit, Array, float]]:
    """The evidence's classifier, then rows of log evidence and held-out error over `ALPHAS`."""
    scores = np.full((2, len(ALPHAS)), np.nan)
    for best, done in chosen(labelled, hidden, seed):
        yield best, scores.copy(), done / 4
    for index, alpha in enumerate(ALPHAS):
        result = fit_by_hand(labelled.x, labelled.t, hidden, alpha, seed)
        scores[:, index] = result.log_evidence, error_rate(result, labelled.held_x, labelled.held_t)
        yield best, scores.copy(), (1 + 3 * (index + 1) / len(ALPHAS)) / 4


def scene(settings: Classifier) -> Iterator[Scene]:
    labelled = data(settings)
    rival = fit_by_hand(labelled.x, labelled.t, settings.hidden, settings.alpha, settings.seed)
    rival_error = error_rate(rival, labelled.held_x, labelled.held_t)
    fixed = [
        *labelled.marks(7),
        *labelled.optimal,
        _boundary(labelled, rival, "By hand", "extra", 2.5),
    ]
    for best, (evidence, errors), progress in _study(labelled, settings.hidden, settings.seed):
        error, alpha = error_rate(best, labelled.held_x, labelled.held_t), best.alpha[0]

        def both(by_hand: float, by_evidence: float, alpha: float = alpha) -> list[Mark]:
            return [
                points(settings.alpha, by_hand, "By hand", "extra", size=16, symbol="diamond"),
                points(alpha, by_evidence, "By the evidence", size=18, symbol="star"),
            ]

        yield Scene(
            figures={
                "plane": chart(
                    "Decision boundaries",
                    labelled.axes[0],
                    labelled.axes[1],
                    [*fixed, _boundary(labelled, best, "By the evidence", "ink", 4)],
                ),
                "evidence": chart(
                    "Log evidence",
                    replace(ALPHA_AXIS, title=""),
                    Axis("ln p(D | α)", span(evidence, best.log_evidence, pad=0.12)),
                    [
                        line(ALPHAS, evidence, "", "muted"),
                        *both(rival.log_evidence, best.log_evidence),
                    ],
                ),
                "held_out": chart(
                    "Errors on held-out points",
                    ALPHA_AXIS,
                    Axis("Per cent", span(100 * errors, 100 * labelled.least_error, 100 * error)),
                    [
                        rule("Optimal", "truth", y=100 * labelled.least_error),
                        line(ALPHAS, 100 * errors, "", "muted"),
                        *both(100 * rival_error, 100 * error),
                    ],
                    legend=False,
                ),
            },
            layout="plane evidence / plane held_out",
            columns=(1.35, 1),
            readouts={
                "chosen_alpha": Readout("The evidence's α", alpha),
                "gamma": Readout(f"γ, of {len(best.w)} weights", best.gamma, 1),
                "error": Readout("Its errors", error, 1, percent=True, colour="ink"),
                "hand_error": Readout("By hand", rival_error, 1, percent=True, colour="extra"),
                "least": Readout("Optimal", labelled.least_error, 1, percent=True, colour="truth"),
                "log_evidence": Readout("Log evidence", best.log_evidence, 1, shown=False),
            },
            message=_message(alpha, error, settings.alpha, rival_error),
            data=labelled.own,
            progress=progress if progress < 1 else None,
            results={
                "alphas": {"alpha": ALPHAS, "log_evidence": evidence, "held_out_error": errors}
            },
        )


def _boundary(
    labelled: Labelled, result: BayesianFit, name: str, colour: str, width: float
) -> Mark:
    a = predict(result.error.network, result.w, labelled.plane)
    return labelled.level(a, 0, name, colour, width)


def _message(alpha: float, error: float, hand_alpha: float, hand_error: float) -> str:
    choice = f"From the training points alone the evidence chose α = {alpha:.2g}"
    if np.isnan(error):
        return f"{choice}. No rows are held out to check it on."
    return (
        f"{choice}, which errs on {error:.1%} of the held-out points. "
        f"With α = {hand_alpha:g} the same network errs on {hand_error:.1%}."
    )


def reproduce(x: Array, t: Array, hidden: int, seed: int) -> dict[str, float]:
    *_, last = classifier_rounds(x, t, hidden, seed)
    return {"chosen_alpha": last.alpha[0], "gamma": last.gamma, "log_evidence": last.log_evidence}


def script(settings: Classifier) -> partial[dict[str, float]]:
    labelled = data(settings)
    return partial(reproduce, labelled.x, labelled.t, settings.hidden, settings.seed)


def _set_alpha(settings: Classifier, gesture: Gesture) -> Classifier:
    return replace(settings, alpha=float(f"{np.clip(gesture.end[0], LOWEST, HIGHEST):.3g}"))


VIEW = View(
    name="classifier",
    title="Classifier",
    settings=Classifier,
    scene=scene,
    main=("alpha", "problem"),
    gestures={"evidence": Action("Drag α", _set_alpha), "held_out": Action("", _set_alpha)},
    script=script,
    presets=(
        Preset(
            "Fig. 5.22",
            "With almost no prior, eight hidden units chase single points. The same network, with the α "
            "that the evidence chose, stays close to the optimal boundary.",
            Classifier(),
        ),
        Preset(
            "Ripley's problem",
            "Two clusters for each class, and 250 points. The evidence's α brings the error to within "
            "about one point in a hundred of the optimum.",
            Classifier(problem="ripley", size=250),
        ),
        Preset(
            "Failure: too strong a prior",
            "With α = 10 the tanh units stay in their linear range, and the boundary is nearly straight. "
            "The evidence has fallen and the held-out error has risen.",
            Classifier(alpha=10),
        ),
    ),
)
