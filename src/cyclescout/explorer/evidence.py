"""What the simulator, or this computer's counter, has shown of one stage's programs."""

from dataclasses import dataclass, field

from cyclescout.explorer.constant_time import ConstantTime, Leak, verdict
from cyclescout.explorer.overlap import overlaps_whole_calls
from cyclescout.explorer.priced import PricedStage
from cyclescout.native.meters.host import Reading


@dataclass(eq=False)
class Evidence:
    stage: PricedStage
    simulated: dict[str, int] = field(default_factory=dict)
    """Cycles, by program."""
    measured: dict[str, Reading] = field(default_factory=dict)
    """In their place, on `host`."""
    longest_gaps: dict[str, int | None] = field(default_factory=dict)
    tested: dict[str, Leak | None] = field(default_factory=dict)
    """The programs whose constant time was tested."""
    suspect: dict[str, Leak] = field(default_factory=dict)
    """Untested programs that call a routine in which another failed."""
    observed_error: float = 0

    @property
    def margin(self) -> float:
        """The share by which an estimate may be too low: its models' held-out error, or any that simulation showed."""
        return max(self.stage.held_out_error, self.observed_error)

    def confirmed(self, program: str) -> int | None:
        """Its simulated or measured cycles."""
        return self.measured[program].cycles if program in self.measured else self.simulated.get(program)

    def longest_cycles(self, program: str) -> float:
        """With the margin. Where estimates can be many times too high, a simulation takes their place."""
        confirmed, expected = self.confirmed(program) or 0, self.stage.estimates[program].cycles
        if confirmed and overlaps_whole_calls(self.stage.target):
            expected = confirmed
        return max(expected * (1 + self.margin), confirmed)

    def add_reading(self, program: str, reading: Reading) -> None:
        self.measured[program] = reading
        self._note_error(program, reading.cycles)

    def add_simulation(self, program: str, cycles: int, longest_gap_cycles: int | None) -> None:
        self.simulated[program] = cycles
        self.longest_gaps[program] = longest_gap_cycles
        self._note_error(program, cycles)

    def _note_error(self, program: str, cycles: int) -> None:
        shortfall = 1 - self.stage.estimates[program].cycles / cycles
        error = shortfall if overlaps_whole_calls(self.stage.target) else abs(shortfall)
        self.observed_error = max(self.observed_error, error)

    def add_test(self, program: str, leak: Leak | None) -> None:
        self.tested[program] = leak
        # A row that was known to be unsafe may hand secrets to a routine that others keep them from.
        if leak and self.stage.candidates.is_safe(program):
            # Without this, a core whose multiplier ends early would have thousands of rows tested one by one.
            calling = (each for each in self.stage.estimates if leak.function in self.stage.code(each))
            self.suspect = dict.fromkeys(calling, leak) | self.suspect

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
