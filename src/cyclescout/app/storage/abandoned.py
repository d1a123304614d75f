"""Work whose process was killed without a chance to say so.

A command that runs a batch itself holds a lease on it. Where a server is running, that takes the batch over. Otherwise
the next command that looks at the jobs finds the lease run out, and cancels the members that have not ended.
"""

from contextlib import suppress
from datetime import timedelta

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from cyclescout.app.errors import StorageError
from cyclescout.app.storage.database import Database, shared_time
from cyclescout.app.storage.jobs import UNFINISHED, cancel_jobs
from cyclescout.app.storage.leases import reclaim_expired
from cyclescout.app.storage.tables import BatchRow, JobRow


def attend_batch(session: Session, *, batch_id: str, lease_s: float) -> None:
    expiry = shared_time(session) + timedelta(seconds=lease_s)
    session.execute(update(BatchRow).where(BatchRow.id == batch_id).values(lease_expires_at=expiry))


def adopt_batches(session: Session) -> None:
    """For a process whose workers take the members of any batch."""
    lapsed = update(BatchRow).where(BatchRow.lease_expires_at < shared_time(session))
    session.execute(lapsed.values(lease_expires_at=None))


def settle_abandoned(database: Database) -> None:
    """So that nothing is shown as running, or as about to, when its process is gone. A read-only database stays."""
    with database.transaction() as session:
        now = shared_time(session)
        is_in_lapsed_batch = JobRow.batch_id.in_(select(BatchRow.id).where(BatchRow.lease_expires_at < now))
        is_abandoned = JobRow.status.in_(UNFINISHED) & (is_in_lapsed_batch | (JobRow.lease_expires_at < now))
        if session.scalar(select(JobRow.id).where(is_abandoned).limit(1)) is None:
            return
    with suppress(StorageError), database.transaction(writing=True) as session:
        cancel_jobs(session, is_in_lapsed_batch)
        reclaim_expired(session)
