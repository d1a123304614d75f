"""The workers' side of the queue. Every report names its lease, so one from a worker that lost it changes nothing."""

import secrets
from dataclasses import asdict, dataclass, field
from datetime import timedelta
from typing import Any, cast

from sqlalchemy import CursorResult, select, update
from sqlalchemy.orm import Session

from cyclescout.app.limits import MAX_ATTEMPTS
from cyclescout.app.storage.database import shared_time
from cyclescout.app.storage.jobs import JobProgress
from cyclescout.app.storage.tables import JobRow, Status
from cyclescout.app.storage.uploads import drop_uploads


@dataclass(frozen=True, slots=True)
class Lease:
    job_id: str
    token: str
    attempt: int
    packed_spec: bytes = field(repr=False)


def claim_next(session: Session, *, lease_s: float, batch_id: str | None = None, exports: bool = False) -> Lease | None:
    """Take the oldest queued job. Single jobs go first, so that nobody waits behind a colleague's batch.

    Exports, for which a request is waiting, are taken apart from all others.
    """
    is_export = JobRow.kind == "export"
    query = select(JobRow).where(JobRow.status == "queued", is_export if exports else ~is_export)
    if batch_id is not None:
        query = query.where(JobRow.batch_id == batch_id)
    query = query.order_by(JobRow.batch_id.is_not(None), JobRow.created_at, JobRow.position)
    row = session.scalar(query.limit(1).with_for_update(skip_locked=True))
    if row is None:
        return None
    now, token = shared_time(session), secrets.token_hex(16)
    row.status, row.started_at, row.attempts = "running", now, row.attempts + 1
    row.lease, row.lease_expires_at = token, now + timedelta(seconds=lease_s)
    return Lease(row.id, token, row.attempts, row.spec)


def renew(session: Session, *, lease: Lease, lease_s: float, progress: JobProgress | None) -> bool:
    """False if the job was cancelled, deleted or given to another worker."""
    expiry = shared_time(session) + timedelta(seconds=lease_s)
    return _change(session, lease, lease_expires_at=expiry, progress=asdict(progress) if progress else None)


def finish(session: Session, *, lease: Lease, error: str | None = None) -> bool:
    """Only if this returns True may the result be written, and then in the same transaction."""
    status: Status = "succeeded" if error is None else "failed"
    if has_ended := _end(session, lease, status=status, finished_at=shared_time(session), error=error):
        drop_uploads(session, JobRow.id == lease.job_id)
    return has_ended


def retry(session: Session, *, lease: Lease, reason: str) -> bool:
    """After a mishap that is not the job's fault, unless it has had too many."""
    if lease.attempt >= MAX_ATTEMPTS:
        return finish(session, lease=lease, error=f"Given up after {lease.attempt} attempts. {reason}")
    return _end(session, lease, status="queued", started_at=None)


def hand_back(session: Session, *, lease: Lease) -> bool:
    """For a worker that is shutting down. The attempt does not count."""
    return _end(session, lease, status="queued", started_at=None, attempts=lease.attempt - 1)


def reclaim_expired(session: Session) -> list[str]:
    """Retry the jobs whose workers have fallen silent, and return their ids."""
    expired = select(JobRow.id, JobRow.lease, JobRow.attempts).where(
        JobRow.status == "running", JobRow.lease_expires_at < shared_time(session)
    )
    rows = session.execute(expired.with_for_update(skip_locked=True)).all()
    for job_id, token, attempt in rows:
        retry(session, lease=Lease(job_id, token or "", attempt, b""), reason="Its worker stopped answering.")
    return [row.id for row in rows]


def _end(session: Session, held: Lease, /, **values: Any) -> bool:
    return _change(session, held, lease=None, lease_expires_at=None, progress=None, **values)


def _change(session: Session, held: Lease, /, **values: Any) -> bool:
    change = update(JobRow).where(JobRow.id == held.job_id, JobRow.lease == held.token).values(**values)
    # Not RETURNING, which the SQLite of some supported systems lacks.
    return cast("CursorResult[Any]", session.execute(change)).rowcount == 1
