"""`export`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cyclescout.app.cli.arguments import GccOption, JsonFlag
from cyclescout.common.errors import InputError

if TYPE_CHECKING:
    from cyclescout.app.reports.matrix import BatchResults
    from cyclescout.app.storage.explorations import StoredExploration
    from cyclescout.app.storage.studies import StoredStudy


def export(
    subject_id: Annotated[
        str, typer.Argument(metavar="ID", help="An id, its start, latest, a batch's whole id, or a JSON report.")
    ],
    format_name: Annotated[
        str | None,
        typer.Option("--format", metavar="html|md|csv|json|c", help="By default the output's extension, or else html."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH",
            help="A file, a folder that exists, or - for standard output. For c, a folder or a .zip file.",
        ),
    ] = None,
    stage: Annotated[list[str] | None, typer.Option(metavar="NAME", help="For c: only these stages.")] = None,
    config: Annotated[
        list[str] | None, typer.Option(metavar="ID|STAGE=ID", help="For c: this row or rank in place of a winner.")
    ] = None,
    allow_undeployable: Annotated[
        bool, typer.Option("--allow-undeployable", help="For c: also rows that must not be shipped.")
    ] = False,
    gcc: GccOption = None,
    json: JsonFlag = False,
) -> None:
    """Write a report of an exploration, a batch or a study, or the winners as C."""
    from cyclescout.app.cli.terminal import print_json
    from cyclescout.app.cli.views.firmware import bundle_facts, print_bundle
    from cyclescout.app.reports import document, firmware
    from cyclescout.app.reports.formats import FORMAT_NAMES, FORMATS, format_named
    from cyclescout.app.storage.explorations import StoredExploration
    from cyclescout.common.files import make_folder, write_whole
    from cyclescout.export import write_folder

    is_named, output = output is not None, output or Path()
    extension = "" if output.is_dir() else output.suffix[1:].lower()
    if extension and not format_name and extension not in FORMATS:
        raise InputError(f"No format has the extension .{extension[:20]}. Give --format: {', '.join(FORMAT_NAMES)}.")
    chosen = None if firmware.is_c(format_name) else format_named(format_name or extension or "html")
    if chosen and (stage or config or allow_undeployable or gcc):
        raise InputError("--stage, --config, --allow-undeployable and --gcc are for --format c.")
    if json and str(output) == "-":
        raise InputError("--json and --output - both need standard output. For the JSON report, give --format json.")
    if not chosen and document.is_file_name(subject_id):
        raise InputError("C is made of a stored exploration, not of a file. Its HTML report says how to repeat it.")
    subject, bundle = _find(subject_id), None
    if chosen or not isinstance(subject, StoredExploration):
        with document.blaming_file(subject_id):
            report = (chosen or format_named(str(format_name))).report(subject)
    else:
        override = None if allow_undeployable else "--allow-undeployable"
        bundle = firmware.bundle_of(subject, stage or (), config or (), override)
        report = firmware.as_report(subject, bundle)
    if str(output) == "-":
        sys.stdout.buffer.write(report.content)
        return
    if bundle and extension != "zip":
        path = output if is_named else Path(Path(report.file_name).stem)
        write_folder(bundle, path)
    else:
        path = output / report.file_name if output.is_dir() else output
        make_folder(path.parent)
        write_whole(path, report.content)
    if json:
        print_json({"path": path, **(bundle_facts(bundle) if bundle else {})})
    elif bundle:
        print_bundle(bundle, path)
    else:
        print(f"Wrote {path}")


def _find(given: str) -> "StoredExploration | BatchResults | StoredStudy":
    from cyclescout.app.errors import NotFoundError
    from cyclescout.app.reports import document
    from cyclescout.app.reports.matrix import load_batch_results
    from cyclescout.app.storage.database import Database
    from cyclescout.app.storage.explorations import load_exploration
    from cyclescout.app.storage.jobs import load_job
    from cyclescout.app.storage.listings import resolve_id
    from cyclescout.app.storage.studies import load_study

    if document.is_file_name(given):
        return document.read(Path(given))
    with Database().transaction() as session:
        try:
            return load_batch_results(session, batch_id=given.strip().lower())
        except NotFoundError:
            job = load_job(session, job_id=resolve_id(session, prefix=given))
        if job.kind == "study":
            return load_study(session, study_id=job.id)
        return load_exploration(session, exploration_id=job.id, call_graphs=False)
