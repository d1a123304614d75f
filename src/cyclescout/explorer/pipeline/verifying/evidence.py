"""What the simulator, or this computer's counter, has shown of one stage's programs."""

from dataclasses import dataclass, field, replace

from cyclescout.explorer.pipeline.costing.cost import CostSheet
from cyclescout.explorer.pipeline.costing.priced import PricedStage
from cyclescout.explorer.pipeline.verifying.constant_time import Leak, verdict
from cyclescout.explorer.platforms.platform import TimedRun
from cyclescout.explorer.results.rows import ConstantTime


@dataclass(eq=False)
class Evidence:
    stage: PricedStage
    costs: CostSheet
    timed: dict[str, TimedRun] = field(default_factory=dict)
    """By program."""
    tested: dict[str, Leak | None] = field(default_factory=dict)
    """The programs whose constant time was tested."""
    suspect: dict[str, Leak] = field(default_factory=dict)
    """Untested programs that call a routine in which another failed."""

    def add_timing(self, program: str, timed: TimedRun, p99_cycles: int | None) -> None:
        self.timed[program], basis = timed, self.stage.platform.basis
        cost = replace(self.costs[program], basis=basis, mean_cycles=timed.cycles, p99_cycles=p99_cycles)
        self.costs.confirm(program, cost)

    def add_test(self, program: str, leak: Leak | None) -> None:
        self.tested[program] = leak
        # A row that was known to be unsafe may hand secrets to a routine that others keep them from.
        if leak and self.stage.candidates.is_safe(program):
            # Without this, a core whose multiplier ends early would have thousands of rows tested one by one.
            calling = (name for name, cost in self.stage.estimates.items() if leak.function in cost.symbols)
            self.suspect = dict.fromkeys(calling, leak) | self.suspect
        self.costs.leaking = set(filter(self.leak_in, (*self.tested, *self.suspect)))

    def leak_in(self, program: str) -> Leak | None:
        return self.tested[program] if program in self.tested else self.suspect.get(program)

    def verdict(self, program: str) -> ConstantTime:
        return verdict(self.stage.candidates.stage, self.tested.get(program), is_tested=program in self.tested)

    def warning(self, program: str) -> str | None:
        if (leak := self.leak_in(program)) is None:
            return None
        if program in self.tested:
            return leak.warning
        return f"It calls {leak.function}, in which another row failed the constant-time test on this target."
