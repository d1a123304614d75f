"""A ranking's columns, declared once for the dashboard's table, the reports and the CSV."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from cyclescout.common import units
from cyclescout.explorer.results import Row

Cell = int | float | str | bool | None


def _plain(value: Cell) -> str:
    return (
        units.MISSING
        if value is None
        else ("no", "yes")[value]
        if isinstance(value, bool)
        else str(value).replace("-", " ")
    )


@dataclass(frozen=True)
class Column:
    name: str
    """That of the row's attribute, and also its header in a CSV file and its name in a URL."""
    title: str
    unit: str = ""
    format: Callable[[Any], str] = _plain
    is_cost: bool = False
    """Whether to draw it against cycles, with a Pareto front, and to offer a limit on it."""

    @property
    def is_number(self) -> bool:
        return self.format is not _plain

    @property
    def heading(self) -> str:
        return f"{self.title} ({self.unit})" if self.unit else self.title

    def value(self, row: Row) -> Cell:
        if self.name == "estimated_cycles" and not row.is_modelled:
            return None
        cell: Cell = getattr(row, self.name)
        return cell

    def text(self, row: Row) -> str:
        return self.format(self.value(row))

    def number(self, row: Row) -> float | None:
        value = self.value(row)
        return value if isinstance(value, int | float) else None


FIGURES = (
    Column("estimated_time_ms", "Time", "ms", units.decimal),
    Column("basis", "Basis"),
    Column("estimated_cycles", "Estimated", "cycles", units.whole),
    Column("simulated_cycles", "Simulated", "cycles", units.whole),
    Column("measured_cycles", "Measured", "cycles", units.whole),
    Column("measured_spread_cycles", "Spread", "cycles between quartiles", units.whole),
    Column("estimated_p99_cycles", "99th percentile", "cycles, estimated", units.whole),
    Column("simulated_p99_cycles", "99th percentile", "cycles, simulated", units.whole),
    Column("measured_p99_cycles", "99th percentile", "cycles, measured", units.whole),
    Column("error_percent", "Model error", "", partial(units.change, places=2)),
    Column("longest_gap_cycles", "Watchdog gap", "cycles", units.whole),
    Column("estimated_cycles_per_byte", "Per byte", "cycles, estimated", units.decimal),
    Column("estimated_setup_cycles", "Key set-up", "cycles, estimated", units.whole),
    Column("estimated_energy_uj", "Energy", "µJ, estimated", units.decimal),
    Column("ram_bytes", "RAM", "bytes", units.whole, is_cost=True),
    Column("workspace_bytes", "Workspace", "bytes", units.whole, is_cost=True),
    Column("code_bytes", "Code", "bytes", units.whole, is_cost=True),
    Column("constant_time", "Constant time"),
    Column("deployable", "Deployable"),
)
"""What is known of a row besides its rank, name, parameters and warnings."""


def filled_columns(rows: Sequence[Row]) -> list[Column]:
    """Without those that are empty in all these rows. The workspace stands in for RAM only where that is unknown."""
    filled = {column.name: column for column in FIGURES if any(column.value(row) is not None for row in rows)}
    if "ram_bytes" in filled:
        del filled["workspace_bytes"]
    return list(filled.values())
