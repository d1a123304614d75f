"""/explorations"""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Body, Query, Response
from fastapi.responses import JSONResponse

from cyclescout.app.api import examples
from cyclescout.app.api.dependencies import SUBMISSION_PROBLEMS, IdempotencyKey, Paging, TheService, api_router, locate
from cyclescout.app.api.problems import documented
from cyclescout.app.api.routes.jobs import add_control_routes
from cyclescout.app.service.kinds import EXPLORATION
from cyclescout.app.service.queueing import queue_job
from cyclescout.app.service.requests import ExplorationRequest
from cyclescout.app.service.submission import plan_exploration
from cyclescout.app.storage import explorations, listings
from cyclescout.app.storage.jobs import Job, load_job
from cyclescout.app.storage.listings import ExplorationListing, ListingOrder
from cyclescout.app.storage.paging import Page
from cyclescout.app.storage.tables import Status
from cyclescout.explorer import Exploration

router = api_router("explorations")


@dataclass(frozen=True)
class SucceededExploration(Exploration, Job):
    """The job and its result in one object, as `cyclescout show --json` gives it."""


@router.post("/explorations", status_code=202, responses=SUBMISSION_PROBLEMS)
def start_exploration(
    request: Annotated[ExplorationRequest, Body(openapi_examples=examples.EXPLORATIONS)],
    service: TheService,
    response: Response,
    key: IdempotencyKey = None,
) -> Job:
    """Queue the ranking of every configuration of a workload on a target."""
    job = queue_job(service, plan_exploration, request, key)
    locate(response, f"explorations/{job.id}")
    return job


@router.get("/explorations")
def list_explorations(
    service: TheService,
    paging: Paging,
    sort: Annotated[ListingOrder, Query(description="A minus sign puts the greatest first.")] = "-created_at",
    status: Status | None = None,
    workload: str | None = None,
    target: str | None = None,
    batch_id: str | None = None,
) -> Page[ExplorationListing]:
    """Each with its totals and winners."""
    with service.reading() as session:
        return listings.list_explorations(
            session, **vars(paging), sort=sort, status=status, workload=workload, target=target, batch_id=batch_id
        )


@router.get("/explorations/{id}", response_model=SucceededExploration | Job, responses=documented(404))
def get_exploration(
    id: str,
    service: TheService,
    summary: Annotated[bool, Query(description="Leave the rankings and the models empty.")] = False,
) -> Job | Response:
    """Its status and progress, and once it has succeeded its result."""
    with service.reading() as session:
        job = load_job(session, job_id=id, kind="exploration")
        if job.status != "succeeded":
            return job
        load = explorations.load_summary if summary else explorations.load_exploration
        stored = load(session, exploration_id=id)
    return JSONResponse(stored.as_json())


add_control_routes(router, EXPLORATION)
