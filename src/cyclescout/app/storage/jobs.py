"""Jobs, as those who submit them see them. `leases` is the workers' side."""

import re
import secrets
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, func, select, update
from sqlalchemy.orm import Session

from cyclescout.app.errors import ConflictError, NotFoundError
from cyclescout.app.storage.specs import SPEC, CalibrationSpec, SimulationSpec, Spec, StudySpec
from cyclescout.app.storage.tables import JobRow, Kind, Status
from cyclescout.explorer.study.options import focus_of

UNFINISHED: tuple[Status, ...] = ("queued", "running")
_ID_BYTES = 6
_QUEUED_COUNT = select(func.count()).where(JobRow.status == "queued")


@dataclass(frozen=True)
class JobProgress:
    """Steps of the present phase. Phases differ in length, and those found in a cache are skipped."""

    phase: str
    done: int
    total: int


@dataclass(frozen=True)
class Job:
    id: str
    kind: Kind
    status: Status
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None
    workload: str | None
    target: str
    seed: int | None
    bits: int | None
    batch_id: str | None
    attempts: int
    progress: JobProgress | None
    error: str | None
    """Why it failed."""

    @property
    def is_finished(self) -> bool:
        return self.status not in UNFINISHED


JOB_FIELDS = tuple(field.name for field in fields(Job))


def new_id() -> str:
    return secrets.token_hex(_ID_BYTES)


def is_id(text: str) -> bool:
    """Other text need not be looked up, and PostgreSQL refuses some."""
    return re.fullmatch(r"[0-9a-f]{1,32}", text) is not None


def succeeded_job_row(session: Session, job_id: str, kind: Kind) -> JobRow:
    row = job_row(session, job_id, kind)
    if row.status != "succeeded":
        reason = f" {row.error}" if row.error else ""
        raise ConflictError(f"The {kind} {row.id} has no result: its status is {row.status}.{reason}")
    return row


def add_succeeded_job(session: Session, spec: Spec, started_at: datetime | None) -> JobRow:
    """For a result that was computed outside the queue."""
    row = new_job_row(spec)
    row.status, row.attempts, row.finished_at = "succeeded", 1, datetime.now(UTC)
    row.created_at = row.started_at = started_at or row.created_at
    session.add(row)
    session.flush()
    return row


def new_job_row(spec: Spec) -> JobRow:
    row = JobRow(
        id=new_id(), kind=spec.kind, status="queued", created_at=datetime.now(UTC), spec=SPEC.pack(spec), attempts=0
    )
    if isinstance(spec, CalibrationSpec):
        row.target, row.bits = spec.target.name, spec.bits
        return row
    if isinstance(spec, StudySpec):
        row.workload, row.target = ", ".join(spec.options.kernels), focus_of(spec.baseline, spec.targets).name
        row.seed, row.bits = spec.options.seed, spec.options.bits
        return row
    if isinstance(spec, SimulationSpec):
        row.parent_id, spec = spec.exploration_id, spec.exploration
    row.workload, row.target = spec.workload.name, spec.target.name
    row.seed, row.bits = spec.options.seed, spec.options.bits
    return row


def add_job(session: Session, *, spec: Spec) -> Job:
    row = new_job_row(spec)
    job = Job(**job_fields(row))
    session.add(row)
    session.flush()
    return job


def job_fields(row: JobRow) -> dict[str, Any]:
    """The arguments of `Job`, for it and the records that extend it."""
    return with_progress({name: getattr(row, name) for name in JOB_FIELDS})


def with_progress(columns: dict[str, Any]) -> dict[str, Any]:
    return columns | {"progress": JobProgress(**columns["progress"])} if columns["progress"] else columns


def job_row(session: Session, job_id: str, kind: Kind | None = None) -> JobRow:
    row = session.get(JobRow, job_id) if is_id(job_id) else None
    if row is None or kind not in (None, row.kind):
        raise NotFoundError(f"No {kind or 'job'} has the id {job_id[:80]!r}.")
    return row


def load_job(session: Session, *, job_id: str, kind: Kind | None = None) -> Job:
    return Job(**job_fields(job_row(session, job_id, kind)))


def load_spec(session: Session, *, job_id: str) -> Spec:
    return SPEC.unpack(job_row(session, job_id).spec)


def cancel_job(session: Session, *, job_id: str, kind: Kind | None = None) -> Job:
    """Its worker stops at the next heartbeat. Cancelling twice is no error."""
    row = job_row(session, job_id, kind)
    cancel_jobs(session, JobRow.id == job_id)
    session.expire(row)
    job = load_job(session, job_id=job_id)
    if job.status != "cancelled":
        raise ConflictError(f"The {job.kind} {job.id} has already {job.status}.")
    return job


def cancel_jobs(session: Session, which: ColumnElement[bool]) -> None:
    unfinished = update(JobRow).where(which, JobRow.status.in_(UNFINISHED))
    session.execute(unfinished.values(status="cancelled", finished_at=datetime.now(UTC), lease=None, progress=None))


def count_queued(session: Session) -> int:
    return session.connection().execute(_QUEUED_COUNT).scalar_one()
