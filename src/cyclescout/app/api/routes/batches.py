"""/batches"""

from typing import Annotated

from fastapi import Body, Response

from cyclescout.app.api import examples
from cyclescout.app.api.dependencies import SUBMISSION_PROBLEMS, IdempotencyKey, Paging, TheService, api_router, locate
from cyclescout.app.api.events import add_events_route
from cyclescout.app.api.problems import documented
from cyclescout.app.service.judged_batch import JudgedBatch, load_judged_batch
from cyclescout.app.service.queueing import queue_batch
from cyclescout.app.service.requests import BatchRequest
from cyclescout.app.storage import batches
from cyclescout.app.storage.batches import BatchListing
from cyclescout.app.storage.paging import Page

router = api_router("batches")


@router.post("/batches", status_code=202, responses=SUBMISSION_PROBLEMS)
def start_batch(
    request: Annotated[BatchRequest, Body(openapi_examples=examples.BATCHES)],
    service: TheService,
    response: Response,
    key: IdempotencyKey = None,
) -> BatchListing:
    """Queue one exploration for each combination of workload, target, key size, seed and step of each sweep."""
    batch = queue_batch(service, request, key)
    locate(response, f"batches/{batch.id}")
    return batch


@router.get("/batches")
def list_batches(service: TheService, paging: Paging) -> Page[BatchListing]:
    """Newest first."""
    with service.reading() as session:
        return batches.list_batches(session, **vars(paging))


@router.get("/batches/{id}", responses=documented(404))
def get_batch(id: str, service: TheService) -> JudgedBatch:
    """Its progress, its verdict, and the comparison table: each member's totals and winners, or why it failed."""
    with service.reading() as session:
        return load_judged_batch(session, batch_id=id)


add_events_route(router, "batches", "batch", lambda session, id: batches.load_batch_progress(session, batch_id=id))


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
