"""One row of a ranking, beside another."""

from fastapi import APIRouter, Request, Response

from cyclescout.app.api.dependencies import TheService
from cyclescout.app.dashboard.rendering import Posted, page, see, url
from cyclescout.app.reports.charts.routines import call_graph
from cyclescout.app.service.queueing import queue_job
from cyclescout.app.service.requests import SimulationRequest
from cyclescout.app.service.submission import plan_simulation
from cyclescout.app.storage.explorations import load_stage, load_summary
from cyclescout.app.storage.simulations import list_simulations
from cyclescout.common.documents import validate
from cyclescout.common.errors import InputError
from cyclescout.explorer.analysis import cache_uses
from cyclescout.explorer.analysis.breakdown import break_down

router = APIRouter(prefix="/explorations/{id}/configuration")


@router.get("")
def configuration(
    id: str, stage: str, config: str, request: Request, service: TheService, against: str = ""
) -> Response:
    with service.reading() as session:
        stored = load_summary(session, exploration_id=id)
        loaded = load_stage(session, summary=stored, name=stage, call_graphs=True)
        simulations = list_simulations(session, exploration_id=id)
    own = break_down(loaded, config)
    usual = loaded.winner if config == loaded.conventional.config else loaded.conventional
    try:
        other, error = break_down(loaded, against.strip() or usual.config), ""
    except InputError as unknown:
        other, error = break_down(loaded, usual.config), str(unknown)
    return page(
        request,
        "configuration.html",
        stored=stored,
        stage=loaded,
        own=own,
        other=other,
        against=against,
        against_error=error,
        graph=call_graph(own.call_graph) if own.call_graph else None,
        caches=cache_uses(own.call_graph),
        simulation=next((job for job in simulations if (job.stage, job.config) == (stage, config)), None),
    )


@router.post("/simulate")
def simulate(id: str, service: TheService, fields: Posted) -> Response:
    asked = validate(SimulationRequest, {name: fields[name] for name in fields if name != "against"}, "The form")
    queue_job(service, plan_simulation, asked, exploration_id=id)
    return see(url(f"/explorations/{id}/configuration", **fields))
