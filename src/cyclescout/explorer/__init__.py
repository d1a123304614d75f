"""Exploration as a Python library. Later versions keep the names in `__all__`, which docs/python.md describes.

>>> from cyclescout.explorer import explore
>>> explore("ssl-handset", "handset").stages[1].winner.config  # doctest: +SKIP
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cyclescout.explorer.registry import FAMILIES

if TYPE_CHECKING:
    from cyclescout.common.errors import CyclescoutError, InputError
    from cyclescout.explorer.analysis.breakdown import break_down
    from cyclescout.explorer.keys import read_chain, read_key, read_real_key, stand_in_key
    from cyclescout.explorer.options import Options
    from cyclescout.explorer.pipeline.exploration import explore
    from cyclescout.explorer.platforms.boards.bench import plan_bench
    from cyclescout.explorer.platforms.boards.importing import import_logs
    from cyclescout.explorer.platforms.boards.schema import Board, BoardFacts
    from cyclescout.explorer.results import Exploration, Row, StageResult
    from cyclescout.explorer.results.files import read_exploration
    from cyclescout.explorer.single_runs.measured import Measurement
    from cyclescout.explorer.single_runs.measurement import measure
    from cyclescout.explorer.single_runs.simulation import SimulatedRow, simulate
    from cyclescout.explorer.study.options import StudyOptions
    from cyclescout.explorer.study.results import Study
    from cyclescout.explorer.study.running import run_study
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

_NAMES_BY_MODULE = {
    "common.errors": ["CyclescoutError", "InputError"],
    "explorer.analysis.breakdown": ["break_down"],
    "explorer.keys": ["read_chain", "read_key", "read_real_key", "stand_in_key"],
    "explorer.options": ["Options"],
    "explorer.pipeline.exploration": ["explore"],
    "explorer.platforms.boards.schema": ["Board", "BoardFacts"],
    "explorer.platforms.boards.importing": ["import_logs"],
    "explorer.platforms.boards.bench": ["plan_bench"],
    "explorer.results": ["Exploration", "Row", "StageResult"],
    "explorer.results.files": ["read_exploration"],
    "explorer.single_runs.measured": ["Measurement"],
    "explorer.single_runs.measurement": ["measure"],
    "explorer.single_runs.simulation": ["SimulatedRow", "simulate"],
    "explorer.study.results": ["Study"],
    "explorer.study.options": ["StudyOptions"],
    "explorer.study.running": ["run_study"],
    "explorer.sweeps": ["Sweep", "variants"],
    "explorer.workloads": ["Workload", "load_workload"],
    "native.targets": ["Target", "load_target", "target_from_table", "with_fields"],
}
"""Any import from this package runs this file, and reading a result must not wait for the simulator and numpy."""


def __getattr__(name: str) -> Any:
    """Each name in `__all__` waits until it is asked for. A family's keys define those that no module here does."""
    for module, names in _NAMES_BY_MODULE.items():
        if name in names:
            return getattr(import_module(f"cyclescout.{module}"), name)
    for family in FAMILIES if name in __all__ else ():
        if hasattr(keys := family.module("keys"), name):
            return getattr(keys, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
