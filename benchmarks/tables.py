"""Reading and fitting a table at three sizes, beside pandas reading the same file.

python -m benchmarks.tables
"""

import io
import time
import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from basins.lessons.error_bars import LESSON
from basins.lessons.error_bars.band import Band
from basins.own_data.reading import read_table
from basins.own_data.settings import Source


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def fit(content: bytes) -> None:
    LESSON.final(Band(data=Source("upload", read_table(content, "table")), evidence="both"))


def main() -> None:
    fit(b"1,2\n2,3\n3,5\n")  # imports and first calls
    print("form              rows   read s  ÷ pandas  read and fit s  peak MB")
    for form in ("CSV", "decimal commas", "xlsx"):
        for rows in (1000, 10_000, 100_000):
            frame = pd.DataFrame(
                np.random.default_rng(rows).normal(size=(rows, 5)), columns=list("abcde")
            )
            file, style = (
                io.BytesIO(),
                {"sep": ";", "decimal": ","} if form == "decimal commas" else {},
            )
            (frame.to_excel if form == "xlsx" else frame.to_csv)(file, index=False, **style)
            content = file.getvalue()
            style |= {"engine": "openpyxl"} if form == "xlsx" else {}
            peer = seconds(
                partial(
                    pd.read_excel if form == "xlsx" else pd.read_csv, io.BytesIO(content), **style
                )
            )
            reading, whole = (
                seconds(partial(read_table, content, "table")),
                seconds(partial(fit, content)),
            )
            tracemalloc.start()
            read_table(content, "table")
            peak = tracemalloc.get_traced_memory()[1] / 1e6
            tracemalloc.stop()
            print(f"{form:15}{rows:7}{reading:9.3f}{reading / peer:10.1f}{whole:16.3f}{peak:9.0f}")


if __name__ == "__main__":
    main()
