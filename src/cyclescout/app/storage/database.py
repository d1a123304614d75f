"""Opens the database, brings it up to date, and owns commit and rollback."""

import logging
import shutil
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import mkdtemp

from sqlalchemy import URL, BigInteger, func, inspect, literal, select, text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError
from sqlalchemy.orm import Session

from cyclescout.app.errors import StorageError
from cyclescout.app.settings import Settings
from cyclescout.app.storage.backups import back_up_postgresql, back_up_sqlite
from cyclescout.app.storage.engines import (
    database_url,
    empty_log,
    is_writable,
    postgresql_engine,
    read_only_url,
    sqlite_engine,
)
from cyclescout.common.cache import digest, home_folder
from cyclescout.common.errors import CyclescoutError, InputError

logger = logging.getLogger(__name__)

_MIGRATIONS = Path(__file__).parents[2] / "alembic"


class Database:
    def __init__(self, settings: Settings | None = None, *, migrate: bool = True, only_reading: bool = False) -> None:
        """With `only_reading`, a SQLite file that cannot be written opens too."""
        self._url = url = database_url((settings or Settings.from_environment()).database_url)
        self.file = Path(str(url.database)) if url.get_backend_name() == "sqlite" else None
        self._is_log_behind = False
        if self.file is None:
            self.engine = postgresql_engine(url)
        elif is_writable(self.file):
            self.engine = sqlite_engine(url)
        elif only_reading:
            self.engine = sqlite_engine(read_only_url(self.file))
        else:
            raise InputError(f"Nothing can be stored in {self.file}: it or its folder is not writable.")
        # SQLite removes its log when the last connection closes, which Python's exit does not see to.
        weakref.finalize(self, self.engine.dispose)
        if migrate and self.file and not is_writable(self.file):
            self._migrate_a_copy(self.file)
        elif migrate and self._is_outdated():
            self._migrate()

    @contextmanager
    def transaction(self, *, writing: bool = False) -> Iterator[Session]:
        """Commit at the end, or roll back on any exception."""
        engine = self.engine.execution_options(writing=True) if writing else self.engine
        with self._explaining(), Session(engine, expire_on_commit=False) as session, session.begin():
            yield session
        # So the one file is the whole database even after a kill. What a reader held up is tried again.
        if self.file and (writing or self._is_log_behind):
            with suppress(DBAPIError, PoolTimeoutError):
                self._is_log_behind = not empty_log(self.engine)

    def back_up(self, destination: Path) -> None:
        """Others may go on reading and writing."""
        with self._explaining():
            if self.file:
                back_up_sqlite(self.engine, self.file, destination)
            else:
                back_up_postgresql(self._url, destination)

    def check_is_apart(self, output: Path) -> None:
        """No command's output may go over the database."""
        if self.file and str(output.resolve()) in (f"{self.file.resolve()}{end}" for end in ("", "-wal", "-shm")):
            raise InputError(f"{output} is the database itself. Choose another file.")

    def release_free_space(self) -> None:
        """PostgreSQL sees to that itself."""
        if self.file:
            with self._explaining(), self.engine.connect().execution_options(outside_transaction=True) as connection:
                connection.exec_driver_sql("VACUUM")

    @contextmanager
    def migrating(self) -> Iterator[Session]:
        """A transaction in which tables may be rebuilt. Whoever comes second waits."""
        with self._explaining(), self.engine.execution_options(writing=True).connect() as connection:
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
            place = self.file or self.engine.url.set(query={})
            cause = str(error.orig) if isinstance(error, DBAPIError) else "all its connections are busy"
            reason = cause.partition("\n")[0].rstrip(".")
            raise StorageError(f"The database {place} failed: {reason}.") from error

    def _is_outdated(self) -> bool:
        with self.transaction() as session:
            return _revision(session) != _known_revisions()[-1]

    def _migrate(self) -> None:
        backup = None
        try:
            with self.migrating() as session:
                # Whoever waited for the lock finds the work done.
                if _revision(session) not in (None, _known_revisions()[-1]):
                    backup = self._back_up_before_upgrade()
                _upgrade(session)
        except Exception:
            # Nothing has changed, and a service that is restarted again and again would fill the disk with copies.
            if backup:
                backup.unlink()
            raise
        if backup:
            logger.warning("The database was upgraded. %s is a copy of it as it was.", backup)

    def _back_up_before_upgrade(self) -> Path | None:
        beside = self.file or home_folder() / "postgresql.dump"
        backup = beside.with_name(f"{beside.stem}-before-upgrade-{datetime.now(UTC):%Y%m%dT%H%M%SZ}{beside.suffix}")
        try:
            self.back_up(backup)
        except CyclescoutError as error:
            if self.file:
                raise StorageError(f"The database needs an upgrade, and is backed up first. {error}") from error
            # A server has its operator's backups, and its clients often have no pg_dump of its version.
            logger.warning("The database is upgraded without a backup. %s", error)
            return None
        return backup

    def _migrate_a_copy(self, file: Path) -> None:
        """It stands in for a file that cannot be written, if that is missing or was left by an earlier version."""
        if file.exists() and not self._is_outdated():
            return
        copy = Path(mkdtemp(), file.name)
        weakref.finalize(self, shutil.rmtree, copy.parent)
        if file.exists():
            self.back_up(copy)
        self.engine = sqlite_engine(URL.create("sqlite", database=str(copy)))
        with self.migrating() as session:
            _upgrade(session)


def _known_revisions() -> list[str]:
    # A migration's file begins with its revision, so Alembic, which is slow to import, is needed only for work.
    return sorted(path.name.partition("_")[0] for path in _MIGRATIONS.glob("versions/[0-9]*.py"))


def _revision(session: Session) -> str | None:
    """None for a new database."""
    is_new = not inspect(session.connection()).has_table("alembic_version")
    revision: str | None = None if is_new else session.scalar(text("SELECT version_num FROM alembic_version"))
    if revision and revision not in _known_revisions():
        raise StorageError("The database was written by a newer version of Cyclescout. Upgrade Cyclescout.")
    return revision


def _upgrade(session: Session) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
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
