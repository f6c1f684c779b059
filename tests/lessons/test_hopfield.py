from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from basins.lesson import Gesture
from basins.lessons.hopfield import LESSON, blackboard, capacity, dense, phases, recall, weights
from basins.lessons.hopfield.blackboard import Blackboard
from basins.lessons.hopfield.memories import stored
from basins.lessons.hopfield.recall import Recall
from basins.lessons.hopfield.weights import Weights
from basins.own_data.pictures import Picture
from basins.own_data.settings import Source
from basins.settings import SettingError

SEEDS = range(8)
PRESETS = {preset.title: preset.settings for view in LESSON.views for preset in view.presets}


def first_scenes(settings, seeds=SEEDS):
    return [next(LESSON.view_of(settings).scenes(replace(settings, seed=seed))) for seed in seeds]


@pytest.mark.parametrize("target", range(5))
def test_hebbs_rule_recalls_every_default_icon_and_never_climbs(target):
    for scene in first_scenes(Recall(target=target)):
        assert scene.value("wrong", 0) == 77
        assert (scene.value("wrong"), scene.value("outcome")) == (0, "Memory")
        assert (np.diff(scene.results["recall"]["energy"]) <= 1e-9).all()


@pytest.mark.parametrize(
    ("title", "outcome", "overlap"),
    [
        ("Half a picture", "Memory", 1),
        ("Sweep by sweep", "Memory", 1),
        ("The inverse", "Inverse", -1),
        ("The cure: letters by pseudo-inverse", "Memory", 1),
        ("Failure: a mixture", "Mixture", 0.5),
        ("Failure: a 2-cycle", "2-cycle", 0),
    ],
)
def test_a_preset_ends_where_it_says(title, outcome, overlap):
    for scene in first_scenes(PRESETS[title]):
        assert scene.value("outcome") == outcome
        assert scene.value("overlap") == pytest.approx(overlap, abs=0.04)


def test_the_first_sweep_does_nearly_all_the_work():
    assert (
        np.median([scene.value("wrong", 1) for scene in first_scenes(PRESETS["Sweep by sweep"])])
        < 9
    )


def test_hebbs_rule_drains_all_letters_into_one_smudge():
    letters = PRESETS["Failure: letters under Hebb's rule"]
    scenes = [LESSON.final(replace(letters, target=target)) for target in range(5)]
    assert all(scene.value("wrong") > 0 for scene in scenes)
    assert np.ptp([scene.value("energy") for scene in scenes]) < 1e-6


def test_one_at_a_time_breaks_the_two_cycle():
    for scene in first_scenes(replace(PRESETS["Failure: a 2-cycle"], update="units")):
        assert scene.value("outcome") in ("Memory", "Inverse")


def test_better_rules_save_the_letters():
    letters = PRESETS["Failure: where the letters break"]
    hebb, storkey, exact = (
        LESSON.final(replace(letters, rule=rule)).value("flips")
        for rule in ("hebb", "storkey", "pseudo_inverse")
    )
    assert hebb > 2 * storkey >= exact == 0


def test_a_stroke_paints_a_memory_or_the_cue():
    along_the_top = Gesture(np.array([[0.5, 0.5], [15.5, 0.5]]), handle=1)
    paint = weights.VIEW.gestures["memories"].apply
    painted = paint(Weights(family="blank"), along_the_top)
    assert (stored(painted).patterns > 0).sum(axis=1).tolist() == [0, 16, 0, 0, 0]
    assert (stored(paint(painted, along_the_top)).patterns < 0).all()
    scribbled = recall.VIEW.gestures["cue"].apply(Recall(noise=0), along_the_top)
    assert LESSON.final(scribbled).value("wrong", 0) == 4


def test_a_visitors_picture_is_stored_and_recalled():
    dark_on_the_left = Image.fromarray(np.tile(np.uint8([20] * 32 + [230] * 32), (64, 1)))
    settings = Recall(picture=Source("upload", Picture("halves.png", dark_on_the_left)))
    assert (stored(settings).patterns[0].reshape(16, 16) == [1] * 8 + [-1] * 8).all()
    assert "the memory “yours”." in LESSON.final(settings).message[-1]


