from dataclasses import replace

import numpy as np
import pytest

from basins.frames import still
from basins.lesson import Gesture
from basins.lessons.weight_sharing import LESSON, histogram, pull
from basins.lessons.weight_sharing.fitting import fitted
from basins.lessons.weight_sharing.histogram import Histogram
from basins.lessons.weight_sharing.pull import Pull
from basins.lessons.weight_sharing.strengths import Strengths
from basins.lessons.weight_sharing.weights import Weights

PRESETS = {preset.title: preset.settings for view in LESSON.views for preset in view.presets}
over_seeds = pytest.mark.parametrize("seed", range(6))


def trained(settings, seed):
    """The first finished scene, which spares making the replay."""
    settings = replace(PRESETS.get(settings, settings), seed=seed)
    return next(s for s in LESSON.view_of(settings).scenes(settings) if s.progress is None)


def ratio(scene):
    return scene.value("sharing_error") / scene.value("decay_error")


@over_seeds
@pytest.mark.parametrize("settings", [Histogram(), PRESETS["Learned centres (5.137–5.139)"]])
def test_the_weights_gather_at_the_teachers_values_and_beat_decay(settings, seed):
    scene, fits = trained(settings, seed), fitted(replace(settings, seed=seed))
    centres = np.sort(fits.objective.mixture(fits.state).mu.ravel())
    np.testing.assert_allclose(centres, [-1, 0, 1], atol=0.1)
    assert scene.value("gathered") > 0.9
    assert scene.value("sharing_error") < 0.23
    assert ratio(scene) < 0.9


@over_seeds
def test_without_true_groups_there_is_little_to_gain(seed):
    usual = ratio(trained(Histogram(), seed))
    assert 1 - ratio(trained("One component is decay", seed)) < (1 - usual) / 2 + 0.01
    gaussian = trained("Failure: nothing to share", seed)
    assert gaussian.value("gathered") < 0.6
    assert gaussian.value("sharing_error") > 0.24
    assert 0.8 < ratio(gaussian) < 1.2
    forced = trained("Failure: forced into groups", seed)
    assert forced.value("gathered") > 0.8
    assert ratio(forced) > 1.5


def test_the_replay_forks_from_decay_and_ends_on_the_first_picture():
    first, last = histogram.scene(Histogram())
    for name in first.readouts:
        assert last.value(name) == pytest.approx(first.value(name))
    assert last.value("sharing_error", 5) == last.value("decay_error", 5)
    for frame in (5, -1):
        marks = still(last.figures["sharing"], frame)["data"]
        tallest = np.max([mark["y"][1::5] for mark in marks if "fill" in mark], axis=0)
        assert tallest.sum() == pytest.approx(first.value("weights"))


@over_seeds
def test_the_mixture_pulls_towards_the_nearest_centre(seed):
    scene = trained("Away from zero (5.141)", seed)
    assert scene.value("decay_pull") < 0 < scene.value("sharing_pull")
    assert trained(Pull(probe=0.25), seed).value("sharing_pull") < 0
    rows = trained("Soft borders (5.140)", seed).figures["numbers"]["cells"]
    pulls = [float(row[-1].replace("−", "-")) for row in rows]
    assert min(pulls) < 0 < max(pulls)


def test_dragging_moves_the_probe():
    moved = pull.VIEW.gestures["penalty"].apply(Pull(), Gesture(np.array([[-0.404, 3.0]])))
    assert moved == Pull(probe=-0.4)


@over_seeds
def test_sharing_recovers_the_teachers_pattern_given_enough_points(seed):
    def recovered(scene, name):
        teacher, student = (
            scene.figures[n]["levels"][0, :3].astype(int) for n in ("teacher", name)
        )
        return np.mean(np.abs(teacher - student) < 22)  # 0.2, in levels of colour

    usual = trained(Weights(), seed)
    assert recovered(usual, "decay") < 0.7 < 0.95 < recovered(usual, "sharing")
    spare = trained("Units to spare", seed)
    assert 3 <= spare.value("sharing_units") <= 4 < spare.value("decay_units")
    few = trained("Failure: too few points", seed)
    assert recovered(few, "sharing") < 0.9
    assert few.value("sharing_error") > 0.5


@pytest.mark.parametrize("seed", range(3))
def test_sharing_beats_the_best_decay_only_for_a_clustered_teacher(seed):
    clustered, gaussian = (trained(s, seed) for s in (Strengths(), "Failure: a Gaussian teacher"))
    assert clustered.value("sharing_error") < 0.9 * clustered.value("best_decay")
    assert gaussian.value("best_sharing") == pytest.approx(gaussian.value("best_decay"), rel=0.15)
