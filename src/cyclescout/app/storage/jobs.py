"""Jobs, as those who submit them see them. `leases` is the workers' side."""

import re
import secrets
from dataclasses import dataclass, field, fields
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, get_args

from sqlalchemy import ColumnElement, delete, func, select, update
from sqlalchemy.orm import Session

from cyclescout.app.errors import ConflictError, NotFoundError
from cyclescout.app.leaders import StageLeader
from cyclescout.app.storage.names import name_of
from cyclescout.app.storage.tables import JobRow, Kind, ListedKind, Status
from cyclescout.app.storage.uploads import add_upload, drop_uploads

if TYPE_CHECKING:
    from cyclescout.app.storage.specs import Spec

IS_LISTED = JobRow.kind.in_(get_args(ListedKind))
UNFINISHED: tuple[Status, ...] = ("queued", "running")
_ID_BYTES = 6
_QUEUED_COUNT = select(func.count()).where(JobRow.status == "queued", JobRow.kind != "export")


@dataclass(frozen=True)
class Subject:
    """What a job is about, in the columns that lists show and filter by."""

    name: str
    target: str
    workload: str | None = None
    seed: int | None = None
    bits: int | None = None
    parent_id: str | None = None


@dataclass(frozen=True)
class PackedSpec:
    """What a job's row keeps of its spec."""

    kind: Kind
    subject: Subject
    content: bytes


@dataclass(frozen=True)
class JobProgress:
    """Steps of the present phase. Phases differ in length, and those found in a cache are skipped."""

    phase: str
    done: int
    total: int
    leaders: tuple[StageLeader, ...] = ()
    """Of an exploration: the best row so far of each stage that has one."""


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
    name: str = field(default="", kw_only=True)
    """The user's, or one made of its workload, its target and the options that are not the defaults."""

    def __post_init__(self) -> None:
        # Version 0.1.0 stored no names.
        if not self.name:
            details = [f"{self.bits} bits"] if self.bits else []
            details += [f"seed {self.seed}"] if self.seed not in (None, 1) else []
            object.__setattr__(self, "name", name_of(self.workload, self.target, details))

    @property
    def is_finished(self) -> bool:
        return self.status not in UNFINISHED


JOB_FIELDS = tuple(member.name for member in fields(Job))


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


def new_job_row(spec: PackedSpec, name: str | None = None) -> JobRow:
    row = JobRow(id=new_id(), kind=spec.kind, spec=spec.content, **vars(spec.subject))
    row.name, row.status, row.created_at, row.attempts = name or row.name, "queued", datetime.now(UTC), 0
    return row


def add_job(session: Session, *, spec: "Spec", name: str | None = None) -> Job:
    row = new_job_row(spec.packed(), name)
    job = Job(**job_fields(row))
    session.add(row)
    session.flush()
    if spec.kind == "measurement":
        add_upload(session, job_id=job.id, content=spec.elf)
    return job


def job_fields(row: JobRow) -> dict[str, Any]:
    """The arguments of `Job`, for it and the records that extend it."""
    return with_progress({name: getattr(row, name) for name in JOB_FIELDS})


def with_progress(columns: dict[str, Any]) -> dict[str, Any]:
    if not (stored := columns["progress"]):
        return columns
    leaders = tuple(StageLeader(**leader) for leader in stored.get("leaders", ()))
    return columns | {"progress": JobProgress(**stored | {"leaders": leaders})}


def job_row(session: Session, job_id: str, kind: Kind | None = None) -> JobRow:
    row = session.get(JobRow, job_id) if is_id(job_id) else None
    if row is None or kind not in (None, row.kind):
        raise NotFoundError(f"No {kind or 'job'} has the id {job_id[:80]!r}.")
    return row


def load_job(session: Session, *, job_id: str, kind: Kind | None = None) -> Job:
    return Job(**job_fields(job_row(session, job_id, kind)))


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
    drop_uploads(session, which)


def delete_job(session: Session, *, job_id: str, kind: Kind) -> None:
    """With its result and the jobs that belong to it. If it is running, its worker stops at the next heartbeat."""
    session.execute(delete(JobRow).where(JobRow.id == job_row(session, job_id, kind).id))


def count_queued(session: Session) -> int:
    """Without exports, which have a queue of their own."""
    return session.connection().execute(_QUEUED_COUNT).scalar_one()
