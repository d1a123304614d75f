"""A stage's ranking, and what its winner needs."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field, InstanceOf
from pydantic.json_schema import SkipJsonSchema

from cyclescout.common.errors import InputError, suggestion
from cyclescout.explorer.results.rows import Accuracy, Basis, Row
from cyclescout.explorer.spaces.space import Axis
from cyclescout.macromodels.call_graphs import CallGraphs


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
class Footprint:
    """What the winners need together, and whether that is within the user's limits."""

    ram_bytes: int | None
    """Of the raw operations, which run one after another: the most of any stage, with what is held meanwhile."""
    code_bytes: int | None
    """Likewise; a routine that several stages use counts once. Both are None on a board."""
    longest_ms: float
    """The longest single operation: an estimate, of its 99th percentile if it varies, with `margin_percent` added."""
    margin_percent: float
    fits: bool
    broken_limits: tuple[str, ...]
    """If nothing fits, the winners are what comes nearest."""
    shipped_ram_bytes: int | None = None
    shipped_code_bytes: int | None = None
    """Of the exported code as it is linked, with padding, checks and keys. Only a simulated target has them."""
    peak_stage: str | None = None
    """The one that needs the most RAM."""
    shipped_cycles: int | None = None
    """Behind a cache, an estimate of the winners' cycles with each function where the export's link puts it."""

    @property
    def needed_ram_bytes(self) -> int | None:
        """What the limit is held against."""
        return self.shipped_ram_bytes or self.ram_bytes

    @property
    def needed_code_bytes(self) -> int | None:
        return self.shipped_code_bytes or self.code_bytes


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
    unsimulated_count: int = 0
    """Those that are left out on a machine with no window, where only a simulation gives a figure."""
    rival_for: str | None = None
    """The job for which a user takes this stage or another, such as "hash", if the workload's stages are rivals."""
    footprint: Footprint | None = None
    """A rival's own."""
    by_length: tuple[LengthCost, ...] = ()
    """For ciphers and hashes: the winner on other lengths of data."""
    crossover_bytes: int | None = None
    """The estimated length from which the winner costs more than the workload's public-key stages together."""
    held_ram_bytes: int = 0
    """What the workload holds during this stage, such as a connection's keys. No row's RAM includes it."""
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
