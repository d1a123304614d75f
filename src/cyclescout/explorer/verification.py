"""Confirms programs on the simulator: their cycles and, where there is a secret, their constant time."""

from collections.abc import Iterable, Mapping

from cyclescout.common.parallel import parallel_map
from cyclescout.common.progress import Progress
from cyclescout.explorer.constant_time import find_leak
from cyclescout.explorer.evidence import Evidence
from cyclescout.explorer.priced import PricedStage
from cyclescout.native.meters import Simulation
from cyclescout.native.meters.simulator import Simulator

_RUNAWAY_FACTOR = 4
"""A program that takes this many times its estimate has gone wrong."""

Program = tuple[PricedStage, str]


class Verifier:
    def __init__(self, simulator: Simulator, evidence: Mapping[PricedStage, Evidence], progress: Progress) -> None:
        self._simulator = simulator
        self._evidence = evidence
        self._progress = progress

    def verify(self, wanted: Iterable[Program]) -> bool:
        """Add to the evidence. False if there was nothing new to verify."""
        pending = [
            (stage, each) for stage, each in dict.fromkeys(wanted) if each not in self._evidence[stage].simulated
        ]
        if not pending:
            return False
        # Longest first, so that no core is left alone with a long one at the end.
        pending.sort(key=lambda item: -item[0].estimates[item[1]].cycles)
        for (stage, program), simulation in zip(
            pending, parallel_map(self._simulate, pending, "verify", self._progress), strict=True
        ):
            self._evidence[stage].add_simulation(program, simulation)

        secret_runs = {
            (stage, program): runs
            for stage, program in pending
            if (runs := stage.candidates.task.secret_runs(stage.candidates.programs[program]))
        }
        if secret_runs:
            leaks = parallel_map(
                lambda runs: find_leak(self._simulator, runs),
                list(secret_runs.values()),
                "constant time",
                self._progress,
            )
            for (stage, program), leak in zip(secret_runs, leaks, strict=True):
                self._evidence[stage].add_test(program, leak)
        return True

    def _simulate(self, item: Program) -> Simulation:
        stage, program = item
        limit = _RUNAWAY_FACTOR * stage.estimates[program].cycles
        return self._simulator.simulate(stage.candidates.runs[program], limit)
