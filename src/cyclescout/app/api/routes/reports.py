"""/explorations/{id}/report, /batches/{id}/report and /studies/{id}/report"""

from typing import Annotated, Any

from fastapi import Query, Response

from cyclescout.app.api.dependencies import TheService, api_router
from cyclescout.app.api.problems import documented
from cyclescout.app.errors import blaming
from cyclescout.app.reports import document, firmware
from cyclescout.app.reports.formats import FORMAT_NAMES, FORMATS, Format, Report, format_named
from cyclescout.app.reports.matrix import load_batch_results
from cyclescout.app.storage.explorations import load_exploration
from cyclescout.app.storage.studies import load_study

router = api_router("reports")

FormatName = Annotated[str, Query(alias="format", json_schema_extra={"enum": list(FORMATS)})]
_FILE: dict[int | str, dict[str, Any]] = {
    200: {"description": "A file to save", "content": {each.media_type: {} for each in FORMATS.values()}}
}
_FILE_OR_ZIP = _FILE | {200: _FILE[200] | {"content": _FILE[200]["content"] | {firmware.MEDIA_TYPE: {}}}}


@router.get("/explorations/{id}/report", response_class=Response, responses=_FILE_OR_ZIP | documented(404, 409))
def get_exploration_report(
    id: str,
    service: TheService,
    name: Annotated[str, Query(alias="format", json_schema_extra={"enum": list(FORMAT_NAMES)})] = "html",
    stage: Annotated[list[str] | None, Query(description="For c: only these stages.")] = None,
    config: Annotated[list[str] | None, Query(description="For c: `ID` or `STAGE=ID`, in place of a winner.")] = None,
    allow_undeployable: Annotated[bool, Query(description="For c: also rows that must not be shipped.")] = False,
) -> Response:
    """Of one that has succeeded. The format `c` is a zip file of source code, built and simulated before it is sent."""
    chosen = None if firmware.is_c(name) else _format(name)
    with service.reading() as session:
        stored = load_exploration(session, exploration_id=id, call_graphs=False)
    if chosen:
        return _attached(chosen.report(stored))
    override = None if allow_undeployable else "allow_undeployable=true"
    return _attached(firmware.as_report(stored, firmware.bundle_of(stored, stage or (), config or (), override)))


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
    chosen = _format(name)
    with service.reading() as session:
        stored = load_study(session, study_id=id)
    return _attached(chosen.report(stored))


@router.get("/reports/schema")
def get_report_schema() -> dict[str, Any]:
    """The JSON Schema of the reports in the format `json`."""
    return document.schema()


def _format(name: str) -> Format:
    with blaming("format"):
        return format_named(name)


def _attached(report: Report) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{report.file_name}"'}
    return Response(report.content, headers=headers, media_type=report.media_type)
