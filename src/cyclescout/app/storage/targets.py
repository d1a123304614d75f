"""Targets that users have added."""

from datetime import UTC, datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from cyclescout.app.errors import ConflictError
from cyclescout.app.limits import MAX_STORED_TARGETS
from cyclescout.app.storage.database import lock
from cyclescout.app.storage.packing import Packer
from cyclescout.app.storage.tables import TargetRow
from cyclescout.explorer.platforms.kinds import AnyTarget, platform_of

_TARGET: Packer[AnyTarget] = Packer(AnyTarget)


def what_is_lost(target: AnyTarget) -> str:
    """If it is deleted or replaced. Results keep their own copy."""
    if not (board := platform_of(target).board):
        return f"the target {target.name!r}, with its timings"
    benches = ", ".join(readings.id.title for readings in board.readings)
    energy = " and its energy figure" if board.energy_pj_per_cycle else ""
    return f"the board {board.name!r}, with its readings of {benches}{energy}"


def save_target(session: Session, *, target: AnyTarget, replace: bool = False) -> None:
    """Saving the same one again is no error."""
    lock(session, "targets")
    stored = find_target(session, name=target.name)
    if stored and stored != target and not replace:
        raise ConflictError(f"That name is taken by {what_is_lost(stored)}. Replace it, or choose another name.")
    if stored is None and session.execute(select(func.count(TargetRow.name))).scalar_one() >= MAX_STORED_TARGETS:
        raise ConflictError(f"The limit of {MAX_STORED_TARGETS:,} stored targets is reached. Delete one first.")
    row = session.merge(TargetRow(name=target.name, created_at=datetime.now(UTC), content=_TARGET.pack(target)))
    if stored != target:
        row.review = None


def find_target(session: Session, *, name: str) -> AnyTarget | None:
    row = target_row(session, name)
    return _TARGET.unpack(row.content) if row else None


def stored_targets(session: Session) -> list[AnyTarget]:
    return list(map(_TARGET.unpack, session.scalars(select(TargetRow.content).order_by(TargetRow.name))))


def delete_target(session: Session, *, name: str) -> None:
    """Jobs keep their own copy."""
    if row := target_row(session, name):
        session.delete(row)


def target_row(session: Session, name: str) -> TargetRow | None:
    return session.get(TargetRow, name) if name.isprintable() else None
