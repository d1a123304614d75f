"""No way of ending a command leaves its jobs queued or running for ever."""

import json
import os
import signal
from time import sleep

import pytest

from cyclescout.app.service.context import Service
from cyclescout.app.service.queueing import queue_batch
from cyclescout.app.service.requests import BatchRequest
from cyclescout.app.settings import Settings
from cyclescout.app.storage.abandoned import attend_batch, settle_abandoned
from cyclescout.app.storage.batches import list_batches
from cyclescout.app.storage.tables import BatchRow
from scripts.processes import Process, wait_until
from tests.support.service import ENDLESS, has_ended, job_processes, serving

BATCH = {"workloads": [ENDLESS["workload"]], "targets": ["handset"], "seeds": list(range(6))}


def counts(service):
    with service.reading() as session:
        batches = list_batches(session, limit=1).items
    return {status: count for batch in batches for status, count in batch.counts.items() if count}


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_batch_that_is_ended_has_its_members_cancelled(ending, tmp_path, cyclescout):
    (file := tmp_path / "long.json").write_text(json.dumps(BATCH))
    service = Service()
    command = Process(
        ["cyclescout", "batch", str(file)],
        tmp_path / "batch.log",
        lambda: "running" in counts(service),
        os.environ | {"CYCLESCOUT_LEASE_S": "1" if ending == signal.SIGKILL else "30"},
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    )
    command.start()
    try:
        command.wait_until_ready()
        children = job_processes(command.pid)
    finally:
        status = command.stop(ending)
    if ending == signal.SIGKILL:
        sleep(1)
        assert {job["status"] for job in json.loads(cyclescout("list", "--json").stdout)} == {"cancelled"}
    else:
        assert status == 1, command.log.read_text()
    assert counts(service) == {"cancelled": 6}
    wait_until(lambda: all(map(has_ended, children)), "its children's end")


def test_a_batch_is_left_alone_while_its_command_lives_or_once_a_server_has_taken_it_over():
    service = Service()
    batch_id = queue_batch(service, BatchRequest(**BATCH)).id

    def attend(lease_s):
        with service.writing() as session:
            attend_batch(session, batch_id=batch_id, lease_s=lease_s)

    def is_adopted():
        with service.reading() as session:
            return session.get(BatchRow, batch_id).lease_expires_at is None

    attend(600)
    settle_abandoned(service.database)
    attend(-1)
    with serving(Settings.from_environment(), workers=0):
        wait_until(is_adopted, "the sweep")
    settle_abandoned(service.database)
    assert counts(service) == {"queued": 6}
