"""Threads for work that spends its time in C or in a child process."""

import os
import resource
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from contextvars import copy_context
from typing import TypeVar

from cyclescout.common.progress import Progress, silent

Item = TypeVar("Item")
Result = TypeVar("Result")

_PROCESS_BYTES = 1 << 30
_THREAD_BYTES = 448 << 20
"""Address space for the libraries, and for a thread's stack, heap, tracer and simulators. Little of it is touched."""


def core_count() -> int:
    """How many to use: all that this process may, or as many as a cap on its address space has room for."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    cap_bytes, _ = resource.getrlimit(resource.RLIMIT_AS)
    if cap_bytes == resource.RLIM_INFINITY:
        return cores
    return max(1, min(cores, (cap_bytes - _PROCESS_BYTES) // _THREAD_BYTES))


def parallel_map(
    work: Callable[[Item], Result], items: Sequence[Item], phase: str = "", progress: Progress = silent
) -> list[Result]:
    """Apply `work` on all cores, keeping the order. The first failure or interrupt drops what has not started."""
    pool = ThreadPoolExecutor(core_count())
    try:
        return gather([pool.submit(copy_context().run, work, item) for item in items], phase, progress)
    finally:
        pool.shutdown(cancel_futures=True)


def gather(futures: Sequence[Future[Result]], phase: str, progress: Progress) -> list[Result]:
    """Their results, in their order. The first failure or interrupt cancels the others."""
    try:
        progress(phase, 0, len(futures))
        for done, future in enumerate(as_completed(futures), 1):
            future.result()
            progress(phase, done, len(futures))
    finally:
        for future in futures:
            future.cancel()
    return [future.result() for future in futures]
