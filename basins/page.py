"""A lesson's page: its question, the stage, and the notes for the view on show."""

import html
import inspect
import re
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import streamlit as st

from basins.lesson import Lesson
from basins.links import from_query
from basins.settings.codec import to_texts
from basins.stage.component import stage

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


def show(lesson: Lesson, **notes: Notes) -> None:
    """`notes` has an entry for each view, by name."""
    st.set_page_config(page_title=f"{lesson.title} · Basins")
    title, question = html.escape(lesson.title), html.escape(lesson.question)
    with st.container(key="lesson"):
        st.html(f'<div class="lesson-heading"><h1>{title}</h1><p>{question}</p></div>')
        _stage_and_notes(lesson, notes)


@st.fragment
def _stage_and_notes(lesson: Lesson, notes: Mapping[str, Notes]) -> None:
    rest = stage(lesson)
    if rest is None:
        return
    settings, _ = from_query(lesson, rest["query"])
    current = notes[lesson.view_of(settings).name]
    with st.container(key="notes"):
        words, formulae = st.columns([2, 3], gap="large")
        with words:
            st.header("What you are seeing", anchor=False)
            st.markdown(inspect.cleandoc(current.explanation))
            st.header("Things to try", anchor=False)
            st.markdown("\n".join(f"1. {thing}" for thing in current.things_to_try))
        with formulae:
            st.header("The equations", anchor=False)
            for equation in current.equations:
                _equation(equation, to_texts(settings) | rest["readouts"])


def _equation(equation: Equation, values: Mapping[str, str]) -> None:
    with st.container(border=True, gap="xsmall"):
        st.markdown(
            f"**({equation.number})** {equation.caption}" if equation.number else equation.caption
        )
        st.latex(equation.latex)
        if equation.now and set(PLACEHOLDER.findall(equation.now)) <= set(values):
            now = PLACEHOLDER.sub(lambda match: _as_latex(values[match[1]]), equation.now)
            st.latex(r"\text{now:}\quad " + now)
        if equation.erratum:
            st.markdown(f":orange[**Mind the slip.**] {equation.erratum}")
        code: Any = (
            equation.source.fget if isinstance(equation.source, property) else equation.source
        )
        code = inspect.unwrap(code)
        with st.expander(f"Source: `{code.__module__}.{code.__qualname__}`"):
            st.code(textwrap.dedent(inspect.getsource(code)), language="python")


def _as_latex(text: str) -> str:
    plain = re.sub(r"[^\w .+%-]", "", text.replace("−", "-")).replace("_", " ").replace("%", r"\%")
    if number := re.fullmatch(r"(-?[\d.]+)(?:e\+?(-?\d+))?", plain):
        return rf"{number[1]}\times10^{{{int(number[2])}}}" if number[2] else plain
    return rf"\text{{{plain}}}"
