"""How the readings of a stored board fitted."""

from dataclasses import dataclass

from sqlalchemy.orm import Session

from cyclescout.app.storage.database import lock
from cyclescout.app.storage.packing import Packer
from cyclescout.app.storage.targets import find_target, target_row
from cyclescout.explorer.platforms.boards.importing import BenchReport
from cyclescout.explorer.platforms.kinds import AnyTarget


@dataclass(frozen=True)
class BoardReview:
    benches: tuple[BenchReport, ...] = ()
    warnings: tuple[str, ...] = ()


_REVIEW = Packer(BoardReview)


def save_review(session: Session, *, board: AnyTarget, review: BoardReview) -> None:
    """Unless the board was deleted or replaced while it was fitted."""
    lock(session, "targets")
    if (row := target_row(session, board.name)) and find_target(session, name=board.name) == board:
        row.review = _REVIEW.pack(review)


def find_review(session: Session, *, name: str) -> BoardReview | None:
    row = target_row(session, name)
    return _REVIEW.unpack(row.review) if row and row.review else None
