"""Where one row's estimated cycles go."""

from dataclasses import dataclass

from cyclescout.common.errors import InputError
from cyclescout.explorer.results import Row, StageResult
from cyclescout.macromodels.call_graphs import CallEdge, RoutineCost, by_routine


@dataclass(frozen=True, slots=True)
class Breakdown:
    stage: str
    row: Row
    routines: list[RoutineCost]
    call_graph: tuple[CallEdge, ...]


def break_down(stage: StageResult, config: str) -> Breakdown:
    row = stage.row_named(config)
    if stage.call_graphs is None:
        raise InputError("A result's JSON has no call graphs, so its rows cannot be broken down.")
    graph = stage.call_graphs[row.program] if row.is_modelled else ()
    return Breakdown(stage.name, row, by_routine(graph), graph)
