"""A request for C waits here, without a thread, while a worker builds and simulates it."""

from time import monotonic

import anyio.to_thread
from fastapi import HTTPException, Request

from cyclescout.app.errors import NotFoundError
from cyclescout.app.limits import MAX_EXPORT_WAIT_S
from cyclescout.app.service.context import Service
from cyclescout.app.storage.exports import ExportedFile, add_export, find_export
from cyclescout.app.storage.jobs import Job, load_job
from cyclescout.app.storage.specs import ExportChoice

_SHORTEST_POLL_S, _LONGEST_POLL_S = 0.25, 2


async def exported(request: Request, service: Service, exploration_id: str, choice: ExportChoice) -> ExportedFile:
    # However many wait, they take turns at two threads, and so at two of the database's connections.
    threads = request.app.state.export_threads
    job_id = await anyio.to_thread.run_sync(_queue, service, exploration_id, choice, limiter=threads)
    asked_at = monotonic()
    while not (service.stopping.is_set() or await request.is_disconnected()):
        await anyio.sleep(min(_SHORTEST_POLL_S + (monotonic() - asked_at) / 10, _LONGEST_POLL_S))
        job, file = await anyio.to_thread.run_sync(_look, service, job_id, limiter=threads)
        if file:
            return file
        if job.is_finished:
            raise HTTPException(500, f"The export failed. {job.error}")
        if job.status == "queued" and monotonic() - asked_at > MAX_EXPORT_WAIT_S:
            raise _unavailable(f"No worker took the export within {MAX_EXPORT_WAIT_S} s.")
    raise _unavailable("The service is shutting down.")


def _queue(service: Service, exploration_id: str, choice: ExportChoice) -> str:
    with service.writing() as session:
        return add_export(session, exploration_id=exploration_id, choice=choice)


def _look(service: Service, job_id: str) -> tuple[Job, ExportedFile | None]:
    with service.reading() as session:
        try:
            job = load_job(session, job_id=job_id)
        except NotFoundError:
            raise NotFoundError("The exploration has just been deleted.") from None
        return job, find_export(session, job_id=job_id)


def _unavailable(cause: str) -> HTTPException:
    return HTTPException(503, f"{cause} Try again shortly.", {"Retry-After": "10"})
