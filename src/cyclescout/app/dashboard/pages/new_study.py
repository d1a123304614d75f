"""The form for a new study."""

from typing import Any

import tomli_w
from fastapi import APIRouter, Request, Response
from pydantic import ValidationError

from cyclescout.app.api.dependencies import TheService
from cyclescout.app.api.problems import field_problems
from cyclescout.app.dashboard.controls import controls_of, kept
from cyclescout.app.dashboard.rendering import Fields, Posted, page, see
from cyclescout.app.errors import FieldError, QueueFullError
from cyclescout.app.service.context import Service
from cyclescout.app.service.references import list_targets
from cyclescout.app.service.requests import StudyRequest
from cyclescout.app.service.submission import submit_study
from cyclescout.app.storage.jobs import load_job, load_spec
from cyclescout.app.storage.specs import StudySpec
from cyclescout.explorer import Target
from cyclescout.explorer.study import StudyOptions
from cyclescout.explorer.study.kernels import kernel_titles

router = APIRouter(prefix="/studies")
_USUAL = StudyRequest()


@router.get("/new")
def new_form(request: Request, service: TheService) -> Response:
    """Its query fills it in."""
    usual = {"kernel": _USUAL.kernels, "target": _USUAL.targets, "baseline": [_USUAL.baseline]}
    query = request.query_params
    unstated = [(name, str(value)) for name, values in usual.items() if name not in query for value in values]
    return _form(request, service, Fields([*unstated, *query.multi_items()]), {})


@router.get("/{id}/again")
def again(id: str, request: Request, service: TheService) -> Response:
    """The form, filled in as an earlier study was asked for."""
    with service.reading() as session:
        spec = load_spec(session, job_id=load_job(session, job_id=id, kind="study").id)
        offered = list_targets(session)
    assert isinstance(spec, StudySpec)
    fields = [(name, str(value)) for name, value in spec.options if name != "kernels"]
    fields += [("kernel", name) for name in spec.options.kernels]
    for role, target in (("baseline", spec.baseline), *(("target", each) for each in spec.targets)):
        text = tomli_w.dumps(target.model_dump(mode="json", exclude_none=True))
        fields.append((role, target.name) if target in offered else (f"{role}_toml", text))
    return _form(request, service, Fields(fields), {})


@router.post("/new")
def start(request: Request, service: TheService, fields: Posted) -> Response:
    try:
        asked = _request(fields)
        with service.writing() as session:
            return see(f"/studies/{submit_study(session, settings=service.settings, request=asked).id}")
    except ValidationError as error:
        errors = {each.field.partition(".")[0]: each.detail for each in field_problems(error.errors())}
    except FieldError as error:
        errors = {error.field: str(error)}
    except QueueFullError as error:
        errors = {"form": str(error)}
    return _form(request, service, fields, errors)


def _request(fields: Fields) -> StudyRequest:
    if "kernel" not in fields:
        raise FieldError("kernels", "Choose a kernel.")
    stated: dict[str, Any] = {control.name: control.read(fields) for control in controls_of(StudyOptions)}
    return StudyRequest(
        kernels=tuple(fields.getlist("kernel")),
        targets=[*fields.getlist("target"), *(text for text in fields.getlist("target_toml") if text.strip())],
        baseline=fields.get("baseline_toml", "").strip() or fields.get("baseline", ""),
        **stated,
    )


def _form(request: Request, service: Service, fields: Fields, errors: dict[str, str]) -> Response:
    with service.reading() as session:
        targets = [each for each in list_targets(session) if isinstance(each, Target)]
    offered = {"kernels": kernel_titles(), "targets": targets, "controls": controls_of(StudyOptions)}
    return page(request, "new_study.html", 422 if errors else 200, fields=fields, errors=errors, kept=kept, **offered)
