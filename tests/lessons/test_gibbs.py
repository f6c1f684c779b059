from dataclasses import replace

import numpy as np
import pytest

from basins.frames import still
from basins.lesson import Gesture
from basins.lessons.gibbs import LESSON, codings, history, lattice, update
from basins.lessons.gibbs.forgetting import Forgetting
from basins.lessons.gibbs.machine import drag_weight, model_of, table_of
from basins.lessons.gibbs.onsager import Onsager
from basins.lessons.gibbs.visits import Visits
from basins.links import from_query, to_query
from basins.settings import SettingError
from basins.stage.encoding import encode
from engine.spins.onsager import onsager_energy, onsager_magnetisation

seeds = pytest.mark.parametrize("seed", range(5))
final = LESSON.final


def preset(start, seed=0):
    presets = (preset for view in LESSON.views for preset in view.presets)
    return replace(next(p for p in presets if p.title.startswith(start)).settings, seed=seed)


@seeds
def test_the_field_and_the_joint_give_one_probability_in_either_coding(seed):
    settings = update.Update(machine="random", seed=seed, state=11 * seed, unit=seed)
    binary, spin = final(settings), final(replace(settings, coding="spin"))
    for scene in (binary, spin):
        assert scene.value("p1") == pytest.approx(scene.value("p1_joint"))
        assert scene.value("p1") == pytest.approx(binary.value("p1"))
    assert binary.value("gap") == pytest.approx(binary.value("field"))
    assert spin.value("gap") == pytest.approx(2 * spin.value("field"))
    assert np.isnan(binary.value("p1", frame=0))


def test_only_the_lit_neighbours_move_the_probability():
    settings = update.Update()
    lit = still(final(settings).figures["machine"], 1)["nodes"]["lit"]
    for unit in range(5):
        flipped = update.touch(settings, Gesture(handle=unit, remove=True))
        moved = abs(final(flipped).value("p1") - final(settings).value("p1")) > 1e-9
        assert moved == (lit[unit] == 1)
    assert (lit == 1).sum() == 2


def test_cold_is_a_step_and_hot_nearly_a_fair_coin():
    assert final(preset("Cold")).value("p1") < 1e-6
    assert 0.45 < final(preset("Hot")).value("p1") < 0.5


def test_pressing_next_samples_the_boltzmann_distribution():
    settings, visits = update.Update(size=3, temperature=2), np.zeros(8)
    for _ in range(3000):
        settings = update.next_update(settings, Gesture())
        visits[settings.state >> 3] += 1 / 3000
    exact = final(Visits(size=3, temperature=2)).results["states"]["exact"]
    np.testing.assert_allclose(visits, exact, atol=0.04)


def test_an_edit_changes_one_number_of_the_coding_on_show():
    settings = codings.Codings()
    before = table_of(model_of(settings), "binary")
    dragged = drag_weight(settings, Gesture(np.array([[0.5, 0.5], [0.5, 0.37]]), edge=1))
    typed = codings.VIEW.gestures["binary"].apply(settings, Gesture(handle=0, column=3, value=1.3))
    before[0, 2] = before[2, 0] = 1.3
    for edited in (dragged, typed):
        np.testing.assert_allclose(table_of(model_of(edited), "binary"), before, atol=1e-9)
        assert final(edited).value("distance") < 1e-12
    with pytest.raises(SettingError, match="within"):
        codings.VIEW.gestures["spin"].apply(settings, Gesture(handle=0, column=6, value=1e3))


@pytest.mark.parametrize("conversion", ["copied", "no_two"])
def test_either_slip_changes_the_distribution(conversion):
    assert final(codings.Codings(conversion=conversion)).value("distance") > 0.25


def test_the_distance_falls_like_one_over_root_n():
    short, long = (
        np.mean([final(Visits(sweeps=n, seed=seed)).value("distance") for seed in range(12)])
        for n in (2500, 10_000)
    )
    assert long < 0.035
    assert 1.5 < short / long < 2.7


@seeds
def test_the_visits_presets(seed):
    ring = final(preset("Frustration", seed)).results["states"]
    assert (ring["exact"] > 0.09).sum() == (ring["visited"] > 0.07).sum() == 10
    for title in ("Failure: all units", "Failure: the missing 2"):
        scene = final(preset(title, seed))
        assert scene.value("lasting") > 0.25
        assert scene.value("distance") == pytest.approx(scene.value("lasting"), abs=0.06)
    together = final(preset("Failure: all units", seed)).results["states"]
    assert {0, 15} <= set(np.argsort(together["visited"])[-4:])
    assert {0, 15} == set(np.argsort(together["exact"])[:2])
    assert final(preset("Failure: too cold", seed)).value("distance") == pytest.approx(
        0.5, abs=0.01
    )


