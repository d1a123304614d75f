"""/measurements"""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Query, Response
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError

from cyclescout.app.api.dependencies import IdempotencyKey, RawBody, TheService, api_router, locate
from cyclescout.app.api.problems import documented
from cyclescout.app.api.routes.jobs import add_control_routes, add_reading_routes
from cyclescout.app.limits import MAX_PROGRAM_BYTES, MAX_PROGRAM_CYCLES
from cyclescout.app.service.kinds import MEASUREMENT
from cyclescout.app.service.measuring import UNNAMED_FILE, MeasurementRequest, plan_measurement
from cyclescout.app.service.queueing import queue_job
from cyclescout.app.storage.jobs import Job
from cyclescout.explorer import Measurement
from cyclescout.explorer.single_runs.measured import DEFAULT_MAX_CYCLES

router = api_router("measurements")

_ELF_BODY = {
    "description": f"A linked bare-metal ELF file with its symbols, of at most {MAX_PROGRAM_BYTES >> 20} MiB.",
    "required": True,
    "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
}


@dataclass(frozen=True)
class SucceededMeasurement(Measurement, Job):
    """The job and its result in one object, as `cyclescout measure --json` gives it."""


@router.post("/measurements", status_code=202, responses=documented(413, 429), openapi_extra={"requestBody": _ELF_BODY})
def start_measurement(
    elf: RawBody,
    service: TheService,
    response: Response,
    target: Annotated[str, Query(description="A built-in or stored target.")],
    function: Annotated[str, Query(description="The function to time.")],
    arg: Annotated[
        list[str] | None, Query(description="A number, or a symbol for its address. May be repeated.")
    ] = None,
    setup: Annotated[list[str] | None, Query(description="A function to call first. May be repeated.")] = None,
    expect: Annotated[str | None, Query(description="What it must return. `as_expected` says whether it did.")] = None,
    max_cycles: Annotated[int, Query(ge=1, le=MAX_PROGRAM_CYCLES, description="When to give up.")] = DEFAULT_MAX_CYCLES,
    file_name: Annotated[str, Query(description="What the result calls the file.")] = UNNAMED_FILE,
    name: Annotated[str | None, Query(description="What lists call the job.")] = None,
    key: IdempotencyKey = None,
) -> Job:
    """Queue the timing of one function. The program runs only in the simulator, and is deleted when the job ends."""
    call = {"function": function, "arg": arg or (), "setup": setup or (), "expect": expect, "max_cycles": max_cycles}
    try:
        request = MeasurementRequest.model_validate(
            {"elf": elf, "target": target, "file_name": file_name, "name": name, **call}
        )
    except ValidationError as error:
        raise RequestValidationError([fault | {"loc": ("query", *fault["loc"])} for fault in error.errors()]) from None
    job = queue_job(service, plan_measurement, request, key)
    locate(response, f"measurements/{job.id}")
    return job


add_reading_routes(router, MEASUREMENT, SucceededMeasurement)
add_control_routes(router, MEASUREMENT)
