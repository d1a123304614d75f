"""Targets that users have added."""

from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from cyclescout.app.errors import ConflictError
from cyclescout.app.limits import MAX_STORED_TARGETS
from cyclescout.app.storage.database import lock
from cyclescout.app.storage.packing import Packer
from cyclescout.app.storage.specs import AnyTarget
from cyclescout.app.storage.tables import TargetRow
from cyclescout.explorer.boards.importing import BenchReport

_TARGET: Packer[AnyTarget] = Packer(AnyTarget)


@dataclass(frozen=True)
class BoardReview:
    benches: tuple[BenchReport, ...] = ()
    warnings: tuple[str, ...] = ()


_REVIEW = Packer(BoardReview)


def save_target(session: Session, *, target: AnyTarget, replace: bool = False) -> None:
    """Saving the same one again is no error."""
    lock(session, "targets")
    stored = find_target(session, name=target.name)
    if stored not in (None, target) and not replace:
        raise ConflictError(f"Another target is stored as {target.name!r}. Replace it, or choose another name.")
    if stored is None and session.execute(select(func.count(TargetRow.name))).scalar_one() >= MAX_STORED_TARGETS:
        raise ConflictError(f"The limit of {MAX_STORED_TARGETS:,} stored targets is reached. Delete one first.")
    row = session.merge(TargetRow(name=target.name, created_at=datetime.now(UTC), content=_TARGET.pack(target)))
    if stored != target:
        row.review = None


def save_review(session: Session, *, board: AnyTarget, review: BoardReview) -> None:
    """Unless the board was deleted or replaced while it was fitted."""
    lock(session, "targets")
    if (row := _row(session, board.name)) and _TARGET.unpack(row.content) == board:
        row.review = _REVIEW.pack(review)


def find_review(session: Session, *, name: str) -> BoardReview | None:
    row = _row(session, name)
    return _REVIEW.unpack(row.review) if row and row.review else None


def find_target(session: Session, *, name: str) -> AnyTarget | None:
    row = _row(session, name)
    return _TARGET.unpack(row.content) if row else None


def stored_targets(session: Session) -> list[AnyTarget]:
    return [_TARGET.unpack(each) for each in session.scalars(select(TargetRow.content).order_by(TargetRow.name))]


def delete_target(session: Session, *, name: str) -> None:
    """Jobs keep their own copy."""
    if row := _row(session, name):
        session.delete(row)


def _row(session: Session, name: str) -> TargetRow | None:
    return session.get(TargetRow, name) if name.isprintable() else None
