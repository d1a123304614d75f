"""Calibration from real hardware, for cores that cannot be simulated: export a bench, import its log, explore."""

from cyclescout.explorer.boards.bench import Bench, plan_bench
from cyclescout.explorer.boards.importing import BoardReport, import_logs
from cyclescout.explorer.boards.schema import Board, BoardFacts, load_target_or_board, target_or_board

__all__ = [
    "Bench",
    "Board",
    "BoardFacts",
    "BoardReport",
    "import_logs",
    "load_target_or_board",
    "plan_bench",
    "target_or_board",
]
