"""The calibrations, and each routine's model in one of them."""

from fastapi import APIRouter, Request, Response

from cyclescout.app.api.dependencies import TheService
from cyclescout.app.dashboard.rendering import PageNumber, Pager, page, url
from cyclescout.app.reports.charts.routines import fit, residuals
from cyclescout.app.storage.calibrations import list_calibrations, load_calibration, load_calibration_listing
from cyclescout.common.errors import unknown_name

router = APIRouter(prefix="/calibrations")
_PAGE_SIZE = 20


@router.get("")
def calibrations(request: Request, service: TheService, number: PageNumber = 1) -> Response:
    with service.reading() as session:
        total = list_calibrations(session, limit=0).total
        pager = Pager(number, _PAGE_SIZE, total, lambda to: url("/calibrations", page=to))
        found = list_calibrations(session, limit=pager.size, offset=pager.offset)
    return page(request, "calibration_list.html", calibrations=found.items, pager=pager)


@router.get("/{id}")
def calibration(id: str, request: Request, service: TheService, routine: str = "") -> Response:
    with service.reading() as session:
        listing = load_calibration_listing(session, calibration_id=id)
        found = load_calibration(session, calibration_id=id)
    models = sorted(found.models.values(), key=lambda model: -model.held_out.worst_percent if model.held_out else 0)
    if routine and routine not in found.models:
        raise unknown_name("routine", routine, found.models)
    model = found.models[routine] if routine else models[0]
    samples = found.samples.get(model.routine, ())
    return page(
        request,
        "calibration.html",
        listing=listing,
        models=models,
        model=model,
        sample_count=sum(map(len, found.samples.values())),
        charts=[fit(model, samples), residuals(model, samples)] if samples else [],
    )
