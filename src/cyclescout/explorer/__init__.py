"""Exploration as a Python library.

>>> from cyclescout.explorer import explore
>>> explore("ssl-handset", "handset").stages[1].winner.config  # doctest: +SKIP
"""

from cyclescout.explorer.boards import Board, BoardFacts, import_logs, plan_bench
from cyclescout.explorer.exploration import explore
from cyclescout.explorer.measurement import Measurement, measure
from cyclescout.explorer.options import Options
from cyclescout.explorer.results import Exploration, Row, StageResult
from cyclescout.explorer.simulation import SimulatedRow, simulate
from cyclescout.explorer.workloads import Workload, load_workload
from cyclescout.native.targets import Target, load_target

__all__ = [
    "Board",
    "BoardFacts",
    "Exploration",
    "Measurement",
    "Options",
    "Row",
    "SimulatedRow",
    "StageResult",
    "Target",
    "Workload",
    "explore",
    "import_logs",
    "load_target",
    "load_workload",
    "measure",
    "plan_bench",
    "simulate",
]
