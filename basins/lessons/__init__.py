"""One module or package a lesson, each exporting a `LESSON`. No Streamlit here."""
