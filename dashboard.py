"""Basins. Start it with `streamlit run dashboard.py`."""

import streamlit as st

from basins import server
from basins.navigation import navigate


def main() -> None:
    navigate()


# A callable entry point: given a script, a deep link to a cold server would skip the navigation.
app = st.App(main, routes=server.routes(), middleware=server.middleware(), lifespan=server.lifespan)
