"""What the restoration lesson's text and presets claim, over seeds."""

import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from basins.frames import still
from basins.lesson import Gesture
from basins.lessons.restoration import LESSON, canvas, denoise, noisy, segment
from basins.lessons.restoration.denoise import Denoise
from basins.lessons.restoration.marginals import Marginals
from basins.lessons.restoration.segment import Segment
from basins.own_data.pictures import read_picture
from basins.own_data.settings import Source
from engine.spins.image_field import calibration

PRESETS = {preset.title: preset.settings for view in LESSON.views for preset in view.presets}
SEEDS = pytest.mark.parametrize("seed", range(4))


def outcome(settings, seed=0):
    """The final readouts, and the exported pixels."""
    scene = LESSON.final(replace(settings, seed=seed))
    return {name: scene.value(name) for name in scene.readouts} | dict(scene.results["pixels"])


def brushed(view, figure, settings, *path, remove=False):
    return view.gestures[figure].apply(settings, Gesture(np.array(path, float), remove=remove))


@SEEDS
def test_fig_8_30_and_the_matched_trust(seed):
    book = outcome(PRESETS["Fig. 8.30"], seed)
    assert 0.95 < book["icm_right"] < 0.97
    assert min(book["cut_right"], book["annealing_right"]) >= 0.98
    assert book["cut_energy"] - 1e-6 <= book["annealing_energy"] < book["icm_energy"]
    assert outcome(PRESETS["η matched to the noise"], seed)["icm_right"] > 0.985


def test_at_full_size_the_cut_reaches_the_book_s_99_per_cent():
    found = outcome(Denoise(side="256", sweeps=20))
    assert (round(found["icm_right"], 2), round(found["cut_right"], 2)) == (0.96, 0.99)


@SEEDS
def test_in_heavy_noise_annealing_comes_close_to_the_cut_and_icm_does_not(seed):
    found = outcome(PRESETS["Heavy noise"], seed)
    gap = {name: found[f"{name}_energy"] - found["cut_energy"] for name in ("icm", "annealing")}
    assert 0 <= gap["annealing"] < 0.15 * gap["icm"]
    assert found["annealing_right"] > found["icm_right"] + 0.03


@SEEDS
def test_torn_strips_are_filled_in(seed):
    found = outcome(PRESETS["Torn strips"], seed)
    torn = found["noisy"] == 0
    assert np.mean(found["cut"][torn] == found["clean"][torn]) > 0.95


@SEEDS
def test_the_exact_minimum_can_be_the_wrong_picture(seed):
    thin = outcome(PRESETS["Failure: thin lines"], seed)
    assert np.mean(thin["cut"][thin["clean"] > 0] > 0) < 0.05
    assert thin["cut_right"] > 0.9
    stiff = outcome(PRESETS["Failure: the optimum is blank"], seed)
    assert (stiff["cut"] == -1).all()
    assert stiff["icm_right"] > 0.94


def test_data_that_outvote_four_neighbours_come_back_unchanged():
    found = outcome(Denoise(eta=4.1))
    np.testing.assert_array_equal(found["cut"], found["noisy"])


@pytest.mark.parametrize("settings", [Denoise(), Marginals(), Segment()], ids=type)
def test_the_first_scene_is_already_the_result_that_the_replay_ends_on(settings):
    first, *_, last = LESSON.view_of(settings).scenes(replace(settings, seed=77))
    assert first.timeline is None
    assert len(last.timeline.ticks) > 40
    for name in last.readouts:
        assert first.value(name) == pytest.approx(last.value(name))


def test_the_replay_starts_from_the_noisy_picture():
    scene = LESSON.final(Denoise())
    for name in ("icm", "gibbs", "annealing"):
        assert scene.value(f"{name}_right", 0) == scene.value("before")


