import json
import re
import signal
from pathlib import Path

import pytest
import tomli_w

from cyclescout.app.service.context import Service
from cyclescout.app.service.matrix import expand
from cyclescout.app.service.parsing import read_batch_file
from cyclescout.app.service.queueing import queue_job
from cyclescout.app.service.requests import ExplorationRequest
from cyclescout.app.service.submission import plan_exploration
from cyclescout.app.settings import Settings
from cyclescout.common.errors import InputError
from scripts.processes import Process
from tests.support.service import ENDLESS, QUICK, SMALL, Client, has_ended, job_processes

EXAMPLE = Path(__file__).parents[3] / "examples" / "batch.toml"


def test_serve_shows_what_may_be_shipped_once_and_shuts_down_gracefully(tmp_path):
    log = tmp_path / "serve.log"
    server = Process(["cyclescout", "serve", "--example", "--port", "0"], log, lambda: "Ctrl-C" in log.read_text())

    def start():
        server.start()
        server.wait_until_ready()
        assert "cyclescout explore ssl-handset" in log.read_text()
        return Client(re.search(r"Dashboard: (\S+)", log.read_text())[1])

    try:
        with start() as client:
            shown = [client.read(f"/explorations/{job['id']}") for job in client.read("/explorations")["items"]]
            standings = {job["workload"]: job["verdict"]["standing"] for job in shown}
            assert standings == {"tls13": "deployable"}
            assert all(job["verdict"]["headline"] in " ".join(log.read_text().split()) for job in shown)
            path = client.submit(ENDLESS)
            client.simulating(path)
            events, (child,) = client.events(path), job_processes(server.pid)
            next(events)
            assert server.stop(signal.SIGINT) == 0
            assert "end" not in [name for name, _ in events]
        assert has_ended(child)
        assert "Traceback" not in log.read_text()
        with start() as client:
            assert client.read("/explorations", status="succeeded")["total"] == 1
            assert client.wait_for(path, lambda job: job["status"] == "running")["attempts"] == 1
    finally:
        server.stop()


def test_batch_runs_files_beside_its_own_and_prints_its_verdict_and_one_table(cyclescout, tmp_path):
    (tmp_path / "plans").mkdir()
    (tmp_path / "plans/small.toml").write_text(tomli_w.dumps(SMALL))
    (tmp_path / "plans/slower.toml").write_text('extends = "handset"\nclock_hz = 1_000_000')
    batch = {"workloads": ["small.toml"], "targets": ["handset", "slower.toml"]}
    (tmp_path / "plans/[bold].json").write_text(json.dumps(batch), encoding="utf-16")
    printed = cyclescout("batch", "plans/[bold].json").stdout
    assert printed.startswith("The best is at target handset: small on handset takes ")
    assert "The winners of 2 of 2 explorations must not be shipped." in " ".join(printed.split())
    assert "\n[bold]. All members have workload small" in printed
    for stored in json.loads(cyclescout("list", "--json").stdout):
        assert re.search(rf"{stored['id']} +{stored['target']} +{stored['adaptive_cycles']:,}", printed)


def test_a_batchs_first_member_becomes_the_users_latest(cyclescout, tmp_path):
    (tmp_path / "batch.json").write_text(json.dumps({"workloads": [SMALL], "targets": ["handset"]}))
    batch = json.loads(cyclescout("batch", "batch.json", "--json").stdout)
    assert (batch["name"], batch["verdict"]["standing"]) == ("small on handset", "not-deployable")
    queue_job(Service(), plan_exploration, ExplorationRequest(**QUICK))
    assert json.loads(cyclescout("show", "latest", "--json").stdout)["id"] == batch["members"][0]["id"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_example_batch_reads_the_same_as_windows_saves_it(tmp_path, encoding):
    saved = tmp_path / EXAMPLE.name
    saved.write_text(EXAMPLE.read_text(), encoding=encoding, newline="\r\n")
    assert read_batch_file(saved) == read_batch_file(EXAMPLE)
    with Service().reading() as session:
        assert [member.error for member in expand(session, request=read_batch_file(saved))] == [None] * 4


def test_a_worker_without_a_broker_says_what_it_needs(cyclescout):
    assert "CYCLESCOUT_BROKER_URL" in cyclescout("worker", status=2).stderr


@pytest.mark.parametrize(("name", "value"), [("LEASE_S", "soon"), ("MAX_JOB_S", "0"), ("BROKER_URL", "redis://x")])
def test_a_bad_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(f"CYCLESCOUT_{name}", value)
    with pytest.raises(InputError, match=f"CYCLESCOUT_{name}"):
        Service(Settings.from_environment())
