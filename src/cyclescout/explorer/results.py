"""What an exploration finds. These are also the shapes of its JSON."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field, InstanceOf
from pydantic.json_schema import SkipJsonSchema

from cyclescout.common.errors import InputError, suggestion, unknown_name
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
    ram_bytes: int
    code_bytes: int
    deployable: bool
    warnings: tuple[str, ...]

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


@dataclass(frozen=True, slots=True)
class Accuracy:
    """Estimates against simulation, with each distinct program counted once."""

    program_count: int
    mean_error_percent: float
    worst_error_percent: float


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
    ranking: tuple[Row, ...] = ()
    call_graphs: Annotated[SkipJsonSchema[InstanceOf[CallGraphs] | None], Field(exclude=True)] = None
    """By program. They would dwarf the rest, so the JSON leaves them out."""

    def row_named(self, config: str) -> Row:
        rows = {row.config: row for row in (self.conventional, *self.ranking)}
        if config not in rows:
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


@dataclass(frozen=True, slots=True)
class Exploration:
    workload: str
    target: str
    seed: int
    clock_hz: int
    stages: tuple[StageResult, ...]
    totals: Totals
    totals_basis: Basis
    accuracy: Accuracy | None
    timing: Timing
    provenance: Provenance

    def stage_named(self, name: str) -> StageResult:
        stages = {stage.name: stage for stage in self.stages}
        if name not in stages:
            raise unknown_name("stage", name, stages)
        return stages[name]

    def milliseconds(self, cycles: float) -> float:
        return 1000 * cycles / self.clock_hz
