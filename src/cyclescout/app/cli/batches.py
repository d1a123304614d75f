"""Runs a batch to its end, and prints it."""

from pathlib import Path
from typing import TYPE_CHECKING

from cyclescout.common.errors import CyclescoutError

if TYPE_CHECKING:
    from sqlalchemy.orm import Session

    from cyclescout.app.service.context import Service
    from cyclescout.app.service.requests import BatchRequest

_POLL_S = 0.2
_MAX_WORKERS = 4


def run_batch(request: "BatchRequest", folder: Path, *, as_json: bool) -> None:
    """Files that it names are looked for in `folder`."""
    from cyclescout.app.cli.terminal import print_json
    from cyclescout.app.cli.views.batch import print_batch
    from cyclescout.app.reports.matrix import load_batch_results
    from cyclescout.app.service.context import Service
    from cyclescout.app.service.judged_batch import load_judged_batch
    from cyclescout.app.service.queueing import queue_batch
    from cyclescout.app.storage.abandoned import attend_batch
    from cyclescout.app.storage.batches import load_batch_progress
    from cyclescout.app.storage.latest import claim_batch

    service = Service()

    def own(session: "Session", batch_id: str) -> None:
        claim_batch(session, batch_id=batch_id)
        if not service.settings.broker_url:
            attend_batch(session, batch_id=batch_id, lease_s=service.settings.lease_s)

    batch_id = queue_batch(service, request, folder=folder, on_queued=own).id
    _run(service, batch_id)
    with service.reading() as session:
        finished = load_batch_progress(session, batch_id=batch_id)
        if as_json:
            print_json(load_judged_batch(session, batch_id=batch_id))
        else:
            print_batch(load_batch_results(session, batch_id=batch_id))
    if missing := finished.member_count - finished.counts["succeeded"]:
        raise CyclescoutError(f"{missing} of {finished.member_count} members have no result.")


def _run(service: "Service", batch_id: str) -> None:
    """Here or, with a broker set, on its workers. Whatever ends it early cancels the members that are left."""
    import logging
    from contextlib import suppress
    from time import sleep

    from cyclescout.app.cli.progress import ProgressBars
    from cyclescout.app.errors import ConflictError, StorageError
    from cyclescout.app.logs import configure_logging
    from cyclescout.app.signals import on_ending_signals
    from cyclescout.app.storage.batches import cancel_batch, load_batch_progress
    from cyclescout.app.workers.background import keeping_jobs_moving
    from cyclescout.common.parallel import core_count

    configure_logging(logging.WARNING)
    # Calibration is mostly Python, which only separate processes spread over the cores.
    workers = min(core_count(), _MAX_WORKERS)
    with on_ending_signals(service.stopping.set):
        try:
            with keeping_jobs_moving(service, local_workers=workers, batch_id=batch_id), ProgressBars() as progress:
                while not service.stopping.is_set():
                    with suppress(StorageError), service.reading() as session:
                        state = load_batch_progress(session, batch_id=batch_id)
                        progress(f"{state.name} ({state.id})", state.finished_count, state.member_count)
                        if state.is_finished:
                            return
                    sleep(_POLL_S)
        finally:
            with suppress(ConflictError), service.writing() as session:
                cancel_batch(session, batch_id=batch_id)
