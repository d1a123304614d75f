"""`export`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cyclescout.app.cli.arguments import GccOption, JsonFlag
from cyclescout.app.cli.cflags import CflagsOption
from cyclescout.common.errors import InputError

if TYPE_CHECKING:
    from cyclescout.app.reports.formats import Reported


def export(
    subject_id: Annotated[
        str, typer.Argument(metavar="ID", help="An id, its start, latest, a batch's whole id, or a JSON report.")
    ],
    format_name: Annotated[
        str | None,
        typer.Option(
            "--format", metavar="html|md|csv|json|c|config", help="By default the output's extension, or else html."
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH",
            readable=False,
            help="A file, a folder that exists, or - for standard output. For c, a folder or a .zip file.",
        ),
    ] = None,
    stage: Annotated[list[str] | None, typer.Option(metavar="NAME", help="For c: only these stages.")] = None,
    config: Annotated[
        list[str] | None, typer.Option(metavar="ID|STAGE=ID", help="For c: this row or rank in place of a winner.")
    ] = None,
    allow_undeployable: Annotated[
        bool, typer.Option("--allow-undeployable", help="For c and config: also rows that must not be shipped.")
    ] = False,
    allow_over_limits: Annotated[
        bool, typer.Option("--allow-over-limits", help="For c and config: also code that breaks a limit.")
    ] = False,
    library: Annotated[str | None, typer.Option(metavar="NAME", help="For config: which of several.")] = None,
    gcc: GccOption = None,
    cflags: CflagsOption = None,
    json: JsonFlag = False,
) -> None:
    """Write a report of a result or a batch, the winners as C, or a library's best settings."""
    from cyclescout.app.cli.finding import blaming_file, is_file_name
    from cyclescout.app.cli.terminal import print_json
    from cyclescout.app.cli.views.firmware import bundle_facts, print_bundle
    from cyclescout.app.cli.views.listing import identified
    from cyclescout.app.reports import firmware, library_header
    from cyclescout.app.reports.formats import FORMAT_NAMES, FORMATS, format_named
    from cyclescout.app.storage.explorations import StoredExploration
    from cyclescout.app.storage.jobs import Job
    from cyclescout.app.storage.latest import is_latest
    from cyclescout.app.storage.specs import ExportChoice
    from cyclescout.common.files import is_stream, make_folder, write_whole
    from cyclescout.export import write_folder

    is_named, output = output is not None, output or Path()
    extension = "" if output.is_dir() else output.suffix[1:].lower()
    if extension and not format_name and extension not in FORMATS:
        raise InputError(f"No format has the extension .{extension[:20]}. Give --format: {', '.join(FORMAT_NAMES)}.")
    is_config = library_header.is_config(format_name)
    if library and not is_config:
        raise InputError("--library is for --format config.")
    chosen = None if is_config or firmware.is_c(format_name) else format_named(format_name or extension or "html")
    choice = ExportChoice(
        stages=tuple(stage or ()),
        configs=tuple(config or ()),
        allow_undeployable=allow_undeployable,
        allow_over_limits=allow_over_limits,
    )
    if chosen and (choice != ExportChoice() or gcc or cflags is not None):
        raise InputError(
            "--stage, --config, --allow-undeployable, --allow-over-limits, --gcc and --cflags are for --format c."
        )
    if is_config and (gcc or cflags is not None):
        raise InputError("--gcc and --cflags are for --format c. To tune a library with them, explore again.")
    if json and str(output) == "-":
        raise InputError("--json and --output - both need standard output. For the JSON report, give --format json.")
    if not chosen and not is_config and is_file_name(subject_id):
        raise InputError("C is made of a stored exploration, not of a file. Its HTML report says how to repeat it.")
    subject, bundle = _find(subject_id, output), None
    hints = "--allow-undeployable", "--allow-over-limits"
    if is_config:
        report = library_header.header_of(subject, library, choice, *hints)
    elif chosen or not isinstance(subject, StoredExploration):
        with blaming_file(subject_id):
            report = (chosen or format_named(str(format_name))).report(subject)
    else:
        bundle = firmware.bundle_of(subject, choice, *hints)
        report = firmware.as_report(subject, bundle)
    if str(output) == "-":
        sys.stdout.buffer.write(report.content)
        path = output
    elif bundle and extension != "zip" and not is_stream(output):
        path = output if is_named else Path(Path(report.file_name).stem)
        write_folder(bundle, path)
    else:
        path = output / Path(report.file_name).name if output.is_dir() else output
        make_folder(path.parent)
        write_whole(path, report.content)
    job = subject if isinstance(subject, Job) else None
    is_piped = str(path) == "-" or is_stream(path)
    if job and is_latest(subject_id):
        typer.echo(f"latest is {identified(job)}.", err=json or is_piped)
    if json:
        print_json({"path": path, **({"id": job.id} if job else {}), **(bundle_facts(bundle) if bundle else {})})
    elif bundle and not is_piped:
        print_bundle(bundle, path)
    elif not is_piped:
        print(f"Wrote {path}")


def _find(given: str, output: Path) -> "Reported":
    from cyclescout.app.cli.finding import is_file_name
    from cyclescout.app.errors import NotFoundError
    from cyclescout.app.reports import document
    from cyclescout.app.reports.matrix import load_batch_results
    from cyclescout.app.storage.database import Database
    from cyclescout.app.storage.explorations import StoredExploration
    from cyclescout.app.storage.jobs import load_job
    from cyclescout.app.storage.listings import resolve_id
    from cyclescout.app.storage.measurements import StoredMeasurement
    from cyclescout.app.storage.studies import StoredStudy

    if is_file_name(given):
        return document.read(Path(given))
    database = Database(only_reading=True)
    database.check_is_apart(output)
    with database.transaction() as session:
        try:
            return load_batch_results(session, batch_id=given.strip().lower())
        except NotFoundError:
            job = load_job(session, job_id=resolve_id(session, prefix=given))
        if job.kind == "measurement":
            return StoredMeasurement.load(session, job_id=job.id)
        return (StoredStudy if job.kind == "study" else StoredExploration).load(session, job_id=job.id)
