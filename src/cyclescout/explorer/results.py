"""What an exploration finds. These are also the shapes of its JSON."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, Self

from pydantic import Field, InstanceOf
from pydantic.json_schema import SkipJsonSchema

from cyclescout.common.errors import InputError, suggestion, unknown_name
from cyclescout.explorer.constant_time import ConstantTime
from cyclescout.explorer.options import Options
from cyclescout.explorer.spaces.space import Axis, Value
from cyclescout.macromodels.call_graphs import CallGraphs
from cyclescout.macromodels.model import Macromodel

Basis = Literal["estimated", "simulated", "measured"]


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
    def error_percent(self) -> float | None:
        """How far the estimate lies above the simulation or measurement."""
        return None if self.basis == "estimated" else 100 * (self.estimated_cycles / self.cycles - 1)

    def simulated(self, cycles: int, longest_gap_cycles: int | None) -> Self:
        """The row once it is simulated."""
        ratio, energy = cycles / self.cycles, self.estimated_energy_uj
        return replace(
            self,
            simulated_cycles=cycles,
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


@dataclass(frozen=True, slots=True)
class LengthCost:
    """The estimated cycles of a program on this much data, by the kind of work."""

    data_bytes: int
    setup_cycles: int
    cipher_cycles: int
    hash_cycles: int
    """With MACs and tags."""

    @property
    def cycles(self) -> int:
        return self.setup_cycles + self.cipher_cycles + self.hash_cycles


@dataclass(frozen=True, slots=True)
class StageResult:
    name: str
    description: str
    space: str
    axes: tuple[Axis, ...]
    """The space's declaration, as it was."""
    data_bytes: int
    calibration: str
    """The id of the calibration that priced it."""
    configuration_count: int
    program_count: int
    winner: Row
    conventional: Row
    """Priced even where the chosen axes leave it out of the ranking; its rank is then 0."""
    saving_percent: float
    """The share of the conventional row's cycles that the winner saves."""
    saving_basis: Basis
    accuracy: Accuracy | None
    today_cycles: int | None = None
    """What the user says the stage costs now."""
    saving_against_today_percent: float | None = None
    over_limits_count: int = 0
    """Configurations that are left out because they break a limit."""
    by_length: tuple[LengthCost, ...] = ()
    """For ciphers and hashes: the winner on other lengths of data."""
    crossover_bytes: int | None = None
    """The estimated length from which the winner costs more than the workload's public-key stages together."""
    ranking: tuple[Row, ...] = ()
    call_graphs: Annotated[SkipJsonSchema[InstanceOf[CallGraphs] | None], Field(exclude=True)] = None
    """By program. They would dwarf the rest, so the JSON leaves them out."""

    @property
    def ranked_axis(self) -> Axis | None:
        return next((axis for axis in self.axes if axis.is_ranked), None)

    def row_named(self, config: str) -> Row:
        """By its id or, since a terminal folds long ids, by its rank."""
        rows = {row.config: row for row in (self.conventional, *self.ranking)}
        if config not in rows:
            if ranked := next((row for row in self.ranking if str(row.rank) == config), None):
                return ranked
            raise InputError(f"Stage {self.name} has no configuration {config[:80]!r}.{suggestion(config, rows)}")
        return rows[config]


@dataclass(frozen=True, slots=True)
class Totals:
    """Cycles of all stages together."""

    conventional: int
    fixed: int | None
    """With the first stage's winner everywhere; None if some stage does not allow it."""
    adaptive: int
    """With each stage's own winner."""
    today: int | None = None
    """The user's own figures, if every stage has one."""


@dataclass(frozen=True, slots=True)
class Footprint:
    """What the winners need together, and whether that is within the user's limits."""

    ram_bytes: int | None
    """The most of any stage, since they run one after another."""
    code_bytes: int | None
    """A routine that several stages use counts once. Both are None on a board."""
    longest_ms: float
    """The longest single operation: an estimate, with `margin_percent` added."""
    margin_percent: float
    fits: bool
    broken_limits: tuple[str, ...]
    """If nothing fits, the winners are what comes nearest."""


@dataclass(frozen=True, slots=True)
class Timing:
    """Wall time on the computer that explored. Work found in a cache takes next to none."""

    calibrate_s: float
    trace_s: float
    price_s: float
    verify_s: float


@dataclass(frozen=True, slots=True)
class Provenance:
    """All that is needed to repeat the exploration."""

    workload: dict[str, Any]
    target: dict[str, Any]
    """These two are what their TOML files would say."""
    options: Options
    models: dict[str, dict[str, Macromodel]]
    """By calibration id, then by routine."""
    source_hash: str
    compiler: str
    compiler_flags: tuple[str, ...]
    cyclescout_version: str

    @property
    def gcc(self) -> str | None:
        """The name of the user's GCC, if that built the code. A board's compiler is its own, and left no flags."""
        return self.compiler.partition(" ")[0] if self.compiler_flags and "ziglang" not in self.compiler else None


@dataclass(frozen=True, slots=True)
class Exploration:
    workload: str
    target: str
    seed: int
    clock_hz: int
    energy_pj_per_cycle: float | None
    calibration_basis: Literal["simulated", "measured"]
    """Where the models' cycles come from. If from a board, every row is an estimate and nothing is simulated."""
    stages: tuple[StageResult, ...]
    totals: Totals
    totals_basis: Basis
    footprint: Footprint
    notes: tuple[str, ...]
    """What the figures leave out or assume."""
    accuracy: Accuracy | None
    bench_accuracy: Accuracy | None
    """On a board: over the whole programs that its bench timed and no fit saw."""
    timing: Timing
    provenance: Provenance

    def stage_named(self, name: str) -> StageResult:
        stages = {stage.name: stage for stage in self.stages}
        if name not in stages:
            raise unknown_name("stage", name, stages)
        return stages[name]

    def milliseconds(self, cycles: float) -> float:
        return 1000 * cycles / self.clock_hz

    def microjoules(self, cycles: float) -> float | None:
        return None if self.energy_pj_per_cycle is None else cycles * self.energy_pj_per_cycle / 1e6
