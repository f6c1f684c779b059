"""Array types, and the check that data passes on its way into the engine."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


class EngineError(ValueError):
    """The question has no answer for these inputs. The message says why, in plain words."""


def as_table(values: ArrayLike, name: str, columns: int | None = None) -> Array:
    """Finite values as (N, columns), one row a point. A flat array is one column."""
    table = np.asarray(values, dtype=np.float64)
    if table.ndim == 1:
        table = table[:, None]
    if table.ndim != 2 or columns not in (None, table.shape[1]):
        raise EngineError(f"{name} must have shape (N, {columns or 'D'}), not {table.shape}.")
    if not np.isfinite(table).all():
        raise EngineError(f"{name} must be finite, but some values are NaN or infinite.")
    return table
