"""Exploration as a Python library. Later versions keep the names in `__all__`, which docs/python.md describes.

>>> from cyclescout.explorer import explore
>>> explore("ssl-handset", "handset").stages[1].winner.config  # doctest: +SKIP
"""

from cyclescout.common.errors import CyclescoutError, InputError
from cyclescout.explorer.boards import Board, BoardFacts, import_logs, plan_bench
from cyclescout.explorer.breakdown import break_down
from cyclescout.explorer.exploration import explore
from cyclescout.explorer.keys import ffdhe_group, read_chain, read_key, read_real_key, stand_in_key
from cyclescout.explorer.measurement import Measurement, measure
from cyclescout.explorer.options import Options
from cyclescout.explorer.result_files import read_exploration
from cyclescout.explorer.results import Exploration, Row, StageResult
from cyclescout.explorer.simulation import SimulatedRow, simulate
from cyclescout.explorer.study import Study, StudyOptions, run_study
from cyclescout.explorer.sweeps import Sweep, variants
from cyclescout.explorer.workloads import Workload, load_workload
from cyclescout.native.targets import Target, load_target, target_from_table, with_fields

__all__ = [
    "Board",
    "BoardFacts",
    "CyclescoutError",
    "Exploration",
    "InputError",
    "Measurement",
    "Options",
    "Row",
    "SimulatedRow",
    "StageResult",
    "Study",
    "StudyOptions",
    "Sweep",
    "Target",
    "Workload",
    "break_down",
    "explore",
    "ffdhe_group",
    "import_logs",
    "load_target",
    "load_workload",
    "measure",
    "plan_bench",
    "read_chain",
    "read_exploration",
    "read_key",
    "read_real_key",
    "run_study",
    "simulate",
    "stand_in_key",
    "target_from_table",
    "variants",
    "with_fields",
]
