"""Opens the database, brings it up to date, and owns commit and rollback."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from sqlite3 import Connection as SqliteConnection

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.orm import Session

from cyclescout.app.settings import Settings, default_database_file
from cyclescout.common.errors import CyclescoutError, InputError

_MIGRATIONS = Path(__file__).parents[2] / "alembic"
_BUSY_TIMEOUT_S = 60


class StorageError(CyclescoutError):
    """The database cannot be reached, read or written."""


class NotFoundError(InputError):
    """Nothing is stored under an id."""


class Database:
    def __init__(self, settings: Settings | None = None) -> None:
        self.engine = _create_engine((settings or Settings.from_environment()).database_url)
        self._migrate()

    @contextmanager
    def transaction(self, *, writing: bool = False) -> Iterator[Session]:
        """Commit at the end, or roll back on any exception."""
        engine = self.engine.execution_options(writing=writing)
        try:
            with Session(engine, expire_on_commit=False) as session, session.begin():
                yield session
        except DBAPIError as error:
            place = self.engine.url.database if self.engine.name == "sqlite" else self.engine.url
            raise StorageError(f"The database {place} failed: {error.orig}.") from error

    def _migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
        scripts = ScriptDirectory.from_config(config)
        with self.transaction() as session:
            revision = MigrationContext.configure(session.connection()).get_current_revision()
        if revision == scripts.get_current_head():
            return
        if revision and revision not in {script.revision for script in scripts.walk_revisions()}:
            raise StorageError("The database was written by a newer version of Cyclescout. Upgrade Cyclescout.")
        # Whoever waited for the write lock finds the work done.
        with self.transaction(writing=True) as session:
            config.attributes["connection"] = session.connection()
            command.upgrade(config, "head")


def _create_engine(given: str | None) -> Engine:
    try:
        url = make_url(given) if given else URL.create("sqlite", database=default_database_file())
    except (ArgumentError, ValueError):
        raise InputError("CYCLESCOUT_DATABASE_URL is not a database URL, such as sqlite:///results.sqlite.") from None
    if url.get_backend_name() != "sqlite":
        raise InputError("CYCLESCOUT_DATABASE_URL must start with sqlite://.")
    engine = create_engine(url, connect_args={"timeout": _BUSY_TIMEOUT_S})

    @event.listens_for(engine, "connect")
    def configure(connection: SqliteConnection, record: object) -> None:
        # The driver's own transactions leave out reads and schema changes.
        connection.isolation_level = None
        connection.execute("PRAGMA foreign_keys = ON")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A reader that later writes fails at once if another writer came first; one that says so waits its turn.
        connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.get_execution_options().get("writing") else "BEGIN")

    return engine
