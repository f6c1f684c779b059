"""What the hand can do: rewire the diagram, set a weight, place points, train on."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from basins.figures import Mark, points
from basins.gestures import edited_points
from basins.lesson import Action, Gesture
from basins.lessons.network.moments import frame_rows
from basins.lessons.network.training import runs, valid_edits
from basins.lessons.network.wiring import wiring
from basins.lessons.network.workbench import HEAVIEST, LONGEST, WIDEST, WITH_MEMORY, Workbench
from basins.own_data import GENERATED
from basins.settings import SettingError, declared, to_rows
from engine.feedforward.tasks import held_out

W = TypeVar("W", bound=Workbench)

WEIGHT_PER_HEIGHT = 16  # a drag from the bottom of the diagram to its top adds this much
STEADY_HAND = 0.01  # a smaller movement is a click


def rewire(settings: W, gesture: Gesture) -> W:
    plan, node = wiring(settings), gesture.handle
    if gesture.edge is not None and gesture.edge < len(plan.weight):
        return _touch(settings, int(plan.weight[gesture.edge]), gesture)
    if node is None:
        return replace(settings, weight=-1)
    if node < len(settings.FEATURES):
        return _switch_feature(settings, list(settings.FEATURES)[node])
    if node < len(plan.at):
        return _touch(settings, int(plan.bias[node]), gesture)
    layer, more = divmod(node - len(plan.at), 2)
    widths = [
        min(max(units + (index == layer) * (1 if more else -1), 1), WIDEST)
        for index, units in enumerate(settings.hidden)
    ]
    return _afresh(settings, widths=to_rows(np.array(widths)[:, None]))


def _switch_feature(settings: W, name: str) -> W:
    chosen = set(settings.features) ^ {name}
    if not chosen:
        raise SettingError("The network needs at least one input. Switch another on first.")
    return _afresh(settings, features=tuple(name for name in settings.FEATURES if name in chosen))


def _touch(settings: W, weight: int, gesture: Gesture) -> W:
    """A click picks the weight. Typing or dragging sets it, at the step where the player stands."""
    edits, lift = valid_edits(settings), gesture.path[0, 1] - gesture.end[1]
    if gesture.remove:
        return replace(settings, weight=-1, edits=tuple(e for e in edits if e[1] != weight) or None)
    if gesture.column is None and abs(lift) < STEADY_HAND:
        return replace(settings, weight=weight)
    run = next(runs(settings))
    rows = frame_rows(run)
    last = gesture.frame >= len(rows) - 1
    row = rows[-1 if last else gesture.frame]
    step = settings.steps if last else int(run.steps[row])
    typed = gesture.column is not None
    value = (
        gesture.value if typed else round(run.weights[row, weight] + WEIGHT_PER_HEIGHT * lift, 2)
    )
    # Later edits were made to a network that will now never exist.
    kept = [edit for edit in edits if edit[0] <= step and edit[:2] != (step, weight)]
    edit = (step, weight, np.clip(value, -HEAVIEST, HEAVIEST))
    return replace(settings, weight=weight, edits=to_rows([*kept, edit], 6))


def handles(settings: Workbench) -> Mark:
    """Every point again, unseen, so that a gesture reports its row in the table."""
    table = settings.table()[: None if settings.data == GENERATED else 0]
    return points(table[:, 0], table[:, 1], colour="ink/0", size=1, outline=None, handles=True)


def place_point(settings: W, gesture: Gesture, *target: float) -> W:
    """A new point is a training point. On a curve, its place already holds its target."""
    if settings.data != GENERATED:
        raise SettingError(
            "A table's points stay as they are. Choose generated data to place your own."
        )
    return replace(
        settings, points=edited_points(settings.table(), gesture, *target, 0), edits=None
    )


def _afresh(settings: W, **changes: Any) -> W:
    return replace(settings, edits=None, weight=-1, **changes)


def _resplit(settings: W, _: Gesture) -> W:
    if not settings.points:
        return _afresh(settings)
    table = settings.table()
    table[:, -1] = held_out(len(table), settings.test_share / 100)
    return _afresh(settings, points=to_rows(table))


def after_moving(view: type[W], *generators: str) -> dict[str, Callable[[W, Gesture], W]]:
    """Another run forgets the edits. A control that generates data replaces the placed points."""
    retraining = set(declared(view)) - {"hide", "steps", "pen", "contributions"}
    reactions: dict[str, Callable[[W, Gesture], W]] = {
        **dict.fromkeys(retraining, lambda s, _: replace(s, edits=None)),
        **dict.fromkeys(("depth", "features"), lambda s, _: _afresh(s)),
        **dict.fromkeys(
            ("data", "noise", "size", *generators), lambda s, _: _afresh(s, points=None)
        ),
        "width": lambda s, _: _afresh(s, widths=None),
        "test_share": _resplit,
        "batch": lambda s, _: replace(
            s, edits=None, minibatches=s.minibatches or s.optimiser in WITH_MEMORY
        ),
    }
    return reactions


REWIRE: Action[Any] = Action("Click an input or a unit; drag an edge up or down", rewire)
BUTTONS: dict[str, Action[Any]] = {
    "longer": Action("Train longer", lambda s, _: replace(s, steps=min(2 * s.steps, LONGEST))),
    "clear": Action("Clear points", lambda s, _: _afresh(s, points=(), data=GENERATED)),
}
