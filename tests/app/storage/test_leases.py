from concurrent.futures import ThreadPoolExecutor

import pytest

from cyclescout.app.limits import MAX_ATTEMPTS
from cyclescout.app.settings import Settings
from cyclescout.app.storage import leases
from cyclescout.app.storage.batches import PlannedMember
from cyclescout.app.storage.database import Database
from cyclescout.app.storage.jobs import add_job, cancel_job, load_job
from cyclescout.app.storage.specs import ExplorationSpec
from tests.support.service import SMALL
from tests.support.site import add_batch

EXPIRED_S = -1


@pytest.fixture
def do(new_database_url):
    """Calls a storage function in a transaction of its own."""
    database = Database(Settings(new_database_url()))

    def call(function, **arguments):
        with database.transaction(writing=True) as session:
            return function(session, **arguments)

    yield call
    database.engine.dispose()


@pytest.fixture
def spec(handset):
    return ExplorationSpec(workload=SMALL, target=handset, options={})


def test_workers_that_race_never_claim_the_same_job(do, spec):
    ids = [do(add_job, spec=spec).id for _ in range(20)]
    with ThreadPoolExecutor(6) as pool:
        claimed = list(pool.map(lambda _: do(leases.claim_next, lease_s=60), range(30)))
    assert sorted(lease.job_id for lease in claimed if lease) == sorted(ids)


def test_single_jobs_go_before_a_batch_and_otherwise_the_oldest_first(do, spec):
    batch_id = do(add_batch, name="big", members=[PlannedMember({}, spec, None)])
    singles = [do(add_job, spec=spec).id for _ in range(2)]
    claimed = [do(leases.claim_next, lease_s=60).job_id for _ in range(3)]
    assert claimed[:2] == singles
    assert do(load_job, job_id=claimed[2]).batch_id == batch_id


def test_a_worker_that_lost_its_lease_can_change_nothing(do, spec):
    job_id = do(add_job, spec=spec).id
    stale = do(leases.claim_next, lease_s=EXPIRED_S)
    assert do(leases.reclaim_expired) == [job_id]
    fresh = do(leases.claim_next, lease_s=60)
    assert not do(leases.renew, lease=stale, lease_s=60, progress=None)
    assert not do(leases.finish, lease=stale, error="late")
    assert do(leases.finish, lease=fresh)
    assert not do(leases.finish, lease=fresh)
    job = do(load_job, job_id=job_id)
    assert (job.status, job.attempts, job.error) == ("succeeded", 2, None)


def test_a_heartbeat_keeps_the_lease_until_the_job_is_cancelled(do, spec):
    job_id = do(add_job, spec=spec).id
    lease = do(leases.claim_next, lease_s=EXPIRED_S)
    assert do(leases.renew, lease=lease, lease_s=60, progress=None)
    assert do(leases.reclaim_expired) == []
    do(cancel_job, job_id=job_id)
    assert not do(leases.finish, lease=lease)


def test_retries_are_bounded_but_a_shutdown_costs_none(do, spec):
    job_id = do(add_job, spec=spec).id
    do(leases.hand_back, lease=do(leases.claim_next, lease_s=60))
    for _ in range(MAX_ATTEMPTS):
        assert do(leases.claim_next, lease_s=EXPIRED_S)
        do(leases.reclaim_expired)
    job = do(load_job, job_id=job_id)
    assert (job.status, job.error) == ("failed", "Given up after 5 attempts. Its worker stopped answering.")
