"""/calibrations"""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Body, Query, Response
from sqlalchemy.orm import Session

from cyclescout.app.api import examples
from cyclescout.app.api.dependencies import SUBMISSION_PROBLEMS, IdempotencyKey, Paging, TheService, api_router, locate
from cyclescout.app.api.problems import documented
from cyclescout.app.api.routes.jobs import add_cancel_route
from cyclescout.app.errors import NotFoundError
from cyclescout.app.service.queueing import queue_job
from cyclescout.app.service.requests import CalibrationRequest
from cyclescout.app.service.submission import plan_calibration
from cyclescout.app.storage import calibrations
from cyclescout.app.storage.calibrations import CalibrationListing
from cyclescout.app.storage.jobs import Job, job_fields, job_row
from cyclescout.app.storage.paging import Page
from cyclescout.app.storage.tables import Status
from cyclescout.macromodels.model import Macromodel, Sample

router = api_router("calibrations")


@dataclass(frozen=True)
class FittedCalibration(CalibrationListing):
    status: Status
    calibration_id: str
    """As a stage names it. Jobs that needed the same calibration have the same one."""
    models: list[Macromodel]
    formulas: dict[str, list[str]]
    """By routine, one for each region."""
    samples: dict[str, tuple[Sample, ...]] | None


@router.post("/calibrations", status_code=202, responses=SUBMISSION_PROBLEMS)
def start_calibration(
    request: Annotated[CalibrationRequest, Body(openapi_examples=examples.CALIBRATIONS)],
    service: TheService,
    response: Response,
    key: IdempotencyKey = None,
) -> Job:
    """Queue the fitting of a target's macromodels. An exploration does this itself when it has to."""
    job = queue_job(service, plan_calibration, request, key)
    locate(response, f"calibrations/{job.id}")
    return job


@router.get("/calibrations")
def list_calibrations(service: TheService, paging: Paging) -> Page[CalibrationListing]:
    """Those that are fitted, newest first."""
    with service.reading() as session:
        return calibrations.list_calibrations(session, **vars(paging))


@router.get("/calibrations/{id}", responses=documented(404))
def get_calibration(
    id: str, service: TheService, samples: Annotated[bool, Query(description="Give every timed call too.")] = False
) -> FittedCalibration | Job:
    """Each routine's model and held-out error; until then, the job. The id is a job's, or one that a stage names."""
    with service.reading() as session:
        try:
            job = job_row(session, id, "calibration")
        except NotFoundError:
            return _fitted(session, id, {}, with_samples=samples)
        if job.calibration_id is None:
            return Job(**job_fields(job))
        return _fitted(session, job.calibration_id, {"id": job.id, "target": job.target}, with_samples=samples)


add_cancel_route(router, "calibrations", "calibration")


def _fitted(session: Session, calibration_id: str, asked: dict[str, Any], *, with_samples: bool) -> FittedCalibration:
    listing = calibrations.load_calibration_listing(session, calibration_id=calibration_id)
    models = calibrations.load_models(session, calibration_id=calibration_id)
    return FittedCalibration(
        **vars(listing) | asked,
        status="succeeded",
        calibration_id=calibration_id,
        models=list(models.values()),
        formulas={name: [f"{one.condition}: {one.formula}" for one in model.regions] for name, model in models.items()},
        samples=calibrations.load_calibration(session, calibration_id=calibration_id).samples if with_samples else None,
    )
