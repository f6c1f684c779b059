"""A two-link arm: one place for the hand, two sets of joint angles."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from basins.caching import cached, resumable
from basins.figures import Axis, Mark, chart, heatmap, key, line, points, polygon
from basins.lesson import Action, Gesture, Preset, View
from basins.lessons.mixture_density.experiment import compare, least_squares, mixture_network
from basins.lessons.mixture_density.replay import Moment, replayed
from basins.scene import Figure, Readout, Scene
from basins.settings import Settings, choice, count, slider
from engine.arrays import Array
from engine.feedforward.density_fitting import DensityModel, PlainNetwork
from engine.inverse_problems import Arm
from engine.mixture import Mixture
from engine.objectives import grid
from engine.optimisers import Trajectory
from engine.randomness import random

ARM = Arm()
STEPS = 50
NOISE = 0.03  # radians
REACH, BEARING = (0.2, 1.8), (-60, 240)
ACROSS, UP = np.linspace(-1.8, 1.8, 109), np.linspace(-0.8, 1.8, 79)
BACKDROPS = {
    "solutions": "Number of solutions",
    "plain": "Least-squares miss",
    "mixture": "Mixture's miss",
}
IN_USE = 0.05  # the π below which a component's arm is not drawn


@dataclass(frozen=True)
class Reaching(Settings):
    reach: float = slider("Hand's distance", 1.1, *REACH, "From the shoulder.", step=0.01)
    bearing: float = slider("Hand's direction", 90, *BEARING, "In degrees, from the right.", step=1)
    components: int = count("Components K", 2, 1, 4, "The number of Gaussians in the mixture.")
    hidden: int = count("Hidden units", 12, 2, 16, "The number of tanh units, in both networks.")
    backdrop: str = choice("Backdrop", "solutions", BACKDROPS, "What shades the arm's range.")
    size: int = count("Poses", 400, 20, 800, "How many random poses are recorded.", log=True)
    alpha: float = slider(
        "Prior precision α", 1, 0.01, 100, "Larger α keeps π, μ and σ smoother.", log=True
    )


def scene(settings: Reaching) -> Iterator[Scene]:
    s = settings
    moments = _trained(s.size, s.components, s.hidden, s.alpha, s.seed)
    yield from replayed(moments, STEPS, partial(_draw, settings))


@cached
def poses(size: int, seed: int) -> tuple[Array, Array, Array, Array]:
    """The hand's places and the angles to train on, then those to hold out."""
    hands, angles = ARM.sample(size, NOISE, random(seed, "data"))
    return hands, angles, *ARM.sample(500, NOISE, random(seed, "held out"))


@resumable
def _trained(size: int, components: int, hidden: int, alpha: float, seed: int) -> Iterator[Moment]:
    hands, angles, _, _ = poses(size, seed)
    model = mixture_network(hands, angles, components, hidden, alpha, True, seed)
    plain = _least_squares(size, hidden, alpha, seed)
    return (Moment(model, run, *plain) for run in model.train(STEPS, every=5))


@cached
def _least_squares(
    size: int, hidden: int, alpha: float, seed: int
) -> tuple[PlainNetwork, Trajectory]:
    hands, angles, _, _ = poses(size, seed)
    return least_squares(hands, angles, hidden, alpha, STEPS, seed)


def compare_on_the_arm(
    size: int, components: int, hidden: int, alpha: float, seed: int
) -> dict[str, float]:
    return compare(*poses(size, seed), components, hidden, alpha, True, STEPS, seed)


def _draw(settings: Reaching, moment: Moment) -> Scene:
    heading = np.radians(settings.bearing)
    target = settings.reach * np.array([np.cos(heading), np.sin(heading)])
    exact = ARM.solutions(target)
    mixture = moment.mixture(target[None])
    average = moment.gaussian(target[None]).mean()[..., 0]
    held = poses(settings.size, settings.seed)[2:]
    moving = moment.moving
    return Scene(
        figures={
            "arm": _workspace(settings, moment, target, exact, mixture, average),
            "angles": _angles(moment, target, exact, mixture, average),
        },
        columns=(1.75, 1),
        readouts={
            "plain_miss": Readout(
                "Least squares misses by", moving(ARM.miss(average, target)), 2, colour="rival"
            ),
            "mixture_miss": Readout(
                "The mixture misses by",
                moving(ARM.miss(mixture.likeliest_mean()[..., 0], target)),
                2,
                colour="fit",
            ),
            "plain_nll": Readout(
                "Held-out NLL: least squares",
                moving(moment.plain.nll(moment.plain_w, *held)),
                2,
                colour="rival",
            ),
            "mixture_nll": Readout(
                "Held-out NLL: mixture", moving(moment.model.nll(moment.w, *held)), 2, colour="fit"
            ),
            "solutions": Readout("Solutions", int(_count(exact)), 0, colour="truth"),
        },
        message=MESSAGES[int(_count(exact))],
    )


MESSAGES = (
    "The arm cannot reach this place, so no training pose came here. Both networks answer all the "
    "same: a density over the angles has no way to say that there are none.",
    "The shoulder's limits leave only one way to reach this place. With one right answer, the average "
    "is a fair target, and the mixture can give nearly all of π to one component.",
    "Two poses put the hand here, with the elbow on either side. Their average is a straight arm, "
    "which overshoots. Least squares learns that average; the mixture keeps the two apart.",
)


def _count(solutions: Array) -> Array:
    return np.isfinite(solutions[..., 0]).sum(axis=-1).astype(np.float64)


