"""A lesson's page: its question, the stage, and the notes for the view on show."""

import html
import inspect
import re
import runpy
import textwrap
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from typing import Any

import streamlit as st

from basins.catalogue import lessons
from basins.cli import dashboard_path
from basins.lesson import Lesson
from basins.links import from_query
from basins.settings.codec import to_texts
from basins.stage.component import lecture_stage, stage

PLACEHOLDER = re.compile(r"<<(\w+)>>")


@dataclass(frozen=True)
class Equation:
    number: str  # as in PRML, or "" if it is not there
    caption: str  # Markdown
    latex: str
    source: Callable[..., Any] | property  # the engine's code for it
    now: str = ""  # LaTeX in which <<name>> stands for that readout's or setting's current value
    erratum: str = ""  # one line with the wrong form and the right one


@dataclass(frozen=True)
class Notes:
    explanation: str  # Markdown
    things_to_try: tuple[str, ...]
    equations: tuple[Equation, ...]


_notes_wanted: ContextVar[dict[str, Notes] | None] = ContextVar("notes", default=None)


def show(lesson: Lesson, **notes: Notes) -> None:
    """`notes` has an entry for each view, by name."""
    if (wanted := _notes_wanted.get()) is not None:
        wanted.update(notes)
        return
    st.set_page_config(page_title=f"{lesson.title} · Basins")
    title, question = html.escape(lesson.title), html.escape(lesson.question)
    with st.container(key="lesson"):
        st.html(f'<div class="lesson-heading"><h1>{title}</h1><p>{question}</p></div>')
        _stage_and_notes(lesson, notes)


@st.fragment
def _stage_and_notes(lesson: Lesson, notes: Mapping[str, Notes]) -> None:
    if rest := stage(lesson):
        _notes(lesson, notes, rest)


@st.fragment
def lecture_room() -> None:
    """The notes lie behind a running lecture, which copies its key equation from them."""
    if (rest := lecture_stage()) and (lesson := lessons().get(rest["lesson"])):
        _notes(lesson, notes_of(lesson.name), rest)


@cache
def notes_of(name: str) -> dict[str, Notes]:
    """The notes that a lesson's page would show, without showing it."""
    notes: dict[str, Notes] = {}
    token = _notes_wanted.set(notes)
    try:
        runpy.run_path(str(dashboard_path().with_name("pages") / f"{name}.py"))
    finally:
        _notes_wanted.reset(token)
    return notes


def _notes(lesson: Lesson, notes: Mapping[str, Notes], rest: Mapping[str, Any]) -> None:
    settings, _ = from_query(lesson, rest["query"])
    view = lesson.view_of(settings)
    current = notes[view.name]
    with st.container(key="notes"):
        words, formulae = st.columns([2, 3], gap="large")
        with words:
            st.header("What you are seeing", anchor=False)
            st.markdown(inspect.cleandoc(current.explanation))
            st.header("Things to try", anchor=False)
            st.markdown("\n".join(f"1. {thing}" for thing in current.things_to_try))
        with formulae:
            st.header("The equations", anchor=False)
            for index, equation in enumerate(current.equations):
                # A presentation finds the view's first equation by this key.
                key = None if index else f"key-equation-{lesson.name}-{view.name}"
                with st.container(border=True, gap="xsmall", key=key):
                    _equation(equation, to_texts(settings) | rest["readouts"])


def _equation(equation: Equation, values: Mapping[str, str]) -> None:
    st.markdown(
        f"**({equation.number})** {equation.caption}" if equation.number else equation.caption
    )
    st.latex(equation.latex)
    if equation.now and set(PLACEHOLDER.findall(equation.now)) <= set(values):
        now = PLACEHOLDER.sub(lambda match: _as_latex(values[match[1]]), equation.now)
        st.latex(r"\text{now:}\quad " + now)
    if equation.erratum:
        st.markdown(f":orange[**Mind the slip.**] {equation.erratum}")
    name, text = _listing(equation.source)
    with st.expander(f"Source: `{name}`"):
        st.code(text, language="python")


@cache
def _listing(source: Any) -> tuple[str, str]:
    code = inspect.unwrap(getattr(source, "fget", source))  # a property's getter
    return f"{code.__module__}.{code.__qualname__}", textwrap.dedent(inspect.getsource(code))


def _as_latex(text: str) -> str:
    plain = re.sub(r"[^\w .+%-]", "", text.replace("−", "-")).replace("_", " ").replace("%", r"\%")
    if number := re.fullmatch(r"(-?[\d.]+)(?:e\+?(-?\d+))?", plain):
        return rf"{number[1]}\times10^{{{int(number[2])}}}" if number[2] else plain
    return rf"\text{{{plain}}}"
