import streamlit as st

from basins.catalogue import sections
from basins.stage.component import cover

CARDS_IN_A_ROW = 3

with st.container(key="home"):
    st.title("Basins", anchor=False)
    st.markdown(
        "Neural networks as landscapes. Pick a question, grab a slider, and watch the mathematics "
        "answer. Equations are numbered as in Bishop's *Pattern Recognition and Machine Learning*."
    )
    for section, lessons in sections().items():
        st.header(section, anchor=False)
        for first in range(0, len(lessons), CARDS_IN_A_ROW):
            for column, lesson in zip(st.columns(CARDS_IN_A_ROW), lessons[first:], strict=False):
                with column.container(border=True, key=f"card-{lesson.name}", height="stretch"):
                    cover(lesson)
                    st.page_link(f"pages/{lesson.name}.py", label=lesson.title)
                    st.markdown(lesson.question)
