"""Four Hessians side by side, with their error, spectrum and cost, as training proceeds."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from basins.caching import resumable
from basins.figures import Axis, chart, images, line, points, rule, span
from basins.frames import Frames, keyframes, lift
from basins.lesson import Preset, View
from basins.lessons.hessian.routes import ROUTES, Routes, four_hessians
from basins.lessons.hessian.training import REGENERATE, Trained, script_arguments, train, trained
from basins.scene import Figure, Readout, Scene, Timeline
from basins.settings import choice
from engine.arrays import Array, Integers
from engine.feedforward import hessian_costs
from engine.feedforward.generalisation import rms_error
from engine.feedforward.hessians import relative_error

ROUNDING = 1e-9  # an eigenvalue nearer to zero than this share of the largest has no sure sign
LINEAR_WITHIN = 2e-3  # the spectrum's axis is logarithmic beyond this, on both sides of zero
TICKS = {-100: "−100", -0.1: "−0.1", 0: "0", 0.1: "0.1", 100: "100"}


@dataclass(frozen=True)
class Compare(Routes):
    show: str = choice(
        "Show",
        "matrices",
        {"matrices": "Matrices", "misses": "Minus exact"},
        "Each approximation itself, or what it gets wrong.",
    )


@dataclass(frozen=True, eq=False)
class Survey:
    steps: Integers
    hessians: Array  # (steps, 4, W, W)

    @property
    def errors(self) -> Array:
        return np.array([[relative_error(h, four[0]) for h in four] for four in self.hessians])


@resumable
def surveying(fit: Trained, epsilon: float, differences: str) -> Iterator[tuple[float, Survey]]:
    """A few steps first, the last among them, and then every step."""

    def at(step: int) -> Array:
        return four_hessians(fit.error, fit.history[step], epsilon, differences)

    steps = np.arange(len(fit.history))
    few = keyframes(steps[-1], 5 if differences == "gradient" else 2, slow_start=True)
    draft = Survey(few, np.array([at(step) for step in few]))
    every = []
    for step in range(len(steps)):
        if step % 8 == 0:
            yield step / len(steps), draft
        every.append(at(step))
    yield 1.0, Survey(steps, np.array(every))


def scene(settings: Compare) -> Iterator[Scene]:
    fit = trained(settings)
    for progress, survey in surveying(fit, settings.epsilon, settings.differences):
        yield _scene(settings, fit, survey, progress)


def _scene(settings: Compare, fit: Trained, survey: Survey, progress: float) -> Scene:
    replay = progress == 1

    def moving(values: Any, *, glide: bool = True) -> Any:
        return Frames(values, glide=glide) if replay else values[-1]

    first = 0 if replay else -1
    hessians, errors = survey.hessians[first:], survey.errors
    spectra = np.linalg.eigvalsh(hessians)[..., ::-1]
    exact = spectra[:, 0]
    negative = (exact < -ROUNDING * np.abs(exact).max(axis=-1, keepdims=True)).sum(axis=-1)
    misses = fit.given.scale * rms_error(fit.error.network, fit.history, fit.given.x, fit.given.t)
    readouts = {
        route.name: Readout(
            f"{route.title}: error", moving(errors[:, index], glide=False), colour=route.colour
        )
        for index, route in enumerate(ROUTES)
        if index
    }
    messages = [_message(*now) for now in zip(errors[first:], negative, strict=True)]
    return Scene(
        figures={
            "matrices": _matrices(settings, fit, moving(_shades(hessians, settings.show))),
            "errors": _errors(survey.steps, errors, moving(survey.steps.astype(float))),
            "spectra": _spectra(moving(_squeezed(spectra)), fit.error.network.size),
        },
        layout="matrices matrices / errors spectra",
        rows=(1.1, 1),
        readouts=readouts
        | {
            "negative": Readout(
                "Exact: eigenvalues < 0", moving(negative, glide=False), colour="truth"
            ),
            "rms": Readout("RMS residual", moving(misses, glide=False)),
        },
        message=moving(messages, glide=False),
        timeline=Timeline("Training step", survey.steps, seconds=9) if replay else None,
        progress=progress,
        data=fit.given.own,
        results={"hessians": {r.name: h for r, h in zip(ROUTES, hessians[-1], strict=True)}},
    )


def _shades(hessians: Array, show: str) -> Array:
    """Signed square roots, as shares of the largest exact entry, so that small entries show."""
    exact = hessians[:, :1]
    shown = hessians.copy()
    if show == "misses":
        shown[:, 1:] -= exact
    return np.sign(shown) * np.sqrt(np.abs(shown) / np.abs(exact).max(axis=(2, 3), keepdims=True))


def _matrices(settings: Compare, fit: Trained, shades: Array | Frames) -> Figure:
    network, size = fit.error.network, len(fit.error.x)
    by_gradient = settings.differences == "gradient"
    costs = (
        hessian_costs.block_cost,
        hessian_costs.diagonal_cost,
        hessian_costs.outer_product_cost,
        hessian_costs.difference_cost if by_gradient else hessian_costs.four_point_cost,
    )
    return images(
        "The Hessian, and what each approximation gets wrong"
        if settings.show == "misses"
        else f"The Hessian of {network.size} weights: first layer, then second",
        shades,
        "signed",
        captions=[
            f"{route.title}\n{cost(network, size):,} multiplications"
            for route, cost in zip(ROUTES, costs, strict=True)
        ],
        name="Entry, square-root scale",
        ends=("−", "+"),
        columns=4,
        dividers=(network.spans[1].start,),
    )


def _errors(steps: Integers, errors: Array, now: float | Frames) -> Figure:
    shown = np.maximum(errors, 1e-16)
    marks = [
        line(steps, shown[:, index], route.title, route.colour, dash=route.dash)
        for index, route in enumerate(ROUTES)
        if index
    ]
    return chart(
        "Distance from exact",
        Axis("Training step", (0, max(1, steps[-1]))),
        Axis("Relative error", span(shown[:, 1:], [1e-4, 1], log=True), log=True),
        [*marks, rule(colour="focus", x=now, dash="solid")],
    )


def _squeezed(eigenvalues: Any) -> Array:
    return np.arcsinh(eigenvalues / LINEAR_WITHIN)


def _spectra(heights: Array | Frames, size: int) -> Figure:
    rank = np.arange(1, size + 1)
    exact, *others = (lift(lambda h, i=index: h[..., i, :], heights) for index in range(4))
    marks = [
        line(rank, height, route.title, route.colour, dash=route.dash)
        for route, height in zip(ROUTES[1:], others, strict=True)
    ]
    ticks = {float(_squeezed(value)): text for value, text in TICKS.items()}
    return chart(
        "Spectrum",
        Axis("Eigenvalues, largest first", (0.5, size + 0.5)),
        Axis("Eigenvalue", (float(_squeezed(-300)), float(_squeezed(1000))), ticks=ticks),
        [rule(y=0, width=1, dash="solid"), *marks, points(rank, exact, "Exact", "truth", size=10)],
    )


def _message(errors: Array, negative: int) -> str:
    _, diagonal, outer, differences = errors
    if differences > 0.01:
        return (
            "Finite differences have failed here. A large ε feels the third and higher derivatives, "
            "and a tiny one subtracts numbers that agree in nearly every digit."
        )
    if outer > 0.05:
        return (
            f"The outer product leaves out the residuals' term, which here makes it {outer:.0%} off. "
            f"The exact Hessian has {negative} negative eigenvalues; the outer product never has any."
        )
    return (
        f"Near a good fit the outer product is only {outer:.1%} off. The diagonal is {diagonal:.0%} "
        "off, because the weights act together. Press play to see how it began."
    )


def reproduce(epsilon: float, differences: str, **training: Any) -> dict[str, float]:
    error, history = train(**training)
    exact, *others = four_hessians(error, history[-1], epsilon, differences)
    names = ("diagonal", "outer", "differences")
    return {name: relative_error(h, exact) for name, h in zip(names, others, strict=True)}


def _script(settings: Compare) -> partial[dict[str, float]]:
    return partial(reproduce, **script_arguments(settings, "epsilon", "differences"))


VIEW = View(
    name="compare",
    title="Four Hessians",
    settings=Compare,
    scene=scene,
    main=("decay", "hidden", "epsilon", "differences", "show"),
    after=REGENERATE,
    script=_script,
    presets=(
        Preset(
            "What each one misses",
            "The diagonal misses everything off the diagonal. The outer product misses only entries "
            "between weights of the same hidden unit, and those fade as training proceeds: press play.",
            Compare(show="misses"),
        ),
        Preset(
            "Failure: a poor fit",
            "Strong decay keeps the fit from the data. The residuals stay large and follow a pattern, "
            "so the term that the outer product drops never averages away.",
            Compare(decay=2, show="misses"),
        ),
        Preset(
            "Failure: ε too small",
            "(5.90) divides by ε². At ε = 10⁻⁹ that magnifies the last digit of E beyond H itself, and "
            "the fourth matrix is swamped by rounding. (5.91) divides by ε once, and copes: switch to it.",
            Compare(epsilon=1e-9, differences="error"),
        ),
    ),
)
