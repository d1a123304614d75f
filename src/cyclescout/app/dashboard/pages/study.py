"""The studies, and one of them: its progress, and then its result."""

from contextlib import suppress

from fastapi import APIRouter, Request, Response

from cyclescout.app.api.dependencies import TheService
from cyclescout.app.dashboard.rendering import PageNumber, Pager, page, reload, see, url
from cyclescout.app.errors import ConflictError
from cyclescout.app.storage.jobs import cancel_job, load_job
from cyclescout.app.storage.studies import delete_study, list_studies, load_study

router = APIRouter(prefix="/studies")
_PAGE_SIZE = 20


@router.get("")
def studies(request: Request, service: TheService, number: PageNumber = 1) -> Response:
    with service.reading() as session:
        pager = Pager(number, _PAGE_SIZE, list_studies(session, limit=0).total, lambda to: url("/studies", page=to))
        found = list_studies(session, limit=pager.size, offset=pager.offset)
    return page(request, "study_list.html", studies=found.items, pager=pager)


@router.get("/{id}")
def study(id: str, request: Request, service: TheService, target: str = "") -> Response:
    with service.reading() as session:
        job = load_job(session, job_id=id, kind="study")
        if job.status != "succeeded":
            return page(request, "job.html", job=job)
        stored = load_study(session, study_id=id)
    return page(request, "study.html", stored=stored, shown=stored.result.target_named(target or stored.target))


@router.get("/{id}/progress")
def progress(id: str, request: Request, service: TheService) -> Response:
    with service.reading() as session:
        job = load_job(session, job_id=id, kind="study")
    return reload() if job.is_finished else page(request, "job_progress.html", job=job)


@router.post("/{id}/cancel")
def cancel(id: str, service: TheService) -> Response:
    # If it has just ended, its page says how.
    with suppress(ConflictError), service.writing() as session:
        cancel_job(session, job_id=id, kind="study")
    return see(f"/studies/{id}")


@router.post("/{id}/delete")
def delete(id: str, service: TheService) -> Response:
    with service.writing() as session:
        delete_study(session, study_id=id)
    return see("/studies")
