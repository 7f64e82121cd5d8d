"""What large work needs of the machine: the threads that it may use, and memory that stays."""

import os
from collections import deque
from collections.abc import Callable
from functools import cache

import numpy as np

_CHUNKS_PER_THREAD = 2  # fewer do not pay for starting it


def allowed_threads() -> int:
    """OMP_NUM_THREADS, which Snakemake sets to what a job declares, or else up to 4 cores."""
    declared = os.environ.get("OMP_NUM_THREADS", "")
    if declared.isdecimal():
        return max(int(declared), 1)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, 4)  # more would only queue for the interpreter


def in_parts(work: Callable[[slice], None], chunks: int, threads: bool) -> None:
    """Do `work` on slices that cover `chunks`."""
    count = min(allowed_threads(), chunks // _CHUNKS_PER_THREAD) if threads and chunks > 1 else 1
    # Small, so that threads end together, and Ctrl-C works.
    size = -(-chunks // (16 * count)) if count > 1 else chunks
    parts = iter([slice(start, start + size) for start in range(0, chunks, size)])

    def take_parts() -> None:
        try:
            with np.errstate(all="ignore"):  # the formulas deal with 0 / 0 and log 0 themselves
                for part in parts:
                    work(part)
        finally:
            deque(parts, maxlen=0)  # after a failure, the other threads stop too

    if count < 2:
        take_parts()
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(count - 1) as pool:  # this thread is awake, and its cache is warm
        others = [pool.submit(take_parts) for _ in range(count - 1)]
        take_parts()
        for other in others:
            other.result()


def reuse_memory(numbers: int) -> None:
    """Before work on this many numbers, have glibc keep the blocks that the work frees.

    It does so for blocks up to the largest that it has ever freed. Otherwise it returns each
    chunk's temporaries to the system, and has to fault them in again.
    """
    if numbers > 16_384:  # smaller blocks are kept anyway
        _free_a_large_block()


@cache
def _free_a_large_block() -> None:
    np.empty(16_000_000, dtype=np.uint8)
