"""The form for a new exploration or batch."""

from fastapi import APIRouter, Request, Response

from cyclescout.app.api.dependencies import TheService
from cyclescout.app.dashboard.batch_draft import BatchDraft
from cyclescout.app.dashboard.drafts import LIMITS, Draft
from cyclescout.app.dashboard.exploration_draft import ExplorationDraft
from cyclescout.app.dashboard.forms import go_on, is_live, update
from cyclescout.app.dashboard.prefilling import from_exploration, from_link
from cyclescout.app.dashboard.rendering import Fields, Posted, page
from cyclescout.app.dashboard.sweep_advice import sweep_advice
from cyclescout.app.service.context import Service
from cyclescout.app.service.queueing import queue_batch, queue_job
from cyclescout.app.service.references import list_targets, list_workloads
from cyclescout.app.service.requests import BatchRequest
from cyclescout.app.service.submission import plan_exploration

router = APIRouter()


@router.get("/explorations/new")
@router.get("/batches/new")
def new_form(request: Request, service: TheService) -> Response:
    """Its query fills it in."""
    with service.reading() as session:
        fields = from_link(session, request.query_params)
    return _whole(request, service, _checked(request, service, fields), 200)


@router.get("/explorations/{id}/again")
def again(id: str, request: Request, service: TheService) -> Response:
    """The form, filled in as an earlier exploration was asked for."""
    with service.reading() as session:
        fields = from_exploration(session, id)
    return _whole(request, service, _checked(request, service, fields), 200)


@router.post("/explorations/new/preview")
@router.post("/batches/new/preview")
def preview(request: Request, service: TheService, fields: Posted) -> Response:
    return update(request, _checked(request, service, fields), "new_preview.html", origin=_origin(request))


@router.get("/batches/new/advice")
def advice(request: Request, service: TheService, workload: str, target: str) -> Response:
    found = sweep_advice(service, workload, target)
    return page(request, "sweep_advice.html", advice=found) if found else Response(status_code=204)


@router.post("/explorations/new")
@router.post("/batches/new")
def start(request: Request, service: TheService, fields: Posted) -> Response:
    draft = _checked(request, service, fields)
    if draft.is_ready and (asked := draft.request):
        with draft.noting_errors():
            if isinstance(asked, BatchRequest):
                return go_on(request, draft, f"/batches/{queue_batch(service, asked).id}")
            assert isinstance(draft, ExplorationDraft)
            draft.keys_of = queue_job(service, plan_exploration, asked).id
            return go_on(request, draft, f"/explorations/{draft.keys_of}")
    if is_live(request):
        return update(request, draft, "new_preview.html", origin=_origin(request))
    return _whole(request, service, draft, 422)


def _checked(request: Request, service: Service, fields: Fields) -> Draft:
    draft = BatchDraft(fields) if request.url.path.startswith("/batches") else ExplorationDraft(fields)
    with service.reading() as session:
        draft.check(session)
    return draft


def _whole(request: Request, service: Service, draft: Draft, status: int) -> Response:
    with service.reading() as session:
        offered = {"workloads": list_workloads(), "targets": list_targets(session)}
    return page(request, "new.html", status, form=draft, limits=LIMITS, origin=_origin(request), **offered)


def _origin(request: Request) -> str:
    return str(request.base_url).rstrip("/")
