"""The routes that every kind of job has. An operation is named after its kind, as generated clients expect."""

from typing import Any

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse

from cyclescout.app.api.dependencies import Paging, TheService
from cyclescout.app.api.events import add_events_route
from cyclescout.app.api.problems import documented
from cyclescout.app.service.kinds import JobKind
from cyclescout.app.storage.jobs import Job, cancel_job, delete_job, load_job
from cyclescout.app.storage.listings import JobListing, list_jobs
from cyclescout.app.storage.paging import Page
from cyclescout.app.storage.tables import Kind, Status


def add_reading_routes(router: APIRouter, kind: JobKind[Any], succeeded: Any) -> None:
    """`succeeded` is the schema of the job and its result in one object."""

    @router.get(f"/{kind.plural}", name=f"list_{kind.plural}")
    def list_all(service: TheService, paging: Paging, status: Status | None = None) -> Page[JobListing]:
        """Newest first."""
        with service.reading() as session:
            return list_jobs(session, kind=kind.name, **vars(paging), status=status)

    @router.get(
        f"/{kind.plural}/{{id}}", name=f"get_{kind.name}", response_model=succeeded | Job, responses=documented(404)
    )
    def get(id: str, service: TheService) -> Job | Response:
        """Its status and progress, and once it has succeeded its result."""
        with service.reading() as session:
            job = load_job(session, job_id=id, kind=kind.name)
            return JSONResponse(kind.stored.load(session, job_id=id).as_json()) if job.status == "succeeded" else job


def add_control_routes(router: APIRouter, kind: JobKind[Any]) -> None:
    add_events_route(router, kind.plural, kind.name, lambda session, id: load_job(session, job_id=id, kind=kind.name))
    add_cancel_route(router, kind.plural, kind.name)

    @router.delete(f"/{kind.plural}/{{id}}", name=f"delete_{kind.name}", status_code=204, responses=documented(404))
    def delete(id: str, service: TheService) -> None:
        """Delete it with its result and all that belongs to it. One that is running is stopped."""
        with service.writing() as session:
            delete_job(session, job_id=id, kind=kind.name)


def add_cancel_route(router: APIRouter, plural: str, kind: Kind) -> None:
    @router.post(f"/{plural}/{{id}}/cancel", name=f"cancel_{kind}", responses=documented(404, 409))
    def cancel(id: str, service: TheService) -> Job:
        """Stop it, whether it is queued or running."""
        with service.writing() as session:
            return cancel_job(session, job_id=id, kind=kind)
