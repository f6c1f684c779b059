"""The one encoder between Python and the stage: JSON, with arrays as base64 typed arrays."""

from base64 import b64encode
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
import orjson

from basins.frames import Frames, Unsent

PACK_FROM = 1024  # cells; below this, looking for two values costs more than it saves


def encode(value: Any) -> bytes:
    """A lone number that is not finite becomes null; in an array it becomes NaN."""
    return orjson.dumps(value, default=_plain, option=orjson.OPT_PASSTHROUGH_DATACLASS)


def _plain(value: Any) -> Any:
    if isinstance(value, Frames):
        return {"frames": value.values, "glide": value.glide, "at": value.at}
    if isinstance(value, np.ndarray):
        return (
            _typed(value)
            if value.ndim and value.size and value.dtype.kind in "biuf"
            else value.tolist()
        )
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Unsent):
        return None
    if isinstance(value, range):
        return list(value)
    if is_dataclass(value):
        return {item.name: getattr(value, item.name) for item in fields(value)}
    raise TypeError(f"The stage cannot show a {type(value).__name__}.")


def _typed(array: Any) -> dict[str, Any]:
    if array.dtype.kind == "f":
        array = np.where(np.isinf(array), np.nan, array)
        low, high = float(np.fmin.reduce(array, axis=None)), float(np.fmax.reduce(array, axis=None))
        largest = max(abs(low), abs(high))
        # Half the bytes, unless single precision would show: tiny, huge, or far from zero.
        dtype = "f4" if 1e-20 < largest < 1e30 and high - low > 1e-2 * largest else "f8"
    else:
        dtype = "u1" if array.dtype in (np.uint8, np.bool_) else "i4"
    if dtype == "u1" and array.size >= PACK_FROM and (packed := _bits(array)):
        return packed
    data = b64encode(np.ascontiguousarray(array, "<" + dtype).data).decode()
    return {"dtype": dtype, "shape": array.shape, "bdata": data}


def _bits(array: Any) -> dict[str, Any] | None:
    """A bit a cell, if the bytes take only two values, as a picture of spins does."""
    low, high = array.min(), array.max()
    is_high = array == high
    if low != high and np.count_nonzero(is_high) + np.count_nonzero(array == low) != array.size:
        return None
    data = b64encode(np.packbits(is_high, bitorder="little").data).decode()
    return {"dtype": "bit", "shape": array.shape, "bdata": data, "pair": [int(low), int(high)]}
