"""Queues requests. Whatever returns from here will be run.

A request is checked and packed first, with no lock held. The transaction that writes only counts and inserts.
"""

from collections.abc import Callable
from pathlib import Path

from pydantic import BaseModel
from sqlalchemy.orm import Session

from cyclescout.app.errors import QueueFullError
from cyclescout.app.service.context import Service
from cyclescout.app.service.idempotency import Receipt
from cyclescout.app.service.requests import BatchRequest
from cyclescout.app.service.submission import plan_batch
from cyclescout.app.storage.batches import BatchListing, insert_batch, load_batch_progress
from cyclescout.app.storage.jobs import Job, add_job, count_queued, load_job
from cyclescout.app.storage.specs import Spec


def queue_job(
    service: Service, plan: Callable[..., Spec], request: BaseModel, key: str | None = None, **place: str
) -> Job:
    """`plan` is one of `submission`. It is also given `place`, the id of whatever the request was sent to."""
    receipt = Receipt.of(key, request, *place.values())
    with service.reading() as session:
        if earlier := receipt.find(session):
            return load_job(session, job_id=earlier)
        spec = plan(session, request=request, **place)
    with service.writing() as session:
        if earlier := receipt.find(session, locking=True):
            return load_job(session, job_id=earlier)
        _check_room(session, service, 1)
        job = add_job(session, spec=spec, name=getattr(request, "name", None))
        receipt.keep(session, job_id=job.id)
        return job


def queue_batch(
    service: Service,
    request: BatchRequest,
    key: str | None = None,
    *,
    folder: Path | None = None,
    on_queued: Callable[[Session, str], None] = lambda session, batch_id: None,
) -> BatchListing:
    """With `folder`, which is for the command line alone, workloads and targets may be files there.

    `on_queued` writes in the same transaction.
    """
    receipt = Receipt.of(key, request)
    with service.reading() as session:
        if earlier := receipt.find(session):
            return load_batch_progress(session, batch_id=earlier)
        batch = plan_batch(session, request=request, folder=folder)
    with service.writing() as session:
        if earlier := receipt.find(session, locking=True):
            return load_batch_progress(session, batch_id=earlier)
        _check_room(session, service, len(batch.members))
        batch_id = insert_batch(session, batch=batch)
        receipt.keep(session, batch_id=batch_id)
        on_queued(session, batch_id)
        return load_batch_progress(session, batch_id=batch_id)


def _check_room(session: Session, service: Service, wanted: int) -> None:
    queued, limit = count_queued(session), service.settings.max_queued_jobs
    if queued + wanted > limit:
        raise QueueFullError(
            f"{queued:,} jobs are waiting, and {wanted:,} more would pass the limit of {limit:,}. "
            "Try again later, or cancel some."
        )
