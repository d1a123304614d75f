"""The batches, and one of them as a heat map."""

from contextlib import suppress

from fastapi import APIRouter, Request, Response

from cyclescout.app.api.dependencies import TheService
from cyclescout.app.dashboard.over_limits import over_limits_counts
from cyclescout.app.dashboard.rendering import PageNumber, Pager, page, reload, see, url
from cyclescout.app.errors import ConflictError
from cyclescout.app.reports.batch_verdict import batch_verdict
from cyclescout.app.reports.charts.batches import sweep_charts
from cyclescout.app.reports.matrix import Matrix, load_batch_results
from cyclescout.app.reports.schemes import compared_schemes
from cyclescout.app.storage.batches import cancel_batch, delete_batch, list_batches, load_batch

router = APIRouter(prefix="/batches")
_PAGE_SIZE = 20


@router.get("")
def batches(request: Request, service: TheService, number: PageNumber = 1) -> Response:
    with service.reading() as session:
        pager = Pager(number, _PAGE_SIZE, list_batches(session, limit=0).total, lambda to: url("/batches", page=to))
        found = list_batches(session, limit=pager.size, offset=pager.offset)
        over_limits = over_limits_counts(session, found.items)
    return page(request, "batch_list.html", batches=found.items, over_limits=over_limits, pager=pager)


@router.get("/{id}")
def batch(id: str, request: Request, service: TheService, across: str = "") -> Response:
    with service.reading() as session:
        found = load_batch_results(session, batch_id=id)
    matrix = Matrix(found.batch, across)
    return page(
        request,
        "batch.html",
        batch=found.batch,
        found=found.results,
        matrix=matrix,
        charts=sweep_charts(matrix),
        verdict=batch_verdict(found),
        schemes=compared_schemes(found),
    )


@router.get("/{id}/progress")
def progress(id: str, request: Request, service: TheService, across: str = "") -> Response:
    with service.reading() as session:
        found = load_batch(session, batch_id=id)
    return (
        reload()
        if found.is_finished
        else page(request, "batch_progress.html", batch=found, matrix=Matrix(found, across))
    )


@router.post("/{id}/cancel")
def cancel(id: str, service: TheService) -> Response:
    # If it has just ended, its page says how.
    with suppress(ConflictError), service.writing() as session:
        cancel_batch(session, batch_id=id)
    return see(f"/batches/{id}")


@router.post("/{id}/delete")
def delete(id: str, service: TheService) -> Response:
    with service.writing() as session:
        delete_batch(session, batch_id=id)
    return see("/batches")
