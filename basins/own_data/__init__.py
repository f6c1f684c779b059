"""The visitor's own tables and pictures, from a file's bytes to arrays for a lesson."""

from basins.own_data.selection import OwnData, Variable, own_data, own_picture
from basins.own_data.settings import GENERATED, WithClasses, WithPicture, WithTable

__all__ = [
    "GENERATED",
    "OwnData",
    "Variable",
    "WithClasses",
    "WithPicture",
    "WithTable",
    "own_data",
    "own_picture",
]
