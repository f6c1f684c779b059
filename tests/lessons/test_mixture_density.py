from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from basins.frames import still
from basins.lesson import Gesture
from basins.lessons.mixture_density import LESSON, arm, density, gradients
from basins.lessons.mixture_density.arm import Reaching
from basins.lessons.mixture_density.density import Density
from basins.lessons.mixture_density.fitting import problem
from basins.lessons.mixture_density.gradients import Gradients
from basins.lessons.mixture_density.parts import Parts
from basins.lessons.mixture_density.summaries import Summaries
from basins.lessons.mixture_density.training import Training
from basins.own_data.reading import read_table
from basins.own_data.settings import Source
from basins.stage.encoding import encode

PRESETS = {preset.title: preset.settings for view in LESSON.views for preset in view.presets}
over_seeds = pytest.mark.parametrize("seed", range(3))


def trained(settings, seed=0):
    """The first finished scene, which spares making the replay."""
    settings = replace(PRESETS.get(settings, settings), seed=seed)
    return next(s for s in LESSON.view_of(settings).scenes(settings) if s.progress is None)


def gain(scene):
    return scene.value("plain_nll") - scene.value("mixture_nll")


def trace(scene, figure, name):
    return next(mark for mark in still(scene.figures[figure])["data"] if mark["name"] == name)


def numbers(scene):
    rows = still(scene.figures["numbers"])["cells"]
    return np.array([[float(cell.replace("−", "-")) for cell in row[1:]] for row in rows])


@over_seeds
def test_the_default_finds_three_branches_where_least_squares_fails(seed):
    scene = trained(Density(), seed)
    assert gain(scene) > 1.3
    assert 0 < scene.value("mixture_nll") - scene.value("true_nll") < 0.35
    assert "3 separate branches" in scene.message
    height = trace(scene, "slice", "MDN")["x"]
    assert np.sum((height[1:-1] > np.maximum(height[:-2], height[2:])) & (height[1:-1] > 1)) == 3


@over_seeds
def test_the_first_views_presets(seed):
    assert trained("The inverse problem (Figs. 5.19, 5.21c)", seed).value("mixture_nll") < -0.9
    assert abs(gain(trained("No fold, no need", seed))) < 0.1
    deep = trained("A deep fold", seed)
    settings = PRESETS["A deep fold"]
    assert problem(settings).curve.density(settings.slice, np.array(deep.value("answer"))) == 0
    one, two = (
        gain(trained(f"Failure: {title}", seed))
        for title in ("one component", "two components, three branches")
    )
    assert 0 < one < 0.3 < two < gain(trained(Density(), seed)) - 0.3


def test_a_negative_error_is_drawn_on_a_linear_axis_that_holds_it():
    scene = trained(Training())
    axis, errors = (
        scene.figures["errors"]["layout"]["yaxis"],
        trace(scene, "errors", "Training")["y"],
    )
    assert axis["type"] == "linear"
    assert axis["range"][0] < errors.min() < 0


def test_the_replay_ends_on_the_first_picture_and_starts_untrained():
    first, *_, last = density.scene(Density())
    assert first.timeline is None
    assert len(encode(dict(first.figures))) < 300_000
    for name in first.readouts:
        assert last.value(name) == pytest.approx(first.value(name))
    assert last.value("mixture_nll", 0) > last.value("mixture_nll") + 1


def test_the_prediction_is_exported_with_a_column_for_each_component():
    prediction = LESSON.final(Density(components=4)).results["prediction"]
    assert len(prediction["x"]) >= 200
    assert (np.diff(prediction["x"]) > 0).all()
    assert all(
        prediction[name].shape == (len(prediction["x"]), 4) for name in ("pi", "mu", "sigma")
    )
    np.testing.assert_allclose(prediction["pi"].sum(axis=1), 1)


def uploaded(text, **settings):
    return Density(data=Source("upload", read_table(text, "table.csv")), **settings)


@pytest.mark.parametrize(
    ("name", "target", "margin"),
    # Given the eruption's length, the wait is close to one Gaussian, so that is a tie.
    [("faithful", "waiting", -0.02), ("faithful", "eruptions", 0.03), ("mcycle", "accel", 0.1)],
)
def test_on_real_tables_the_default_matches_or_beats_least_squares(name, target, margin):
    path = Path(__file__).parents[3] / "shared" / "data" / f"{name}.csv"
    if not path.exists():
        pytest.skip(f"{path.name} is not in ../shared/data")
    settings = uploaded(path.read_bytes(), t=(target,))
    gains = [gain(trained(settings, seed)) for seed in range(20)]
    assert min(np.mean(gains), np.median(gains)) > margin


@pytest.mark.parametrize("kept_back", [0, 0.2])
def test_a_tables_prediction_and_score_are_in_its_own_units(kept_back):
    rng = np.random.default_rng(0)
    year, price = np.linspace(1900, 2000, 400), 1e8 + 5e6 * rng.standard_normal(400)
    text = "year,price\n" + "\n".join(f"{x},{t}" for x, t in zip(year, price, strict=True))
    scene = trained(uploaded(text.encode(), components=1, kept_back=kept_back))
    prediction = scene.results["prediction"]
    np.testing.assert_allclose(prediction["x"][[0, -1]], [1900, 2000])
    np.testing.assert_allclose(prediction["mu"], 1e8, atol=2.5e6)
    np.testing.assert_allclose(prediction["sigma"], 5e6, rtol=0.25)
    assert scene.value("mixture_nll") == pytest.approx(np.log(5e6) + 1.42, abs=0.2)
    assert scene.readouts["mixture_nll"].label.startswith("Held-out" if kept_back else "Training")


