"""The frame round every page: its style and the menu of lessons."""

from pathlib import Path

import streamlit as st

from basins.catalogue import sections

STYLE = Path(__file__).with_name("page.css")
ICON = Path(__file__).with_name("icon.svg")


def navigate() -> None:
    st.set_page_config(layout="wide", page_icon=str(ICON))
    st.html(STYLE)
    menu = {"": [st.Page("pages/home.py", title="Basins", default=True)]}
    menu[""].append(st.Page("pages/lectures.py", title="Lectures"))
    for section, lessons in sections().items():
        menu[section] = [
            st.Page(f"pages/{lesson.name}.py", title=lesson.title) for lesson in lessons
        ]
    st.navigation(menu, position="top").run()
