"""Boards: a log comes in, and a target with its measured calibrations is stored."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, Self

from cyclescout.app.errors import ConflictError, blaming
from cyclescout.app.service.context import Service
from cyclescout.app.service.references import add_target, target_named
from cyclescout.app.storage.cache import DatabaseCache
from cyclescout.app.storage.calibrations import save_calibration
from cyclescout.app.storage.database import lock
from cyclescout.app.storage.reviews import BoardReview, find_review, save_review
from cyclescout.app.storage.targets import find_target
from cyclescout.common.errors import InputError
from cyclescout.explorer.platforms.boards.adding import overwritten, with_benches_of
from cyclescout.explorer.platforms.boards.importing import BenchReport, BoardReport, import_logs, review
from cyclescout.explorer.platforms.boards.schema import Board, BoardFacts
from cyclescout.explorer.platforms.kinds import platform_of


@dataclass(frozen=True)
class BoardSummary:
    name: str
    basis: Literal["measured"]
    benches: tuple[BenchReport, ...]
    warnings: tuple[str, ...]

    @classmethod
    def of(cls, report: BoardReport) -> Self:
        return cls(report.board.name, "measured", report.benches, report.warnings)


def add_board(
    service: Service, *, facts: BoardFacts, logs: Mapping[str, bytes], replace: bool = False, update: bool = False
) -> BoardReport:
    """A stored board of that name gains the benches. `update` may overwrite what differs, and `replace` all."""
    # The fit takes seconds, so it comes before the transaction.
    with service.reading() as session:
        stored = None if replace else find_target(session, name=facts.name)
    with blaming("log"):
        grown = platform_of(stored).board if stored else None
        imported = import_logs(logs, facts, earlier=grown, cache=DatabaseCache(service.database))
    with service.writing() as session:
        lock(session, "targets")
        board, stored = imported.board, find_target(session, name=facts.name)
        kept = find_review(session, name=facts.name) or BoardReview()
        if stored and (earlier := platform_of(stored).board) and not replace:
            if (lost := overwritten(board, earlier)) and not update:
                raise ConflictError(f"The board {earlier.name!r} would lose {lost}. Update it, or choose another name.")
            board, replace = with_benches_of(board, earlier), True
        add_target(session, given=board.model_dump(exclude_none=True), replace=replace)
        # The fit of a bench from an earlier version cannot be worked out again.
        save_review(session, board=board, review=BoardReview((*kept.benches, *imported.benches)))
    report = review_board(service, name=board.name)
    return dataclasses.replace(report, warnings=tuple(dict.fromkeys((*imported.warnings, *report.warnings))))


def board_named(service: Service, *, name: str) -> Board:
    with service.reading() as session:
        platform = platform_of(target_named(session, name=name))
    if platform.board is None:
        raise InputError(f"{name!r} is {platform.summary}, so it has no readings.")
    return platform.board


def review_board(service: Service, *, name: str) -> BoardReport:
    """A bench that can no longer be fitted shows the fit that was last stored."""
    board = board_named(service, name=name)
    with service.reading() as session:
        kept = find_review(session, name=name) or BoardReview()
    report = review(board, earlier=kept.benches, cache=DatabaseCache(service.database))
    # A board that was added as a file has had no calibration stored yet, and the report names them.
    with service.writing() as session:
        for calibration in report.calibrations:
            save_calibration(session, calibration=calibration, target=board.name)
        save_review(session, board=board, review=BoardReview(report.benches, report.warnings))
    return report
