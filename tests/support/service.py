"""A real server in a thread, a client for it, and requests of known length."""

import json
import os
from contextlib import contextmanager
from pathlib import Path
from threading import Thread
from time import monotonic, time_ns

import httpx

from cyclescout.app.api.server import Server, address_of, listen
from cyclescout.app.service.context import Service
from scripts.processes import wait_until

STAGE = {"name": "verify", "space": "rsa-blocks", "operation": "public", "public_exponent": 3, "data_bits": 256}
AXES = {"algorithm": [2, 4], "block_bits": [256], "radix": [32], "cache": ["none"]}
SMALL = {"name": "small", "axes": AXES, "stages": [STAGE]}
"""Six configurations."""
QUICK = {"workload": SMALL, "target": "handset", "verify": 1}


def signing(data_bits):
    """A request that spends its time in native calls to the simulator: on a fast computer, a second for 6,000 bits."""
    stage = STAGE | {"operation": "private", "data_bits": data_bits}
    return QUICK | {"workload": {"name": "signing", "axes": AXES | {"crt": ["none"]}, "stages": [stage]}}


def slow():
    """Lasts many of the worker's heartbeats, which show its progress, so that a test can act while it runs.

    Simulations are cached, even from one run of the suite to the next, so each needs a seed of its own.
    """
    return signing(16384) | {"seed": time_ns() // 1000}


ENDLESS = signing(65536)


class Client(httpx.Client):
    """Paths are under /api/v1, unless `root` makes them absolute."""

    def __init__(self, address, token=None, **options):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        super().__init__(base_url=f"{address}/api/v1", headers=headers, timeout=120, trust_env=False, **options)
        self.address = address

    def root(self, path):
        return f"{self.address}{path}"

    def read(self, path, **parameters):
        response = self.get(path, params=parameters or None)
        assert response.status_code == 200, response.text
        return response.json()

    def submit(self, body, path="/explorations"):
        """Returns where the job can be read."""
        response = self.post(path, json=body)
        assert response.status_code == 202, response.text
        return response.headers["location"].removeprefix("/api/v1")

    def wait_for(self, path, condition):
        def reached():
            response = self.get(path)
            return response.status_code == 200 and condition(response.json()) and response.json()

        return wait_until(reached, path)

    def finished(self, path, status="succeeded"):
        found = self.wait_for(path, lambda job: job["status"] not in ("queued", "running"))
        assert found["status"] == status, found.get("error")
        return found

    def simulating(self, path):
        found = self.wait_for(path, lambda job: job["finished_at"] or (job["progress"] or {}).get("phase") == "verify")
        assert found["status"] == "running", found["error"]

    def events(self, path):
        # The server's pings keep the connection's own time-out from ever coming.
        deadline = monotonic() + self.timeout.read
        with self.stream("GET", f"{path}/events") as response:
            assert response.headers["content-type"].startswith("text/event-stream")
            for line in response.iter_lines():
                assert monotonic() < deadline, f"The events of {path} did not end."
                field, _, value = line.partition(": ")
                if field == "event":
                    name = value
                elif field == "data":
                    yield name, json.loads(value)


@contextmanager
def serving(settings, workers=1):
    """Yields a client, whose `service` is the server's."""
    service = Service(settings)
    server = Server(service, workers)
    with listen(settings, "127.0.0.1", 0) as listener, Client(address_of(listener)) as client:
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        client.service = service
        try:
            yield client
        finally:
            service.stop()
            server.should_exit = True
            thread.join()
            service.database.engine.dispose()


def problem(response, status):
    """Checks the form of an error, and returns its detail."""
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/problem+json"
    assert response.json()["status"] == status
    assert response.json()["title"]
    return response.json()["detail"]


def share_builds(home):
    """Gives another home the suite's compiled code, and nothing else of its cache."""
    (home / "cache").mkdir(parents=True)
    (home / "cache/builds").symlink_to(Path(os.environ["CYCLESCOUT_HOME"], "cache/builds"))


def job_processes(pid):
    """The children in which a worker's jobs compute."""
    children = (child for each in Path(f"/proc/{pid}/task").glob("*/children") for child in _read(each).split())
    return {int(child) for child in children if "serve_jobs" in _read(Path(f"/proc/{child}/cmdline"))}


def has_ended(pid):
    return _read(Path(f"/proc/{pid}/stat")).rpartition(") ")[2][:1] in ("", "Z")


def _read(path):
    try:
        return path.read_text()
    except OSError:
        return ""
