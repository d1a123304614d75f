"""A stage's programs with their estimates, on one target."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from cyclescout.explorer.boards import Board
from cyclescout.explorer.budget import Code
from cyclescout.explorer.candidates import Candidates
from cyclescout.explorer.host import Host
from cyclescout.explorer.traced import TracedStage
from cyclescout.macromodels.call_graphs import CallGraphs, by_routine
from cyclescout.macromodels.model import Calibration
from cyclescout.macromodels.pricing import entry_cycles
from cyclescout.native.targets import Target
from cyclescout.native.toolchain.image import Image


@dataclass(frozen=True, slots=True)
class Estimate:
    cycles: int
    ram_bytes: int | None
    code_bytes: int | None
    workspace_bytes: int


@dataclass(frozen=True, eq=False)
class PricedStage:
    traced: TracedStage
    calibration: Calibration
    target: Target | Board | Host
    image: Image | None
    """None on a board."""
    estimates: Mapping[str, Estimate]
    """By program."""
    call_graphs: CallGraphs

    @property
    def candidates(self) -> Candidates:
        return self.traced.candidates

    @cached_property
    def by_estimate(self) -> list[str]:
        """The programs to rank, fastest first; of two as fast, the one with less RAM."""

        def order(program: str) -> tuple[int, int]:
            estimate = self.estimates[program]
            return estimate.cycles, estimate.ram_bytes or estimate.workspace_bytes

        return sorted(dict.fromkeys(each.program for each in self.candidates.configurations), key=order)

    @cached_property
    def held_out_error(self) -> float:
        """Each routine's worst, weighted by its share of the fastest program."""
        costs = by_routine(self.call_graphs[self.by_estimate[0]])
        errors = ((cost, self.calibration.models[cost.routine].held_out) for cost in costs)
        weighted = sum(abs(cost.estimated_cycles) * error.worst_percent / 100 for cost, error in errors if error)
        return weighted / self.estimates[self.by_estimate[0]].cycles

    def code(self, program: str) -> Code:
        assert self.image is not None
        return self.traced.needs[program].reached(self.image) | {self._own(program)}

    @cached_property
    def code_sizes(self) -> Mapping[str, int]:
        assert self.image is not None
        sizes = {each.name: each.size_bytes for each in self.image.definitions}
        word_bytes = _word_bytes(self.target)
        return sizes | {self._own(each): needs.own_bytes(word_bytes) for each, needs in self.traced.needs.items()}

    def added_code_bytes(self, program: str, paid: Code) -> int:
        return sum(map(self.code_sizes.__getitem__, self.code(program) - paid))

    def _own(self, program: str) -> str:
        """Names the program's table and stored constants, which no other stage shares."""
        return f"{self.candidates.stage.name} {program}"


def price(
    stage: TracedStage, calibration: Calibration, target: Target | Board | Host, image: Image | None
) -> PricedStage:
    by_entry, word_bytes = entry_cycles(stage.traces, calibration.models), _word_bytes(target)
    estimates = {}
    for (program, needs), cycles in zip(stage.needs.items(), stage.traces.sum_by_run(by_entry).tolist(), strict=True):
        ram, code = (needs.ram_bytes(image), needs.code_bytes(image, word_bytes)) if image else (None, None)
        estimates[program] = Estimate(max(1, round(cycles)), ram, code, needs.workspace_bytes)
    return PricedStage(stage, calibration, target, image, estimates, stage.call_counts.priced(by_entry))


def _word_bytes(target: Target | Board | Host) -> int:
    return target.instruction_set.word_bytes if isinstance(target, Target) else 8 * isinstance(target, Host)
