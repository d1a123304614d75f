import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from time import sleep

import pytest
from alembic.autogenerate import compare_metadata
from alembic.operations import Operations
from alembic.runtime.migration import MigrationContext
from sqlalchemy import Column, Integer, text

from cyclescout.app.errors import StorageError
from cyclescout.app.settings import Settings
from cyclescout.app.storage.cache import DatabaseCache, entry_totals
from cyclescout.app.storage.calibrations import save_calibration
from cyclescout.app.storage.database import Database
from cyclescout.app.storage.explorations import load_exploration
from cyclescout.app.storage.tables import Base
from cyclescout.common.cache import FileCache
from scripts.processes import free_port
from tests.support.site import save_exploration

_OPEN_WHEN_TOLD = """
import sys, alembic.command, psycopg
from cyclescout.app.storage.database import Database, Settings
print(flush=True)
sys.stdin.read()
Database(Settings(sys.argv[1]))
"""


def test_processes_that_start_together_migrate_once_to_the_declared_tables(new_database_url):
    url = new_database_url()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    processes = [subprocess.Popen([sys.executable, "-c", _OPEN_WHEN_TOLD, url], **pipes) for _ in range(3)]
    for process in processes:
        with process.stdout:
            process.stdout.readline()
    for process in processes:
        process.stdin.close()
    assert [process.wait() for process in processes] == [0, 0, 0]
    with Database(Settings(url), migrate=False).transaction() as session:
        assert compare_metadata(MigrationContext.configure(session.connection()), Base.metadata) == []


def test_a_database_from_a_newer_version_is_refused(new_database_url):
    settings = Settings(new_database_url())
    with Database(settings).transaction(writing=True) as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(StorageError, match="newer version of Cyclescout"):
        Database(settings)


def test_a_migration_that_rebuilds_a_table_keeps_the_rows_that_refer_to_it(explored):
    database, (result, calibrations) = Database(), explored
    with database.transaction(writing=True) as session:
        save_calibration(session, calibration=calibrations[0], target="handset")
        stored = save_exploration(session, result=result)
    with database.migrating() as session:
        operations = Operations(MigrationContext.configure(session.connection()))
        with operations.batch_alter_table("jobs", recreate="always") as jobs:
            jobs.add_column(Column("priority", Integer))
    with pytest.raises(StorageError, match="left as it was"), database.migrating() as session:
        session.execute(text("DELETE FROM jobs"))
    with database.transaction() as session:
        assert load_exploration(session, exploration_id=stored.id).as_json() == stored.as_json()
        assert session.scalar(text("PRAGMA foreign_keys")) == 1


def test_postgresql_soon_drops_a_client_that_vanished_whatever_its_defaults(new_postgresql_url):
    settings = Settings(new_postgresql_url())
    with Database(settings).transaction(writing=True) as session:
        name = session.get_bind().url.database
        session.execute(text(f"ALTER DATABASE {name} SET default_transaction_isolation = serializable"))
    with Database(settings).transaction() as session:
        assert session.scalar(text("SHOW transaction_isolation")) == "read committed"
        assert session.scalar(text("SHOW tcp_keepalives_idle")) == "30"


def test_running_out_of_connections_is_a_storage_error(monkeypatch):
    monkeypatch.setattr("cyclescout.app.storage.engines._POOL", {"pool_size": 1, "max_overflow": 0, "pool_timeout": 0})
    database = Database()
    with database.engine.connect(), pytest.raises(StorageError, match="busy"), database.transaction() as session:
        session.connection()


def test_an_unreachable_database_is_named_without_its_password():
    with pytest.raises(StorageError, match=r"127\.0\.0\.1") as raised:
        Database(Settings(f"postgresql://me:hunter2@127.0.0.1:{free_port()}/results"))
    assert "hunter2" not in str(raised.value)


def test_jobs_that_need_the_same_entry_compute_it_once(new_database_url, tmp_path):
    database, start, computed = Database(Settings(new_database_url())), Barrier(4), []

    def compute():
        computed.append(True)
        sleep(0.2)
        return b"trace"

    def fetch(number):
        disk = tmp_path / str(number if database.engine.name == "postgresql" else 0)
        start.wait()
        return DatabaseCache(database, FileCache(disk)).fetch("traces", "key", compute)

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(fetch, range(4))) == {b"trace"}
    with database.transaction() as session:
        assert entry_totals(session) == ((0, 0) if database.file else (1, len(b"trace")))
    assert len(computed) == 1
