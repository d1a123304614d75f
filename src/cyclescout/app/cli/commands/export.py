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
        typer.Option("--format", metavar="html|md|csv|json", help="By default the output's extension, or else html."),
    ] = None,
    output: Annotated[
        Path, typer.Option(metavar="PATH", help="A file, a folder that exists, or - for standard output.")
    ] = Path(),
) -> None:
    """Write a report of an exploration or a batch."""
    from cyclescout.app.errors import NotFoundError
    from cyclescout.app.reports.formats import FORMATS, format_named
    from cyclescout.app.reports.matrix import BatchResults, load_batch_results
    from cyclescout.app.storage.database import Database
    from cyclescout.app.storage.explorations import StoredExploration, load_exploration
    from cyclescout.app.storage.listings import resolve_id
    from cyclescout.common.files import make_folder, write_whole

    extension = "" if output.is_dir() else output.suffix[1:].lower()
    if extension and not format_name and extension not in FORMATS:
        raise InputError(f"No format has the extension .{extension[:20]}. Give --format: {', '.join(FORMATS)}.")
    chosen = format_named(format_name or extension or "html")
    subject: StoredExploration | BatchResults
    with Database().transaction() as session:
        try:
            subject = load_batch_results(session, batch_id=subject_id.strip().lower())
        except NotFoundError:
            exploration_id = resolve_id(session, prefix=subject_id)
            subject = load_exploration(session, exploration_id=exploration_id, call_graphs=False)
    report = chosen.report(subject)
    if str(output) == "-":
        sys.stdout.buffer.write(report.content)
        return
    path = output / report.file_name if output.is_dir() else output
    make_folder(path.parent)
    write_whole(path, report.content)
    print(f"Wrote {path}")
