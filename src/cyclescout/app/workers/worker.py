"""The job function: claim, compute in a child process while renewing the lease, and store the outcome."""

import logging
from collections.abc import Callable
from functools import partial
from time import monotonic, sleep

from sqlalchemy.orm import Session

from cyclescout.app.errors import StorageError
from cyclescout.app.logs import logging_for
from cyclescout.app.service.context import Service
from cyclescout.app.storage import leases
from cyclescout.app.storage.jobs import JobProgress
from cyclescout.app.storage.leases import Lease
from cyclescout.app.workers.child import Child, Failed, Interrupted, JobEnding, Succeeded, failure_from

logger = logging.getLogger(__name__)

_HEARTBEAT_S = 0.25
"""A heartbeat also stores progress and notices a cancellation, so it is far more frequent than a lease needs."""
_JOBS_PER_CHILD = 200
"""A fresh child gives back the memory that caches have gathered."""


class Worker:
    """Runs one job at a time, on all the cores that it may use."""

    def __init__(self, service: Service, batch_id: str | None = None, *, exports: bool = False) -> None:
        """With `batch_id`, it takes only that batch's members. With `exports` it takes C exports, and nothing else."""
        self._service = service
        self._settings = service.settings
        self._claim = partial(leases.claim_next, lease_s=self._settings.lease_s, batch_id=batch_id, exports=exports)
        self._child = Child(self._settings)

    def run_next_job(self) -> bool:
        """False if there was none to take."""
        if self._service.stopping.is_set():
            return False
        try:
            with self._service.database.transaction(writing=True) as session:
                lease = self._claim(session)
        except StorageError as error:
            logger.warning("%s", error)
            return False
        if lease is None:
            return False
        with logging_for(lease.job_id):
            logger.info("Started, attempt %d.", lease.attempt)
            self._run(lease)
        return True

    def close(self) -> None:
        self._child.kill()

    def _run(self, lease: Lease) -> None:
        self._keep_child_warm()
        self._child.begin(lease)
        outcome = self._watch(lease)
        if outcome is not None:
            self._conclude(lease, outcome)
        elif self._service.stopping.is_set():
            self._report("Handed back: the worker is shutting down.", partial(leases.hand_back, lease=lease), 0)
        else:
            logger.info("Stopped: it was cancelled, deleted or given to another worker.")
        if not self._service.stopping.is_set():
            self._keep_child_warm()

    def _keep_child_warm(self) -> None:
        if not self._child.is_alive or self._child.job_count >= _JOBS_PER_CHILD:
            self._child.kill()
            self._child = Child(self._settings)

    def _watch(self, lease: Lease) -> JobEnding | None:
        """None if the job was stopped."""
        started = last_beat = monotonic()
        progress = None
        while not self._service.stopping.is_set():
            message = self._child.receive(max(0, last_beat + _HEARTBEAT_S - monotonic()))
            if isinstance(message, JobProgress):
                progress = message
            elif message is not None:
                return message
            if monotonic() - started > self._settings.max_job_s:
                self._child.kill()
                return Failed(f"It ran past the time limit of {self._settings.max_job_s:,} s (CYCLESCOUT_MAX_JOB_S).")
            if monotonic() - last_beat >= _HEARTBEAT_S:
                if not self._still_holds(lease, progress):
                    break
                last_beat = monotonic()
        self._child.kill()
        return None

    def _still_holds(self, lease: Lease, progress: JobProgress | None) -> bool:
        try:
            with self._service.database.transaction(writing=True) as session:
                return leases.renew(session, lease=lease, lease_s=self._settings.lease_s, progress=progress)
        except StorageError as error:
            # The work goes on: the database may be back before the lease runs out.
            logger.warning("%s", error)
            return True

    def _conclude(self, lease: Lease, outcome: JobEnding) -> None:
        patience_s = self._settings.lease_s
        if isinstance(outcome, Succeeded):
            try:
                self._report("Succeeded.", partial(_store_result, lease, outcome), patience_s)
                return
            except Exception as error:
                outcome = failure_from(error)
        if isinstance(outcome, Interrupted):
            write = partial(leases.retry, lease=lease, reason=outcome.reason)
            self._report(f"Interrupted: {outcome.reason}", write, patience_s)
        else:
            self._report(
                f"Failed: {outcome.reason}", partial(leases.finish, lease=lease, error=outcome.reason), patience_s
            )

    def _report(self, news: str, write: Callable[[Session], bool], patience_s: float) -> None:
        """If the database stays away, the lease runs out and the sweep queues the job again."""
        deadline = monotonic() + patience_s
        while True:
            try:
                with self._service.writing() as session:
                    is_accepted = write(session)
            except StorageError as error:
                logger.warning("%s", error)
                if monotonic() >= deadline or self._service.stopping.is_set():
                    return
                sleep(_HEARTBEAT_S)
            else:
                logger.info("%s", news if is_accepted else "Its outcome is dropped: the lease is no longer ours.")
                return


def _store_result(lease: Lease, outcome: Succeeded, session: Session) -> bool:
    is_ours = leases.finish(session, lease=lease)
    if is_ours:
        outcome.save(session)
    return is_ours
