"""The threads that keep jobs moving: local workers, and the sweep that every long-running process does."""

import logging
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from threading import Thread

from cyclescout.app.logs import logging_for
from cyclescout.app.service.context import Service
from cyclescout.app.storage.abandoned import adopt_batches, attend_batch
from cyclescout.app.storage.cache import drop_old_entries
from cyclescout.app.storage.exports import drop_old_exports, has_queued_export
from cyclescout.app.storage.jobs import count_queued
from cyclescout.app.storage.leases import reclaim_expired
from cyclescout.app.workers.worker import Worker
from cyclescout.common.errors import CyclescoutError

logger = logging.getLogger(__name__)

_POLL_S = 1.0
"""How soon work that another process queued, or that the broker lost, is noticed."""
_DISPATCH_GAP_S = 0.05
"""Submissions that come closer together than this are dispatched together."""


@contextmanager
def keeping_jobs_moving(
    service: Service, *, local_workers: int = 1, batch_id: str | None = None, exports: bool = False
) -> Iterator[None]:
    """With a broker, jobs are dispatched to it in place of local workers. Leaving stops the service.

    `batch_id` is that of a command which sees only to its own batch. With `exports`, C exports are made here.
    """
    tasks: list[Callable[[], None]] = [partial(_sweep, service, batch_id)]
    if exports:
        tasks.append(partial(_make_exports, service))
    if url := service.settings.broker_url:
        from cyclescout.app.workers.broker import Broker

        tasks.append(partial(_dispatch, service, Broker(url).top_up))
    else:
        tasks += [partial(_work_locally, service, batch_id)] * local_workers
    threads = [Thread(target=task, daemon=True) for task in tasks]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        service.stop()
        for thread in threads:
            thread.join()


def _work_locally(service: Service, batch_id: str | None) -> None:
    with closing(Worker(service, batch_id)) as worker:
        while not service.stopping.is_set():
            seen, has_run = service.change_count, False
            with _surviving():
                has_run = worker.run_next_job()
            if not has_run:
                service.wait_for_change(seen, _POLL_S)


def _make_exports(service: Service) -> None:
    """Beside the other jobs, which may take hours. Its child process lives only while exports are waiting."""
    while not service.stopping.is_set():
        seen = service.change_count
        with _surviving():
            with service.reading() as session:
                is_wanted = has_queued_export(session)
            if is_wanted:
                with closing(Worker(service, exports=True)) as worker:
                    while worker.run_next_job():
                        pass
        service.wait_for_change(seen, _POLL_S)


def _dispatch(service: Service, top_up: Callable[[int], None]) -> None:
    # No request waits for the broker, so jobs are accepted even while it is down.
    while not service.stopping.wait(_DISPATCH_GAP_S):
        seen = service.change_count
        with _surviving():
            with service.reading() as session:
                queued_count = count_queued(session)
            top_up(queued_count)
        service.wait_for_change(seen, _POLL_S)


def _sweep(service: Service, batch_id: str | None) -> None:
    while True:
        with _surviving():
            with service.writing() as session:
                reclaimed = reclaim_expired(session)
                if batch_id is None:
                    adopt_batches(session)
                elif not service.settings.broker_url:
                    attend_batch(session, batch_id=batch_id, lease_s=service.settings.lease_s)
                drop_old_exports(session)
                drop_old_entries(session)
            for job_id in reclaimed:
                with logging_for(job_id):
                    logger.warning("Its lease ran out: the worker stopped answering.")
        if service.stopping.wait(service.settings.lease_s / 4):
            return


@contextmanager
def _surviving() -> Iterator[None]:
    """These threads hold no state of their own, so whatever failed is simply done again in the next round."""
    try:
        yield
    except CyclescoutError as error:
        logger.warning("%s", error)
    except Exception:
        logger.exception("Unexpected error")
