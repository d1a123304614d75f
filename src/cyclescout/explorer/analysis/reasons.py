"""Why a row is as fast as it is."""

from collections.abc import Iterable
from dataclasses import dataclass

from cyclescout.explorer.results import Row, StageResult
from cyclescout.explorer.spaces.space import Axis, Value


@dataclass(frozen=True, slots=True)
class Reason:
    axis: Axis
    value: Value
    conventional_value: Value
    factor: float | None
    """The estimated cycles with this parameter alone put back to the conventional value, over the row's own.

    None if it has that value already, or if that configuration was not ranked.
    """


def reasons_for(stage: StageResult, row: Row) -> list[Reason]:
    """One for each axis, the most valuable choice first."""
    neighbours = {}
    for other in (stage.conventional, *stage.ranking):
        changed = [name for name, value in other.parameters.items() if value != row.parameters[name]]
        if len(changed) == 1 and other.parameters[changed[0]] == stage.conventional.parameters[changed[0]]:
            neighbours[changed[0]] = other.estimated_cycles / row.estimated_cycles
    reasons = (
        Reason(axis, row.parameters[axis.name], stage.conventional.parameters[axis.name], neighbours.get(axis.name))
        for axis in stage.axes
    )
    return sorted(reasons, key=lambda reason: (reason.value == reason.conventional_value, -(reason.factor or 0)))


def distinct_programs(rows: Iterable[Row]) -> list[Row]:
    """The first of each set of equivalent configurations."""
    firsts: dict[str, Row] = {}
    for row in rows:
        firsts.setdefault(row.program, row)
    return list(firsts.values())
