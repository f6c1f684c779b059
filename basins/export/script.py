"""A short program that reproduces a view's readouts with the engine alone.

It is assembled from the lesson's own source, so the two cannot drift apart.
"""

import ast
import importlib
import inspect
import textwrap
from types import ModuleType
from typing import Any

import numpy as np

from basins.lesson import Lesson
from basins.settings import Settings

CACHES = ("cached", "resumable", "cache")


def script(lesson: Lesson, settings: Settings) -> str:
    view = lesson.view_of(settings)
    assert view.script is not None
    call = view.script(settings)
    function = inspect.unwrap(call.func)
    source = _Source()
    source.need(importlib.import_module(function.__module__), function.__name__)
    given = (
        dict(zip(inspect.signature(function).parameters, call.args, strict=False)) | call.keywords
    )
    arguments = "".join(
        f"    {name}={_wrapped(_literal(value))},\n" for name, value in given.items()
    )
    return "\n\n\n".join(
        [
            f'"""{lesson.title}: {view.title}. Run it where Basins is installed."""\n\n'
            + source.import_lines(),
            *source.definitions,
            f"readouts = {function.__name__}(\n{arguments})\n"
            'for name, value in readouts.items():\n    print(name, "=", value)\n',
        ]
    )


class _Source:
    """Gathers a definition and whatever it refers to, each after what it depends on."""

    def __init__(self) -> None:
        self.definitions: list[str] = []
        self._imports: dict[str, set[str]] = {"": {"numpy as np"}}
        self._meanings: dict[str, Any] = {}

    def import_lines(self) -> str:
        ordered = sorted(
            self._imports.items(), key=lambda item: (item[0].startswith("engine"), item[0])
        )
        lines = (
            f"from {module} import {', '.join(sorted(names))}"
            if module
            else "\n".join(f"import {name}" for name in sorted(names))
            for module, names in ordered
        )
        return "\n".join(lines)

    def need(self, module: ModuleType, name: str) -> None:
        if name not in vars(module):
            return
        if name in self._meanings:
            if self._meanings[name] is not vars(module)[name]:
                raise NameError(f"A script would need two things called {name}.")
            return
        text = inspect.getsource(module)
        for statement in ast.parse(text).body:
            if isinstance(statement, ast.Import | ast.ImportFrom):
                if alias := next(
                    (a for a in statement.names if (a.asname or a.name.split(".")[0]) == name), None
                ):
                    self._import(getattr(statement, "module", ""), alias)
            elif name in _defined_by(statement):
                self._meanings |= {own: vars(module)[own] for own in _defined_by(statement)}
                self._copy(module, statement, text.splitlines())

    def _import(self, module: str, alias: ast.alias) -> None:
        if module.startswith("basins"):
            self.need(importlib.import_module(module), alias.name)
        else:
            self._imports.setdefault(module, set()).add(ast.unparse(alias))

    def _copy(self, module: ModuleType, statement: Any, lines: list[str]) -> None:
        decorators = [
            node
            for node in getattr(statement, "decorator_list", ())
            if ast.unparse(node) not in CACHES
        ]
        statement.decorator_list = decorators
        nodes = list(ast.walk(statement))
        local = {node.arg for node in nodes if isinstance(node, ast.arg)}
        if isinstance(statement, ast.FunctionDef):
            local |= {
                node.id
                for node in nodes
                if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
            }
        for name in dict.fromkeys(node.id for node in nodes if isinstance(node, ast.Name)):
            if name not in local:
                self.need(module, name)
        own = lines[statement.lineno - 1 : statement.end_lineno]
        self.definitions.append(
            "\n".join([*(f"@{ast.unparse(node)}" for node in decorators), *own])
        )


def _defined_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return {node.id for node in names if isinstance(node.ctx, ast.Store)}


def _literal(value: Any) -> str:
    if isinstance(value, np.ndarray):
        shape = "" if value.size else f".reshape({value.shape})"
        return f"np.array({_literal(value.tolist())}, dtype=np.{value.dtype}){shape}"
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(_literal, value))}{',' * (len(value) == 1)})"
    if isinstance(value, np.generic):
        return _literal(value.item())
    if isinstance(value, float) and not np.isfinite(value):
        return f'float("{value}")'
    if value is None or isinstance(value, int | float | str | bytes):
        return repr(value)
    raise TypeError(
        f"A script's arguments are numbers, texts and arrays, not a {type(value).__name__}."
    )


def _wrapped(literal: str) -> str:
    if "'" in literal:  # a line break would land inside the text
        return literal
    return textwrap.fill(
        literal, 92, subsequent_indent=" " * 8, break_long_words=False, break_on_hyphens=False
    )
