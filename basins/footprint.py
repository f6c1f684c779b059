"""Roughly how much memory a value keeps alive, paused generators included."""

import gc
import sys
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from PIL.Image import Image

Block = tuple[int, int]  # an identity, and a size in bytes

LARGE = 50_000  # bytes from which a block is listed apart, since other values may share it
ATOMS = frozenset({int, float, bool, str, type(None), np.float64})
PERMANENT = (type, ModuleType, CodeType, BaseException)


def footprint(value: object) -> set[Block]:
    """Each large block that it reaches, and one more that stands for all the rest."""
    sizes: dict[int, int] = {}
    waiting = [value]
    while waiting:
        item = waiting.pop()
        if type(item) in ATOMS or id(item) in sizes or isinstance(item, PERMANENT):
            continue
        sizes[id(item)], parts = _size_and_parts(item)
        waiting += parts
    large = {block for block in sizes.items() if block[1] >= LARGE}
    return large | {(id(value), sum(size for size in sizes.values() if size < LARGE))}


def _size_and_parts(item: Any) -> tuple[int, list[Any]]:
    size = sys.getsizeof(item)
    if isinstance(item, np.ndarray):  # a view is small, but holds on to its base
        return size, [item.base]
    if isinstance(item, FunctionType):  # not its module's variables
        return size, [item.__closure__]
    if isinstance(item, Image):
        return item.width * item.height * len(item.getbands()), []
    if isinstance(item, tuple) and len(item) > 1000 and isinstance(item[0], str):  # labels
        return size + len(item) * sys.getsizeof(item[0]), []
    return size, gc.get_referents(item)
