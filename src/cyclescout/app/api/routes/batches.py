"""/batches"""

from collections.abc import AsyncIterator
from functools import partial
from typing import Annotated

from fastapi import Body, Depends, Response
from fastapi.sse import EventSourceResponse, ServerSentEvent

from cyclescout.app.api import examples
from cyclescout.app.api.dependencies import SUBMISSION_PROBLEMS, IdempotencyKey, Paging, TheService, api_router, locate
from cyclescout.app.api.events import progress_events
from cyclescout.app.api.problems import documented
from cyclescout.app.service.idempotency import Submitted, submit_once
from cyclescout.app.service.requests import BatchRequest
from cyclescout.app.service.submission import submit_batch
from cyclescout.app.storage import batches
from cyclescout.app.storage.batches import Batch, BatchListing
from cyclescout.app.storage.paging import Page

router = api_router("batches")


@router.post("/batches", status_code=202, response_model=BatchListing, responses=SUBMISSION_PROBLEMS)
def start_batch(
    request: Annotated[BatchRequest, Body(openapi_examples=examples.BATCHES)],
    service: TheService,
    response: Response,
    key: IdempotencyKey = None,
) -> Submitted:
    """Queue one exploration for each combination of workload, target, key size, seed and step of each sweep."""
    with service.writing() as session:
        submit = partial(submit_batch, session, settings=service.settings, request=request)
        batch = submit_once(session, key=key, request=request, submit=submit)
    locate(response, f"batches/{batch.id}")
    return batch


@router.get("/batches")
def list_batches(service: TheService, paging: Paging) -> Page[BatchListing]:
    """Newest first."""
    with service.reading() as session:
        return batches.list_batches(session, **vars(paging))


@router.get("/batches/{id}", responses=documented(404))
def get_batch(id: str, service: TheService) -> Batch:
    """Its progress, and the comparison table: each member's totals and winners, or why it failed."""
    with service.reading() as session:
        return batches.load_batch(session, batch_id=id)


def _must_exist(id: str, service: TheService) -> None:
    with service.reading() as session:
        batches.load_batch_progress(session, batch_id=id)


@router.get(
    "/batches/{id}/events",
    response_class=EventSourceResponse,
    dependencies=[Depends(_must_exist)],
    responses=documented(404),
)
async def watch_batch(id: str, service: TheService) -> AsyncIterator[ServerSentEvent]:
    """The event `progress` at once and at each change, then `end`. The data of each is the batch without members."""
    async for event in progress_events(service, partial(batches.load_batch_progress, batch_id=id)):
        yield event


@router.post("/batches/{id}/cancel", responses=documented(404, 409))
def cancel_batch(id: str, service: TheService) -> BatchListing:
    """Stop the members that have not ended. The others keep their results."""
    with service.writing() as session:
        return batches.cancel_batch(session, batch_id=id)


@router.delete("/batches/{id}", status_code=204, responses=documented(404))
def delete_batch(id: str, service: TheService) -> None:
    """Delete it with all its members."""
    with service.writing() as session:
        batches.delete_batch(session, batch_id=id)
