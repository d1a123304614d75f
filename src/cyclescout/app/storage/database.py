"""Opens the database, brings it up to date, and owns commit and rollback."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import URL, BigInteger, Connection, Engine, create_engine, event, func, literal, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.orm import Session

from cyclescout.app.errors import StorageError
from cyclescout.app.settings import Settings, default_database_file
from cyclescout.common.cache import digest
from cyclescout.common.errors import InputError

_MIGRATIONS = Path(__file__).parents[2] / "alembic"
_BUSY_TIMEOUT_S = 60
_CONNECT_TIMEOUT_S = 5
_POOL = {"pool_size": 10, "max_overflow": 40, "hide_parameters": True}
"""Enough for each of the API's forty threads, and those in the background."""


class Database:
    def __init__(self, settings: Settings | None = None, *, migrate: bool = True) -> None:
        self.engine = _create_engine((settings or Settings.from_environment()).database_url)
        self._writing_engine = self.engine.execution_options(writing=True)
        if migrate:
            self._migrate()

    @contextmanager
    def transaction(self, *, writing: bool = False) -> Iterator[Session]:
        """Commit at the end, or roll back on any exception."""
        engine = self._writing_engine if writing else self.engine
        try:
            with Session(engine, expire_on_commit=False) as session, session.begin():
                yield session
        except DBAPIError as error:
            url = self.engine.url
            place = url.database if self.engine.name == "sqlite" else url.set(query={})
            reason = str(error.orig).partition("\n")[0].rstrip(".")
            raise StorageError(f"The database {place} failed: {reason}.") from error

    def _migrate(self) -> None:
        # Alembic takes a while to import, which a worker's child process can spare.
        from alembic import command
        from alembic.config import Config
        from alembic.runtime.migration import MigrationContext
        from alembic.script import ScriptDirectory

        config = Config()
        config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
        scripts = ScriptDirectory.from_config(config)
        with self.transaction() as session:
            revision = MigrationContext.configure(session.connection()).get_current_revision()
        if revision == scripts.get_current_head():
            return
        if revision and revision not in {script.revision for script in scripts.walk_revisions()}:
            raise StorageError("The database was written by a newer version of Cyclescout. Upgrade Cyclescout.")
        # Whoever waited for the lock finds the work done.
        with self.transaction(writing=True) as session:
            lock(session, "migrations")
            config.attributes["connection"] = session.connection()
            command.upgrade(config, "head")


def lock(session: Session, name: str) -> None:
    """Keep others who lock this name waiting until the transaction ends. On SQLite, writers take turns anyway."""
    if _is_postgresql(session):
        session.execute(select(func.pg_advisory_xact_lock(literal(int(digest(name)[:15], 16), BigInteger))))


def shared_time(session: Session) -> datetime:
    """By the database's clock, so that workers agree on leases whatever their own clocks say."""
    if _is_postgresql(session):
        moment: datetime = session.execute(select(func.clock_timestamp())).scalar_one()
        return moment.astimezone(UTC)
    return datetime.now(UTC)


def _is_postgresql(session: Session) -> bool:
    return session.get_bind().dialect.name == "postgresql"


def _create_engine(given: str | None) -> Engine:
    try:
        url = make_url(given) if given else URL.create("sqlite", database=default_database_file())
    except (ArgumentError, ValueError):
        raise InputError(
            "CYCLESCOUT_DATABASE_URL is not a database URL, such as postgresql://user:password@host/name."
        ) from None
    if url.get_backend_name() in ("postgresql", "postgres"):
        options = {"connect_timeout": str(_CONNECT_TIMEOUT_S), "client_encoding": "utf8", **url.query}
        return create_engine(url.set(drivername="postgresql+psycopg", query=options), pool_pre_ping=True, **_POOL)
    if url.get_backend_name() != "sqlite":
        raise InputError("CYCLESCOUT_DATABASE_URL must start with postgresql:// or sqlite://.")
    if url.database in (None, "", ":memory:"):
        raise InputError("CYCLESCOUT_DATABASE_URL must name a file, as in sqlite:///results.sqlite.")
    return _sqlite_engine(url)


def _sqlite_engine(url: URL) -> Engine:
    engine = create_engine(url, connect_args={"timeout": _BUSY_TIMEOUT_S}, **_POOL)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, record: object) -> None:
        # The driver's own transactions leave out reads and schema changes.
        connection.isolation_level = None
        connection.execute("PRAGMA foreign_keys = ON")
        # With this log, readers never wait for a writer. The file keeps the mode, so losing a race to set it is fine.
        with suppress(sqlite3.OperationalError):
            connection.execute("PRAGMA journal_mode = WAL")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A reader that later writes fails at once if another writer came first; one that says so waits its turn.
        connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.get_execution_options().get("writing") else "BEGIN")

    return engine
