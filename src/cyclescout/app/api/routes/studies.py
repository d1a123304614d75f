"""/studies"""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import partial
from typing import Annotated

from fastapi import Body, Depends, Response
from fastapi.responses import JSONResponse
from fastapi.sse import EventSourceResponse, ServerSentEvent

from cyclescout.app.api import examples
from cyclescout.app.api.dependencies import SUBMISSION_PROBLEMS, IdempotencyKey, Paging, TheService, api_router, locate
from cyclescout.app.api.events import progress_events
from cyclescout.app.api.problems import documented
from cyclescout.app.service.idempotency import Submitted, submit_once
from cyclescout.app.service.requests import StudyRequest
from cyclescout.app.service.submission import submit_study
from cyclescout.app.storage import studies
from cyclescout.app.storage.jobs import Job, cancel_job, load_job
from cyclescout.app.storage.paging import Page
from cyclescout.app.storage.studies import StudyListing
from cyclescout.app.storage.tables import Status
from cyclescout.explorer.study import Study

router = api_router("studies")


@dataclass(frozen=True)
class SucceededStudy(Study, Job):
    """The job and its result in one object, as `cyclescout study --json` gives it."""


@router.post("/studies", status_code=202, response_model=Job, responses=SUBMISSION_PROBLEMS)
def start_study(
    request: Annotated[StudyRequest, Body(openapi_examples=examples.STUDIES)],
    service: TheService,
    response: Response,
    key: IdempotencyKey = None,
) -> Submitted:
    """Queue a study of what limits some kernels on some machines, and of what new instructions would buy."""
    with service.writing() as session:
        submit = partial(submit_study, session, settings=service.settings, request=request)
        job = submit_once(session, key=key, request=request, submit=submit)
    locate(response, f"studies/{job.id}")
    return job


@router.get("/studies")
def list_studies(service: TheService, paging: Paging, status: Status | None = None) -> Page[StudyListing]:
    """Newest first."""
    with service.reading() as session:
        return studies.list_studies(session, **vars(paging), status=status)


@router.get("/studies/{id}", response_model=SucceededStudy | Job, responses=documented(404))
def get_study(id: str, service: TheService) -> Job | Response:
    """Its status and progress, and once it has succeeded its result."""
    with service.reading() as session:
        job = load_job(session, job_id=id, kind="study")
        return JSONResponse(studies.load_study(session, study_id=id).as_json()) if job.status == "succeeded" else job


def _must_exist(id: str, service: TheService) -> None:
    with service.reading() as session:
        load_job(session, job_id=id, kind="study")


@router.get(
    "/studies/{id}/events",
    response_class=EventSourceResponse,
    dependencies=[Depends(_must_exist)],
    responses=documented(404),
)
async def watch_study(id: str, service: TheService) -> AsyncIterator[ServerSentEvent]:
    """The event `progress` at once and at each change, then `end`. The data of each is the job."""
    async for event in progress_events(service, partial(load_job, job_id=id)):
        yield event


@router.post("/studies/{id}/cancel", responses=documented(404, 409))
def cancel_study(id: str, service: TheService) -> Job:
    """Stop it, whether it is queued or running."""
    with service.writing() as session:
        return cancel_job(session, job_id=id, kind="study")


@router.delete("/studies/{id}", status_code=204, responses=documented(404))
def delete_study(id: str, service: TheService) -> None:
    """Delete it with its result. One that is running is stopped."""
    with service.writing() as session:
        studies.delete_study(session, study_id=id)