@pytest.mark.parametrize("units", ["4", "5"])
def test_the_blackboard_cycles_only_when_a_condition_is_broken(units):
    plain = LESSON.final(Blackboard(units=units))
    together = LESSON.final(Blackboard(units=units, update="together"))
    assert (plain.value("cycles"), plain.value("uphill")) == (0, 0)
    assert together.value("cycles") > 0
    assert together.value("fixed") == plain.value("fixed")
    assert LESSON.final(Blackboard(units=units, twist=3)).value("period") > 2


def test_the_blackboards_presets_start_on_their_way_into_a_cycle():
    twisted = LESSON.final(PRESETS["Failure: asymmetric weights cycle"])
    assert (twisted.value("fixed"), twisted.value("period")) == (0, 8)
    assert twisted.value("energy", 0) == pytest.approx(
        LESSON.final(Blackboard()).value("energy", 0)
    )
    assert LESSON.final(PRESETS["All at once: 2-cycles"]).value("period") == 2


def test_a_typed_weight_is_the_one_in_use():
    type_in, typed = (
        blackboard.VIEW.gestures["weights"].apply,
        Gesture(handle=1, column=1, value=-4),
    )
    J = blackboard.network(type_in(Blackboard(), typed)).couplings
    assert J[1, 0] == J[0, 1] == -4
    J = blackboard.network(type_in(Blackboard(mirror=False, twist=1), typed)).couplings
    assert (J[1, 0], J[0, 1]) == (-4, 1)
    with pytest.raises(SettingError, match="from −9 to 9"):
        type_in(Blackboard(), replace(typed, value=10))


def test_capacity_follows_the_theory_and_then_collapses():
    for scene in first_scenes(capacity.Capacity(load=0.1), range(3)):
        assert scene.value("overlap") == pytest.approx(scene.value("theory"), abs=0.01)
    for scene in first_scenes(PRESETS["Failure: overload"], range(3)):
        assert scene.value("overlap") < 0.55
        assert scene.value("bit_error") == pytest.approx(scene.value("bit_theory"), rel=0.2)
    for scene in first_scenes(PRESETS["Storkey's rule holds more"], range(3)):
        assert scene.value("recalled") == 1


def test_the_picked_load_is_the_same_before_and_after_the_sweep():
    early, *_, late = capacity.VIEW.scenes(capacity.Capacity(side="12", load=0.2, seed=5))
    assert early.value("overlap") == late.value("overlap")
    assert late.results["capacity"]["load"].max() == pytest.approx(0.3, abs=0.005)


@pytest.mark.parametrize(
    ("load", "temperature", "phase", "remembers", "frozen"),
    [
        (0.03, 0.4, "Recall", True, True),
        (0.1, 0.05, "Recall", True, True),
        (0.004, 0.7, "Recall", True, True),
        (0.14, 0.7, "Spin glass", False, True),
        (0.03, 1.5, "Melted", False, False),
    ],
)
def test_runs_agree_with_the_phase(load, temperature, phase, remembers, frozen):
    scenes = first_scenes(phases.Phases(load=load, temperature=temperature), range(5))
    m, q = np.median([[scene.value("overlap"), scene.value("frozen")] for scene in scenes], axis=0)
    assert (scenes[0].value("phase"), m > 0.7, q > 0.15) == (phase, remembers, frozen)


def test_heat_and_load_together_lose_the_memory():
    scenes = first_scenes(PRESETS["Failure: heat and load together"])
    assert max(scene.value("overlap") for scene in scenes) < 0.6


def test_dense_memory_outlasts_the_pairwise_rules():
    exponential = PRESETS["Exponential: more memories than units"]
    for scene in first_scenes(dense.Dense(), range(3)) + first_scenes(exponential, range(2)):
        assert [scene.value(name) for name in dense.METHODS] == [0, 0, 0, 1]
