"""Stored studies."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from cyclescout.app.errors import NotFoundError
from cyclescout.app.storage.jobs import Job, add_succeeded_job, job_fields, job_row, succeeded_job_row
from cyclescout.app.storage.packing import Packer
from cyclescout.app.storage.paging import Page
from cyclescout.app.storage.specs import StudySpec
from cyclescout.app.storage.tables import JobRow, Status, StudyRow
from cyclescout.explorer.study import Study

_JOB = TypeAdapter(Job)
_STUDY = Packer(Study)


@dataclass(frozen=True)
class StoredStudy(Job):
    """One that has succeeded."""

    result: Study

    def as_json(self) -> dict[str, Any]:
        """The one shape that the command line, the API and the JSON export give."""
        return {**_JOB.dump_python(self, mode="json"), **_STUDY.adapter.dump_python(self.result, mode="json")}


@dataclass(frozen=True)
class StudyListing(Job):
    """`workload` names its kernels, and `target` the machine that its answer is about."""

    headline: str | None
    """The first sentence of its answer, once it has succeeded."""


def save_study(session: Session, *, spec: StudySpec, result: Study, started_at: datetime | None = None) -> StoredStudy:
    """Store one that was computed outside the queue, as a job that has succeeded."""
    row = add_succeeded_job(session, spec, started_at)
    save_study_result(session, job_id=row.id, result=result)
    return StoredStudy(**job_fields(row), result=result)


def save_study_result(session: Session, *, job_id: str, result: Study) -> None:
    session.add(StudyRow(id=job_id, headline=result.answer[0], result=_STUDY.pack(result)))


def load_study(session: Session, *, study_id: str) -> StoredStudy:
    row = succeeded_job_row(session, study_id, "study")
    if (packed := session.scalar(select(StudyRow.result).where(StudyRow.id == row.id))) is None:
        raise NotFoundError("The study has just been deleted.")
    return StoredStudy(**job_fields(row), result=_STUDY.unpack(packed))


def list_studies(session: Session, *, limit: int, offset: int = 0, status: Status | None = None) -> Page[StudyListing]:
    """Newest first."""
    conditions = [JobRow.kind == "study", *([JobRow.status == status] if status else [])]
    query = select(JobRow, StudyRow.headline).outerjoin(StudyRow).where(*conditions)
    rows = session.execute(query.order_by(JobRow.created_at.desc(), JobRow.id).limit(limit).offset(offset))
    items = [StudyListing(**job_fields(row), headline=headline) for row, headline in rows]
    return Page(items, session.execute(select(func.count()).where(*conditions)).scalar_one(), limit, offset)


def delete_study(session: Session, *, study_id: str) -> None:
    """If it is running, its worker stops at the next heartbeat."""
    session.execute(delete(JobRow).where(JobRow.id == job_row(session, study_id, "study").id))
