"""The settings by which a view takes a table or a picture."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from basins.own_data.pictures import Picture
from basins.own_data.samples import SAMPLES
from basins.own_data.table import Table
from basins.settings import Settings, declared, slider
from basins.settings.declare import declare
from basins.settings.kinds import Kind

S = TypeVar("S", bound=Settings)


@dataclass(frozen=True)
class Source:
    """A link holds only the name. The visitor's file is attached when a scene is asked for."""

    name: str
    file: Table | Picture | None = None


GENERATED = Source("generated")
UPLOAD = Source("upload")


@dataclass(frozen=True, kw_only=True)
class SourceKind(Kind):
    samples: Mapping[str, str]

    def parse(self, text: str) -> Source:
        names = (GENERATED.name, UPLOAD.name, *self.samples)
        if text not in names:
            raise self.refuse("one of " + ", ".join(names), text)
        return Source(text)

    def format(self, value: Source) -> str:
        return value.name


@dataclass(frozen=True, kw_only=True)
class ColumnNames(Kind):
    """Names hold no line breaks, so those can separate them. Empty means automatic."""

    def parse(self, text: str) -> tuple[str, ...]:
        if len(text) > 2000:
            raise self.refuse("at most 2000 characters", text)
        return tuple(dict.fromkeys(filter(None, text.split("\n"))))

    def format(self, value: tuple[str, ...]) -> str:
        return "\n".join(value)


def _columns(label: str) -> tuple[str, ...]:
    return declare((), ColumnNames, label, "By name, or by number counting from 1.", None)


def _source(label: str, samples: Mapping[str, str]) -> Source:
    return declare(GENERATED, SourceKind, label, "Where it comes from.", None, samples=samples)


@dataclass(frozen=True)
class WithTable(Settings):
    """For a view that fits numbers. Inherit it, and call `own_data`."""

    data: Source = _source("Data", SAMPLES)
    x: tuple[str, ...] = _columns("Inputs")
    t: tuple[str, ...] = _columns("Target")
    kept_back: float = slider(
        "Share of rows held out",
        0.2,
        0,
        0.5,
        "These rows test the fit and take no part in it.",
        when={"data": tuple(map(Source, (UPLOAD.name, *SAMPLES)))},
    )


@dataclass(frozen=True)
class WithClasses(WithTable):
    """For a view that fits classes. Its columns are its own: they do not carry over to a regression."""

    x: tuple[str, ...] = _columns("Inputs")
    t: tuple[str, ...] = _columns("Classes")


@dataclass(frozen=True)
class WithPicture(Settings):
    picture: Source = _source("Picture", {})


def sources(settings: type[Settings]) -> dict[str, SourceKind]:
    return {name: kind for name, kind in declared(settings).items() if isinstance(kind, SourceKind)}


def attach(settings: S, files: Mapping[str, Table | Picture]) -> S:
    """The settings with the visitor's files, by setting name, wherever they ask for an upload."""
    wanted = (
        name for name in sources(type(settings)) if getattr(settings, name).name == UPLOAD.name
    )
    attached: dict[str, Any] = {name: Source(UPLOAD.name, files.get(name)) for name in wanted}
    return replace(settings, **attached)
