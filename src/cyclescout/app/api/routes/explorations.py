"""/explorations"""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import partial
from typing import Annotated

from fastapi import Body, Depends, Query, Response
from fastapi.responses import JSONResponse
from fastapi.sse import EventSourceResponse, ServerSentEvent

from cyclescout.app.api import examples
from cyclescout.app.api.dependencies import SUBMISSION_PROBLEMS, IdempotencyKey, Paging, TheService, api_router, locate
from cyclescout.app.api.events import progress_events
from cyclescout.app.api.problems import documented
from cyclescout.app.service.idempotency import Submitted, submit_once
from cyclescout.app.service.requests import ExplorationRequest
from cyclescout.app.service.submission import submit_exploration
from cyclescout.app.storage import explorations, listings
from cyclescout.app.storage.jobs import Job, cancel_job, load_job
from cyclescout.app.storage.listings import ExplorationListing, ListingOrder
from cyclescout.app.storage.paging import Page
from cyclescout.app.storage.tables import Status
from cyclescout.explorer import Exploration

router = api_router("explorations")


@dataclass(frozen=True)
class SucceededExploration(Exploration, Job):
    """The job and its result in one object, as `cyclescout show --json` gives it."""


@router.post("/explorations", status_code=202, response_model=Job, responses=SUBMISSION_PROBLEMS)
def start_exploration(
    request: Annotated[ExplorationRequest, Body(openapi_examples=examples.EXPLORATIONS)],
    service: TheService,
    response: Response,
    key: IdempotencyKey = None,
) -> Submitted:
    """Queue the ranking of every configuration of a workload on a target."""
    with service.writing() as session:
        submit = partial(submit_exploration, session, settings=service.settings, request=request)
        job = submit_once(session, key=key, request=request, submit=submit)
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
        if summary:
            stored = explorations.load_summary(session, exploration_id=id)
        else:
            stored = explorations.load_exploration(session, exploration_id=id, call_graphs=False)
    return JSONResponse(stored.as_json())


def _must_exist(id: str, service: TheService) -> None:
    with service.reading() as session:
        load_job(session, job_id=id, kind="exploration")


@router.get(
    "/explorations/{id}/events",
    response_class=EventSourceResponse,
    dependencies=[Depends(_must_exist)],
    responses=documented(404),
)
async def watch_exploration(id: str, service: TheService) -> AsyncIterator[ServerSentEvent]:
    """The event `progress` at once and at each change, then `end`. The data of each is the job."""
    async for event in progress_events(service, partial(load_job, job_id=id)):
        yield event


@router.post("/explorations/{id}/cancel", responses=documented(404, 409))
def cancel_exploration(id: str, service: TheService) -> Job:
    """Stop it, whether it is queued or running."""
    with service.writing() as session:
        return cancel_job(session, job_id=id, kind="exploration")


@router.delete("/explorations/{id}", status_code=204, responses=documented(404))
def delete_exploration(id: str, service: TheService) -> None:
    """Delete it with its result and simulations. One that is running is stopped."""
    with service.writing() as session:
        explorations.delete_exploration(session, exploration_id=id)
