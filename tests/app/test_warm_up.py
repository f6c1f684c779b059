"""Whatever Numba must compile, the server's warm-up has compiled before anyone touches a control."""

import gc
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from basins.catalogue import lessons
from basins.settings import SettingError, declared, kinds
from basins.stage.covers import warm_up
from engine.arrays import EngineError


def compiled():
    kernels = (item for item in gc.get_objects() if type(item).__name__ == "CPUDispatcher")
    return {f"{kernel.__name__}{types}" for kernel in kernels for types in kernel.signatures}


def one_touch_away(view):
    yield from (preset.settings for preset in view.presets)
    for name, kind in declared(view.settings).items():
        match kind:
            case kinds.Choice():
                yield from (replace(view.settings(), **{name: option}) for option in kind.options)
            case kinds.Toggle():
                yield from (replace(view.settings(), **{name: state}) for state in (False, True))


def compiled_early_and_late():
    warm_up()
    early = compiled()
    for lesson in lessons().values():
        for view in lesson.views:
            for settings in one_touch_away(view):
                with suppress(EngineError, SettingError):
                    next(view.scenes(settings))
    return early, compiled() - early


if __name__ == "__main__":
    early, late = compiled_early_and_late()
    assert early
    assert not late, late


def test_no_control_leads_to_a_compilation():
    """In a process of its own, where no other test has compiled anything."""
    subprocess.run(
        [sys.executable, "-m", "tests.app.test_warm_up"], cwd=Path(__file__).parents[2], check=True
    )
