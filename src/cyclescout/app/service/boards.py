"""Boards: a log comes in, and a target with its measured calibrations is stored."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, Self

from sqlalchemy.orm import Session

from cyclescout.app.errors import blaming
from cyclescout.app.service.context import Service
from cyclescout.app.service.references import add_target, target_named
from cyclescout.app.storage.cache import DatabaseCache
from cyclescout.app.storage.calibrations import save_calibration
from cyclescout.app.storage.targets import BoardReview, find_review, save_review
from cyclescout.common.errors import InputError
from cyclescout.explorer.boards import Board, BoardFacts, BoardReport, import_logs
from cyclescout.explorer.boards.calibration import OtherVersionError
from cyclescout.explorer.boards.importing import BenchReport, review


@dataclass(frozen=True)
class BoardSummary:
    name: str
    basis: Literal["measured"]
    benches: tuple[BenchReport, ...]
    warnings: tuple[str, ...]

    @classmethod
    def of(cls, report: BoardReport) -> Self:
        return cls(report.board.name, "measured", report.benches, report.warnings)


def add_board(service: Service, *, facts: BoardFacts, logs: Mapping[str, bytes], replace: bool = False) -> BoardReport:
    """The fit takes seconds, so it comes before the transaction."""
    with blaming("log"):
        report = import_logs(logs, facts, cache=DatabaseCache(service.database))
    with service.writing() as session:
        add_target(session, given=report.board.model_dump(exclude_none=True), replace=replace)
        _keep(session, report)
    return report


def review_board(service: Service, *, name: str) -> BoardReport:
    """A board whose bench is of another version shows the fit that was last stored."""
    with service.reading() as session:
        board, kept = target_named(session, name=name), find_review(session, name=name) or BoardReview()
    if not isinstance(board, Board):
        raise InputError(f"{name!r} is a simulated target, so it has no readings.")
    try:
        report = review(board, cache=DatabaseCache(service.database))
    except OtherVersionError as error:
        return BoardReport(board, kept.benches, (*kept.warnings, str(error)), ())
    # A board that was added as a file has had no calibration stored yet, and the report names them.
    with service.writing() as session:
        _keep(session, report)
    return report


def _keep(session: Session, report: BoardReport) -> None:
    for calibration in report.calibrations:
        save_calibration(session, calibration=calibration, target=report.board.name)
    save_review(session, board=report.board, review=BoardReview(report.benches, report.warnings))
