"""Two explorations, or two measurements, side by side."""

from collections.abc import Sequence
from dataclasses import dataclass

from fastapi import APIRouter, Request, Response
from sqlalchemy.orm import Session

from cyclescout.app.api.dependencies import TheService
from cyclescout.app.dashboard.rendering import page
from cyclescout.app.reports.charts.rankings import agreement
from cyclescout.app.reports.charts.shapes import Plot
from cyclescout.app.reports.comparison import compare
from cyclescout.app.reports.comparison.changes import Allowances
from cyclescout.app.reports.overview import stage_names
from cyclescout.app.service.comparing import load_comparable
from cyclescout.app.storage.explorations import StoredExploration, load_stage
from cyclescout.app.storage.jobs import Job, load_job
from cyclescout.app.storage.listings import list_jobs
from cyclescout.app.storage.tables import ListedKind
from cyclescout.explorer import StageResult

router = APIRouter()
_OFFERED = 200


@dataclass(frozen=True, slots=True)
class StagePair:
    """The longest of the stages that have the same two winners."""

    title: str
    a: StageResult
    b: StageResult
    chart: Plot | None


@router.get("/compare")
def comparison(request: Request, service: TheService, a: str = "", b: str = "") -> Response:
    with service.reading() as session:
        is_measured = bool(a or b) and load_job(session, job_id=a or b).kind == "measurement"
        kind: ListedKind = "measurement" if is_measured else "exploration"
        offered = list_jobs(session, kind=kind, limit=_OFFERED, status="succeeded").items
        a = a or _partner(offered, b)
        b = b or _partner(offered, a)
        if not (a and b):
            return page(request, "comparison.html", a=None, kind=kind)
        first, second = (load_comparable(session, job_id=chosen) for chosen in (a, b))
        found = compare(first, second, Allowances())
        pairs = []
        if isinstance(first, StoredExploration) and isinstance(second, StoredExploration):
            pairs = _pairs(session, first, second)
    choices = {job.id: job for job in (*offered, first, second)}.values()
    return page(request, "comparison.html", a=first, b=second, kind=kind, choices=choices, found=found, pairs=pairs)


def _partner(offered: Sequence[Job], chosen_id: str) -> str:
    """The newest other one, of the same workload or function if there is one."""
    workload = next((job.workload for job in offered if job.id == chosen_id), None)
    others = sorted((job for job in offered if job.id != chosen_id), key=lambda job: job.workload != workload)
    return others[0].id if others else ""


def _pairs(session: Session, a: StoredExploration, b: StoredExploration) -> list[StagePair]:
    twins = {stage.name: stage for stage in b.result.stages}
    alike: dict[tuple[str, str, str], list[StageResult]] = {}
    for stage in a.result.stages:
        if twin := twins.get(stage.name):
            alike.setdefault((stage.space, stage.winner.config, twin.winner.config), []).append(stage)
    pairs = []
    for stages in alike.values():
        longest = max(stages, key=lambda stage: stage.winner.cycles)
        first, second = (load_stage(session, summary=side, name=longest.name) for side in (a, b))
        title = stage_names([stage.name for stage in stages])
        pairs.append(StagePair(title, first, second, agreement(a.result, first, b.result, second)))
    return pairs
