from dataclasses import replace

import numpy as np
import pytest

from basins.lesson import Gesture
from basins.lessons.error_surface import LESSON, basin_map, quadratic, race, slices
from basins.lessons.error_surface.racers import optimiser_for, run_from
from basins.lessons.error_surface.terrain import TICKS, Problem, terrain
from basins.settings import SettingError
from engine.landscape import project
from engine.objectives import grid
from engine.optimisers.many_starts import fates, paths_from
from engine.randomness import random

PRESETS = {preset.title: preset.settings for view in LESSON.views for preset in view.presets}
seeds = pytest.mark.parametrize("seed", range(8))


def preset(beginning, seed):
    (settings,) = (value for title, value in PRESETS.items() if title.startswith(beginning))
    return replace(settings, seed=seed)


def outcome(settings):
    ground, racers = race.contest(settings)
    runs = {racer.word: racer.run for racer in racers}
    return ground, runs, {racer.word: race.arrival(ground, racer) for racer in racers}


@pytest.mark.parametrize("shape", ["bend", "line", "zigzag"])
def test_the_map_is_the_error_of_every_network(shape):
    ground = terrain(Problem(shape=shape))
    w1, w2 = grid(TICKS, TICKS).transpose(2, 0, 1)[..., None]
    misses = w2 * np.tanh(w1 * ground.seen.x) - ground.seen.t
    expected = 0.5 * (misses**2).sum(-1) + 0.05 * (w1**2 + w2**2)[..., 0]
    np.testing.assert_allclose(ground.relief.errors, expected)
    assert ground.depths[0] <= expected.min()
    np.testing.assert_allclose(ground.objective.gradient(ground.minima), 0, atol=1e-4)


@seeds
def test_by_default_momentum_arrives_and_descent_crawls(seed):
    _, _, arrivals = outcome(race.Race(seed=seed))
    assert arrivals["gd"] is None
    assert arrivals["momentum"] is not None


@seeds
def test_curvature_needs_the_fewest_steps_but_dearer_ones(seed):
    _, runs, arrivals = outcome(preset("All seven", seed))
    steps = {word: np.inf if step is None else step for word, step in arrivals.items()}
    assert max(steps[word] for word in ("cg", "bfgs", "lm")) < min(
        steps[word] for word in ("gd", "sgd", "momentum", "adam")
    )
    assert all(runs[word].evaluations[-1] > runs[word].steps + 1 for word in ("cg", "bfgs"))


@seeds
def test_bfgs_outruns_descent_in_the_valley(seed):
    _, _, arrivals = outcome(preset("A long", seed))
    assert arrivals["bfgs"] < 25
    assert arrivals["gd"] is None or arrivals["gd"] > 3 * arrivals["bfgs"]


@seeds
def test_the_zigzag_traps_descent(seed):
    ground, runs, arrivals = outcome(preset("Local and global", seed))
    assert len(ground.minima) == 4
    assert arrivals["momentum"] is not None
    assert all(run.values[-1] > ground.depths[0] + 0.1 for run in runs.values())
    assert runs["gd"].final.prod() > 0  # the rise


@seeds
def test_sgd_is_cheap_and_restless(seed):
    ground, runs, _ = outcome(preset("One point", seed))
    work = {
        w: run.evaluations[np.argmax(run.values < ground.depths[0] + 3)] for w, run in runs.items()
    }
    assert work["sgd"] < work["gd"] / 4
    assert (np.diff(runs["sgd"].values[-50:]) > 0).sum() > 10


def test_sgd_on_all_the_points_is_gradient_descent():
    _, runs, _ = outcome(race.Race(racers=("gd", "sgd"), batch=20))
    np.testing.assert_allclose(runs["sgd"].weights, runs["gd"].weights)


@seeds
def test_too_large_a_rate_fails_without_momentum(seed):
    settings = preset("Failure: η", seed)
    scene, (_, _, arrivals) = LESSON.final(settings), outcome(settings)
    assert scene.value("limit") < settings.rate < scene.value("momentum_limit")
    assert arrivals["gd"] is None
    assert arrivals["momentum"] is not None


@seeds
def test_nothing_leaves_the_origin(seed):
    _, runs, _ = outcome(preset("Failure: starting", seed))
    assert all(not run.weights.any() for run in runs.values())


def test_divergence_is_drawn_and_named():
    assert "diverged" in LESSON.final(race.Race(rate=1)).message


