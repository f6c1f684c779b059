from dataclasses import replace
from math import exp

import numpy as np
import pytest

from basins.frames import still
from basins.lesson import Gesture
from basins.lessons.backprop import LESSON, steps
from basins.lessons.backprop.cost import Cost
from basins.lessons.backprop.differences import Differences
from basins.lessons.backprop.jacobian import Jacobian
from basins.lessons.backprop.series import Series
from basins.lessons.backprop.steps import OUTPUTS, Steps

every_seed = pytest.mark.parametrize("seed", range(5))


def preset(start, **changes):
    presets = (preset for view in LESSON.views for preset in view.presets)
    return replace(next(p.settings for p in presets if p.title.startswith(start)), **changes)


def test_typed_homework_agrees_with_the_sums_done_by_hand():
    settings = Steps(
        x1=2, t1=1, inputs=1, hidden=1, outputs=1, activation="logistic", output="squared", edge=1
    )
    for row, value in reversed(list(enumerate([0.1, 0.2, 0.3, 0.4]))):
        settings = steps.VIEW.gestures["weights"].apply(
            settings, Gesture(handle=row, column=1, value=value)
        )
    z = 1 / (1 + exp(-(0.1 + 0.2 * 2)))
    y = 1 / (1 + exp(-(0.3 + 0.4 * z)))
    outer = (y - 1) * y * (1 - y)
    inner = z * (1 - z) * 0.4 * outer
    scene = LESSON.final(settings)
    assert scene.value("error") == pytest.approx(0.5 * (y - 1) ** 2)
    assert scene.results["gradient"]["backprop"] == pytest.approx(
        [inner, 2 * inner, outer, z * outer]
    )


@pytest.mark.parametrize("output", OUTPUTS)
def test_the_chain_rule_on_show_is_true_arithmetic(output):
    for edge in range(29):
        scene = LESSON.final(Steps(output=output, depth=2, hidden=3, edge=edge, seed=edge))
        assert scene.value("slope") == pytest.approx(scene.value("checked"), abs=1e-8)
        for _, *texts in still(scene.figures["chain"])["cells"]:
            working, result = (
                eval(text.translate(str.maketrans("×−[]", "*-()"))) for text in texts
            )
            assert working == pytest.approx(result, abs=3e-3)


def test_numbers_appear_in_the_order_they_are_worked_out():
    scene = LESSON.final(Steps())
    shown = [still(scene.figures["network"], frame)["nodes"] for frame in range(11)]
    assert [sum("a =" in text for text in nodes["above"]) for nodes in shown] == [
        0,
        1,
        2,
        3,
        *[4] * 7,
    ]
    assert [sum("δ" in text for text in nodes["below"]) for nodes in shown] == [
        *[0] * 6,
        1,
        2,
        3,
        4,
        4,
    ]


@every_seed
def test_a_step_lowers_the_error_and_saturation_stops_it(seed):
    before = LESSON.final(Steps(seed=seed))
    after = LESSON.final(steps.VIEW.buttons["descend"].apply(Steps(seed=seed), Gesture()))
    assert after.value("error") == pytest.approx(before.value("after"))
    assert after.value("error") < before.value("error")
    assert abs(LESSON.final(preset("Failure: a saturated", seed=seed)).value("slope")) < 1e-3


def test_twins_stay_twins():
    settings = preset("Failure: all weights")
    for _ in range(10):
        settings = steps.VIEW.buttons["descend"].apply(settings, Gesture())
    assert settings.weights[:3] == settings.weights[3:6] != ((0.5,),) * 3


@every_seed
def test_differences_converge_at_their_orders_until_rounding_wins(seed):
    def errors(**changes):
        scene = LESSON.final(Differences(seed=seed, **changes))
        return np.array([scene.value("forward"), scene.value("central")])

    assert errors(epsilon=1e-2) / errors(epsilon=1e-3) == pytest.approx([10, 100], rel=0.05)
    assert (errors(epsilon=1e-5) < [1e-4, 1e-9]).all()
    assert (errors(epsilon=preset("Failure: too small").epsilon) > 0.01).all()
    assert (errors(epsilon=1e-5, bug=True) > 0.01).all()
    assert LESSON.final(Differences(seed=seed, single=True)).value("best_central") > 1e-3


def test_costs_grow_as_w_and_w_squared():
    counts = LESSON.final(Cost(layers=2)).results["multiplications"]
    for name, power in {"backprop": 1, "forward": 2, "central": 2}.items():
        slope = np.polyfit(np.log(counts["weights"][-8:]), np.log(counts[name][-8:]), 1)[0]
        assert slope == pytest.approx(power, abs=0.02)
    digits = LESSON.final(preset("Failure: differences"))
    assert digits.value("central") / digits.value("backprop") > 70_000


@every_seed
def test_the_jacobian_predicts_only_small_changes(seed):
    near = LESSON.final(Jacobian(seed=seed, reach=0.01))
    assert near.value("gap") < 1e-7
    assert near.value("predicted") == pytest.approx(near.value("actual"), rel=0.05)
    assert LESSON.final(preset("Failure: too long", seed=seed)).value("predicted") > 0.9
    assert LESSON.final(preset("Along", seed=seed)).value("predicted") == pytest.approx(0)


@every_seed
def test_a_module_learns_through_a_jacobian_unless_it_is_flat(seed):
    scene = LESSON.final(Series(seed=seed))
    assert scene.value("gap", 0) < 1e-12
    assert scene.value("final") < scene.value("error", 0) / 10
    assert LESSON.final(preset("Failure: a flat", seed=seed)).value("final") > 10 * scene.value(
        "final"
    )
