"""An exploration: its progress, and then its result."""

from contextlib import suppress

from fastapi import APIRouter, Request, Response

from cyclescout.app.api.dependencies import TheService
from cyclescout.app.dashboard.ranking_view import RankingView
from cyclescout.app.dashboard.rendering import PageNumber, Pager, page, reload, see
from cyclescout.app.errors import ConflictError
from cyclescout.app.storage.explorations import delete_exploration, load_stage, load_summary
from cyclescout.app.storage.jobs import cancel_job, load_job

router = APIRouter(prefix="/explorations/{id}")
_PAGE_SIZE = 15


@router.get("")
def exploration(id: str, request: Request, service: TheService, number: PageNumber = 1) -> Response:
    with service.reading() as session:
        job = load_job(session, job_id=id, kind="exploration")
        if job.status != "succeeded":
            return page(request, "job.html", job=job)
        # The reasons for a winner need its ranking. Filtering and paging replace only the part about one stage.
        is_whole = "HX-Request" not in request.headers
        stored = load_summary(session, exploration_id=id)
        view = RankingView.of(request.query_params, stored.result)
        names = [stage.name for stage in stored.result.stages] if is_whole else []
        stages = {name: load_stage(session, summary=stored, name=name) for name in dict.fromkeys([*names, view.stage])}
    stage = stages[view.stage]
    rows = view.ordered(stage, view.filtered(stage))
    pager = Pager(number, _PAGE_SIZE, len(rows), lambda to: view.address(request.url.path, page=to))
    template = "exploration.html" if is_whole else "exploration_stage.html"
    response = page(request, template, stored=stored, stages=stages, stage=stage, view=view, rows=rows, pager=pager)
    # The form sends its empty fields too; this is the same state without them.
    response.headers["HX-Push-Url"] = pager.address(pager.number)
    return response


@router.get("/analysis")
def analysis(id: str, request: Request, service: TheService) -> Response:
    """Of the rows that pass the filters. It follows the page, which is usable without it."""
    with service.reading() as session:
        stored = load_summary(session, exploration_id=id)
        view = RankingView.of(request.query_params, stored.result)
        stage = load_stage(session, summary=stored, name=view.stage)
    return page(request, "exploration_analysis.html", stored=stored, stage=stage, rows=view.filtered(stage))


@router.get("/progress")
def progress(id: str, request: Request, service: TheService) -> Response:
    with service.reading() as session:
        job = load_job(session, job_id=id)
    return reload() if job.is_finished else page(request, "job_progress.html", job=job)


@router.post("/cancel")
def cancel(id: str, service: TheService) -> Response:
    # If it has just ended, its page says how.
    with suppress(ConflictError), service.writing() as session:
        cancel_job(session, job_id=id, kind="exploration")
    return see(f"/explorations/{id}")


@router.post("/delete")
def delete(id: str, service: TheService) -> Response:
    with service.writing() as session:
        delete_exploration(session, exploration_id=id)
    return see("/")
