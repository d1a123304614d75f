"""A workload's axes, and the configurations that they give."""

from collections.abc import Sequence

from fastapi import APIRouter, Request, Response

from cyclescout.app.dashboard.offers import axis_choices, in_use
from cyclescout.app.dashboard.rendering import PageNumber, Pager, page, url
from cyclescout.app.dashboard.typed_text import AXIS_PREFIX, ticked_axes
from cyclescout.app.reports.overview import stage_names
from cyclescout.app.service.references import list_workloads, workload_named
from cyclescout.common.documents import validate
from cyclescout.common.errors import InputError
from cyclescout.explorer import Options
from cyclescout.explorer.pipeline.candidates import Candidates, list_candidates

router = APIRouter()
_PAGE_SIZE = 25


@router.get("/space")
def space(request: Request, workload: str = "ssl-handset", stage: str = "", number: PageNumber = 1) -> Response:
    """An axis with nothing ticked keeps its usual values. Unless a stage is named, the one with most choice shows."""
    chosen, ticked = workload_named(workload), ticked_axes(request.query_params)
    query = {"workload": workload, **{AXIS_PREFIX + name: values for name, values in ticked.items()}}
    axes = in_use(axis_choices([chosen], ticked), [chosen], {})
    form = {"workloads": list_workloads(), "workload": chosen, "axes": axes, "query": query}
    try:
        stages = list_candidates(chosen, validate(Options, {"axes": ticked, "include_unsafe": True}, "The axes"))
    except InputError as refusal:
        return page(request, "space.html", error=str(refusal), **form)
    shown = max(stages, key=lambda listed: (listed.stage.name == stage, -len(listed.stage.fixed_parameters)))
    pager = Pager(
        number, _PAGE_SIZE, len(shown.configurations), lambda to: url("/space", **query, stage=stage, page=to)
    )
    return page(request, "space.html", error="", tabs=_tabs(stages), shown=shown, named=stage, pager=pager, **form)


def _tabs(stages: Sequence[Candidates]) -> dict[str, list[str]]:
    """By title, the names of stages that have the same configurations."""
    alike: dict[tuple[str, ...], list[str]] = {}
    for listed in stages:
        configs = (configuration.config for configuration in listed.configurations)
        alike.setdefault((listed.space.name, *configs), []).append(listed.stage.name)
    return {stage_names(names): names for names in alike.values()}
