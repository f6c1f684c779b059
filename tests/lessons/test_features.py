from dataclasses import replace

import numpy as np
import pytest

from basins.frames import still
from basins.lesson import Gesture
from basins.lessons.features import LESSON, completion, filters
from basins.lessons.features.autoencoders import Autoencoders
from basins.lessons.features.belief import Belief
from basins.lessons.features.dreams import Dreams
from basins.lessons.features.likelihood import Likelihood

seeds = pytest.mark.parametrize("seed", range(2))


def final(view, preset="", **changes):
    """A view's finished scene, for its defaults or for the preset whose title holds these words."""
    presets = LESSON.view_of(view()).presets
    settings = next(p.settings for p in presets if preset in p.title) if preset else view()
    return LESSON.final(replace(settings, **changes))


@seeds
def test_filters_form_unless_the_noise_explains_everything(seed):
    scene, grey = final(filters.Filters, seed=seed), final(filters.Filters, "Gaussian", seed=seed)
    assert scene.value("error") < 0.65 * scene.value("error", 0)
    assert grey.value("error") < 0.65 * grey.value("error", 0)
    assert final(filters.Filters, "Four", seed=seed).value("error") > 1.3 * scene.value("error")
    noisy = final(filters.Filters, "Failure", seed=seed)
    assert np.abs(list(noisy.results["filters"].values())).max() < 0.1
    assert (
        still(LESSON.final(filters.pick(filters.Filters(), Gesture(handle=7))).figures["filters"])[
            "framed"
        ]
        == 7
    )


@seeds
def test_dreams_are_as_near_the_data_as_new_digits_are_until_they_melt(seed):
    for preset in ("", "Gaussian"):
        scene = final(Dreams, preset, seed=seed)
        assert scene.value("distance", 0) > 2 * scene.value("real")
        # Training is chaotic, so another processor is as good as another seed. Over 20 seeds,
        # the ratio is 0.78 to 1.07 by default and 1.21 to 1.42 when too hot.
        assert 0.7 < scene.value("distance") / scene.value("real") < 1.15
        assert scene.value("variety") > 0.12
    hot = final(Dreams, "too hot", seed=seed)
    assert hot.value("distance") > 1.15 * hot.value("real")


def test_cd_1_dreams_worse_than_persistent_cd():
    def distance(preset):
        scenes = [final(Dreams, preset, seed=seed) for seed in range(4)]
        return np.array(
            [np.mean([s.value("distance", step) for step in (55, 70, 85, 100)]) for s in scenes]
        )

    assert (distance("CD-1") > distance("Gaussian")).all()


@seeds
def test_completion_beats_the_mean_digit_when_it_has_something_to_go_on(seed):
    scene = final(completion.Completion, seed=seed)
    assert scene.value("typical") < 0.9 * scene.value("baseline")
    little = final(completion.Completion, "Failure", seed=seed)
    assert little.value("typical") > 0.97 * little.value("baseline")
    assert final(completion.Completion, "exact", seed=seed).value("gap") < 0.04


def test_paint_covers_and_uncovers_pixels():
    top_row = Gesture(np.array([[0.5, 0.5], [7.5, 0.5]]))
    painted = completion.paint_over(completion.Completion(covered=0), top_row)
    assert np.flatnonzero(completion.cover(painted)).tolist() == list(range(8))
    cleared = completion.paint_over(painted, replace(top_row, remove=True))
    assert LESSON.final(cleared).value("error") == 0


@seeds
def test_the_sampled_rules_nearly_reach_the_exact_gradients_likelihood(seed):
    scene = final(Likelihood, seed=seed)
    assert scene.value("exact") > scene.value("untrained") + 5
    for rule in ("cd_1", "cd_k", "persistent"):
        assert scene.value(rule) == pytest.approx(scene.value("exact"), abs=0.6)
    grey = final(Likelihood, "Gaussian", seed=seed)
    assert min(grey.value("cd_k"), grey.value("exact")) > grey.value("cd_1") + 1
    curves = final(Likelihood, "Failure", seed=seed).results["log_likelihood"]
    assert curves["persistent"].min() < curves["persistent"][0] - 2
    assert curves["persistent"][-1] > curves["persistent"][0] + 4


@seeds
def test_only_the_denoising_autoencoder_repairs(seed):
    def roughness(figure):
        w = figure["levels"] - 127.5
        return np.mean(np.diff(w, axis=1) ** 2) / np.mean(w**2)

    scene, clean = final(Autoencoders, seed=seed), final(Autoencoders, "Clean", seed=seed)
    assert scene.value("denoising") < 0.75 * scene.value("plain")
    assert roughness(scene.figures["local"]) < roughness(scene.figures["noisy"])
    assert clean.value("plain") < 0.7 * clean.value("denoising")
    wide = final(Autoencoders, "Failure", seed=seed)
    assert wide.value("plain") > 0.88 * wide.value("damaged")


@seeds
def test_pre_training_beats_a_random_start_but_not_logistic_regression(seed):
    accuracy = final(Belief, seed=seed).results["accuracy"]
    few = {name: np.mean(accuracy[name][:3]) for name in ("belief", "random", "logistic")}
    assert few["random"] < few["belief"] < few["logistic"] + 0.02
    early, plenty = final(Belief, "head start", seed=seed), final(Belief, "Plenty", seed=seed)
    assert early.value("belief") > early.value("random") + 0.08
    assert plenty.value("belief") == pytest.approx(plenty.value("random"), abs=0.025)
    deep = final(Belief, "Failure", seed=seed)
    assert max(deep.value("belief"), deep.value("random")) < deep.value("logistic")
