from dataclasses import replace

import numpy as np
import pytest

from basins.lesson import Gesture
from basins.lessons.boltzmann_learning import LESSON, completion, dreams, phases
from basins.lessons.boltzmann_learning.shortcut import Shortcut
from basins.lessons.boltzmann_learning.training import data_of, machine_of, recipe_of, training
from basins.settings import SettingError

seeds = pytest.mark.parametrize("seed", range(5))
final = LESSON.final


def preset(start, seed=0):
    presets = (preset for view in LESSON.views for preset in view.presets)
    return replace(next(p for p in presets if p.title.startswith(start)).settings, seed=seed)


def run_of(settings):
    *_, run = training(**recipe_of(settings))
    return run


def test_the_divergence_falls_and_the_phases_meet():
    runs = [run_of(phases.Phases(seed=seed)) for seed in range(20)]
    assert all((np.diff(run.divergences) < 0).all() for run in runs)
    assert all(np.abs(run.clamped - run.free)[-1].max() < 0.03 for run in runs)
    assert np.mean([run.divergences[-1] < 0.04 for run in runs]) >= 0.9


def test_the_picked_cell_shows_the_step_that_its_weight_takes():
    settings = phases.pick_cell(phases.Phases(), Gesture(np.array([[4.2, 3.9]])))
    assert machine_of(settings).pairs[settings.weight].tolist() == [1, 4]
    scene, w = final(settings), run_of(settings).weights[:, settings.weight]
    assert scene.value("change", 0) == pytest.approx(w[1] - w[0])
    assert scene.value("change", 0) == pytest.approx(
        settings.rate * (scene.value("clamped", 0) - scene.value("free", 0))
    )
    with pytest.raises(SettingError, match="not joined"):
        phases.pick_cell(settings, Gesture(np.array([[5.0, 1.0]])))


def test_noise_finds_the_encoders_code_more_often_than_exact_descent():
    noisy = [final(preset("The 4-2-4", seed)).value("codes") for seed in range(8)]
    exact = [final(preset("The encoder, by", seed)) for seed in range(24)]
    assert noisy.count(4) >= 6
    assert 0.15 <= np.mean([scene.value("codes") == 4 for scene in exact]) <= 0.5
    assert all((scene.value("codes") < 4) == (scene.value("divergence") > 0.4) for scene in exact)


@seeds
def test_the_correlations_are_a_head_start_and_no_more(seed):
    settings = preset("Starting from", seed)
    hebb, zero = (run_of(replace(settings, start=s)).divergences for s in ("correlations", "zero"))
    assert 0.2 < hebb[0] < zero[0]
    assert hebb[-1] < 0.2


@seeds
def test_sampled_statistics_learn_but_never_settle(seed):
    run = run_of(preset("Sampled", seed))
    assert run.divergences[-50:].mean() < 0.12
    assert np.abs(run.clamped - run.free)[-50:].max(axis=1).min() > 0.05


@seeds
def test_the_failures_of_training(seed):
    idle, none = run_of(preset("Failure: hidden", seed)), run_of(phases.Phases(hidden=0, seed=seed))
    assert np.abs(machine_of(phases.Phases()).matrix(idle.weights[-1])[4:]).max() < 1e-9
    assert idle.divergences[-1] == pytest.approx(none.divergences[-1])
    assert none.divergences[-1] > 0.15
    wild = preset("Failure: steps", seed)
    steps = np.diff(run_of(wild).weights, axis=0)
    assert run_of(wild).divergences[-20:].mean() > 0.5
    assert np.mean(np.vecdot(steps[1:], steps[:-1]) < 0) > 0.8
    assert "overshoot" in final(wild).message


@seeds
def test_xor_needs_a_hidden_unit(seed):
    without = final(preset("Failure: XOR", seed))
    assert without.value("divergence") == pytest.approx(np.log(2))
    assert without.value("misplaced") == pytest.approx(0.5)
    assert final(preset("XOR with one", seed)).value("divergence") < 0.07


def test_a_dragged_bar_takes_its_height_and_is_learned():
    settings = dreams.drag_bar(dreams.Dreams(), Gesture(np.array([[2.2, 0.02], [4.0, 0.3]])))
    patterns = final(settings).results["patterns"]
    assert patterns["data"][2] == pytest.approx(0.3, abs=1e-3)
    assert patterns["machine"][2] == pytest.approx(0.3, abs=0.03)
    assert data_of(dreams.drag_bar(settings, Gesture(np.array([[2.0, 0.1]]), remove=True)))[2] == 0


@seeds
def test_clamped_inputs_are_completed_in_either_direction(seed):
    settings, answers = preset("XOR, answered", seed), []
    for _ in range(4):
        scene, (a, b) = final(settings), completion.clamps_of(settings)[:2]
        answers.append((a, b))
        assert scene.value("answer") == str(int(a != b))
        assert scene.value("confidence") > 0.9
        assert scene.value("sampling") < 0.08
        settings = completion.next_input(settings, Gesture())
    assert len(set(answers)) == 4
    backwards = final(preset("XOR, backwards", seed)).results["answers"]
    np.testing.assert_allclose(backwards["exact"], [0, 0.5, 0.5, 0], atol=0.05)
    np.testing.assert_allclose(backwards["sampled"], [0, 0.5, 0.5, 0], atol=0.15)


def test_a_click_cycles_a_visible_unit_and_cold_sharpens_the_answer():
    settings, seen = completion.Completion(), []
    assert final(replace(settings, temperature=0.2)).value("confidence") > 0.95
    for _ in range(3):
        settings = completion.click_unit(settings, Gesture(handle=2))
        seen.append(completion.clamps_of(settings)[2])
    assert seen == [-1, 1, 0]
    with pytest.raises(SettingError, match="hidden"):
        completion.click_unit(settings, Gesture(handle=4))


@seeds
def test_the_shortcut_is_right_only_for_uniform_inputs(seed):
    same = final(preset("Where the shortcut", seed))
    assert same.value("departure") < 1e-12
    assert same.value("shortcut") == pytest.approx(same.value("proper"))
    usual, longer = (final(Shortcut(seed=seed, cycles=cycles)) for cycles in (120, 240))
    assert usual.value("shortcut") > usual.value("proper") + 0.2
    assert (
        longer.value("largest") > 1.8 * usual.value("largest") > 10 * usual.value("proper_largest")
    )
    failure = preset("Failure: uneven", seed)
    blank = final(replace(failure, jitter=0)).value("proper", 0)
    assert final(failure).value("proper") < blank < final(failure).value("shortcut")
