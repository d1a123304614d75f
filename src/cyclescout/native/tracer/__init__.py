"""Runs the library natively and counts what it does. `c/trace_hooks.h` says how it skips work."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import cache
from itertools import starmap
from pathlib import Path

import numpy as np

from cyclescout.common.cache import digest, folder_digest
from cyclescout.common.parallel import core_count, gather
from cyclescout.common.progress import Progress, silent
from cyclescout.native import calls
from cyclescout.native.calls import Run, Shape
from cyclescout.native.tracer.engine import read_cell, read_site
from cyclescout.native.tracer.group import GroupTraces, trace_group
from cyclescout.native.tracer.traces import Cell, Features, Traces

__all__ = ["KERNEL_SAMPLES", "Cell", "Features", "Shape", "Traces", "Tracing", "trace", "tracer_fingerprint"]

KERNEL_SAMPLES = 6
"""How often a kernel really runs on operands of one kind, in each group, where a family's shortcuts sample it."""


@cache
def tracer_fingerprint() -> str:
    """A hash of the code that traces depend on, besides the build's."""
    return digest(folder_digest(Path(__file__).parent, ".c", ".h", ".py"), Path(calls.__file__).read_bytes())


class Tracing:
    """Traces runs of one build in the background, and checks their results.

    `groups` deals out the runs' indices. The runs of a group share equal work and kernels' samples, and groups go to
    all cores, so the longest should come first.
    """

    def __init__(self, runs: Sequence[Run], groups: Sequence[Sequence[int]] | None = None, *, exact: bool) -> None:
        self._run_count = len(runs)
        self._groups = groups or [range(len(runs))]
        samples = 0 if exact else KERNEL_SAMPLES
        self._futures = [
            _threads().submit(copy_context().run, trace_group, [runs[index] for index in group], samples)
            for group in self._groups
        ]

    def result(self, phase: str = "trace", progress: Progress = silent) -> Traces:
        return _merge(self._run_count, self._groups, gather(self._futures, phase, progress))

    def cancel(self) -> None:
        for future in self._futures:
            future.cancel()


def trace(runs: Sequence[Run], groups: Sequence[Sequence[int]] | None = None, *, exact: bool = False) -> Traces:
    return Tracing(runs, groups, exact=exact).result()


@cache
def _threads() -> ThreadPoolExecutor:
    """They are kept, since a small stage is traced before a new thread has found an idle core."""
    return ThreadPoolExecutor(core_count())


os.register_at_fork(after_in_child=_threads.cache_clear)


def _merge(run_count: int, groups: Sequence[Sequence[int]], traced: Sequence[GroupTraces]) -> Traces:
    numbers: dict[tuple[int, int, int], int] = {}
    runs, cell_numbers = [], []
    for group, found in zip(groups, traced, strict=True):
        renumbered = np.array([numbers.setdefault(cell, len(numbers)) for cell in found.cells])
        cell_numbers.append(renumbered.take(found.entries["cell"]))
        runs.append(np.array(group).take(found.entries["run"]))
    features = dict(map(read_site, dict.fromkeys(site for _, site, _ in numbers)))
    cells = list(starmap(read_cell, numbers))
    counts = np.concatenate([found.counts for found in traced])
    return Traces(run_count, features, cells, np.concatenate(runs), np.concatenate(cell_numbers), counts)
