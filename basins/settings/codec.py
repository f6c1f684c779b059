"""Settings to and from text. Links, the stage and the command line all go through here."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from basins.settings.declare import Settings, declared
from basins.settings.kinds import SettingError

S = TypeVar("S", bound=Settings)


def to_texts(settings: Settings) -> dict[str, str]:
    kinds = declared(type(settings))
    return {name: kind.format(getattr(settings, name)) for name, kind in kinds.items()}


def changed_texts(settings: Settings) -> dict[str, str]:
    """Only what differs from the defaults."""
    defaults = to_texts(type(settings)())
    return {name: text for name, text in to_texts(settings).items() if text != defaults[name]}


def apply_texts(settings: S, texts: Mapping[str, str]) -> tuple[S, list[str]]:
    """`settings` with every valid text applied, and a sentence for each that is not."""
    kinds, values, problems = declared(type(settings)), {}, []
    for name, text in texts.items():
        if name not in kinds:
            problems.append(f"There is no setting called “{name[:24]}” here.")
            continue
        try:
            values[name] = kinds[name].parse(text)
        except SettingError as error:
            problems.append(str(error))
    return replace(settings, **values), problems
