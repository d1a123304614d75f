"""A workload's axes, and the configurations that they give."""

from fastapi import APIRouter, Request, Response

from cyclescout.app.dashboard.offers import axis_choices
from cyclescout.app.dashboard.rendering import PageNumber, Pager, page, url
from cyclescout.app.dashboard.typed_text import AXIS_PREFIX, ticked_axes
from cyclescout.app.service.references import list_workloads, workload_named
from cyclescout.common.documents import validate
from cyclescout.common.errors import InputError
from cyclescout.explorer import Options
from cyclescout.explorer.candidates import distinct_configurations, list_candidates

router = APIRouter()
_PAGE_SIZE = 25


@router.get("/space")
def space(request: Request, workload: str = "ssl-handset", number: PageNumber = 1) -> Response:
    """An axis with nothing ticked keeps its usual values."""
    chosen, ticked = workload_named(workload), ticked_axes(request.query_params)
    try:
        options = validate(Options, {"axes": ticked, "include_unsafe": True}, "The axes")
        stages, error = list_candidates(chosen, options), ""
    except InputError as refusal:
        stages, error = [], str(refusal)
    found = distinct_configurations(stages)
    query = {"workload": workload, **{AXIS_PREFIX + name: values for name, values in ticked.items()}}
    return page(
        request,
        "space.html",
        workloads=list_workloads(),
        workload=chosen,
        axes=axis_choices([chosen], ticked),
        stages=stages,
        configurations=found,
        error=error,
        query=query,
        pager=Pager(number, _PAGE_SIZE, len(found), lambda to: url("/space", **query, page=to)),
    )
