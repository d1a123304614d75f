"""An exploration: its progress, and then its result."""

from dataclasses import replace

from fastapi import APIRouter, Request, Response

from cyclescout.app.api.dependencies import TheService
from cyclescout.app.dashboard.ranking_view import RankingView
from cyclescout.app.dashboard.rendering import PageNumber, Pager, page
from cyclescout.app.reports.overview import shared_winners
from cyclescout.app.storage.explorations import load_stage, load_summary
from cyclescout.app.storage.jobs import load_job
from cyclescout.explorer import Exploration

router = APIRouter(prefix="/explorations/{id}")
_PAGE_SIZE = 15


@router.get("")
def exploration(id: str, request: Request, service: TheService, number: PageNumber = 1) -> Response:
    with service.reading() as session:
        job = load_job(session, job_id=id, kind="exploration")
        if job.status != "succeeded":
            return page(request, "job.html", job=job)
        stored = load_summary(session, exploration_id=id)
        view = RankingView.of(request.query_params, stored.result)
        # Filtering and paging replace only the part about one stage.
        is_whole = "HX-Request" not in request.headers
        names = {view.stage, *(_explained_stages(stored.result) if is_whole else ())}
        ranked = {name: load_stage(session, summary=stored, name=name) for name in names}
    result = replace(stored.result, stages=tuple(ranked.get(stage.name, stage) for stage in stored.result.stages))
    stage = ranked[view.stage]
    rows = view.ordered(stage, view.filtered(stage))
    pager = Pager(number, _PAGE_SIZE, len(rows), lambda to: view.address(request.url.path, page=to))
    template = "exploration.html" if is_whole else "exploration_stage.html"
    response = page(request, template, stored=stored, result=result, stage=stage, view=view, rows=rows, pager=pager)
    # The form sends its empty fields too; this is the same state without them.
    response.headers["HX-Push-Url"] = pager.address(pager.number)
    return response


def _explained_stages(result: Exploration) -> list[str]:
    """Those whose rankings the top of the page needs: to give a winner's reasons, or the best row for each value."""
    leads = [group.lead.name for group in shared_winners(result)]
    return leads + [stage.name for stage in result.stages if stage.ranked_axis]


@router.get("/analysis")
def analysis(id: str, request: Request, service: TheService) -> Response:
    """Of the rows that pass the filters. It follows the page, which is usable without it."""
    with service.reading() as session:
        stored = load_summary(session, exploration_id=id)
        view = RankingView.of(request.query_params, stored.result)
        stage = load_stage(session, summary=stored, name=view.stage)
    return page(request, "exploration_analysis.html", stored=stored, stage=stage, rows=view.filtered(stage))
