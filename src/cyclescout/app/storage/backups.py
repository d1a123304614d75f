"""Whole copies of a database that may be in use."""

import os
import sqlite3
import stat
import subprocess
from contextlib import closing
from pathlib import Path

from sqlalchemy import URL, Engine

from cyclescout.app.errors import StorageError
from cyclescout.common.files import drafting


def back_up_sqlite(engine: Engine, file: Path, destination: Path) -> None:
    """The copy is a database itself, which nobody may read who cannot read `file`."""
    mode = stat.S_IMODE(file.stat().st_mode) & 0o666 | 0o600
    with drafting(destination, mode) as draft, closing(engine.raw_connection()) as connection:
        try:
            connection.cursor().execute("VACUUM INTO ?", (str(draft),))
        except sqlite3.Error as error:
            raise StorageError(f"Cannot copy the database {file} to {destination}: {error}.") from error
        _flush(draft)


def back_up_postgresql(url: URL, destination: Path) -> None:
    """As an archive for pg_restore, without the cache's entries."""
    # Other users can read a command's arguments, but not its environment.
    password = url.password or url.query.get("password")
    secret = {"PGPASSWORD": str(password)} if password else {}
    place = URL.create("postgresql", url.username, None, url.host, url.port, url.database, url.query)
    address = place.difference_update_query(["password"]).render_as_string().replace("+", "%20")
    command = ["pg_dump", "--format=custom", "--no-password", "--exclude-table-data=cache_entries", "--dbname", address]
    with drafting(destination, 0o600) as draft:
        try:
            done = subprocess.run(
                [*command, "--file", draft], env=os.environ | secret, capture_output=True, text=True, check=False
            )
        except FileNotFoundError:
            raise StorageError("Copying a PostgreSQL database needs pg_dump, which is not installed.") from None
        if done.returncode:
            raise StorageError(f"Cannot copy the database to {destination}: {' '.join(done.stderr.split())}")


def _flush(path: Path) -> None:
    with path.open("rb") as file:
        os.fsync(file.fileno())