@seeds
def test_inertia_climbs_and_decay_leaves_one_minimum(seed):
    _, runs, _ = outcome(preset("A ball", seed))
    assert (np.diff(runs["gd"].values) < 0).all()
    assert (np.diff(np.sign(np.diff(runs["momentum"].values))) > 0).sum() >= 3
    np.testing.assert_allclose(terrain(preset("Decay", seed)).minima, [[0, 0]], atol=1e-4)


@seeds
@pytest.mark.parametrize("momentum", [0.0, 0.5])
def test_the_limit_shown_is_where_the_real_surface_turns_unstable(seed, momentum):
    settings = quadratic.Local(seed=seed, momentum=momentum)
    ground, limit = terrain(settings), LESSON.final(settings).value("limit")
    for share, stays in ((0.97, True), (1.03, False)):
        tuned = race.Race(rate=share * limit, momentum=momentum)
        start = tuple(ground.minima[0] + 1e-3)
        run = run_from(ground.objective, optimiser_for("momentum", tuned), start, 200, 0)
        assert (np.linalg.norm(run.final - ground.minima[0]) < 1e-3) == stays


@seeds
def test_the_quadratic_presets(seed):
    ellipses, saddle, past = (
        LESSON.final(preset(t, seed)) for t in ("Ellipses", "The saddle", "Failure: past")
    )
    assert 0 < ellipses.value("steep_factor") < ellipses.value("gentle_factor") < 1
    assert saddle.value("gentle") < 0 < saddle.value("steep")
    assert saddle.value("limit") == "no minimum"
    assert past.value("steep_factor") < -1


def test_the_point_snaps_to_a_minimum():
    near = Gesture(terrain(Problem()).minima[:1] + 0.1)
    moved = quadratic.VIEW.gestures["map"].apply(quadratic.Local(), near)
    assert LESSON.final(moved).value("limit") == LESSON.final(quadratic.Local()).value("limit")


def test_each_cell_of_the_basin_map_is_its_own_run_even_in_the_mirrored_half():
    settings = basin_map.Basins()
    ground, shown = terrain(settings), LESSON.final(settings).results["fates"]["right"]
    rows, columns = np.random.default_rng(0).integers(basin_map.CELLS, size=(2, 200))
    starts = basin_map.CENTRES[np.column_stack([columns, rows])]
    optimiser = optimiser_for("momentum", settings)
    paths = paths_from(ground.objective, optimiser, starts, basin_map.STEPS, random(0, "batches"))
    expected, _ = fates(paths, ground.minima, basin_map.SETTLED_WITHIN)
    assert np.mean(shown[rows, columns] == expected) >= 0.99  # rounding can tip a chaotic path


@pytest.mark.parametrize("seed", range(4))
def test_the_basin_presets_on_their_coarsest_maps(seed):
    four, stripes, none = (
        next(basin_map.scene(preset(t, seed))) for t in ("Four", "Momentum over", "Failure: no")
    )
    assert {0, 1, 2, 3} <= set(four.results["fates"]["left"].ravel())
    assert four.value("differ") > 0.1
    changes = {
        side: np.count_nonzero(np.diff(fate)) for side, fate in stripes.results["fates"].items()
    }
    assert changes["right"] > 1.2 * changes["left"]
    assert none.value("left_unsettled") > 0.95
    assert none.value("right_deepest") > 0.95


@seeds
def test_the_principal_plane_holds_the_path_but_not_all_of_it(seed):
    best = LESSON.final(slices.Sliced(seed=seed))
    assert best.value("share") > 0.85
    assert best.value("furthest") > 0.1


def test_a_random_plane_holds_two_parts_in_nineteen_on_average():
    shares = [LESSON.final(preset("Failure: a random", seed)).value("share") for seed in range(30)]
    assert np.mean(shares) == pytest.approx(2 / 19, abs=0.05)


@seeds
def test_a_start_in_the_slice_leaves_at_once(seed):
    run = slices.course(preset("Starting in", seed))
    _, distance = project(run.plane, run.racers[0].run.weights)
    assert distance[0] < 1e-12 < 0.01 < distance[1]


@seeds
def test_the_hessian_slice_is_a_trench(seed):
    plane = slices.course(preset("Steepest", seed)).plane
    across, up = np.diag(plane.hessian(np.zeros(2)))
    assert across > 500 * abs(up)


@pytest.mark.parametrize(("first", "second"), [(3, 3), (1, 20)])
def test_an_impossible_slice_is_refused_in_words(first, second):
    with pytest.raises(SettingError, match="numbers"):
        LESSON.final(slices.Sliced(plane="weights", first=first, second=second))
