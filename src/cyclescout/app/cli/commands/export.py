"""`export`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from cyclescout.common.errors import InputError


def export(
    subject_id: Annotated[
        str, typer.Argument(metavar="ID", help="An exploration's id or its first characters, or a batch's id.")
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
        list[str] | None, typer.Option(metavar="ID|STAGE=ID", help="For c: this row in place of its stage's winner.")
    ] = None,
    allow_undeployable: Annotated[
        bool, typer.Option("--allow-undeployable", help="For c: also rows that must not be shipped.")
    ] = False,
) -> None:
    """Write a report of an exploration or a batch, or an exploration's winners as C."""
    from cyclescout.app.cli.views.firmware import print_bundle
    from cyclescout.app.errors import NotFoundError
    from cyclescout.app.reports import firmware
    from cyclescout.app.reports.formats import FORMAT_NAMES, FORMATS, format_named
    from cyclescout.app.reports.matrix import BatchResults, load_batch_results
    from cyclescout.app.storage.database import Database
    from cyclescout.app.storage.explorations import StoredExploration, load_exploration
    from cyclescout.app.storage.listings import resolve_id
    from cyclescout.common.files import make_folder, write_whole
    from cyclescout.export import write_folder

    is_named, output = output is not None, output or Path()
    extension = "" if output.is_dir() else output.suffix[1:].lower()
    if extension and not format_name and extension not in FORMATS:
        raise InputError(f"No format has the extension .{extension[:20]}. Give --format: {', '.join(FORMAT_NAMES)}.")
    chosen = None if firmware.is_c(format_name) else format_named(format_name or extension or "html")
    if chosen and (stage or config or allow_undeployable):
        raise InputError("--stage, --config and --allow-undeployable are for --format c.")
    subject: StoredExploration | BatchResults
    with Database().transaction() as session:
        try:
            subject = load_batch_results(session, batch_id=subject_id.strip().lower())
        except NotFoundError:
            exploration_id = resolve_id(session, prefix=subject_id)
            subject = load_exploration(session, exploration_id=exploration_id, call_graphs=False)
    if chosen or isinstance(subject, BatchResults):
        report = (chosen or format_named(str(format_name))).report(subject)
    else:
        override = None if allow_undeployable else "--allow-undeployable"
        bundle = firmware.bundle_of(subject, stage or (), config or (), override)
        if extension != "zip" and str(output) != "-":
            folder = output if is_named else Path(firmware.folder_name(subject))
            write_folder(bundle, folder)
            print_bundle(bundle, folder)
            return
        report = firmware.as_report(subject, bundle)
    if str(output) == "-":
        sys.stdout.buffer.write(report.content)
        return
    path = output / report.file_name if output.is_dir() else output
    make_folder(path.parent)
    write_whole(path, report.content)
    print(f"Wrote {path}")
