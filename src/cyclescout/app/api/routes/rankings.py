"""The rows of an exploration: pages of them, one broken down, one simulated."""

from typing import Annotated, Literal

from fastapi import Body, Query, Response

from cyclescout.app.api import examples
from cyclescout.app.api.dependencies import (
    SUBMISSION_PROBLEMS,
    AxisFilter,
    IdempotencyKey,
    Paging,
    TheService,
    api_router,
    locate,
)
from cyclescout.app.api.problems import documented
from cyclescout.app.api.routes.jobs import add_cancel_route
from cyclescout.app.errors import FieldError, blaming
from cyclescout.app.service.context import Service
from cyclescout.app.service.queueing import queue_job
from cyclescout.app.service.rankings import SORT_FIELDS, RankingQuery, select_rows
from cyclescout.app.service.requests import SimulationRequest
from cyclescout.app.service.submission import plan_simulation
from cyclescout.app.storage import simulations
from cyclescout.app.storage.explorations import find_ranking_page, load_stage, load_summary
from cyclescout.app.storage.jobs import Job
from cyclescout.app.storage.paging import Page, page_of
from cyclescout.app.storage.simulations import Simulation
from cyclescout.explorer import Row, StageResult
from cyclescout.explorer.analysis.breakdown import Breakdown, break_down

router = api_router("rankings")
StageName = Annotated[str | None, Query(description="May be left out if the workload has only one.")]
_SORT = f"An axis, or one of {', '.join(SORT_FIELDS)}. A minus sign puts the greatest first."


@router.get("/explorations/{id}/ranking", responses=documented(404, 409))
def get_ranking(
    id: str,
    service: TheService,
    paging: Paging,
    axes: AxisFilter,
    stage: StageName = None,
    sort: Annotated[str, Query(description=_SORT)] = "rank",
    deployable: bool | None = None,
    max_ram_bytes: Annotated[int | None, Query(ge=0)] = None,
    max_code_bytes: Annotated[int | None, Query(ge=0)] = None,
    front: Annotated[
        Literal["ram", "code"] | None, Query(description="Keep the Pareto front of cycles and this size.")
    ] = None,
) -> Page[Row]:
    """A page of one stage's rows."""
    query = RankingQuery(sort, axes, deployable, max_ram_bytes, max_code_bytes, front)
    if stage is not None and query == RankingQuery():
        with service.reading() as session:
            if page := find_ranking_page(session, exploration_id=id, stage=stage, **vars(paging)):
                return page
    return page_of(select_rows(_stage(service, id, stage), query), paging.limit, paging.offset)


@router.get("/explorations/{id}/ranking/{config}", responses=documented(404, 409))
def get_breakdown(id: str, config: str, service: TheService, stage: StageName = None) -> Breakdown:
    """One row's estimated cycles, by routine and along its call graph."""
    return break_down(_stage(service, id, stage, call_graphs=True), config)


@router.post(
    "/explorations/{id}/simulations",
    status_code=202,
    responses=SUBMISSION_PROBLEMS | documented(404, 409),
)
def start_simulation(
    id: str,
    request: Annotated[SimulationRequest, Body(openapi_examples=examples.SIMULATIONS)],
    service: TheService,
    response: Response,
    key: IdempotencyKey = None,
) -> Job:
    """Queue the simulation of one row. Its `simulated_cycles` then appear in the ranking, whose order stays."""
    job = queue_job(service, plan_simulation, request, key, exploration_id=id)
    locate(response, f"simulations/{job.id}")
    return job


@router.get("/explorations/{id}/simulations", responses=documented(404))
def list_simulations(id: str, service: TheService, paging: Paging) -> Page[Simulation]:
    """Those asked for after the exploration, newest first."""
    with service.reading() as session:
        return page_of(simulations.list_simulations(session, exploration_id=id), paging.limit, paging.offset)


@router.get("/simulations/{id}", responses=documented(404))
def get_simulation(id: str, service: TheService) -> Simulation:
    """Its status, and once it has succeeded its cycles by routine."""
    with service.reading() as session:
        return simulations.load_simulation(session, simulation_id=id)


add_cancel_route(router, "simulations", "simulation")


def _stage(service: Service, exploration_id: str, name: str | None, *, call_graphs: bool = False) -> StageResult:
    with service.reading() as session:
        summary = load_summary(session, exploration_id=exploration_id)
        names = [stage.name for stage in summary.result.stages]
        if name is None and len(names) > 1:
            raise FieldError("stage", f"stage is required. Valid: {', '.join(names)}.")
        with blaming("stage"):
            name = summary.result.stage_named(names[0] if name is None else name).name
        return load_stage(session, summary=summary, name=name, call_graphs=call_graphs)
