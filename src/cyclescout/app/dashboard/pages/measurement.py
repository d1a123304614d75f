"""Timing a function of the user's own program: the form, and the result."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from starlette.datastructures import UploadFile

from cyclescout.app.api.dependencies import TheService
from cyclescout.app.dashboard.forms import go_on, is_live, update
from cyclescout.app.dashboard.measurement_form import MeasurementForm
from cyclescout.app.dashboard.prefilling import field_for
from cyclescout.app.dashboard.rendering import Fields, page, text_fields
from cyclescout.app.limits import MAX_PROGRAM_BYTES, MAX_PROGRAM_CYCLES
from cyclescout.app.service.context import Service
from cyclescout.app.service.measuring import plan_measurement
from cyclescout.app.service.queueing import queue_job
from cyclescout.app.service.references import list_targets
from cyclescout.app.storage.jobs import load_job
from cyclescout.app.storage.measurements import StoredMeasurement
from cyclescout.app.storage.specs import MeasurementSpec, load_spec
from cyclescout.explorer.platforms.kinds import cores_among
from cyclescout.explorer.single_runs.measured import DEFAULT_MAX_CYCLES

router = APIRouter(prefix="/measurements")


async def _uploaded(request: Request) -> MeasurementForm:
    async with request.form(max_files=1) as sent:
        if isinstance(file := sent.get("elf"), UploadFile) and file.filename:
            return MeasurementForm(text_fields(sent), await file.read(), file.filename[-64:])
        return MeasurementForm(text_fields(sent))


@router.get("/new")
def new_form(request: Request, service: TheService) -> Response:
    """Its query fills it in."""
    return _whole(request, service, MeasurementForm(request.query_params), 200)


@router.post("/new")
def start(request: Request, service: TheService, form: Annotated[MeasurementForm, Depends(_uploaded)]) -> Response:
    if asked := form.request():
        with form.noting_errors():
            return go_on(request, form, f"/measurements/{queue_job(service, plan_measurement, asked).id}")
    if is_live(request):
        return update(request, form, "new_measurement_answer.html")
    return _whole(request, service, form, 422)


@router.get("/{id}")
def measurement(id: str, request: Request, service: TheService) -> Response:
    with service.reading() as session:
        job = load_job(session, job_id=id, kind="measurement")
        if job.status != "succeeded":
            return page(request, "job.html", job=job)
        stored = StoredMeasurement.load(session, job_id=id)
    return page(request, "measurement.html", stored=stored)


@router.get("/{id}/again")
def again(id: str, request: Request, service: TheService) -> Response:
    """The form, filled in as an earlier one was asked for. The file must be chosen again."""
    with service.reading() as session:
        spec = load_spec(session, job_id=id, kind="measurement")
        offered = list_targets(session)
    assert isinstance(spec, MeasurementSpec)
    call = spec.call
    fields = {"function": call.function, "arg": ", ".join(call.arguments), "setup": ", ".join(call.setup)}
    fields["expect"] = call.expect or ""
    if call.max_cycles != DEFAULT_MAX_CYCLES:
        fields["max_cycles"] = str(call.max_cycles)
    fields.update([field_for("target", spec.target, offered)])
    return _whole(request, service, MeasurementForm(Fields(fields)), 200)


def _whole(request: Request, service: Service, form: MeasurementForm, status: int) -> Response:
    with service.reading() as session:
        targets = [target.name for target in cores_among(list_targets(session))]
    limits = {"max_bytes": MAX_PROGRAM_BYTES, "max_cycles": MAX_PROGRAM_CYCLES, "usual_cycles": DEFAULT_MAX_CYCLES}
    return page(request, "new_measurement.html", status, form=form, targets=targets, **limits)
