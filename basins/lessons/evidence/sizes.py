"""The evidence for each number of hidden units, beside the held-out error."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from basins.caching import resumable
from basins.figures import Axis, Mark, chart, line, points, rule, span
from basins.lesson import Action, Gesture, Preset, View
from basins.lessons.evidence.held_out import rms_error
from basins.lessons.evidence.regression import Curve, Sinusoid, data, fit_chart
from basins.scene import Readout, Scene
from basins.settings import count, slider
from engine.arrays import Array
from engine.feedforward import Gaussian, Network
from engine.feedforward.evidence import BayesianFit, evidence_fit, log_equivalent_modes
from engine.randomness import random

LARGEST = 12
SIZES = np.arange(1, LARGEST + 1)
SIZE_AXIS = Axis("Hidden units M", (0.5, LARGEST + 0.5), ticks={m: str(m) for m in range(1, 13)})


@dataclass(frozen=True)
class Sizes(Sinusoid):
    share: float = slider(
        "Share of ln(M! 2ᴹ) added", 1, 0, 1, "At 1, every copy of the mode counts as distinct."
    )
    shown: int = count("Size on show", 3, 1, LARGEST, "Whose fit is drawn on the right.")
    starts: int = count("Starts for each size", 3, 1, 5, "The highest evidence of them is kept.")


def fit_of_size(x: Array, t: Array, hidden: int, start: int, seed: int) -> BayesianFit:
    network = Network.dense(1, hidden, 1)
    w = network.initial_weights(random(seed, f"start {start}"))
    return evidence_fit(network, Gaussian(50.0), x, t, w)


@resumable
def _survey(
    curve: Curve, starts: int, seed: int
) -> Iterator[tuple[Array, list[BayesianFit], float]]:
    """Rows of log evidence, held-out RMS error and γ for the best start so far; its fit; progress."""
    scores, best = np.full((3, LARGEST), np.nan), dict[int, BayesianFit]()
    for done in range(starts * LARGEST):
        start, index = divmod(done, LARGEST)
        result = fit_of_size(curve.x, curve.t, index + 1, start, seed)
        if not start or result.log_evidence > scores[0, index]:
            error = curve.scale * rms_error(result, curve.held_x, curve.held_t)
            scores[:, index] = result.log_evidence, error, result.gamma
            best[index] = result
        yield scores.copy(), list(best.values()), (done + 1) / (starts * LARGEST)


def scene(settings: Sizes) -> Iterator[Scene]:
    curve = data(settings)
    noise = np.nan if curve.own else settings.noise
    copies = np.array([log_equivalent_modes(hidden) for hidden in range(1, LARGEST + 1)])
    for scores, fits, progress in _survey(curve, settings.starts, settings.seed):
        one_mode, error, gamma = scores
        counted = one_mode + settings.share * copies
        shown = min(settings.shown, len(fits))
        picked = rule("", "focus/0.5", x=shown, width=10, dash="solid")
        winner, plain, held = (_best(each) for each in (counted, one_mode, -error))
        yield Scene(
            figures={
                "evidence": chart(
                    "Log evidence",
                    replace(SIZE_AXIS, title=""),
                    Axis("ln p(D | M)", span(one_mode, one_mode + copies)),
                    [
                        picked,
                        *_series(one_mode, plain, "One mode", "fit", "circle"),
                        *_series(counted, winner, "With its copies", "rival", "square"),
                    ],
                ),
                "held_out": chart(
                    "Error on held-out points",
                    SIZE_AXIS,
                    Axis("RMS", span(error, noise)),
                    [
                        picked,
                        rule("" if curve.own else "Noise", y=noise),
                        *_series(error, held, "Held out", "truth", "diamond"),
                    ],
                ),
                "fit": fit_chart(f"The fit with M = {shown}", curve, [fits[shown - 1]]),
            },
            layout="evidence fit / held_out fit",
            columns=(1.35, 1),
            rows=(1.25, 1),
            readouts={
                "plain": Readout("Best M, one mode", plain, 0, colour="fit"),
                "winner": Readout("Best M, with copies", winner, 0, colour="rival"),
                "held": Readout("Best M, held out", held, 0, colour="truth"),
                "log_evidence": Readout(f"One mode at M = {shown}", one_mode[shown - 1], 1),
                "copies": Readout("ln(M! 2ᴹ)", copies[shown - 1], 1),
                "gamma": Readout(f"γ, of {3 * shown + 1} weights", gamma[shown - 1], 1),
            },
            message=_message(one_mode, winner),
            data=curve.own,
            progress=progress if progress < 1 else None,
            results={
                "sizes": {
                    "hidden": SIZES,
                    "one_mode": one_mode,
                    "with_copies": counted,
                    "held_out_rms": error,
                    "gamma": gamma,
                }
            },
        )


def _best(scores: Array) -> float:
    """The size with the highest score, if any has one."""
    return np.nan if np.isnan(scores).all() else int(np.nanargmax(scores)) + 1


def _series(values: Array, best: float, name: str, colour: str, symbol: str) -> list[Mark]:
    return [
        points(SIZES, values, name, colour, symbol=symbol, size=10),
        line(SIZES, values, name, colour),
        points(best, np.interp(best, SIZES, values), "Best", symbol="circle-open", size=20),
    ]


def _message(one_mode: Array, winner: float) -> str:
    enough = int(np.argmax(one_mode > np.nanmax(one_mode) - 1)) + 1
    verdict = (
        f"The symmetry term moves the choice to M = {winner}, by counting swaps of units that do nothing."
        if winner > enough + 2
        else f"With this share of the symmetry term, M = {winner} wins."
    )
    return f"By M = {enough} one mode's log evidence is within 1 of its best. {verdict}"


def reproduce(x: Array, t: Array, hidden: int, starts: int, seed: int) -> dict[str, float]:
    fits = (fit_of_size(x, t, hidden, start, seed) for start in range(starts))
    best = max(fits, key=lambda each: each.log_evidence)
    copies = log_equivalent_modes(hidden)
    return {"log_evidence": best.log_evidence, "gamma": best.gamma, "copies": copies}


def script(settings: Sizes) -> partial[dict[str, float]]:
    curve = data(settings)
    return partial(reproduce, curve.x, curve.t, settings.shown, settings.starts, settings.seed)


def _pick(settings: Sizes, gesture: Gesture) -> Sizes:
    return replace(settings, shown=int(np.clip(round(gesture.end[0]), 1, LARGEST)))


VIEW = View(
    name="sizes",
    title="Size",
    settings=Sizes,
    scene=scene,
    main=("share", "shown"),
    gestures={"evidence": Action("Click a size", _pick), "held_out": Action("", _pick)},
    script=script,
    presets=(
        Preset(
            "Too small a network",
            "One unit cannot bend twice. The evidence knows it from the training points alone, and "
            "the held-out error agrees.",
            Sizes(shown=1, size=60),
        ),
        Preset(
            "Failure: the largest network wins",
            "α switches the spare units off, so twelve units fit much as three do. Swapping two idle "
            "units gives no new mode, yet M! 2ᴹ counts it as one. No Occam peak appears.",
            Sizes(shown=12),
        ),
    ),
)
