"""The form for a new exploration or batch."""

import tomli_w
from fastapi import APIRouter, Request, Response
from pydantic_core import to_json

from cyclescout.app.api.dependencies import TheService
from cyclescout.app.dashboard.controls import controls_of, kept
from cyclescout.app.dashboard.drafts import Draft
from cyclescout.app.dashboard.rendering import Fields, Posted, page, see
from cyclescout.app.dashboard.typed_text import AXIS_PREFIX, SETTING_PREFIX
from cyclescout.app.reports.repeat import today_words
from cyclescout.app.service.context import Service
from cyclescout.app.service.references import list_targets, list_workloads
from cyclescout.app.service.requests import BatchRequest
from cyclescout.app.service.submission import submit_batch, submit_exploration
from cyclescout.app.storage.jobs import load_job, load_spec
from cyclescout.app.storage.specs import ExplorationSpec
from cyclescout.explorer import Options
from cyclescout.explorer.workloads.settings import as_typed

router = APIRouter()
_FIRST_CHOICES = {"workload": "ssl-handset", "target": "handset"}


@router.get("/explorations/new")
@router.get("/batches/new")
def new_form(request: Request, service: TheService) -> Response:
    """Its query fills it in."""
    query = request.query_params
    unstated = [(name, value) for name, value in _FIRST_CHOICES.items() if name not in query]
    draft = _checked(request, service, Fields([*unstated, *query.multi_items()]), is_posted=False)
    return _form(request, service, draft, 200)


@router.get("/explorations/{id}/again")
def again(id: str, request: Request, service: TheService) -> Response:
    """The form, filled in as an earlier exploration was asked for."""
    with service.reading() as session:
        spec = load_spec(session, job_id=load_job(session, job_id=id, kind="exploration").id)
        offered = [*list_workloads(), *list_targets(session)]
    assert isinstance(spec, ExplorationSpec)
    options = spec.options.model_dump(mode="json", exclude_defaults=True, exclude={"axes", "settings", "today"})
    fields = [("today", "; ".join(today_words(spec.options)))]
    for control in (each for each in controls_of(Options) if each.name in options):
        value = options[control.name]
        is_key = control.kind == "key"
        fields.append(
            (control.earlier_name, to_json(value).decode())
            if is_key
            else (control.name, "" if value is False else str(value))
        )
    for name, setting in spec.workload.setting_values(spec.options.settings).items():
        fields.append((SETTING_PREFIX + name, as_typed(setting)))
    for name, values in spec.options.axes.items():
        fields += [(AXIS_PREFIX + name, str(spec.workload.declared_axes[name].value_named(each))) for each in values]
    for kind, given in (("workload", spec.workload), ("target", spec.target)):
        text = tomli_w.dumps(given.model_dump(mode="json", exclude_none=True))
        fields.append((kind, given.name) if given in offered else (f"{kind}_toml", text))
    return _form(request, service, _checked(request, service, Fields(fields), is_posted=False), 200)


@router.post("/explorations/new/preview")
@router.post("/batches/new/preview")
def preview(request: Request, service: TheService, fields: Posted) -> Response:
    draft = _checked(request, service, fields)
    return page(request, "new_preview.html", draft=draft, origin=_origin(request))


@router.post("/explorations/new")
@router.post("/batches/new")
def start(request: Request, service: TheService, fields: Posted) -> Response:
    draft = _checked(request, service, fields)
    if asked := draft.request:
        with draft.noting_errors(), service.writing() as session:
            if isinstance(asked, BatchRequest):
                return see(f"/batches/{submit_batch(session, settings=service.settings, request=asked).id}")
            return see(f"/explorations/{submit_exploration(session, settings=service.settings, request=asked).id}")
    return _form(request, service, draft, 422)


def _checked(request: Request, service: Service, fields: Fields, *, is_posted: bool = True) -> Draft:
    draft = Draft(fields, is_batch=request.url.path.startswith("/batches"))
    if not is_posted:
        # A posted form leaves out the switches that are off, but a link leaves out whatever is as usual.
        switches = [(each.name, "on") for each in draft.controls if each.kind == "switch" and each.default]
        draft.fields = Fields([*switches, *fields.multi_items()])
    with service.reading() as session:
        draft.check(session)
    return draft


def _form(request: Request, service: Service, draft: Draft, status: int) -> Response:
    with service.reading() as session:
        offered = {"workloads": list_workloads(), "targets": list_targets(session)}
    return page(request, "new.html", status, draft=draft, kept=kept, origin=_origin(request), **offered)


def _origin(request: Request) -> str:
    return str(request.base_url).rstrip("/")
