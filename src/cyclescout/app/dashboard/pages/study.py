"""A study: its progress, and then its result."""

from dataclasses import replace

from fastapi import APIRouter, Request, Response

from cyclescout.app.api.dependencies import TheService
from cyclescout.app.dashboard.rendering import page
from cyclescout.app.storage.jobs import load_job
from cyclescout.app.storage.studies import StoredStudy
from cyclescout.explorer.study.answer import answer_of

router = APIRouter(prefix="/studies")


@router.get("/{id}")
def study(id: str, request: Request, service: TheService, target: str = "") -> Response:
    with service.reading() as session:
        job = load_job(session, job_id=id, kind="study")
        if job.status != "succeeded":
            return page(request, "job.html", job=job)
        stored = StoredStudy.load(session, job_id=id)
    result, shown = stored.result, stored.result.target_named(target or stored.target)
    result = replace(result, answer=answer_of(shown.name, result.targets, result.kernels))
    return page(request, "study.html", stored=stored, result=result, shown=shown)
