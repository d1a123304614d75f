"""/choices"""

from typing import Annotated

from fastapi import Body, Response

from cyclescout.app.api import examples
from cyclescout.app.api.dependencies import SUBMISSION_PROBLEMS, IdempotencyKey, TheService, api_router, locate
from cyclescout.app.service.choices import batch_for
from cyclescout.app.service.queueing import queue_batch
from cyclescout.app.service.requests import ChoiceRequest
from cyclescout.app.storage.batches import BatchListing
from cyclescout.explorer.workloads.protocols import SchemeChoice, scheme_choices

router = api_router("batches")


@router.get("/choices")
def list_choices() -> list[SchemeChoice]:
    """The settings whose schemes can be put side by side."""
    return list(scheme_choices().values())


@router.post("/choices", status_code=202, responses=SUBMISSION_PROBLEMS)
def start_choice(
    request: Annotated[ChoiceRequest, Body(openapi_examples=examples.CHOICES)],
    service: TheService,
    response: Response,
    key: IdempotencyKey = None,
) -> BatchListing:
    """Queue a batch with a member for each scheme. Once it has ended, its `schemes` has them side by side."""
    batch = queue_batch(service, batch_for(request), key)
    locate(response, f"batches/{batch.id}")
    return batch
