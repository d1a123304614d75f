"""What `serve --example` adds: the paper's exploration, then the address."""

from cyclescout.app.cli.views.exploration import print_exploration
from cyclescout.app.service.context import Service
from cyclescout.app.service.requests import ExplorationRequest
from cyclescout.app.service.submission import plan_exploration, submit_exploration
from cyclescout.app.storage.explorations import load_exploration
from cyclescout.app.storage.jobs import load_job, load_spec
from cyclescout.app.storage.listings import list_explorations
from cyclescout.common.errors import CyclescoutError

_REQUEST = ExplorationRequest(workload="ssl-handset", target="handset")
_POLL_S = 0.2


def show_example(service: Service, address: str) -> None:
    try:
        job_id = _find_or_submit(service)
        while not _is_finished(service, job_id):
            if service.stopping.wait(_POLL_S):
                return
        with service.reading() as session:
            stored = load_exploration(session, exploration_id=job_id, call_graphs=False)
        print_exploration(stored.id, stored.result, stored.result.stages, top=3)
    except CyclescoutError as error:
        print(f"Error: {error}")
    print(f"\nDashboard: {address}\nAPI:       {address}/docs\nCtrl-C stops the service.", flush=True)


def _find_or_submit(service: Service) -> str:
    with service.writing() as session:
        spec = plan_exploration(session, request=_REQUEST)
        similar = list_explorations(session, limit=1000, workload=spec.workload.name, target=spec.target.name)
        for each in similar.items:
            if each.status not in ("failed", "cancelled") and load_spec(session, job_id=each.id) == spec:
                return each.id
        print("Running the paper's exploration. The first time, it compiles and calibrates too.", flush=True)
        return submit_exploration(session, settings=service.settings, request=_REQUEST).id


def _is_finished(service: Service, job_id: str) -> bool:
    with service.reading() as session:
        return load_job(session, job_id=job_id).is_finished
