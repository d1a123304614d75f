"""C exports on their way from a worker to the request that waits for them."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from cyclescout.app.errors import QueueFullError
from cyclescout.app.limits import MAX_WAITING_EXPORTS
from cyclescout.app.storage.database import lock, shared_time
from cyclescout.app.storage.jobs import UNFINISHED, add_job, succeeded_job_row
from cyclescout.app.storage.specs import SPEC, ExportChoice, ExportSpec
from cyclescout.app.storage.tables import ExportRow, JobRow
from cyclescout.common.errors import InputError

_KEPT_FOR = timedelta(minutes=5)


@dataclass(frozen=True)
class ExportedFile:
    name: str
    content: bytes


def add_export(session: Session, *, exploration_id: str, choice: ExportChoice) -> str:
    """Returns the id of its job, which is that of an equal export if one is under way."""
    lock(session, "exports")
    explored = succeeded_job_row(session, exploration_id, "exploration")
    spec = ExportSpec(exploration_id=explored.id, target_name=explored.target, choice=choice)
    query = select(JobRow.id, JobRow.spec).where(JobRow.kind == "export", JobRow.status.in_(UNFINISHED))
    waiting = session.execute(query).all()
    for job_id, packed in waiting:
        if SPEC.unpack(packed) == spec:
            return str(job_id)
    if len(waiting) >= MAX_WAITING_EXPORTS:
        raise QueueFullError(f"{len(waiting)} C exports are waiting, which is the limit. Try again shortly.")
    return add_job(session, spec=spec).id


def has_queued_export(session: Session) -> bool:
    query = select(JobRow.id).where(JobRow.kind == "export", JobRow.status == "queued")
    return session.scalar(query.limit(1)) is not None


def save_export(session: Session, *, job_id: str, file: ExportedFile) -> None:
    session.add(ExportRow(id=job_id, file_name=file.name, content=file.content))


def save_refusal(session: Session, *, job_id: str, reason: str) -> None:
    session.add(ExportRow(id=job_id, refusal=reason))


def find_export(session: Session, *, job_id: str) -> ExportedFile | None:
    """Raises the InputError that the worker met."""
    if (row := session.get(ExportRow, job_id)) is None:
        return None
    if row.refusal is not None:
        raise InputError(row.refusal)
    assert row.file_name is not None
    assert row.content is not None
    return ExportedFile(row.file_name, row.content)


def drop_old_exports(session: Session) -> None:
    old = JobRow.finished_at < shared_time(session) - _KEPT_FOR
    session.execute(delete(JobRow).where(JobRow.kind == "export", old))