@SEEDS
def test_doubt_lies_along_the_outline(seed):
    settings = replace(PRESETS["Doubt lives on the edges"], seed=seed)
    clean, p = canvas.clean_picture(settings), outcome(settings, seed)["marginal"].reshape(64, 64)
    outline = np.hypot(*np.gradient(clean)) > 0
    doubt = np.minimum(p, 1 - p)
    assert doubt[outline].mean() > 5 * doubt[~outline].mean()


@SEEDS
def test_the_right_model_is_calibrated_and_the_wrong_one_overconfident(seed):
    settings = replace(PRESETS["When the model is right"], seed=seed)
    right = outcome(settings, seed)
    claimed, found, _ = calibration(right["marginal"], canvas.clean_picture(settings))
    np.testing.assert_allclose(found, claimed, atol=0.09)
    assert right["right"] == pytest.approx(right["expected"], abs=0.02)
    assert right["right"] > right["cut_right"]
    wrong = outcome(PRESETS["Failure: sure of the noise"], seed)
    assert 1 - wrong["right"] > 2 * (1 - wrong["expected"])


@SEEDS
def test_neighbours_rescue_a_segmentation(seed):
    for settings in (Segment(seed=seed), replace(PRESETS["Barely visible"], seed=seed)):
        grey, hints, truth = segment.photograph(settings)
        found, given = outcome(settings, seed), hints.ravel() != 0
        assert 0.62 < np.mean(segment.posed(grey, hints, 0, 1, 0)[1] == truth.ravel()) < 0.78
        assert found["cut_right"] > max(0.94, found["icm_right"])
        for name in ("icm", "gibbs", "annealing", "cut"):
            np.testing.assert_array_equal(found[name][given], hints.ravel()[given])
            assert found[f"{name}_energy"] >= found["cut_energy"] - 1e-3


@SEEDS
def test_a_strong_coupling_loses_the_stem_and_a_hint_wins_it_back(seed):
    settings = PRESETS["Failure: the object shrinks"]
    hinted = brushed(segment.VIEW, "photo", settings, (32, 40), (32, 59))
    lost, won = (outcome(each, seed)["cut"].reshape(64, 64)[48:60] for each in (settings, hinted))
    assert (lost == -1).all()
    assert (won[:, 31:34] == 1).all()


def test_hints_can_be_wiped_and_painted_afresh_or_cover_everything():
    wiped = segment.VIEW.buttons["wipe"].apply(Segment(), Gesture())
    assert "Paint at least one hint" in still(LESSON.final(wiped).message)
    one = brushed(segment.VIEW, "photo", wiped, (28, 24), (36, 24))
    both = brushed(segment.VIEW, "photo", replace(one, brush="ground"), (5, 50), (15, 58))
    assert outcome(both)["cut_right"] > 0.9
    everything = canvas.as_layer(canvas.clean_picture(Segment()) % 3)
    assert outcome(Segment(hints=everything))["icm_right"] == 1


def test_paint_lands_under_the_brush_and_survives_a_change_of_size():
    drawn = brushed(denoise.VIEW, "clean", Denoise(subject="blank", noise=0), (10, 20), (50, 20))
    torn = brushed(denoise.VIEW, "noisy", replace(drawn, brush="tear"), (30, 20))
    clean, y = noisy.pictures(replace(torn, side="256"))
    assert (clean[82, 40:200] == 1).all()
    assert (clean[100:] == -1).all()
    assert (y[82, 122], y[82, 60]) == (0, 1)
    mended = brushed(denoise.VIEW, "noisy", torn, (30, 20), remove=True)
    np.testing.assert_array_equal(*noisy.pictures(mended))


def test_a_visitor_s_picture_is_denoised_and_segmented():
    disc = np.hypot(*(np.indices((200, 200)) - 100)) < 60
    file = io.BytesIO()
    Image.fromarray(np.where(disc, 40, 220).astype(np.uint8)).save(file, "PNG")
    picture = Source("upload", read_picture(file.getvalue(), "disc.png"))
    for settings in (Denoise(picture=picture, side="256"), Segment(picture=picture)):
        assert np.mean(outcome(settings)["cut"] > 0) == pytest.approx(disc.mean(), abs=0.015)
