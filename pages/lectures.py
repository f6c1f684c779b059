import streamlit as st

from basins.page import lecture_room

st.set_page_config(page_title="Lectures · Basins")
st.title("Lectures", anchor=False)
st.markdown(
    "A lecture is a list of stops to click through. **PageDown** and **PageUp** move between them, "
    "as a clicker does, and every picture stays live."
)
lecture_room()
st.header("Write your own", anchor=False)
st.markdown(
    "Set up a picture in any lesson, press **Share**, and paste its link into a text file. "
    "With a `question`, the picture and the caption stay hidden until you move on."
)
st.code(
    """basins lecture: 1
title: Error bars in two stops

link: http://localhost:8501/error_bars?size=4&gap=0
caption: Four points pin the curve in four places.

link: error_bars?hidden=1&beta=2000&controls=hidden,beta&equation=1
question: What does the band do when the model is too simple?
caption: It stays thin. The band measures doubt within the model,
  not doubt about the model.""",
    language=None,
)
