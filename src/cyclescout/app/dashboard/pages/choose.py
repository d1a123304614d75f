"""Which scheme? The form starts a batch, whose page puts them side by side."""

from fastapi import APIRouter, Request, Response

from cyclescout.app.api.dependencies import TheService
from cyclescout.app.dashboard.choice_draft import ChoiceDraft
from cyclescout.app.dashboard.forms import go_on, is_live, update
from cyclescout.app.dashboard.rendering import Fields, Posted, page
from cyclescout.app.service.choices import choice_named
from cyclescout.app.service.context import Service
from cyclescout.app.service.first_example import FIRST_EXAMPLE
from cyclescout.app.service.queueing import queue_batch
from cyclescout.app.service.references import list_targets
from cyclescout.app.service.requests import BatchRequest
from cyclescout.explorer.workloads.protocols import scheme_choices

router = APIRouter(prefix="/choose")


@router.get("")
def form(request: Request, service: TheService) -> Response:
    """Its query fills it in."""
    query = request.query_params
    choice = choice_named(query.get("choice") or next(iter(scheme_choices())))
    usual = {"choice": choice.setting, "workload": choice.workloads[0], "target": str(FIRST_EXAMPLE.target)}
    unstated = [(name, value) for name, value in usual.items() if name not in query]
    return _whole(request, service, _checked(service, Fields([*query.multi_items(), *unstated])), 200)


@router.post("/preview")
def preview(request: Request, service: TheService, fields: Posted) -> Response:
    return update(request, _checked(service, fields), "choose_preview.html")


@router.post("")
def start(request: Request, service: TheService, fields: Posted) -> Response:
    draft = _checked(service, fields)
    if draft.is_ready and isinstance(draft.request, BatchRequest):
        with draft.noting_errors():
            return go_on(request, draft, f"/batches/{queue_batch(service, draft.request).id}")
    return update(request, draft, "choose_preview.html") if is_live(request) else _whole(request, service, draft, 422)


def _checked(service: Service, fields: Fields) -> ChoiceDraft:
    draft = ChoiceDraft(fields)
    with service.reading() as session:
        draft.check(session)
    return draft


def _whole(request: Request, service: Service, draft: ChoiceDraft, status: int) -> Response:
    with service.reading() as session:
        targets = list_targets(session)
    return page(request, "choose.html", status, form=draft, choices=scheme_choices().values(), targets=targets)
