"""A board that is known only by the readings of its benches."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from cyclescout.common.cache import Cache
from cyclescout.common.progress import Progress
from cyclescout.explorer.platforms.boards.schema import Board
from cyclescout.explorer.platforms.platform import Platform
from cyclescout.explorer.spaces.parameter_sets import ParameterSet
from cyclescout.explorer.spaces.space import Space
from cyclescout.macromodels.model import Calibration

if TYPE_CHECKING:
    from cyclescout.explorer.platforms.boards.calibration import BoardCalibrations


class BenchedBoard(Platform):
    summary, basis = "a board, known only by its readings", "measured"
    board: Board

    def __init__(self, board: Board) -> None:
        self.target = self.board = board

    @classmethod
    def timing_words(cls, table: Mapping[str, Any]) -> str:
        return "The models are fitted to cycles measured on the board itself, and nothing is simulated."

    def calibrations(self, cache: Cache, progress: Progress) -> "BoardCalibrations":
        from cyclescout.explorer.platforms.boards.calibration import BoardCalibrations

        return BoardCalibrations(self.board, cache, progress)

    def calibration(self, space: Space, wanted: ParameterSet | None, cache: Cache, progress: Progress) -> Calibration:
        return self.calibrations(cache, progress).nearest(space, wanted)
