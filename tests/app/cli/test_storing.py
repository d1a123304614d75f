import json
import os
import shutil
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest
import tomli_w
from sqlalchemy import text

from cyclescout.app.errors import NotFoundError
from cyclescout.app.service.context import Service
from cyclescout.app.storage import latest
from cyclescout.app.storage.database import Database
from cyclescout.app.storage.tables import CacheRow, JobRow
from tests.support.caching import cached_path
from tests.support.service import SMALL

RELEASED = Path(__file__).parents[2] / "release/assets/0.1.0/results.sqlite"
EXPLORE = ("explore", "small.toml", "--target", "handset", "--verify", 0)


@pytest.fixture(autouse=True)
def _small_workload(tmp_path):
    (tmp_path / "small.toml").write_text(tomli_w.dumps(SMALL))


def add_job(session, job_id):
    facts = {"kind": "exploration", "status": "queued", "spec": b"", "target": "other"}
    session.add(JobRow(id=job_id, created_at=datetime.now(UTC), **facts))
    session.flush()


def test_latest_is_the_users_own_result_and_is_named(cyclescout, tmp_path):
    own = json.loads(cyclescout(*EXPLORE, "--name", "first try", "--json").stdout)["id"]
    with Service().writing() as session:
        add_job(session, "ffffffffffff")
    assert f"latest is exploration {own} (first try, " in cyclescout("export", "latest").stdout
    assert "first try" in cyclescout("list").stdout
    shown = cyclescout("show", "latest", "--json")
    assert json.loads(shown.stdout)["id"] == own
    assert own in shown.stderr
    piped = cyclescout("export", "latest", "--format", "json", "--output", "/dev/stdout")
    assert json.loads(piped.stdout)["id"] == own
    assert "the database itself" in cyclescout("export", own, "--format=md", "--output=results.sqlite", status=2).stderr


def test_latest_is_of_the_same_shell_or_else_the_same_folder_and_never_of_another_user(tmp_path, monkeypatch):
    def be(*processes, folder="a", user=1000):
        (tmp_path / folder).mkdir(exist_ok=True)
        monkeypatch.chdir(tmp_path / folder)
        monkeypatch.setattr(latest, "_lineage", lambda: processes)
        monkeypatch.setattr(os, "getuid", lambda: user)

    def store(job_id):
        add_job(session, job_id)
        latest.claim_job(session, job_id=job_id)

    with Database().transaction(writing=True) as session:
        be("command 1", "shell 1")
        store("typed")
        be("command 2", "script", "shell 1", folder="b")
        store("scripted")
        be("command 3", "shell 2", folder="c")
        store("elsewhere")
        for expected, processes, folder in (
            ("scripted", ("command 4", "shell 1"), "a"),
            ("typed", ("command 5", "shell 3"), "a"),
            ("elsewhere", ("command 6", "shell 3"), "d"),
        ):
            be(*processes, folder=folder)
            assert latest.latest_id(session) == expected
        be("command 7", "shell 4", user=1001)
        with pytest.raises(NotFoundError, match="stored no result"):
            latest.latest_id(session)
        add_job(session, "from the dashboard")
        assert latest.latest_id(session) == "from the dashboard"


def test_two_commands_of_one_shell_share_its_mark_and_another_terminal_has_none_of_theirs():
    def lineage(**options):
        script = "from cyclescout.app.storage.latest import _lineage; print(*_lineage(), sep=';')"
        return set(subprocess.check_output([sys.executable, "-c", script], text=True, **options).strip().split(";"))

    own = set(latest._lineage())
    assert own
    assert own < lineage()
    assert own.isdisjoint(lineage(start_new_session=True))


def test_a_ranking_that_cannot_be_stored_is_printed(cyclescout):
    with Database().transaction(writing=True) as session:
        refusal = "SELECT RAISE(FAIL, 'database or disk is full')"
        for table in ("calibrations", "jobs"):
            session.execute(text(f"CREATE TRIGGER full_{table} BEFORE INSERT ON {table} BEGIN {refusal}; END"))
    printed = cyclescout(*EXPLORE, "--json", status=1)
    result = json.loads(printed.stdout)
    assert (result["id"], len(result["stages"][0]["ranking"])) == ("", 6)
    assert "not stored" in printed.stderr
    assert "disk is full" in printed.stderr
    plain = cyclescout(*EXPLORE, status=1).stdout
    assert result["stages"][0]["winner"]["config"] in plain
    assert "Stored as" not in plain


@pytest.mark.parametrize("is_upgraded", [False, True])
def test_a_read_only_home_is_listed_and_shown(command, tmp_path, monkeypatch, is_upgraded):
    home = tmp_path / "old #home"
    home.mkdir()
    shutil.copy(RELEASED, home / "cyclescout.sqlite")
    monkeypatch.setenv("CYCLESCOUT_HOME", str(home))
    monkeypatch.delenv("CYCLESCOUT_DATABASE_URL")
    if is_upgraded:
        Database().engine.dispose()
    before = {path: path.read_bytes() for path in home.iterdir()}
    for path in (*before, home):
        path.chmod(0o555)
    as_a_user = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] if os.geteuid() == 0 else []

    def run(*words):
        return subprocess.run([*as_a_user, command, *map(str, words)], cwd=tmp_path, capture_output=True, text=True)

    job = next(job for job in json.loads(run("list", "--json").stdout) if job.get("adaptive_cycles"))
    assert json.loads(run("show", job["id"], "--json").stdout)["totals"]["adaptive"] == job["adaptive_cycles"]
    if is_upgraded:
        assert "not writable" in run(*EXPLORE).stderr
    assert {path: path.read_bytes() for path in home.iterdir()} == before
    home.chmod(0o755)


def test_the_cache_is_counted_and_pruned(cyclescout, tmp_path, monkeypatch):
    monkeypatch.setenv("CYCLESCOUT_HOME", str(tmp_path / "home"))
    old, new = (cached_path("traces", key, lambda: bytes(1000)) for key in ("old", "new"))
    os.utime(old, (0, 0))
    with Database().transaction(writing=True) as session:
        session.add(CacheRow(kind="traces", key="left", created_at=datetime.now(UTC), content=bytes(10**6)))
    usage = json.loads(cyclescout("cache", "info", "--json").stdout)
    assert usage["kinds"] == {"traces": {"count": 2, "size_bytes": old.stat().st_size + new.stat().st_size}}
    assert (usage["cap_bytes"], usage["database"]) == (2 << 30, {"count": 1, "size_bytes": 10**6})
    assert "in the database" in cyclescout("cache", "info").stdout

    assert "Removed 2 entries" in cyclescout("cache", "prune").stdout
    assert (old.exists(), new.exists()) == (False, True)
    assert (tmp_path / "results.sqlite").stat().st_size < 10**6
    cyclescout("cache", "prune", "--all")
    assert not new.exists()
