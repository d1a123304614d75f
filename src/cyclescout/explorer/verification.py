"""Confirms the leaders, and the rows that they are compared with, on the simulator."""

from collections.abc import Iterable, Sequence

from cyclescout.common.parallel import parallel_map
from cyclescout.common.progress import Progress
from cyclescout.explorer.ranking import PricedStage
from cyclescout.native.meters.simulator import Simulator

_RUNAWAY_FACTOR = 4
"""A program that takes this many times its estimate has gone wrong."""


class Verifier:
    def __init__(self, simulator: Simulator | None, stages: Sequence[PricedStage], progress: Progress) -> None:
        self._simulator = simulator
        self._progress = progress
        self.simulated: dict[PricedStage, dict[str, int]] = {stage: {} for stage in stages}
        """Cycles, by program."""

    def simulate(self, wanted: Iterable[tuple[PricedStage, str]]) -> None:
        pending = [(stage, program) for stage, program in dict.fromkeys(wanted) if program not in self.simulated[stage]]
        # Longest first, so that no core is left alone with a long one at the end.
        pending.sort(key=lambda item: -item[0].estimates[item[1]].cycles)

        def simulate_one(item: tuple[PricedStage, str]) -> None:
            assert self._simulator is not None, "a board's rows are never verified"
            stage, program = item
            limit = _RUNAWAY_FACTOR * stage.estimates[program].cycles
            self.simulated[stage][program] = self._simulator.simulate(stage.candidates.runs[program], limit).cycles

        if pending:
            parallel_map(simulate_one, pending, "verify", self._progress)
