"""Which benches a board must run before a workload can be ranked on it."""

from dataclasses import dataclass

from cyclescout.explorer.options import Options
from cyclescout.explorer.platforms.boards.schema import Board
from cyclescout.explorer.platforms.boards.standing import is_known
from cyclescout.explorer.spaces import SPACES
from cyclescout.explorer.spaces.parameter_sets import ParameterSet
from cyclescout.explorer.workloads import Workload
from cyclescout.explorer.workloads.stages import resolve_stages


@dataclass(frozen=True)
class NeededBench:
    space: str
    parameter_set: ParameterSet


def benches_for(workload: Workload, options: Options | None = None) -> list[NeededBench]:
    """Without any that another of them serves. Nothing is built or traced."""
    stages = resolve_stages(workload, options or Options())
    used = dict.fromkeys(NeededBench(stage.space, SPACES[stage.space].calibrated_set(stage)) for stage in stages)
    return [needed for needed in used if not any(_serves(other, needed) for other in used if other != needed)]


def can_run(board: Board, workload: Workload, options: Options | None = None) -> bool:
    """As far as can be told without a trace, which may yet use a routine that has changed."""
    held = [
        NeededBench(readings.id.space, SPACES[readings.id.space].parameter_set(readings.id.parameter_set))
        for readings in board.readings
        if is_known(readings) and readings.id.space in SPACES
    ]
    return all(any(_serves(bench, needed) for bench in held) for needed in benches_for(workload, options))


def _serves(bench: NeededBench, needed: NeededBench) -> bool:
    return bench.space == needed.space and bench.parameter_set.serves(needed.parameter_set)
