"""Finding stored results to compare."""

from sqlalchemy.orm import Session

from cyclescout.app.storage.explorations import StoredExploration, load_summary
from cyclescout.app.storage.jobs import load_job
from cyclescout.app.storage.measurements import StoredMeasurement
from cyclescout.common.errors import InputError


def load_comparable(session: Session, *, job_id: str) -> StoredExploration | StoredMeasurement:
    """An exploration comes without its rankings."""
    job = load_job(session, job_id=job_id)
    if job.kind == "exploration":
        return load_summary(session, exploration_id=job.id)
    if job.kind == "measurement":
        return StoredMeasurement.load(session, job_id=job.id)
    raise InputError(f"Only explorations and measurements can be compared, and not the {job.kind} {job.id}.")
