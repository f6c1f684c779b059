from dataclasses import replace

import numpy as np
import pytest

from basins.frames import still
from basins.lesson import Gesture
from basins.lessons.annealing import LESSON, thermostat
from basins.lessons.annealing.barrier import Barrier
from basins.lessons.annealing.escape import Escape
from basins.lessons.annealing.large_graphs import LargeGraphs
from basins.lessons.annealing.many_runs import ManyRuns
from basins.lessons.annealing.max_cut import MaxCut
from basins.lessons.annealing.thermostat import SLIDE, Thermostat

PRESETS = {preset.title: preset.settings for view in LESSON.views for preset in view.presets}


def over_seeds(settings, seeds=10):
    return [LESSON.final(replace(settings, seed=seed)) for seed in range(seeds)]


def values(scenes, name, frame=-1):
    return np.array([scene.value(name, frame) for scene in scenes])


@pytest.mark.parametrize(
    ("settings", "ending"),
    [
        (Escape(), "Memory"),
        (Escape(schedule="geometric"), "Memory"),
        (PRESETS["Heat is enough"], "Memory"),
        (Escape(hot=0.05, cold=0.7), "Memory"),
        (PRESETS["Failure: too cold"], "Mixture"),
    ],
)
def test_descent_stays_in_the_mixture_and_enough_heat_leaves_it(settings, ending):
    scenes = over_seeds(settings)
    assert set(values(scenes, "cold_end")) == {"Mixture"}
    assert set(values(scenes, "hot_end")) == {ending}
    assert values(scenes, "cold_energy", 0) == pytest.approx(values(scenes, "hot_energy", 0))


def test_this_small_network_frees_the_mixture_before_theory_does():
    ends = values(over_seeds(Escape(schedule="constant", hot=0.32)), "hot_end")
    assert (ends == "Memory").mean() >= 0.7


def test_too_much_heat_erases_the_cue():
    scenes = over_seeds(PRESETS["Failure: too hot to remember"], 18)
    messages = [still(scene.message) for scene in scenes]
    assert all("the memory “cat”" in message for message in messages)
    assert 11 <= sum("erased" in message for message in messages) < 18


def test_the_thermostat_tour():
    scenes = over_seeds(PRESETS["A tour: stuck, freed, melted, frozen"])
    stuck, freed, melted, frozen = (
        np.abs(values(scenes, "overlap", k)) for k in (59, 179, 249, 400)
    )
    assert stuck.max() < 0.6
    assert freed.min() > 0.98
    assert melted.max() < 0.5
    assert frozen.min() > 0.98
    assert len(set(values(scenes, "nearest"))) > 1


def moved(settings, sweep, temperature):
    turned = replace(settings, temperature=temperature)
    return thermostat.VIEW.after["temperature"](turned, Gesture(frame=sweep))


def energies(settings):
    return LESSON.final(settings).readouts["energy"].value.values


def test_moving_the_thermostat_changes_only_the_future():
    warm = moved(Thermostat(), 50, 0.8)
    hot = moved(warm, 230, 1.5)
    assert hot.moves == ((50, 0.8), (230, 1.5))
    assert (energies(warm)[:51] == energies(Thermostat())[:51]).all()
    assert (energies(hot)[:231] == energies(warm)[:231]).all()
    assert energies(hot)[240:].mean() > energies(warm)[240:].mean() + 20
    assert moved(hot, 100, 0.3).moves == ((50, 0.8), (100, 0.3))


def test_sliding_the_window_continues_the_same_run():
    settings = moved(moved(Thermostat(), 50, 0.8), 230, 1.5)
    for slides in range(1, 6):
        later = thermostat.VIEW.extend(settings, Gesture(frame=settings.origin + 390))
        assert later.origin == slides * SLIDE
        assert energies(later)[:-SLIDE] == pytest.approx(energies(settings)[SLIDE:])
        settings = later
    assert settings.moves == ((500, 1.5),)


def test_heat_removes_the_barrier_round_a_mixture_but_not_round_a_memory():
    mixture, memory = (
        over_seeds(Barrier(warmth=0.5), 6),
        over_seeds(PRESETS["Between two true memories"], 6),
    )
    assert values(mixture, "barrier") == pytest.approx(12.5, abs=4)
    assert values(mixture, "gain").min() > 25
    assert values(mixture, "free_barrier").max() < 0.5
    assert values(memory, "barrier").min() > 2 * values(mixture, "barrier").max()
    assert values(memory, "free_barrier").min() > 10


def hundred_runs(settings, seed):
    scenes = LESSON.view_of(settings).scenes(replace(settings, seed=seed))
    return next(scene for scene in scenes if scene.progress >= 0.2)


@pytest.mark.parametrize("seed", range(3))
def test_annealing_escapes_mixtures_but_can_forget_the_cue(seed):
    usual = hundred_runs(ManyRuns(), seed)
    assert usual.value("mixture_descent") < 0.05 < 0.95 < usual.value("mixture_annealing")
    assert usual.value("any_annealing") > usual.value("any_descent")
    assert usual.value("cued_annealing") < usual.value("cued_descent") - 0.15
    hot = hundred_runs(PRESETS["Failure: annealing forgets the question"], seed)
    assert hot.value("cued_descent") == 1
    assert hot.value("any_annealing") > 0.95
    assert hot.value("cued_annealing") == pytest.approx(1 / 6, abs=0.11)


def test_slow_cooling_beats_a_quench_and_a_constant_temperature():
    slow, fast = over_seeds(MaxCut(), 6), over_seeds(PRESETS["Failure: cooled too fast"], 6)
    cooling, quench = values(slow, "cooling"), values(slow, "quench")
    assert (cooling > values(slow, "constant") + 0.1).all()
    assert (values(slow, "constant") > quench).all()
    assert 0 < (cooling - values(slow, "tuned")).mean() < 0.15
    assert (values(fast, "cooling") - quench).mean() < 0.5 * (cooling - quench).mean()


@pytest.mark.parametrize(
    "settings", [LargeGraphs(), LargeGraphs(kind="torus"), PRESETS["A graph like Gset's G1"]]
)
def test_cooling_wins_on_large_graphs(settings):
    scenes = over_seeds(settings, 5)
    best, cooling, constant, quench = (
        values(scenes, name) for name in ("best", "cooling", "constant", "quench")
    )
    assert (best >= cooling).all()
    assert (cooling > quench).all()
    assert cooling.mean() > constant.mean() > quench.mean()


def test_metropolis_cuts_a_little_more_in_the_same_sweeps():
    gibbs, metropolis = (
        values(over_seeds(LargeGraphs(kind="torus", rule=rule), 60), "cooling")
        for rule in ("gibbs", "metropolis")
    )
    assert 1 < (metropolis - gibbs).mean() < (metropolis - gibbs).std()


def test_fast_cooling_freezes_walls_in():
    scenes = over_seeds(PRESETS["Failure: frozen domains"], 3)
    assert (values(scenes, "best") - values(scenes, "cooling")).min() > 100
