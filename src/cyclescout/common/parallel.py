"""Threads for work that spends its time in C or in a child process."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import TypeVar

from cyclescout.common.progress import Progress, silent

Item = TypeVar("Item")
Result = TypeVar("Result")


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def parallel_map(
    work: Callable[[Item], Result], items: Sequence[Item], phase: str = "", progress: Progress = silent
) -> list[Result]:
    """Apply `work` on all cores, keeping the order. The first failure or interrupt drops what has not started."""
    progress(phase, 0, len(items))
    pool = ThreadPoolExecutor(core_count())
    try:
        futures = [pool.submit(work, item) for item in items]
        for done, future in enumerate(as_completed(futures), 1):
            future.result()
            progress(phase, done, len(items))
        return [future.result() for future in futures]
    finally:
        pool.shutdown(cancel_futures=True)
