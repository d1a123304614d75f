"""What `serve --example` adds: a first result, and then the address."""

from cyclescout.app.cli.views.exploration import print_exploration
from cyclescout.app.service.context import Service
from cyclescout.app.service.first_example import FIRST_EXAMPLE
from cyclescout.app.service.queueing import queue_job
from cyclescout.app.service.requests import ExplorationRequest
from cyclescout.app.service.submission import plan_exploration
from cyclescout.app.storage.explorations import load_summary
from cyclescout.app.storage.jobs import load_job
from cyclescout.app.storage.listings import list_explorations
from cyclescout.app.storage.specs import load_spec
from cyclescout.common.errors import CyclescoutError

_POLL_S = 0.2


def show_example(service: Service, address: str) -> None:
    try:
        job_id = _find_or_submit(service, FIRST_EXAMPLE)
        while not _is_finished(service, job_id):
            if service.stopping.wait(_POLL_S):
                return
        with service.reading() as session:
            stored = load_summary(session, exploration_id=job_id)
        print()
        print_exploration(stored.id, stored.result)
        print("\nFor the paper's exploration of RSA, run: cyclescout explore ssl-handset --target handset")
    except CyclescoutError as error:
        print(f"Error: {error}")
    print(f"\nDashboard: {address}\nAPI:       {address}/docs\nCtrl-C stops the service.", flush=True)


def _find_or_submit(service: Service, request: ExplorationRequest) -> str:
    with service.reading() as session:
        spec = plan_exploration(session, request=request)
        similar = list_explorations(session, limit=1000, workload=spec.workload.name, target=spec.target.name)
        for job in similar.items:
            if job.status not in ("failed", "cancelled") and load_spec(session, job_id=job.id) == spec:
                return job.id
    print(f"Exploring {spec.workload.name} on {spec.target.name}, which compiles and calibrates first.", flush=True)
    return queue_job(service, plan_exploration, request).id


def _is_finished(service: Service, job_id: str) -> bool:
    with service.reading() as session:
        return load_job(session, job_id=job_id).is_finished
