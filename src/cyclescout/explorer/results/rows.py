"""A row of a ranking: one configuration, with what it costs and whether it may be shipped."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, Self, get_args

from cyclescout.explorer.spaces.space import Value

Basis = Literal["declared", "estimated", "simulated", "measured"]
"""From the least trusted to the most."""
ConstantTime = Literal["passed", "failed", "untested", "no-secret"]


def weakest_basis(bases: Iterable[Basis]) -> Basis:
    return min(bases, key=get_args(Basis).index)


@dataclass(frozen=True, slots=True)
class Row:
    rank: int
    """Equivalent configurations share one, and the next rank is skipped."""
    config: str
    program: str
    """The same for equivalent configurations."""
    parameters: dict[str, Value]
    estimated_cycles: int
    """The models' own figure, also after a simulation."""
    simulated_cycles: int | None
    measured_cycles: int | None
    estimated_time_ms: float
    estimated_energy_uj: float | None
    """Both are `cycles` at the target's clock and energy per cycle, so estimates even where the cycles are not."""
    ram_bytes: int | None
    code_bytes: int | None
    """Both are None on a board, whose stack frames and instructions are unknown."""
    workspace_bytes: int
    """The part of `ram_bytes` that is not stack."""
    deployable: bool
    warnings: tuple[str, ...]
    constant_time: ConstantTime = "untested"
    """What the test on the simulator found, for this target and compiler. Only verified rows are tested."""
    broken_limits: tuple[str, ...] = ()
    """A ranking has rows that break a limit only if none keeps them all."""
    longest_gap_cycles: int | None = None
    """Between two calls of the exported code's watchdog callback. Only a simulated row that can call back has one."""
    measured_spread_cycles: int | None = None
    """From the first quartile of the samples behind `measured_cycles` to the third."""

    estimated_setup_cycles: int | None = None
    estimated_cycles_per_byte: float | None = None
    """For ciphers and hashes: the key set-up, and all the rest over the bytes of data."""
    is_modelled: bool = True
    """False on a machine with no window, which no model follows: `estimated_cycles` then repeats the simulation."""
    estimated_p99_cycles: int | None = None
    simulated_p99_cycles: int | None = None
    measured_p99_cycles: int | None = None
    """The 99th percentile, where rejection sampling makes the time vary. The other figures are then means."""

    @property
    def basis(self) -> Basis:
        if self.measured_cycles is not None:
            return "measured"
        return "estimated" if self.simulated_cycles is None else "simulated"

    @property
    def cycles(self) -> int:
        """The most trusted figure; `basis` says which it is."""
        return self.measured_cycles or self.simulated_cycles or self.estimated_cycles

    @property
    def p99_cycles(self) -> int | None:
        """On the same basis."""
        return self.measured_p99_cycles or self.simulated_p99_cycles or self.estimated_p99_cycles

    @property
    def error_percent(self) -> float | None:
        """How far the estimate lies above the simulation or measurement."""
        is_checked = self.is_modelled and self.basis != "estimated"
        return 100 * (self.estimated_cycles / self.cycles - 1) if is_checked else None

    def simulated(self, cycles: int, longest_gap_cycles: int | None, p99_cycles: int | None = None) -> Self:
        """The row once it is simulated."""
        ratio, energy = cycles / self.cycles, self.estimated_energy_uj
        return replace(
            self,
            simulated_cycles=cycles,
            simulated_p99_cycles=p99_cycles,
            longest_gap_cycles=longest_gap_cycles,
            estimated_time_ms=ratio * self.estimated_time_ms,
            estimated_energy_uj=None if energy is None else ratio * energy,
        )

    def tested(self, constant_time: ConstantTime, deployable: bool, warnings: tuple[str, ...]) -> Self:
        """The row's own verdict takes the place of any suspicion that another row's failure cast on it."""
        if constant_time not in ("passed", "failed"):
            return self
        return replace(self, constant_time=constant_time, deployable=deployable, warnings=warnings)


@dataclass(frozen=True, slots=True)
class Accuracy:
    """Estimates against simulation or measurement, with each distinct program counted once."""

    program_count: int
    mean_error_percent: float
    worst_error_percent: float

    @classmethod
    def of(cls, errors_percent: Iterable[float]) -> Self | None:
        errors = [abs(error) for error in errors_percent]
        return cls(len(errors), sum(errors) / len(errors), max(errors)) if errors else None
