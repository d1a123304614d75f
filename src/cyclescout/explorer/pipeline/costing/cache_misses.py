"""What a whole program loses in a cache before slow flash. Calibration times each routine warm, and sees none of it."""

from collections.abc import Sequence
from math import exp

import numpy as np
from numpy.typing import NDArray

from cyclescout.explorer.pipeline.costing.traced import TracedStage
from cyclescout.explorer.spaces.space import LookupTable
from cyclescout.native.targets import Target
from cyclescout.native.targets.memories import InstructionCache
from cyclescout.native.toolchain.image import Image

_BISECTIONS = 16
_ITERATIONS = 32


def miss_cycles(core: Target, image: Image, stage: TracedStage, code_bytes: Sequence[int]) -> NDArray[np.float64]:
    """For each program: reading once what it uses, and reading again what its routines and tables evict."""
    flash, cache = core.flash, core.instruction_cache
    # A prefetch hides most of a miss. What it leaves is in the prices of the routines that call others.
    if flash.prefetch or not core.caches_its_code:
        return np.zeros(len(code_bytes))
    line_cycles = (flash.wait_states + 1) * max(1, cache.line_bytes // flash.line_bytes) - 1
    routines, counts = stage.call_counts.by_program()
    sizes = np.array([image.by_name[name].size_bytes if name in image.by_name else 0 for name in routines], float)
    # Calibration has seen the misses of a routine that is larger than the cache.
    missed_bytes = np.array(code_bytes, float) - (counts > 0) @ np.where(sizes > cache.size_bytes, sizes, 0)
    if cache.holds_constants:
        missed_bytes += reread_bytes(*with_helpers(routines, counts, sizes, image), cache.size_bytes)
    for place, (program, tables) in enumerate(stage.lookup_tables.items()):
        for table in tables:
            missed_bytes[place] -= unread_bytes(table)
            if table.scanned_by and cache.holds_constants and code_bytes[place] > cache.size_bytes:
                loop_bytes = _bytes_under(table.scanned_by, stage.call_counts.calls_made(program), image)
                missed_bytes[place] += rescanned_bytes(table, loop_bytes, cache)
    return np.asarray(missed_bytes / cache.line_bytes * line_cycles, np.float64)


def with_helpers(
    routines: Sequence[str], counts: NDArray[np.float64], sizes: NDArray[np.float64], image: Image
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Adds a column for each function that is not traced, such as a generated kernel. It runs when its callers do."""
    reached = [set(image.reachable({name} & image.by_name.keys())) for name in routines]
    helpers = sorted(set[str]().union(*reached) - set(routines))
    uses = np.array([[helper in names for helper in helpers] for names in reached], float)
    helper_sizes = [image.by_name[helper].size_bytes for helper in helpers]
    return np.hstack([counts, counts @ uses]), np.concatenate([sizes, helper_sizes])


def reread_bytes(counts: NDArray[np.float64], sizes: NDArray[np.float64], cache_bytes: int) -> NDArray[np.float64]:
    """`counts` has a row for each program and a column for each routine.

    By the approximation of Che, Tung and Wang: calls come at random, and a line stays for the share of the run in which
    a cacheful of code is used.
    """
    reread = np.zeros(len(counts))
    overflows = (counts > 0) @ sizes > cache_bytes
    calls = counts[overflows]
    low, high = np.full(len(calls), -25.0), np.full(len(calls), 5.0)
    for _ in range(_BISECTIONS):
        log_stay = (low + high) / 2
        is_too_long = -np.expm1(-calls * np.exp(log_stay)[:, None]) @ sizes > cache_bytes
        low, high = np.where(is_too_long, low, log_stay), np.where(is_too_long, log_stay, high)
    misses = np.maximum(calls - 1, 0) * np.exp(-calls * np.exp(low)[:, None])
    reread[overflows] = misses @ np.where(sizes > cache_bytes, 0, sizes)
    return reread


def unread_bytes(table: LookupTable) -> float:
    """Those that no look-up reaches, on average."""
    if table.scanned_by:
        return 0
    return float(table.size_bytes * (1 - 1 / table.entries_per_block) ** (table.lookups / table.blocks))


def rescanned_bytes(table: LookupTable, loop_bytes: int, cache: InstructionCache) -> float:
    """What the passes after the first miss, where the table shares the cache with the code of its loop."""
    if cache.replacement == "random":
        by_pass = _missed_at_random(table.size_bytes, table.blocks, loop_bytes, cache)
        by_pass -= _missed_at_random(0, table.blocks, loop_bytes, cache)
    else:
        # A set with one line too many always replaces the line that is needed next, so all its lines miss.
        ways, used_bytes = cache.ways or cache.size_bytes // cache.line_bytes, table.size_bytes + loop_bytes
        by_pass = table.size_bytes * min(1, max(0, used_bytes - cache.size_bytes) * (ways + 1) / used_bytes)
    return by_pass * (table.lookups / table.blocks - 1)


def _missed_at_random(table_bytes: int, blocks: int, loop_bytes: int, cache: InstructionCache) -> float:
    """The code runs after each block. A line is still there if none of the misses since its last use took its place."""
    missed_bytes = float(table_bytes + blocks * loop_bytes)
    for _ in range(_ITERATIONS):
        turnover = missed_bytes / cache.size_bytes
        missed_bytes = table_bytes * (1 - exp(-turnover)) + blocks * loop_bytes * (1 - exp(-turnover / blocks))
    return missed_bytes


def _bytes_under(routine: str, calls: frozenset[tuple[str | None, str]], image: Image) -> int:
    """Its code and its callees'. The trace knows the calls through a table, and the image those to helpers."""
    found = {routine}
    while more := {callee for caller, callee in calls if caller in found} - found:
        found |= more
    return sum(image.by_name[name].size_bytes for name in image.reachable(found & image.by_name.keys()))
