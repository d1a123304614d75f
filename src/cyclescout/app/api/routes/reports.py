"""The report of each kind of result, and the comparison of two."""

from typing import Annotated, Any, Literal

from fastapi import Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic_core import to_json

from cyclescout.app.api.dependencies import TheService, api_router
from cyclescout.app.api.exports import exported
from cyclescout.app.api.problems import documented
from cyclescout.app.errors import blaming
from cyclescout.app.reports import document, firmware, library_header, markdown
from cyclescout.app.reports.comparison import compare
from cyclescout.app.reports.comparison.changes import Allowances, Comparison
from cyclescout.app.reports.formats import FORMAT_NAMES, FORMATS, Format, Report, format_named
from cyclescout.app.reports.matrix import load_batch_results
from cyclescout.app.service.comparing import load_comparable
from cyclescout.app.service.context import Service
from cyclescout.app.storage.explorations import StoredExploration, load_summary
from cyclescout.app.storage.measurements import StoredMeasurement
from cyclescout.app.storage.specs import ExportChoice
from cyclescout.app.storage.studies import StoredStudy

router = api_router("reports")

FormatName = Annotated[str, Query(alias="format", json_schema_extra={"enum": list(FORMATS)})]
_FILE: dict[int | str, dict[str, Any]] = {
    200: {"description": "A file to save", "content": {offered.media_type: {} for offered in FORMATS.values()}}
}
_FILE_OR_ZIP = _FILE | {
    200: _FILE[200] | {"content": _FILE[200]["content"] | {firmware.MEDIA_TYPE: {}, library_header.MEDIA_TYPE: {}}}
}


@router.get("/explorations/{id}/report", response_class=Response, responses=_FILE_OR_ZIP | documented(404, 409, 429))
async def get_exploration_report(
    id: str,
    request: Request,
    service: TheService,
    name: Annotated[str, Query(alias="format", json_schema_extra={"enum": list(FORMAT_NAMES)})] = "html",
    stage: Annotated[list[str] | None, Query(description="For c: only these stages.")] = None,
    config: Annotated[list[str] | None, Query(description="For c: `ID` or `STAGE=ID`, in place of a winner.")] = None,
    allow_undeployable: Annotated[
        bool, Query(description="For c and config: also rows that must not be shipped.")
    ] = False,
    allow_over_limits: Annotated[bool, Query(description="For c and config: also code that breaks a limit.")] = False,
    library: Annotated[str | None, Query(description="For config: which of several.")] = None,
) -> Response:
    """Of one that has succeeded. The format `c` is a zip file of source code, which a worker makes meanwhile.

    The format `config` is a library's header with its best settings.
    """
    if not (firmware.is_c(name) or library_header.is_config(name)):
        return await run_in_threadpool(_report, service, StoredExploration, id, _format(name))
    choice = ExportChoice(
        stages=tuple(stage or ()),
        configs=tuple(config or ()),
        allow_undeployable=allow_undeployable,
        allow_over_limits=allow_over_limits,
    )
    if library_header.is_config(name):
        return await run_in_threadpool(_header, service, id, library, choice)
    file = await exported(request, service, id, choice)
    return _attached(Report(file.name, firmware.MEDIA_TYPE, file.content))


@router.get("/batches/{id}/report", response_class=Response, responses=_FILE | documented(404))
def get_batch_report(id: str, service: TheService, name: FormatName = "html") -> Response:
    """As far as it has come."""
    chosen = _format(name)
    with service.reading() as session:
        found = load_batch_results(session, batch_id=id)
    return _attached(chosen.report(found))


@router.get("/studies/{id}/report", response_class=Response, responses=_FILE | documented(404, 409))
def get_study_report(id: str, service: TheService, name: FormatName = "html") -> Response:
    """Of one that has succeeded."""
    return _report(service, StoredStudy, id, _format(name))


@router.get("/measurements/{id}/report", response_class=Response, responses=_FILE | documented(404, 409))
def get_measurement_report(id: str, service: TheService, name: FormatName = "html") -> Response:
    """Of one that has succeeded."""
    return _report(service, StoredMeasurement, id, _format(name))


@router.get(
    "/comparison", response_model=Comparison, responses={200: {"content": {"text/markdown": {}}}} | documented(404, 409)
)
def get_comparison(
    service: TheService,
    base: Annotated[str, Query(description="The id of an exploration or a measurement.")],
    new: Annotated[str, Query(description="The id of another of the same kind.")],
    max_slowdown: Annotated[str | None, Query(description="The most that the time may rise, in percent.")] = None,
    max_growth: Annotated[str | None, Query(description="The most that RAM and code may each grow.")] = None,
    name: Annotated[Literal["json", "md"], Query(alias="format")] = "json",
) -> Response:
    """What changed, as `cyclescout compare` gives it. `passed` says whether that is within the limits."""
    allowed = Allowances.read(max_slowdown, max_growth)
    with service.reading() as session:
        found = compare(load_comparable(session, job_id=base), load_comparable(session, job_id=new), allowed)
    if name == "md":
        return _attached(Report(f"comparison-{base}-{new}.md", "text/markdown", markdown.of_comparison(found)))
    return Response(to_json(found), media_type="application/json")


@router.get("/reports/schema")
def get_report_schema() -> dict[str, Any]:
    """The JSON Schema of the reports in the format `json`."""
    return document.schema()


def _report(
    service: Service, kind: type[StoredExploration | StoredStudy | StoredMeasurement], job_id: str, chosen: Format
) -> Response:
    with service.reading() as session:
        stored = kind.load(session, job_id=job_id)
    return _attached(chosen.report(stored))


def _header(service: Service, exploration_id: str, library: str | None, choice: ExportChoice) -> Response:
    with service.reading() as session:
        stored = load_summary(session, exploration_id=exploration_id)
    hints = "allow_undeployable=true", "allow_over_limits=true"
    return _attached(library_header.header_of(stored, library, choice, *hints))


def _format(name: str) -> Format:
    with blaming("format"):
        return format_named(name)


def _attached(report: Report) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{report.file_name}"'}
    return Response(report.content, headers=headers, media_type=report.media_type)
