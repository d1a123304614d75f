"""Confirms programs on their platform: their cycles and, on a simulator, the constant time of those with a secret."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

from cyclescout.common.cache import Cache, FileCache, digest
from cyclescout.common.parallel import parallel_map
from cyclescout.common.progress import Progress
from cyclescout.explorer.pipeline.costing import rounds as rounds_module
from cyclescout.explorer.pipeline.costing.priced import PricedStage
from cyclescout.explorer.pipeline.costing.rounds import rounds_of
from cyclescout.explorer.pipeline.verifying import constant_time
from cyclescout.explorer.pipeline.verifying.constant_time import Leak, examine
from cyclescout.explorer.pipeline.verifying.evidence import Evidence
from cyclescout.explorer.platforms.platform import TimedRun
from cyclescout.native.meters.simulator import DEFAULT_CYCLE_LIMIT

_RUNAWAY_FACTOR = 4
"""A program that takes this many times its estimate, and the allowance besides, has gone wrong."""
_COLD_ALLOWANCE_CYCLES = 10**8
"""Estimates are for warm caches, and a short run on a cold core is mostly misses."""

Program = tuple[Evidence, str]


@dataclass(frozen=True, slots=True)
class _Finding:
    timed: TimedRun
    p99_cycles: int | None
    is_tested: bool = False
    leak: Leak | None = None


_FINDINGS = TypeAdapter(list[_Finding])


def verify(wanted: Iterable[Program], cache: Cache, progress: Progress) -> bool:
    """Add to the evidence. False if there was nothing new to verify."""
    pending = [(evidence, program) for evidence, program in dict.fromkeys(wanted) if program not in evidence.timed]
    if not pending:
        return False
    # Longest first, so that no core is left alone with a long one at the end.
    pending.sort(key=lambda item: -item[0].costs[item[1]].mean_cycles)
    findings = _findings([(evidence.stage, program) for evidence, program in pending], cache, progress)
    for (evidence, program), found in zip(pending, findings, strict=True):
        evidence.add_timing(program, found.timed, found.p99_cycles)
        if found.is_tested:
            evidence.add_test(program, found.leak)
    return True


def _findings(pending: list[tuple[PricedStage, str]], cache: Cache, progress: Progress) -> list[_Finding]:
    """A simulator always finds the same. Measurements are never kept, and two at once would disturb each other."""
    if simulator := pending[0][0].platform.simulator:
        key = digest(simulator.fingerprint, _method(), *(f"{stage.traced.key[0]} {name}" for stage, name in pending))

        def simulated() -> bytes:
            return _FINDINGS.dump_json(parallel_map(_examine, pending, "verify", progress))

        return _FINDINGS.validate_json(cache.fetch("simulations", key, simulated))
    findings = []
    for item in pending:
        findings.append(_examine(item))
        progress("verify", len(findings), len(pending))
    return findings


def _examine(item: tuple[PricedStage, str]) -> _Finding:
    stage, program = item
    platform, task, configuration = stage.platform, stage.candidates.task, stage.candidates.programs[program]
    limit = _RUNAWAY_FACTOR * stage.estimates[program].mean_cycles + _COLD_ALLOWANCE_CYCLES
    rounds = rounds_of(task, configuration)
    timed = [platform.time(run, limit if platform.is_modelled else DEFAULT_CYCLE_LIMIT) for run in rounds.runs]
    cycles, worst = [run.cycles for run in timed], max(timed, key=lambda run: (run.longest_gap_cycles or 0, run.cycles))
    mean, p99_cycles = replace(worst, cycles=rounds.mean_cycles(cycles)), rounds.p99_cycles(cycles)
    # A row with exposed look-ups is marked already. A failure would only put it behind others no more deployable.
    if not platform.simulator or stage.candidates.has_exposed_lookups(program):
        return _Finding(mean, p99_cycles)
    # On disk even where the findings are in a database, whose connections so many threads would use up.
    return _Finding(mean, p99_cycles, *examine(platform.simulator, task, configuration, cycles[0], FileCache()))


@cache
def _method() -> str:
    """The code that findings depend on, besides the simulator's and the spaces'."""
    return digest(*(Path(path).read_bytes() for path in (__file__, constant_time.__file__, rounds_module.__file__)))
