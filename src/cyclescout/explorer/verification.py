"""Confirms programs on the simulator: their cycles and, where there is a secret, their constant time.

On `host` their cycles are measured, and their constant time stays untested.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from pydantic import TypeAdapter

from cyclescout.common.cache import Cache, digest
from cyclescout.common.parallel import parallel_map
from cyclescout.common.progress import Progress
from cyclescout.explorer import constant_time
from cyclescout.explorer.constant_time import Leak, find_leak
from cyclescout.explorer.evidence import Evidence
from cyclescout.explorer.overlap import overlaps_whole_calls
from cyclescout.explorer.priced import PricedStage
from cyclescout.native.meters.host import HostMeter
from cyclescout.native.meters.simulator import DEFAULT_CYCLE_LIMIT, Simulator

_RUNAWAY_FACTOR = 4
"""A program that takes this many times its estimate, and the allowance besides, has gone wrong."""
_COLD_ALLOWANCE_CYCLES = 10**8
"""Estimates are for warm caches, and a short run on a cold core is mostly misses."""

Program = tuple[PricedStage, str]


@dataclass(frozen=True, slots=True)
class _Finding:
    cycles: int
    longest_gap_cycles: int | None
    is_tested: bool
    leak: Leak | None


_FINDINGS = TypeAdapter(list[_Finding])


class Verifier:
    """The simulator always finds the same, so its findings are cached. Measurements never are."""

    def __init__(
        self, meter: Simulator | HostMeter, evidence: Mapping[PricedStage, Evidence], cache: Cache, progress: Progress
    ) -> None:
        self._meter = meter
        self._evidence = evidence
        self._cache = cache
        self._progress = progress

    def verify(self, wanted: Iterable[Program]) -> bool:
        """Add to the evidence. False if there was nothing new to verify."""
        pending = [(stage, each) for stage, each in dict.fromkeys(wanted) if not self._evidence[stage].confirmed(each)]
        if not pending:
            return False
        if isinstance(self._meter, HostMeter):
            self._measure_all(self._meter, pending)
        else:
            self._simulate_all(self._meter, pending)
        return True

    def _measure_all(self, meter: HostMeter, pending: list[Program]) -> None:
        """One at a time, since two would disturb each other."""
        for done, (stage, program) in enumerate(pending, 1):
            self._evidence[stage].add_reading(program, meter.measure(stage.candidates.runs[program]))
            self._progress("verify", done, len(pending))

    def _simulate_all(self, simulator: Simulator, pending: list[Program]) -> None:
        # Longest first, so that no core is left alone with a long one at the end.
        pending.sort(key=lambda item: -item[0].estimates[item[1]].cycles)

        def compute() -> bytes:
            return _FINDINGS.dump_json(parallel_map(partial(_examine, simulator), pending, "verify", self._progress))

        programs = (f"{stage.traced.key[0]} {program}" for stage, program in pending)
        packed = self._cache.fetch("simulations", digest(simulator.fingerprint, _method(), *programs), compute)
        for (stage, program), found in zip(pending, _FINDINGS.validate_json(packed), strict=True):
            self._evidence[stage].add_simulation(program, found.cycles, found.longest_gap_cycles)
            if found.is_tested:
                self._evidence[stage].add_test(program, found.leak)


def _examine(simulator: Simulator, item: Program) -> _Finding:
    stage, program = item
    task, configuration = stage.candidates.task, stage.candidates.programs[program]
    limit = _RUNAWAY_FACTOR * stage.estimates[program].cycles + _COLD_ALLOWANCE_CYCLES
    found = simulator.simulate(
        task.run(configuration), DEFAULT_CYCLE_LIMIT if overlaps_whole_calls(stage.target) else limit
    )
    secret_runs = task.secret_runs(configuration)
    leak = find_leak(simulator, secret_runs, found.cycles) if secret_runs else None
    return _Finding(found.cycles, found.longest_gap_cycles, bool(secret_runs), leak)


@cache
def _method() -> str:
    """The code that findings depend on, besides the simulator's and the spaces'."""
    return digest(*(Path(path).read_bytes() for path in (__file__, constant_time.__file__)))
