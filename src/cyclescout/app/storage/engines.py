"""Connecting to SQLite and to PostgreSQL."""

import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from pydantic_core import from_json
from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from cyclescout.common.cache import home_folder
from cyclescout.common.errors import InputError

_BUSY_TIMEOUT_S = 60
_CONNECT_TIMEOUT_S = 5
_POOL = {"pool_size": 10, "max_overflow": 40, "hide_parameters": True}
"""Enough for each of the API's forty threads, and those in the background."""
_KEEPALIVES = {"keepalives_idle": 30, "keepalives_interval": 10, "keepalives_count": 3}
"""A computer that vanishes closes no connection. By Linux's defaults its locks would be held for two hours."""
_UNANSWERED_MS = 60_000


def database_url(given: str | None) -> URL:
    try:
        url = make_url(given) if given else URL.create("sqlite", database=str(home_folder() / "cyclescout.sqlite"))
    except (ArgumentError, ValueError):
        raise InputError(
            "CYCLESCOUT_DATABASE_URL is not a database URL, such as postgresql://user:password@host/name."
        ) from None
    if url.get_backend_name() in ("postgresql", "postgres"):
        return url
    if url.get_backend_name() != "sqlite":
        raise InputError("CYCLESCOUT_DATABASE_URL must start with postgresql:// or sqlite://.")
    if url.database in (None, "", ":memory:"):
        raise InputError("CYCLESCOUT_DATABASE_URL must name a file, as in sqlite:///results.sqlite.")
    return url


def postgresql_engine(url: URL) -> Engine:
    usual = {"connect_timeout": _CONNECT_TIMEOUT_S, "client_encoding": "utf8", "tcp_user_timeout": _UNANSWERED_MS}
    options = {name: str(value) for name, value in (usual | _KEEPALIVES).items()} | dict(url.query)
    url = url.set(drivername="postgresql+psycopg", query=options)
    # Whoever has waited for a lock must then see what its holder wrote, whatever level the server prefers.
    engine = create_engine(
        url, pool_pre_ping=True, isolation_level="READ COMMITTED", json_deserializer=from_json, **_POOL
    )

    @event.listens_for(engine, "connect")
    def watch_from_the_server(connection: Any, record: object) -> None:
        watches = {f"tcp_{name}": value for name, value in (_KEEPALIVES | {"user_timeout": _UNANSWERED_MS}).items()}
        connection.execute("; ".join(f"SET {name} = {value}" for name, value in watches.items()))
        connection.commit()

    return engine


def is_writable(file: Path) -> bool:
    """SQLite makes its log beside the file."""
    folder = file.resolve().parent
    return not any(path.exists() and not os.access(path, os.W_OK) for path in (file, folder))


def read_only_url(file: Path) -> URL:
    # Without a log nobody is writing, and SQLite must be told so, or it would try to make one.
    way = {"mode": "ro"} if Path(f"{file.resolve()}-wal").exists() else {"immutable": "1"}
    return URL.create("sqlite", database=f"file:{quote(str(file.resolve()))}", query={"uri": "true", **way})


def empty_log(engine: Engine) -> bool:
    """Move what SQLite's log holds into the file. It waits for nobody, and says whether it got through."""
    with suppress(sqlite3.Error), closing(engine.raw_connection()) as connection:
        cursor = connection.cursor()
        cursor.execute("PRAGMA busy_timeout = 0")
        try:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            ((was_blocked, *_),) = cursor.fetchall()
            return not was_blocked
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {1000 * _BUSY_TIMEOUT_S}")
    return False


def sqlite_engine(url: URL) -> Engine:
    engine = create_engine(url, connect_args={"timeout": _BUSY_TIMEOUT_S}, json_deserializer=from_json, **_POOL)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, record: object) -> None:
        # The driver's own transactions leave out reads and schema changes.
        connection.isolation_level = None
        connection.execute("PRAGMA foreign_keys = ON")
        # Nothing of an uploaded program may stay in the file's free pages.
        connection.execute("PRAGMA secure_delete = ON")
        # With this log, readers never wait for a writer. The file keeps the mode, so losing a race to set it is fine.
        with suppress(sqlite3.OperationalError):
            connection.execute("PRAGMA journal_mode = WAL")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A reader that later writes fails at once if another writer came first; one that says so waits its turn.
        options = connection.get_execution_options()
        if not options.get("outside_transaction"):
            connection.exec_driver_sql("BEGIN IMMEDIATE" if options.get("writing") else "BEGIN")

    return engine
