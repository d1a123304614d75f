"""What the pages of every kind of job share: progress, cancelling, deleting, and a list."""

from contextlib import suppress
from typing import Any

from fastapi import APIRouter, Request, Response

from cyclescout.app.api.dependencies import TheService
from cyclescout.app.dashboard.rendering import PageNumber, Pager, page, reload, see, url
from cyclescout.app.errors import ConflictError
from cyclescout.app.service.kinds import EXPLORATION, KINDS, JobKind
from cyclescout.app.storage.jobs import cancel_job, delete_job, load_job
from cyclescout.app.storage.listings import list_jobs

router = APIRouter()
_PAGE_SIZE = 20


def _add_pages(kind: JobKind[Any]) -> None:
    path = f"/{kind.plural}"

    @router.get(path + "/{id}/progress")
    def progress(id: str, request: Request, service: TheService) -> Response:
        with service.reading() as session:
            job = load_job(session, job_id=id)
        return reload() if job.is_finished else page(request, "job_progress.html", job=job)

    @router.post(path + "/{id}/cancel")
    def cancel(id: str, service: TheService) -> Response:
        # If it has just ended, its page says how.
        with suppress(ConflictError), service.writing() as session:
            cancel_job(session, job_id=id, kind=kind.name)
        return see(f"{path}/{id}")

    @router.post(path + "/{id}/delete")
    def delete(id: str, service: TheService) -> Response:
        with service.writing() as session:
            delete_job(session, job_id=id, kind=kind.name)
        return see("/" if kind is EXPLORATION else path)

    def listing(request: Request, service: TheService, number: PageNumber = 1) -> Response:
        with service.reading() as session:
            total = list_jobs(session, kind=kind.name, limit=0).total
            pager = Pager(number, _PAGE_SIZE, total, lambda to: url(path, page=to))
            found = list_jobs(session, kind=kind.name, limit=pager.size, offset=pager.offset)
        return page(request, f"{kind.name}_list.html", pager=pager, **{kind.plural: found.items})

    # Home is the list of explorations.
    if kind is not EXPLORATION:
        router.add_api_route(path, listing)


for _kind in KINDS.values():
    _add_pages(_kind)
