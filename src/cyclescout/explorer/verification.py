"""Confirms programs on the simulator: their cycles and, where there is a secret, their constant time.

On `host` their cycles are measured, and their constant time stays untested.
"""

from collections.abc import Iterable, Mapping
from functools import partial

from cyclescout.common.parallel import parallel_map
from cyclescout.common.progress import Progress
from cyclescout.explorer.constant_time import find_leak
from cyclescout.explorer.evidence import Evidence
from cyclescout.explorer.priced import PricedStage
from cyclescout.native.meters import Simulation
from cyclescout.native.meters.host import HostMeter
from cyclescout.native.meters.simulator import Simulator

_RUNAWAY_FACTOR = 4
"""A program that takes this many times its estimate has gone wrong."""

Program = tuple[PricedStage, str]


class Verifier:
    def __init__(
        self, meter: Simulator | HostMeter, evidence: Mapping[PricedStage, Evidence], progress: Progress
    ) -> None:
        self._meter = meter
        self._evidence = evidence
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
        for (stage, program), simulation in zip(
            pending, parallel_map(partial(_simulate, simulator), pending, "verify", self._progress), strict=True
        ):
            self._evidence[stage].add_simulation(program, simulation)

        secret_runs = {
            (stage, program): runs
            for stage, program in pending
            if (runs := stage.candidates.task.secret_runs(stage.candidates.programs[program]))
        }
        if secret_runs:
            leaks = parallel_map(
                lambda runs: find_leak(simulator, runs),
                list(secret_runs.values()),
                "constant time",
                self._progress,
            )
            for (stage, program), leak in zip(secret_runs, leaks, strict=True):
                self._evidence[stage].add_test(program, leak)


def _simulate(simulator: Simulator, item: Program) -> Simulation:
    stage, program = item
    return simulator.simulate(stage.candidates.runs[program], _RUNAWAY_FACTOR * stage.estimates[program].cycles)
