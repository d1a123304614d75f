"""Programs that were sent to be measured. Each is kept only until its job ends."""

from sqlalchemy import ColumnElement, delete, func, select
from sqlalchemy.orm import Session

from cyclescout.app.errors import NotFoundError, QueueFullError
from cyclescout.app.limits import MAX_WAITING_PROGRAMS
from cyclescout.app.storage.tables import JobRow, UploadRow


def add_upload(session: Session, *, job_id: str, content: bytes) -> None:
    if session.execute(select(func.count(UploadRow.id))).scalar_one() >= MAX_WAITING_PROGRAMS:
        raise QueueFullError(
            f"{MAX_WAITING_PROGRAMS} programs are waiting to be measured, which is the limit. "
            "Try again later, or cancel some."
        )
    session.add(UploadRow(id=job_id, content=content))


def load_upload(session: Session, *, job_id: str) -> bytes:
    if (row := session.get(UploadRow, job_id)) is None:
        raise NotFoundError("The program is no longer stored. Send it again.")
    return row.content


def drop_uploads(session: Session, jobs: ColumnElement[bool]) -> None:
    dropping = delete(UploadRow).where(UploadRow.id.in_(select(JobRow.id).where(jobs)))
    session.execute(dropping, execution_options={"synchronize_session": False})
