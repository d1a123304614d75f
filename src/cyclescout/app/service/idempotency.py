"""Makes a submission safe to repeat."""

import json
from collections.abc import Callable

from pydantic import BaseModel
from sqlalchemy.orm import Session

from cyclescout.app.storage.batches import BatchListing, load_batch_progress
from cyclescout.app.storage.database import lock
from cyclescout.app.storage.jobs import Job, load_job
from cyclescout.app.storage.tables import IdempotencyRow
from cyclescout.common.cache import digest
from cyclescout.common.errors import InputError

Submitted = Job | BatchListing


def submit_once(
    session: Session, *, key: str | None, request: BaseModel, submit: Callable[[], Submitted], place: str = ""
) -> Submitted:
    """With a key seen before, return what it made then. The key lives as long as that does.

    `place` tells apart equal requests that are sent to different things.
    """
    if key is None:
        return submit()
    hashed_key = digest(key)
    # Without defaults, so that a later version with more options still knows the request.
    hashed_request = digest(place, json.dumps(request.model_dump(mode="json", exclude_defaults=True), sort_keys=True))
    lock(session, f"idempotency {hashed_key}")
    if seen := session.get(IdempotencyRow, hashed_key):
        if seen.request != hashed_request:
            raise InputError("This Idempotency-Key was used for a different request. Use a new key.")
        if seen.job_id:
            return load_job(session, job_id=seen.job_id)
        return load_batch_progress(session, batch_id=seen.batch_id or "")
    made = submit()
    owner = {"job_id" if isinstance(made, Job) else "batch_id": made.id}
    session.add(IdempotencyRow(key=hashed_key, request=hashed_request, **owner))
    return made