@pytest.mark.parametrize(
    "view", [v for v in LESSON.views if v is not arm.VIEW], ids=lambda v: v.name
)
def test_three_rows_give_a_picture(view):
    source = uploaded(b"x,t\n1,2\n2,2\n3,5").data
    assert np.isfinite(view.final(view.settings(data=source)).value("mixture_nll"))


def test_gestures_move_the_slice_the_hand_and_the_pick():
    def at(view, figure, *place):
        return view.gestures[figure].apply(view.settings(), Gesture(np.array([place])))

    assert at(density.VIEW, "mixture", 0.31, 0.9).slice == 0.31
    assert at(arm.VIEW, "arm", -1, 1) == Reaching(reach=1.414, bearing=135)
    data = problem(Gradients())
    assert at(gradients.VIEW, "points", data.x[17], data.t[17]).point == 17


@over_seeds
def test_pi_switches_components_on_and_off(seed):
    book = PRESETS["Three components (Fig. 5.21a, b)"]
    in_use = [trained(replace(book, slice=at), seed).value("in_use") for at in (0, 0.5, 1)]
    assert in_use == [1, 3, 1]
    usual = trained(Parts(), seed).value("mixture_nll")
    assert trained("Components to spare", seed).value("mixture_nll") == pytest.approx(
        usual, abs=0.1
    )
    flat = trained("Failure: too strong a prior", seed)
    assert flat.value("mixture_nll") > trained(Parts(), seed).value("plain_nll")
    assert np.ptp(flat.results["prediction"]["mu"], axis=0).max() < 0.1


@over_seeds
def test_the_mean_is_least_squares_and_the_mode_is_possible(seed):
    scene = trained(Summaries(), seed)
    mean, plain = (trace(scene, "answers", name)["y"][20:-20] for name in ("Mean", "Least squares"))
    assert np.abs(mean - plain).mean() < 0.04
    assert scene.value("mean_rms") < scene.value("mode_rms")
    assert trained(Summaries(mode="peak"), seed).value("mode_possible") > 0.97
    deep = trained("Failure: the mean of a deep fold", seed)
    assert deep.value("mean_possible") < 2 / 3 < 0.97 < deep.value("mode_possible")
    assert deep.value("mean_rms") < deep.value("mode_rms") + 0.01


@over_seeds
def test_the_table_obeys_the_books_formulae(seed):
    scene = trained("The book's gradients (5.155–5.157)", seed)
    pi, gamma, mu, sigma, by_pi, by_mu, by_sigma = numbers(scene)
    t = scene.value("picked_t")
    np.testing.assert_allclose(by_pi, pi - gamma, atol=2e-3)
    np.testing.assert_allclose(by_mu, gamma * (mu - t) / sigma**2, rtol=0.03, atol=0.3)
    np.testing.assert_allclose(by_sigma, gamma * (1 - ((t - mu) / sigma) ** 2), atol=0.08)
    assert scene.value("gap") < 1e-6


@over_seeds
def test_training_sharpens_the_responsibilities(seed):
    def shared(scene):
        marks = still(scene.figures["points"])["data"][:6:2]
        return np.sum(np.count_nonzero([mark["marker"]["size"] for mark in marks], axis=0) > 1)

    assert shared(trained("After one step", seed)) > 1.5 * shared(trained(Gradients(), seed))


@over_seeds
def test_only_an_unguarded_mixture_collapses(seed):
    guarded = trained(Training(), seed)
    assert guarded.value("mixture_nll") - guarded.value("training_nll") < 0.2
    assert "stays near its lowest" in guarded.message
    for title in ("Failure: a variance collapses", "Failure: tied targets"):
        scene = trained(title, seed)
        assert scene.value("narrowest") < 1e-3
        assert gain(scene) < -1
    assert gain(trained("Tied targets, with the floor", seed)) > 0.3
    assert gain(trained(Density(rounding=0.1), seed)) > 0.8


@over_seeds
def test_the_mixture_arm_arrives_and_the_least_squares_arm_misses(seed):
    for settings in (
        Reaching(),
        "Elbow up, elbow down (Fig. 5.18)",
        "Failure: where least squares misses",
    ):
        scene = trained(settings, seed)
        assert scene.value("solutions") == 2
        assert scene.value("mixture_miss") < 0.07 < 0.3 < scene.value("plain_miss")
    angles = trace(scene, "angles", "Mixture")
    assert sorted(np.sign(angles["y"])) == [-1, 1]
    assert angles["marker"]["size"].min() > 10
    side = trained("Only one way there", seed)
    assert side.value("solutions") == 1
    assert side.value("plain_miss") < 0.25
    assert trace(side, "angles", "Mixture")["marker"]["size"].min() < 26 * 0.1**0.5
    assert trained(Reaching(reach=1.69), seed).value("plain_miss") < 0.15
    assert trained(Reaching(reach=1.8), seed).value("solutions") == 0
