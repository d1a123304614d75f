"""C exports are jobs. `reports/test_firmware.py` checks what they make."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from io import BytesIO
from zipfile import ZipFile

import pytest
from sqlalchemy import func, select

from cyclescout.app.api import exports
from cyclescout.app.limits import MAX_WAITING_EXPORTS
from cyclescout.app.storage import leases
from cyclescout.app.storage.exports import ExportedFile, drop_old_exports, save_export
from cyclescout.app.storage.tables import JobRow
from scripts.processes import wait_until
from tests.support.service import QUICK, problem
from tests.support.site import store

MORE_THAN_THE_SERVER_HAS_THREADS = 50


@pytest.fixture
def report(idle, explored, monkeypatch):
    """The address of one. The test stands in for the worker."""
    monkeypatch.setattr("cyclescout.app.workers.background.has_queued_export", lambda session: False)
    return f"/explorations/{store(idle.service, *explored)}/report?format=c"


def export_count(server):
    with server.service.reading() as session:
        return session.scalar(select(func.count()).where(JobRow.kind == "export"))


def test_waiting_exports_hold_up_nothing_and_equal_ones_are_made_once(idle, report, monkeypatch):
    connections_in_use = []

    def queue(*arguments, queue=exports._queue):
        job_id = queue(*arguments)
        connections_in_use.append(idle.service.database.engine.pool.checkedout())
        return job_id

    monkeypatch.setattr(exports, "_queue", queue)
    with ThreadPoolExecutor(MORE_THAN_THE_SERVER_HAS_THREADS) as pool:
        waiting = [pool.submit(idle.get, report) for _ in range(MORE_THAN_THE_SERVER_HAS_THREADS)]
        wait_until(lambda: len(connections_in_use) == len(waiting), "the requests")
        assert idle.get(idle.root("/healthz")).status_code == 200
        other = idle.submit(QUICK)
        assert idle.read(report.replace("report?format=c", "simulations"))["total"] == 0
        with idle.service.writing() as session:
            assert other.endswith(leases.claim_next(session, lease_s=60).job_id)
            lease = leases.claim_next(session, lease_s=60, exports=True)
            leases.finish(session, lease=lease)
            save_export(session, job_id=lease.job_id, file=ExportedFile("made.zip", b"the zip"))
    assert {answer.result().content for answer in waiting} == {b"the zip"}
    assert export_count(idle) == 1
    assert max(connections_in_use) <= 4, "One other export's, and those of the threads in the background."

    monkeypatch.setattr("cyclescout.app.storage.exports._KEPT_FOR", timedelta(0))
    with idle.service.writing() as session:
        drop_old_exports(session)
    assert export_count(idle) == 0


def test_the_queue_is_bounded_and_deleting_the_exploration_ends_the_wait(idle, report):
    with ThreadPoolExecutor(MAX_WAITING_EXPORTS) as pool:
        waiting = [pool.submit(idle.get, f"{report}&config={number}") for number in range(MAX_WAITING_EXPORTS)]
        wait_until(lambda: export_count(idle) == len(waiting), "the requests")
        refusal = idle.get(report)
        idle.delete(report.partition("/report")[0])
    assert "16 C exports are waiting" in problem(refusal, 429)
    assert all("deleted" in problem(answer.result(), 404) for answer in waiting)


def test_an_export_that_no_worker_takes_is_given_up(idle, report, monkeypatch):
    monkeypatch.setattr(exports, "MAX_EXPORT_WAIT_S", 0)
    assert "No worker" in problem(idle.get(report), 503)


@pytest.mark.parametrize("backend", ["sqlite"])
def test_code_that_breaks_a_limit_needs_a_switch_of_its_own(api, cyclescout, tmp_path, monkeypatch):
    job_id = api.finished(api.submit(QUICK | {"max_ram_bytes": 100}))["id"]
    report = f"/explorations/{job_id}/report?format=c&allow_undeployable=true"
    assert problem(api.get(report), 422).endswith("give allow_over_limits=true.")
    archive = ZipFile(BytesIO(api.get(f"{report}&allow_over_limits=true").content))
    assert "limit of 100" in archive.read(f"small-handset-{job_id}/README.md").decode()

    monkeypatch.setenv("CYCLESCOUT_DATABASE_URL", api.service.settings.database_url)
    export = ("export", job_id, "--format", "c", "--output", "firmware")
    assert "give --allow-undeployable." in cyclescout(*export, "--allow-over-limits", status=2).stderr
    assert "give --allow-over-limits." in cyclescout(*export, "--allow-undeployable", status=2).stderr
    assert not (tmp_path / "firmware").exists()
    cyclescout(*export, "--allow-undeployable", "--allow-over-limits")
    assert json.loads((tmp_path / "firmware/manifest.json").read_text())["verdict"]["standing"] == "over-limits"
    assert "are for --format c" in cyclescout("export", job_id, "--allow-over-limits", status=2).stderr