@seeds
def test_chains_forget_unless_they_are_cold(seed):
    usual, warm, frozen = map(
        final, (Forgetting(seed=seed), preset("Warm:", seed), preset("Failure: frozen", seed))
    )
    assert usual.value("apart", frame=0) == 1
    assert usual.value("mixing_time") < 200
    assert abs(usual.value("apart")) < 0.2
    assert warm.value("mixing_time") <= 3
    assert 2000 < frozen.value("mixing_time") < 10_000
    assert frozen.value("apart") > 0.85


def test_the_wait_grows_exponentially_with_coldness():
    waits = [final(Forgetting(temperature=1 / b)).value("mixing_time") for b in (4, 6, 8)]
    first, second = np.diff(np.log(waits))
    assert first > 3
    assert second == pytest.approx(first, rel=0.05)


def played(settings, *steps):
    """Run on to each frame, and there move the temperature."""
    for frame, temperature in steps:
        settings = lattice.extend(settings, Gesture(frame=frame))
        settings = lattice.record_move(
            replace(settings, temperature=temperature), Gesture(frame=frame)
        )
    return settings


def test_a_move_changes_the_future_and_not_the_past():
    plain = final(lattice.Lattice(side="32")).results["trail"]
    moved = final(played(lattice.Lattice(side="32"), (60, 1.0))).results["trail"]
    np.testing.assert_array_equal(moved["energy"][:48], plain["energy"][:48])
    np.testing.assert_array_equal(moved["temperature"], [2.35] * 48 + [1.0] * 96)
    assert moved["energy"][95] < plain["energy"][95] - 0.2


@pytest.mark.parametrize("side", ["16", "256"])
def test_a_link_replays_what_checkpoints_gave(side, monkeypatch):
    settings = lattice.Lattice(side=side, seed=77)
    final(settings)
    for step in range(1, 8):
        settings = played(settings, (30 * step, 1 + step / 3))
        blocks = []
        monkeypatch.setattr(history, "checkerboard", counting(blocks))
        warm = final(settings)
        monkeypatch.undo()
        assert len(blocks) == lattice.WINDOW // history.BLOCK
        assert 0 <= 30 * step - warm.timeline.first < 16
    history._checkpoints.clear()
    assert encode(final(from_query(LESSON, to_query(LESSON, settings))[0])) == encode(warm)
    assert len(encode(warm)) < 1_200_000  # a bit a spin


def counting(calls):
    real = history.checkerboard
    return lambda *arguments: calls.append(1) or real(*arguments)


def test_dragging_at_rest_keeps_one_move_and_a_full_link_says_so():
    settings = played(lattice.Lattice(side="16"), (90, 3.0))
    for temperature in (1.0, 2.0):
        at_end = Gesture(frame=settings.first + lattice.WINDOW - 1)
        settings = lattice.record_move(replace(settings, temperature=temperature), at_end)
    assert settings.moves == ((0, 2.35, 0), (80, 2, 0))
    full = replace(settings, moves=tuple((8 * k, 2, 0) for k in range(lattice.MOST_MOVES)))
    with pytest.raises(SettingError, match="Start again"):
        lattice.record_move(replace(full, first=9000), Gesture(frame=9020))


@seeds
def test_the_lattice_presets(seed):
    warming = final(preset("Warming", seed)).results["trail"]
    heat, m = warming["temperature"], warming["magnetisation"]
    clear = np.abs(heat - 2.45) > 0.55
    assert np.abs(warming["energy"] - onsager_energy(heat))[clear].mean() < 0.02
    assert np.abs(m - onsager_magnetisation(heat))[clear].mean() < 0.03
    assert m[heat == 2.35].min() > 0.5
    loop = final(preset("Hysteresis", seed)).results["trail"]
    at_zero = loop["magnetisation"][loop["field"] == 0]
    assert at_zero[0] > 0.95
    assert at_zero[-1] < -0.95
    quench = final(preset("Failure: a quench", seed))
    assert abs(quench.value("magnetisation")) < 0.4
    assert quench.value("energy") == pytest.approx(quench.value("exact_energy"), abs=0.15)


@seeds
def test_averages_meet_onsager_unless_small_or_unsettled(seed):
    usual = final(Onsager(seed=seed))
    assert max(usual.value("order_gap"), usual.value("energy_gap")) < 0.01
    small = final(preset("A small lattice", seed)).results["averages"]
    assert small["magnetisation"][small["temperature"] == 2.6] > 0.45
    unsettled = final(preset("Failure: a cold, random", seed)).results["averages"]
    heat, m = unsettled["temperature"], unsettled["magnetisation"]
    assert m[heat <= 2].mean() < 0.5
    assert np.abs(unsettled["energy"] - onsager_energy(heat))[heat > 2.7].max() < 0.01
