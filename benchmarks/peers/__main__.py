"""The engine beside its peers, on one thread and at equal quality.

pip install ".[peers]"
python -m benchmarks.peers [WORD]
"""

import os
import sys
import time
from collections.abc import Callable
from statistics import median

# Before the libraries load.
os.environ |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false intra_op_parallelism_threads=1"
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

from benchmarks.peers import networks, spins


def seconds(work: Callable[[], object]) -> float:
    """The median of warm runs, which leaves out compilation."""
    work()
    times: list[float] = []
    while len(times) < 3 or (sum(times) < 0.4 and len(times) < 200):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return median(times)


print(f"{'workload':44}{'peer':18}{'ours ms':>9}{'peer ms':>10}{'ratio':>8}{'target':>8}  quality")
for workload in (*networks.WORKLOADS, *spins.WORKLOADS):
    if all(word in workload.__name__ for word in sys.argv[1:]):
        for scale in (1, 10):
            for race in workload(scale):
                ours, peer = seconds(race.ours), seconds(race.theirs)
                figures = (
                    f"{1e3 * ours:9.2f}{1e3 * peer:10.2f}{peer / ours:8.1f}{race.target or '':>8}"
                )
                print(f"{race.workload:44}{race.peer:18}{figures}  {race.quality}", flush=True)
