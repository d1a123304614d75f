import os
import signal
from contextlib import closing
from functools import partial

import pytest
from sqlalchemy import func, select

from cyclescout.app.settings import Settings
from cyclescout.app.storage.tables import ExplorationRow
from cyclescout.app.workers.worker import Worker
from scripts.processes import wait_until
from tests.support.service import ENDLESS, QUICK, SMALL, has_ended, job_processes, serving, slow


@pytest.fixture
def settings(tmp_path):
    return partial(Settings, f"sqlite:///{tmp_path / 'results.sqlite'}")


def busy_child(others):
    (child,) = job_processes(os.getpid()) - others
    return child


def test_a_crash_in_native_code_fails_that_member_alone(settings):
    others = job_processes(os.getpid())
    with serving(settings()) as client:
        batch = {"workloads": [ENDLESS["workload"], SMALL], "targets": ["handset"], "options": {"verify": 1}}
        path = client.submit(batch, "/batches")
        client.simulating(f"/explorations/{client.read(path)['members'][0]['id']}")
        os.kill(busy_child(others), signal.SIGSEGV)
        crashed, survivor = client.finished(path)["members"]
    assert (crashed["status"], crashed["attempts"], survivor["status"]) == ("failed", 1, "succeeded")
    assert "Native code crashed with SIGSEGV" in crashed["error"]


def test_a_job_whose_process_is_killed_is_tried_again(settings):
    others = job_processes(os.getpid())
    with serving(settings()) as client:
        path = client.submit(slow())
        client.simulating(path)
        os.kill(busy_child(others), signal.SIGKILL)
        assert client.finished(path)["attempts"] == 2


def test_a_job_past_the_time_limit_is_stopped(settings):
    others = job_processes(os.getpid())
    with serving(settings(max_job_s=2)) as client:
        wait_until(lambda: job_processes(os.getpid()) - others, "the child")
        child = busy_child(others)
        assert "time limit of 2 s" in client.finished(client.submit(ENDLESS), "failed")["error"]
        assert has_ended(child)


def test_a_result_that_cannot_be_stored_whole_leaves_no_part_behind(idle, monkeypatch):
    def fail(graphs):
        raise ValueError("a detail for the log")

    # Only the worker's own process packs call graphs, and it does so after writing the first row.
    monkeypatch.setattr("cyclescout.macromodels.call_graphs.CallGraphs.to_bytes", fail)
    path = idle.submit(QUICK)
    with closing(Worker(idle.service)) as worker:
        assert worker.run_next_job()
        assert not worker.run_next_job()
    assert idle.finished(path, "failed")["error"].startswith("Unexpected error (ValueError).")
    with idle.service.reading() as session:
        assert session.scalar(select(func.count(ExplorationRow.id))) == 0
