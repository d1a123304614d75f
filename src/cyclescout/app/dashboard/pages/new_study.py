"""The form for a new study."""

from fastapi import APIRouter, Request, Response

from cyclescout.app.api.dependencies import TheService
from cyclescout.app.dashboard.forms import go_on, is_live, update
from cyclescout.app.dashboard.prefilling import field_for
from cyclescout.app.dashboard.rendering import Fields, Posted, page
from cyclescout.app.dashboard.study_form import StudyForm
from cyclescout.app.service.context import Service
from cyclescout.app.service.queueing import queue_job
from cyclescout.app.service.references import list_targets
from cyclescout.app.service.requests import StudyRequest
from cyclescout.app.service.submission import plan_study
from cyclescout.app.storage.specs import StudySpec, load_spec
from cyclescout.explorer.platforms.kinds import cores_among
from cyclescout.explorer.study.kernels import kernel_titles

router = APIRouter(prefix="/studies")
_USUAL = StudyRequest()


@router.get("/new")
def new_form(request: Request, service: TheService) -> Response:
    """Its query fills it in."""
    usual = {"kernel": _USUAL.kernels, "target": _USUAL.targets, "baseline": [_USUAL.baseline]}
    query = request.query_params
    unstated = [(name, str(value)) for name, values in usual.items() if name not in query for value in values]
    return _whole(request, service, _checked(service, Fields([*unstated, *query.multi_items()])), 200)


@router.get("/{id}/again")
def again(id: str, request: Request, service: TheService) -> Response:
    """The form, filled in as an earlier study was asked for."""
    with service.reading() as session:
        spec = load_spec(session, job_id=id, kind="study")
        offered = list_targets(session)
    assert isinstance(spec, StudySpec)
    fields = [(name, str(value)) for name, value in spec.options if name != "kernels" and value is not None]
    fields += [("kernel", name) for name in spec.options.kernels]
    fields.append(field_for("baseline", spec.baseline, offered))
    fields += [field_for("target", target, offered) for target in spec.targets]
    return _whole(request, service, _checked(service, Fields(fields)), 200)


@router.post("/new/preview")
def preview(request: Request, service: TheService, fields: Posted) -> Response:
    return update(request, _checked(service, fields), "new_study_preview.html")


@router.post("/new")
def start(request: Request, service: TheService, fields: Posted) -> Response:
    form = _checked(service, fields)
    if form.request:
        with form.noting_errors():
            return go_on(request, form, f"/studies/{queue_job(service, plan_study, form.request).id}")
    return update(request, form, "new_study_preview.html") if is_live(request) else _whole(request, service, form, 422)


def _checked(service: Service, fields: Fields) -> StudyForm:
    form = StudyForm(fields)
    with service.reading() as session:
        form.check(session)
    return form


def _whole(request: Request, service: Service, form: StudyForm, status: int) -> Response:
    with service.reading() as session:
        targets = cores_among(list_targets(session))
    return page(request, "new_study.html", status, form=form, kernels=kernel_titles(), targets=targets)
