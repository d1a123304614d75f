"""Runs the library natively and counts what it does. `c/trace_hooks.h` says how it skips work."""

import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from cyclescout.common.cache import digest, folder_digest
from cyclescout.common.parallel import parallel_map
from cyclescout.common.progress import Progress, silent
from cyclescout.native import calls
from cyclescout.native.calls import Run
from cyclescout.native.library import LIBRARY_FOLDER, Part
from cyclescout.native.tracer.engine import SIZE_BITS, read_site
from cyclescout.native.tracer.group import GroupTracer, GroupTraces
from cyclescout.native.tracer.traces import Cell, Features, Shape, Traces

__all__ = ["KERNEL_SAMPLES", "Cell", "Features", "Shape", "Traces", "trace", "tracer_fingerprint"]

KERNEL_SAMPLES = 6
"""How often a kernel really runs on one shape and modulus, in each group."""


@cache
def tracer_fingerprint() -> str:
    """A hash of the code that traces depend on."""
    folders = (folder_digest(folder, ".c", ".h", ".py") for folder in (LIBRARY_FOLDER, Path(__file__).parent))
    return digest(*folders, Path(calls.__file__).read_bytes())


def trace(
    runs: Sequence[Run],
    groups: Sequence[Sequence[int]] | None = None,
    *,
    exact: bool = False,
    phase: str = "trace",
    progress: Progress = silent,
) -> Traces:
    """Trace the runs and check their results. They must be of one part of the library.

    `groups` deals out the runs' indices. The runs of a group share equal work and kernels' samples, and groups go to
    all cores, so the longest should come first.
    """
    groups = groups or [range(len(runs))]
    (part,) = {run.part for run in runs}
    local = threading.local()

    def trace_group(group: Sequence[int]) -> GroupTraces:
        if not hasattr(local, "tracer"):
            local.tracer = GroupTracer(part)
        tracer: GroupTracer = local.tracer
        return tracer.trace([runs[index] for index in group], 0 if exact else KERNEL_SAMPLES)

    return _merge(part, len(runs), groups, parallel_map(trace_group, groups, phase, progress))


def _merge(part: Part, run_count: int, groups: Sequence[Sequence[int]], traced: Sequence[GroupTraces]) -> Traces:
    numbers: dict[tuple[int, ...], int] = {}
    runs, cell_numbers = [], []
    for group, each in zip(groups, traced, strict=True):
        renumbered = np.array([numbers.setdefault(tuple(cell), len(numbers)) for cell in each.cells])
        cell_numbers.append(renumbered[each.entries["cell"]])
        runs.append(np.array(group)[each.entries["run"]])

    features: dict[str, Features] = {}
    cells = []
    for caller, site, packed in numbers:
        routine, features[routine] = read_site(site)
        shape = tuple(
            packed >> SIZE_BITS * place & (1 << SIZE_BITS) - 1 for place in range(len(features[routine].sizes))
        )
        cells.append(Cell(read_site(caller)[0] if caller else None, routine, shape))
    counts = np.concatenate([each.entries["counts"] for each in traced])
    return Traces(run_count, features, cells, np.concatenate(runs), np.concatenate(cell_numbers), counts, part)
