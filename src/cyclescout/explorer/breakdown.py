"""Where one row's estimated cycles go."""

from dataclasses import dataclass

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
    assert stage.call_graphs is not None, "the stage was loaded without its call graphs"
    graph = stage.call_graphs[row.program]
    return Breakdown(stage.name, row, by_routine(graph), graph)