def _workspace(
    settings: Reaching,
    moment: Moment,
    target: Array,
    exact: Array,
    mixture: Mixture,
    average: Array,
) -> Figure:
    def limb(
        angles: Array, name: str, colour: str, width: Array, dash: str = "solid"
    ) -> list[Mark]:
        joints = np.where(width[..., None, None] > 0, ARM.joints(angles), np.nan)
        x, y = moment.moving(joints[..., 0]), moment.moving(joints[..., 1])
        bones = line(x, y, name, colour, width=6, dash=dash)
        return [bones, points(x, y, name, colour, size=14)]

    pi, means = mixture.pi[..., 0], mixture.mu[..., 0]
    truth = np.concatenate([ARM.joints(exact), np.full((2, 1, 2), np.nan)], axis=1).reshape(-1, 2)
    marks = [
        *_backdrop(settings.backdrop, moment),
        line(truth[:, 0], truth[:, 1], "Exact", "truth/0.4", width=17),
        *limb(average, "Least squares", "rival", np.ones(average.shape[:-1])),
    ]
    for k in range(settings.components):
        marks += limb(means[..., k, :], "Mixture", "fit", pi[..., k] - IN_USE)
    marks += [
        points(0, 0, "", "ink", size=20, symbol="square"),
        points(target[0], target[1], "", "focus", size=22, symbol="star", outline="ink"),
    ]
    x, y = Axis("x₁", (ACROSS[0], ACROSS[-1])), Axis("x₂", (UP[0], UP[-1]))
    shaded = settings.backdrop == "solutions"
    keys = [key("One way", "muted/0.2"), key("Two ways", "muted/0.45")] if shaded else []
    return chart("Input: where the hand should be", x, y, marks, equal=True, keys=keys)


def _backdrop(backdrop: str, moment: Moment) -> list[Mark]:
    outlines = [ARM.outline(side).T for side in (-1, 1)]
    if backdrop == "solutions":  # the two ranges overlap where there are two
        return [polygon(x, y, "", "muted/0.15") for x, y in outlines]
    if backdrop == "plain":
        misses, colour = _misses(moment.plain, moment.plain_run), "rival"
    else:
        misses, colour = _misses(moment.model, moment.run), "fit"
    scale = (f"{colour}/0", f"{colour}/0.35", f"{colour}/0.7")
    edges = [line(x, y, "", "muted/0.7", width=1.5) for x, y in outlines]
    return [heatmap(ACROSS, UP, misses, "Final miss", scale, (0, 1)), *edges]


@cached
def _misses(model: DensityModel, run: Trajectory) -> Array:
    places = grid(ACROSS, UP)
    reachable = _count(ARM.solutions(places)) > 0
    answers = model.predict(run.final, places[reachable]).likeliest_mean().T
    misses = np.zeros(reachable.shape)
    misses[reachable] = ARM.miss(answers, places[reachable])
    return misses


def _angles(
    moment: Moment, target: Array, exact: Array, mixture: Mixture, average: Array
) -> Figure:
    hands, poses = moment.model.x, np.degrees(moment.model.t)
    near = np.linalg.norm(hands - target, axis=1) < 0.25
    means, exact, average = map(np.degrees, (mixture.mu[..., 0], exact, average))
    moving = moment.moving
    marks = [
        points(poses[:, 0], poses[:, 1], "", "muted/0.3", size=4, outline=None),
        points(exact[:, 0], exact[:, 1], "Exact", "truth/0.4", size=34, outline=None),
        points(poses[near, 0], poses[near, 1], "Poses near ★", size=6, outline=None),
        points(
            moving(means[..., 0]),
            moving(means[..., 1]),
            "Mixture",
            "fit",
            size=moving(26 * np.sqrt(mixture.pi[..., 0])),
        ),
        points(
            moving(average[..., 0]),
            moving(average[..., 1]),
            "Least squares",
            "rival",
            size=17,
            symbol="diamond",
        ),
    ]
    x, y = Axis("Shoulder θ₁, degrees", (-8, 188)), Axis("Elbow θ₂, degrees", (-150, 150))
    return chart("Output: the joint angles", x, y, marks)


def _move_hand(settings: Reaching, gesture: Gesture) -> Reaching:
    x, y = gesture.end
    reach, bearing = np.hypot(x, y), 90 - np.degrees(np.arctan2(x, y))
    return replace(
        settings,
        reach=round(float(np.clip(reach, *REACH)), 3),
        bearing=round(float(np.clip(bearing, *BEARING)), 1),
    )


VIEW = View(
    name="arm",
    title="Robot arm",
    settings=Reaching,
    scene=scene,
    script=lambda s: partial(compare_on_the_arm, s.size, s.components, s.hidden, s.alpha, s.seed),
    main=("reach", "bearing", "backdrop"),
    gestures={"arm": Action("Drag the star", _move_hand)},
    presets=(
        Preset(
            "Elbow up, elbow down (Fig. 5.18)",
            "Both blue arms end on the star. The average of their angles is the orange arm, and the "
            "average of two solutions need not be a solution.",
            Reaching(reach=1.25, bearing=70),
        ),
        Preset(
            "Only one way there",
            "Out to the side, the shoulder cannot turn far enough for the second pose. One component takes "
            "nearly all of π, and least squares comes close too.",
            Reaching(reach=1.3, bearing=5),
        ),
        Preset(
            "Failure: where least squares misses",
            "The miss is large where there are two solutions, and largest where they differ most. More "
            "hidden units or more poses cannot help, since the average itself is wrong.",
            Reaching(reach=0.95, backdrop="plain"),
        ),
    ),
)
