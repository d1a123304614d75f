"""`backup`."""

from pathlib import Path
from typing import Annotated

import typer

from cyclescout.app.cli.arguments import JsonFlag
from cyclescout.common.errors import InputError


def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE", readable=False, help="Where to write the copy.")],
    force: Annotated[bool, typer.Option("--force", help="Overwrite the file.")] = False,
    json: JsonFlag = False,
) -> None:
    """Copy the whole database to one file, also while it is in use."""
    from cyclescout.app.cli.asking import ask_before
    from cyclescout.app.cli.terminal import print_json
    from cyclescout.app.storage.database import Database
    from cyclescout.common.files import is_stream, make_folder

    database = Database(migrate=False, only_reading=True)
    if database.file and not database.file.exists():
        raise InputError(f"There is no database at {database.file}, so there is nothing to back up.")
    if file.is_dir():
        raise InputError(f"{file} is a folder. Name a file, such as {file / 'backup.sqlite'}.")
    database.check_is_apart(file)
    if file.exists() and not is_stream(file) and file.stat().st_size and not force:
        ask_before(f"{file} exists, and what it holds would be lost.", "Choose another, or overwrite it with --force.")
    make_folder(file.parent)
    database.back_up(file)
    if json:
        print_json({"path": file})
    else:
        typer.echo(f"Wrote a copy of the database to {file}", err=is_stream(file))
