"""Runs the library natively and counts what it does. `c/trace_hooks.h` says how it skips work."""

from collections.abc import Sequence
from functools import cache
from itertools import starmap
from pathlib import Path
from threading import get_ident

import numpy as np

from cyclescout.common.cache import digest, folder_digest
from cyclescout.common.parallel import parallel_map
from cyclescout.common.progress import Progress, silent
from cyclescout.native import calls
from cyclescout.native.calls import Run, Shape
from cyclescout.native.tracer.engine import read_cell, read_site
from cyclescout.native.tracer.group import GroupTracer, GroupTraces, tracer_for
from cyclescout.native.tracer.traces import Cell, Features, Traces

__all__ = ["KERNEL_SAMPLES", "Cell", "Features", "Shape", "Traces", "trace", "tracer_fingerprint"]

KERNEL_SAMPLES = 6
"""How often a kernel really runs on operands of one kind, in each group, where a family's shortcuts sample it."""


@cache
def tracer_fingerprint() -> str:
    """A hash of the code that traces depend on, besides the build's."""
    return digest(folder_digest(Path(__file__).parent, ".c", ".h", ".py"), Path(calls.__file__).read_bytes())


def trace(
    runs: Sequence[Run],
    groups: Sequence[Sequence[int]] | None = None,
    *,
    exact: bool = False,
    phase: str = "trace",
    progress: Progress = silent,
) -> Traces:
    """Trace the runs and check their results. They must be of one build.

    `groups` deals out the runs' indices. The runs of a group share equal work and kernels' samples, and groups go to
    all cores, so the longest should come first.
    """
    groups = groups or [range(len(runs))]
    (build,) = {run.build for run in runs}
    tracers: dict[int, GroupTracer] = {}

    def trace_group(group: Sequence[int]) -> GroupTraces:
        if (thread := get_ident()) not in tracers:
            tracers[thread] = tracer_for(build)
        return tracers[thread].trace([runs[index] for index in group], 0 if exact else KERNEL_SAMPLES)

    traced = parallel_map(trace_group, groups, phase, progress)
    for tracer in tracers.values():
        tracer.rest()
    return _merge(len(runs), groups, traced)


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
