"""A setting is declared once. Its control, link parameter, validation and tests follow from that."""

from basins.settings.declare import (
    Settings,
    cells,
    choice,
    count,
    declared,
    hidden_layers,
    picked,
    rows,
    several,
    slider,
    to_rows,
    toggle,
)
from basins.settings.kinds import Rows, SettingError

__all__ = [
    "Rows",
    "SettingError",
    "Settings",
    "cells",
    "choice",
    "count",
    "declared",
    "hidden_layers",
    "picked",
    "rows",
    "several",
    "slider",
    "to_rows",
    "toggle",
]
