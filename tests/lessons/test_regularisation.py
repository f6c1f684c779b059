"""The regularisation lesson's claims, over seeds."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from basins.lesson import Gesture
from basins.lessons.regularisation import LESSON
from basins.lessons.regularisation.consistency import Consistency
from basins.lessons.regularisation.priors import Priors
from basins.lessons.regularisation.sizes import NAMES, Sizes, fitted
from basins.lessons.regularisation.starts import Starts
from basins.lessons.regularisation.stopping import Stopping
from basins.lessons.regularisation.valley import Valley
from basins.own_data.reading import read_table
from basins.own_data.settings import Source
from basins.settings import SettingError
from engine.feedforward.generalisation import rms_error

BOOK_DATA = Path(__file__).parents[3] / "shared/data/curvefitting.txt"


def preset(title):
    return next(p.settings for view in LESSON.views for p in view.presets if p.title == title)


def first_values(settings, *readouts):
    """Rows of readouts over seeds, from each first scene, which a held slider would show."""
    view = LESSON.view_of(settings)
    scenes = [next(view.scenes(replace(settings, seed=seed))) for seed in range(10)]
    return np.array([[scene.value(name) for scene in scenes] for name in readouts])


def finals(settings, seeds=4):
    return [LESSON.final(replace(settings, seed=seed)) for seed in range(seeds)]


def test_three_units_usually_beat_one_and_ten_and_decay_always_rescues_ten():
    small, medium, large = first_values(Sizes(), *NAMES)
    assert ((medium < small) & (medium < large)).mean() >= 0.8
    _, three, tamed = first_values(preset("Decay tames the large network"), *NAMES)
    assert (tamed < large).all()
    assert tamed == pytest.approx(three, abs=0.03)


def test_ten_units_pass_through_ten_points_but_not_fifty():
    training, test = first_values(preset("Fig. 5.9"), "large_training", "large")
    assert np.median(training) < 0.005
    assert test.min() > 0.35
    more_training, more_test = first_values(preset("More data"), "large_training", "large")
    assert more_training.min() > 0.1
    assert 0.3 < np.median(more_test) < 0.8 * np.median(test)


def test_too_much_decay_makes_every_size_alike_and_poor():
    errors = first_values(preset("Failure: too much decay"), *NAMES)
    assert np.ptp(errors, axis=0).max() < 0.03
    assert errors.min() > 0.42


@pytest.mark.skipif(not BOOK_DATA.exists(), reason="the book's curve-fitting data is not here")
def test_the_training_errors_of_fig_5_9_on_the_books_own_points():
    x, t = np.loadtxt(BOOK_DATA)
    x = (x - x.mean()) / x.std()
    one, three, ten = (
        min(rms_error(*fitted(x, t, hidden, 0.0, seed), x, t) for seed in range(5))
        for hidden in (1, 3, 10)
    )
    assert one == pytest.approx(0.343, abs=0.005)
    assert three < 0.2
    assert ten < 0.01


def by_size(settings):
    scenes = finals(replace(settings, starts=6))
    return np.array([list(scene.results["test_rms"].values()) for scene in scenes])


def test_the_start_matters_as_much_as_the_size_until_there_is_decay():
    errors = by_size(preset("Fig. 5.10"))  # (seeds, sizes, starts)
    assert (
        np.ptp(errors, axis=2).max(axis=1) > 0.5 * np.ptp(np.median(errors, axis=2), axis=1)
    ).all()
    assert len(set(errors.min(axis=2).argmin(axis=1))) > 1
    assert np.ptp(by_size(preset("With decay"))[:, 4:], axis=(1, 2)).max() < 0.04


def test_the_rank_and_a_click_choose_the_run_on_show():
    settings = Starts(starts=3)
    best = LESSON.final(settings)
    worst = LESSON.final(replace(preset("Failure: the unluckiest start"), starts=3))
    assert (best.value("shown"), worst.value("shown")) == (best.value("best"), best.value("worst"))
    error = best.results["test_rms"]["M=4"][1]
    click = LESSON.view_of(settings).gestures["errors"].apply
    picked = LESSON.final(click(settings, Gesture(np.array([[4.0, error]]))))
    assert (picked.value("hidden"), picked.value("shown")) == (4, error)


@pytest.mark.parametrize(
    "settings",
    [
        Consistency(),
        Consistency(a=1, b=-4),
        Consistency(a=1, c=10),
        preset("Celsius to Fahrenheit"),
        preset("All four at once"),
        Consistency(a=0.02, b=10, c=50, d=-50),
    ],
)
def test_new_units_move_plain_decay_but_not_decay_by_layer(settings):
    plain, layered = first_values(settings, "plain", "layered")
    assert plain.min() > 0.05
    assert layered.max() < 1e-3


@pytest.mark.parametrize(
    "settings",
    [
        preset("Failure: the rule as first printed"),
        preset("Failure: decaying the biases"),
        Consistency(rule="unchanged"),
    ],
)
def test_every_other_rule_depends_on_the_units(settings):
    assert first_values(settings, "layered").min() > 0.05


def draws(settings):
    return np.array([list(scene.results["draws"].values())[1:] for scene in finals(settings)])


def test_each_precision_does_what_the_presets_say():
    gentle, steep = preset("Fig. 5.11: every α is 1"), preset("Fig. 5.11: steeper")
    assert LESSON.final(gentle).value("variance") == pytest.approx(5.7315, abs=1e-4)
    assert np.diff(draws(preset("Fig. 5.11: taller"))) == pytest.approx(10 * np.diff(draws(gentle)))
    slopes = np.abs(np.diff(draws(steep)))
    assert slopes.max() > 10 * np.abs(np.diff(draws(gentle))).max()
    spread = np.abs(np.diff(draws(preset("Fig. 5.11: steeper and spread out"))))
    assert (
        spread[..., 100:300].sum() / spread.sum() < slopes[..., 100:300].sum() / slopes.sum() - 0.1
    )
    assert np.abs(np.diff(draws(preset("Failure: a prior that cannot bend")), 2)).max() < 1e-5
    assert np.ptp(draws(Priors(b2=0.01)) - draws(Priors()), axis=-1).max() < 1e-9


def test_stopping_early_beats_training_on_and_resembles_decay():
    for scene in finals(Stopping()):
        run = scene.results["training"]
        assert (np.diff(run["training_rms"]) < 0).all()
        assert 1 < scene.value("stop") < Stopping().steps
        assert scene.value("stopped") < 0.97 * scene.value("last")
        assert scene.value("stopped") == pytest.approx(scene.value("decayed"), rel=0.05)
        assert (np.diff(run["parameters"]) > 0).all()
        assert np.abs(run["parameters"] - run["decay_parameters"]).max() < 2


def test_one_validation_point_is_a_poor_judge():
    many, one = (
        np.array([scene.value("stopped") for scene in finals(replace(settings, steps=1000), 12)])
        for settings in (Stopping(), preset("Failure: one validation point"))
    )
    assert one.mean() > 1.03 * many.mean()
    assert (one / many).max() > 1.1


def test_decay_towards_zero_grows_alike_but_matches_less_well():
    def gap(scene):
        run = scene.results["training"]
        assert np.corrcoef(run["parameters"], run["decay_parameters"])[0, 1] > 0.9
        return np.abs(run["validation_rms"] - run["decay_validation_rms"]).mean()

    near, far = (
        np.array([gap(scene) for scene in finals(replace(settings, steps=1000))])
        for settings in (Stopping(), preset("Ordinary decay, towards zero"))
    )
    assert (far > 2 * near).all()


def test_divergence_is_drawn_and_explained():
    assert "diverged" in LESSON.final(Stopping(share=1.5)).message
    assert "diverges" in LESSON.final(Valley(rate=1.2, steps=1000)).message


def test_on_a_quadratic_stopping_lands_near_decay_unless_the_steps_are_long():
    for steps in (1, 10, 40, 200, 1000):
        assert LESSON.final(Valley(steps=steps)).value("apart") < 0.21 * np.hypot(3, 1.8)
    straight = LESSON.final(preset("A round bowl")).results["descent"]
    assert straight["w2"] == pytest.approx(0.6 * straight["w1"])
    assert LESSON.final(preset("Failure: long steps")).results["descent"]["w2"][-1] > Valley().w2


def test_a_table_with_nothing_held_out_is_a_sentence():
    small = read_table(b"x,t\n" + b"".join(b"%d,%d\n" % (2 * i, i * i) for i in range(20)), "small")
    with pytest.raises(SettingError, match="held-out"):
        LESSON.final(Stopping(data=Source("upload", small), kept_back=0))
