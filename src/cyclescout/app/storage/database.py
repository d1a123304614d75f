"""Opens the database, brings it up to date, and owns commit and rollback."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sqlalchemy import (
    URL,
    BigInteger,
    Connection,
    Engine,
    create_engine,
    event,
    func,
    inspect,
    literal,
    make_url,
    select,
    text,
)
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError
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
_KEEPALIVES = {"keepalives_idle": 30, "keepalives_interval": 10, "keepalives_count": 3}
"""A computer that vanishes closes no connection. By Linux's defaults its locks would be held for two hours."""
_UNANSWERED_MS = 60_000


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
        with self._explaining(), Session(engine, expire_on_commit=False) as session, session.begin():
            yield session

    @contextmanager
    def migrating(self) -> Iterator[Session]:
        """A transaction in which tables may be rebuilt. Whoever comes second waits."""
        with self._explaining(), self._writing_engine.connect() as connection:
            # SQLite alters a table by copying and dropping it, and the drop would cascade to every result. The switch
            # works only outside a transaction, and the connection must not go back to the pool without its checks.
            is_sqlite = self.engine.name == "sqlite"
            connection.detach()
            if is_sqlite:
                connection.connection.cursor().execute("PRAGMA foreign_keys = OFF")
            with Session(connection) as session, session.begin():
                lock(session, "migrations")
                yield session
                if is_sqlite and session.connection().exec_driver_sql("PRAGMA foreign_key_check").first():
                    raise StorageError("Upgrading the database would break its references, so it is left as it was.")

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (DBAPIError, PoolTimeoutError) as error:
            url = self.engine.url
            place = url.database if self.engine.name == "sqlite" else url.set(query={})
            cause = str(error.orig) if isinstance(error, DBAPIError) else "all its connections are busy"
            reason = cause.partition("\n")[0].rstrip(".")
            raise StorageError(f"The database {place} failed: {reason}.") from error

    def _migrate(self) -> None:
        # A migration's file begins with its revision, so Alembic, which is slow to import, is needed only for work.
        known = sorted(path.name.partition("_")[0] for path in _MIGRATIONS.glob("versions/[0-9]*.py"))
        with self.transaction() as session:
            is_new = not inspect(session.connection()).has_table("alembic_version")
            revision = None if is_new else session.scalar(text("SELECT version_num FROM alembic_version"))
        if revision == known[-1]:
            return
        if revision and revision not in known:
            raise StorageError("The database was written by a newer version of Cyclescout. Upgrade Cyclescout.")

        from alembic import command
        from alembic.config import Config

        config = Config()
        config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
        # Whoever waited for the lock finds the work done.
        with self.migrating() as session:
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
        return _postgresql_engine(url)
    if url.get_backend_name() != "sqlite":
        raise InputError("CYCLESCOUT_DATABASE_URL must start with postgresql:// or sqlite://.")
    if url.database in (None, "", ":memory:"):
        raise InputError("CYCLESCOUT_DATABASE_URL must name a file, as in sqlite:///results.sqlite.")
    return _sqlite_engine(url)


def _postgresql_engine(url: URL) -> Engine:
    usual = {"connect_timeout": _CONNECT_TIMEOUT_S, "client_encoding": "utf8", "tcp_user_timeout": _UNANSWERED_MS}
    options = {name: str(value) for name, value in (usual | _KEEPALIVES).items()} | dict(url.query)
    url = url.set(drivername="postgresql+psycopg", query=options)
    # Whoever has waited for a lock must then see what its holder wrote, whatever level the server prefers.
    engine = create_engine(url, pool_pre_ping=True, isolation_level="READ COMMITTED", **_POOL)

    @event.listens_for(engine, "connect")
    def watch_from_the_server(connection: Any, record: object) -> None:
        watches = {f"tcp_{name}": value for name, value in (_KEEPALIVES | {"user_timeout": _UNANSWERED_MS}).items()}
        connection.execute("; ".join(f"SET {name} = {value}" for name, value in watches.items()))
        connection.commit()

    return engine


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
