import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import select, text

from cyclescout.app.errors import StorageError
from cyclescout.app.settings import Settings
from cyclescout.app.storage.cache import DatabaseCache, entry_totals
from cyclescout.app.storage.database import _MIGRATIONS, Database
from cyclescout.app.storage.tables import BatchRow
from cyclescout.common.cache import FileCache

RELEASED = Path(__file__).parents[2] / "release/assets/0.1.0/results.sqlite"
_STORE_AND_END = """
import os, sys
from cyclescout.app.storage.database import Database, text
database = Database()
with database.transaction(writing=True) as session:
    session.execute(text(f"INSERT INTO batches (id, created_at, name) VALUES ('{sys.argv[1]}', '2024-01-01', '')"))
os.kill(os.getpid(), int(sys.argv[1]))
"""


def add_batch(session, name):
    session.add(BatchRow(id=name, created_at=datetime.now(UTC), name=name))
    session.flush()


def batches(url):
    with Database(Settings(url), migrate=False).transaction() as session:
        return sorted(session.scalars(select(BatchRow.id)))


def restore(backup, url):
    """As the manual says."""
    if url.startswith("sqlite"):
        shutil.copy(backup, url.removeprefix("sqlite:///"))
    else:
        flags = ["--clean", "--if-exists", "--no-owner", "--single-transaction"]
        subprocess.run(["pg_restore", *flags, "--dbname", url, backup], check=True)


def test_the_one_file_is_the_whole_database_after_an_exit_and_after_a_kill(tmp_path):
    file, copy = tmp_path / "results.sqlite", tmp_path / "copy.sqlite"
    subprocess.run([sys.executable, "-c", _STORE_AND_END, "0"], check=True)
    assert list(tmp_path.iterdir()) == [file]
    shutil.copy(file, tmp_path / "backup")

    assert subprocess.run([sys.executable, "-c", _STORE_AND_END, "9"], check=False).returncode == -signal.SIGKILL
    shutil.copy(file, copy)
    assert batches(f"sqlite:///{copy}") == ["0", "9"]
    shutil.copy(tmp_path / "backup", file)
    assert batches(f"sqlite:///{file}") == ["0"]


def test_a_backup_made_during_a_write_is_restored(new_database_url, cyclescout, tmp_path, monkeypatch):
    url = new_database_url()
    monkeypatch.setenv("CYCLESCOUT_DATABASE_URL", url)
    database = Database()
    with database.transaction(writing=True) as session:
        add_batch(session, "before")
    with database.transaction(writing=True) as session:
        add_batch(session, "during")
        cyclescout("backup", "saved/backup")
    assert "would be lost" in cyclescout("backup", "saved/backup", status=2).stderr
    database.engine.dispose()

    restore(tmp_path / "saved/backup", url)
    assert batches(url) == ["before"]
    restore(tmp_path / "saved/backup", elsewhere := new_database_url())
    assert batches(elsewhere) == ["before"]


def test_backup_refuses_a_missing_database_and_the_database_itself(cyclescout, tmp_path):
    assert "no database" in cyclescout("backup", "copy", status=2).stderr
    assert list(tmp_path.iterdir()) == []
    Database().engine.dispose()
    assert "the database itself" in cyclescout("backup", "results.sqlite", "--force", status=2).stderr


def test_a_database_is_backed_up_once_before_it_is_upgraded(new_database_url, tmp_path, monkeypatch):
    monkeypatch.setenv("CYCLESCOUT_HOME", str(tmp_path))
    settings, config = Settings(new_database_url()), Config()
    config.set_main_option("script_location", str(_MIGRATIONS))
    with Database(settings, migrate=False).migrating() as session:
        config.attributes["connection"] = session.connection()
        command.upgrade(config, "0001")
        session.execute(text("INSERT INTO batches (id, created_at, name) VALUES ('old', '2024-01-01', '')"))
    Database(settings)
    upgraded = Database(settings)
    (backup,) = (upgraded.file.parent if upgraded.file else tmp_path).glob("*-before-upgrade-*")

    restore(backup, url := new_database_url())
    assert batches(url) == ["old"]
    with Database(Settings(url), migrate=False).transaction() as session:
        assert session.scalar(text("SELECT version_num FROM alembic_version")) == "0001"


def test_sqlite_is_not_upgraded_if_the_backup_fails(tmp_path, monkeypatch):
    def fail(*_):
        raise StorageError("The disk is full.")

    file = shutil.copy(RELEASED, tmp_path / "results.sqlite")
    monkeypatch.setattr("cyclescout.app.storage.database.back_up_sqlite", fail)
    with pytest.raises(StorageError, match=r"backed up first.*disk is full"):
        Database()
    with closing(sqlite3.connect(file)) as connection:
        assert connection.execute("SELECT * FROM alembic_version").fetchall() == [("0001",)]


def test_the_entries_in_postgresql_stay_under_the_cap(new_postgresql_url, tmp_path, monkeypatch):
    monkeypatch.setenv("CYCLESCOUT_MAX_CACHE_MB", "1")
    database = Database(Settings(new_postgresql_url()))
    for number in range(4):
        DatabaseCache(database, FileCache(tmp_path)).fetch("traces", str(number), lambda: bytes(400_000))
    with database.transaction() as session:
        assert entry_totals(session) == (2, 800_000)
    assert DatabaseCache(database, FileCache(tmp_path / "other")).fetch("traces", "3", bytes) == bytes(400_000)
