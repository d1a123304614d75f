"""/studies"""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Body, Response

from cyclescout.app.api import examples
from cyclescout.app.api.dependencies import SUBMISSION_PROBLEMS, IdempotencyKey, TheService, api_router, locate
from cyclescout.app.api.routes.jobs import add_control_routes, add_reading_routes
from cyclescout.app.service.kinds import STUDY
from cyclescout.app.service.queueing import queue_job
from cyclescout.app.service.requests import StudyRequest
from cyclescout.app.service.submission import plan_study
from cyclescout.app.storage.jobs import Job
from cyclescout.explorer.study.results import Study

router = api_router("studies")


@dataclass(frozen=True)
class SucceededStudy(Study, Job):
    """The job and its result in one object, as `cyclescout study --json` gives it."""


@router.post("/studies", status_code=202, responses=SUBMISSION_PROBLEMS)
def start_study(
    request: Annotated[StudyRequest, Body(openapi_examples=examples.STUDIES)],
    service: TheService,
    response: Response,
    key: IdempotencyKey = None,
) -> Job:
    """Queue a study of what limits some kernels on some machines, and of what new instructions would buy."""
    job = queue_job(service, plan_study, request, key)
    locate(response, f"studies/{job.id}")
    return job


add_reading_routes(router, STUDY, SucceededStudy)
add_control_routes(router, STUDY)
