"""A question that was asked before is answered from the cache, and reading a result loads no engine."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest
import tomli_w

from cyclescout.app.cli import exploring
from cyclescout.app.storage.database import Database
from cyclescout.app.storage.explorations import load_exploration
from cyclescout.app.storage.specs import load_spec
from cyclescout.common.cache import folder_digest
from cyclescout.explorer import Options, with_fields
from cyclescout.explorer.platforms.host import HOST
from cyclescout.native.toolchain.own_flags import using_flags
from tests.support.service import SMALL

EXPLORE = ("explore", "small.toml", "--target", "handset", "--verify", "1")
_LISTING_MODULES = """
import atexit, sys
from cyclescout.app.cli.main import main
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
main()
"""


@pytest.fixture
def workload_file(tmp_path):
    (tmp_path / "small.toml").write_text(tomli_w.dumps(SMALL))
    return tmp_path / "small.toml"


def explore(database, workload_file, target, name=None):
    with exploring.explored(
        database, str(workload_file), target, Options(verify=1), name, needs_rankings=True
    ) as stored:
        return stored


def was_computed(stored):
    return stored.result.timing.price_s > 0


def test_a_repeat_is_a_whole_result_of_its_own(workload_file, handset):
    database = Database()
    first, again = (explore(database, workload_file, handset, name) for name in ("first", "again"))
    assert (was_computed(first), was_computed(again), again.name) == (True, False, "again")
    with database.transaction() as session:
        assert load_spec(session, job_id=again.id) == load_spec(session, job_id=first.id)
        stored = load_exploration(session, exploration_id=again.id, call_graphs=True)
    assert stored.as_json() == again.as_json()
    assert replace(stored.result, timing=first.result.timing) == first.result


def test_an_edited_workload_or_another_database_is_explored_anew(workload_file, handset, tmp_path, monkeypatch):
    explore(Database(), workload_file, handset)
    workload_file.write_text(tomli_w.dumps(SMALL | {"axes": SMALL["axes"] | {"algorithm": [4]}}))
    assert {
        row.parameters["algorithm"] for row in explore(Database(), workload_file, handset).result.stages[0].ranking
    } == {4}
    monkeypatch.setenv("CYCLESCOUT_DATABASE_URL", f"sqlite:///{tmp_path / 'other.sqlite'}")
    assert was_computed(explore(Database(), workload_file, handset))


def test_the_key_covers_the_target_the_options_the_flags_and_the_package(handset, monkeypatch, tmp_path):
    def key(target=handset, **options):
        return exploring._cache_key(SMALL, target, Options(**options))

    keys = [key(), key(with_fields(handset, {"clock_hz": 1000})), key(seed=2), key(max_ram_bytes=4096)]
    with using_flags(("-fno-inline",)):
        keys.append(key())
    monkeypatch.setattr(exploring.cyclescout, "__file__", str(tmp_path / "__init__.py"))
    for text in ("one", "two"):
        (tmp_path / "kernel.inc").write_text(text)
        keys.append(key())
    assert len(set(keys)) == len(keys)
    assert key(HOST) is key(libraries=["bearssl"]) is None


def test_bytecode_is_no_part_of_a_folders_digest(tmp_path):
    before = folder_digest(tmp_path)
    (tmp_path / "module.cpython-311.pyc").write_bytes(b"compiled")
    assert folder_digest(tmp_path) == before


def test_a_repeat_and_show_load_nothing_that_only_computing_needs(cyclescout, workload_file):
    def run(*arguments):
        command = [sys.executable, "-c", _LISTING_MODULES, *arguments]
        done = subprocess.run(command, cwd=workload_file.parent, capture_output=True, text=True, check=True)
        return done.stdout, set(done.stderr.split())

    headline = json.loads(cyclescout(*EXPLORE, "--json").stdout)["verdict"]["headline"]
    unneeded = {"alembic", "elftools", "fastapi", "jinja2", "numpy", "cyclescout.explorer.pipeline"}
    for arguments, also in ((EXPLORE, set()), (("show", "latest"), {"capstone", "unicorn"})):
        printed, modules = run(*arguments)
        assert headline in " ".join(printed.split())
        assert "sqlalchemy" in modules
        assert modules & (unneeded | also) == set()
    assert run("list")[1] & unneeded == set()
