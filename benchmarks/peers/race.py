from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Race:
    workload: str
    peer: str
    ours: Callable[[], object]
    theirs: Callable[[], object]
    target: float | None  # how many times faster we mean to be
    quality: str  # the evidence that both did the same job
