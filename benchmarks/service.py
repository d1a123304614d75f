"""The service on PostgreSQL and Redis: kills, latency, large batches, waiting exports, and a second worker's gain.

BENCHMARK_SCALE=0.1 runs it small, which shows that it works but not the figures.
"""

import json
import os
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import quantiles
from tempfile import TemporaryDirectory
from time import perf_counter, sleep
from typing import Any

from sqlalchemy import ARRAY, String, func, insert, literal, select, text

from benchmarks.figures import Figure
from cyclescout.app.limits import MAX_WAITING_EXPORTS
from cyclescout.app.settings import Settings
from cyclescout.app.storage.database import Database
from cyclescout.app.storage.explorations import StoredExploration
from cyclescout.app.storage.jobs import new_id
from cyclescout.app.storage.specs import ExplorationSpec
from cyclescout.app.storage.tables import Base
from cyclescout.app.workers.work import perform
from cyclescout.common.cache import home_folder
from cyclescout.common.progress import silent
from cyclescout.explorer import Options, explore, load_target, load_workload
from cyclescout.explorer.workloads import builtin_workloads
from scripts.processes import wait_until
from scripts.stack import Stack

SCALE = float(os.environ.get("BENCHMARK_SCALE", "1"))
PAPER = {"workload": "ssl-handset", "target": "handset"}
NARROWED = {"verify": 1, "axes": {"algorithm": [2, 4], "block_bits": [512], "cache": ["none"]}}
WORKERS = ("worker-1", "worker-2")
CLIENTS = 8
WITH_RANKINGS = 1000


def measure() -> Iterator[Figure]:
    for part in (under_kills, latency, large_batches, waiting_exports, second_worker):
        with _running_stack() as bench:
            yield from part(bench)


class Bench:
    def __init__(self, stack: Stack) -> None:
        self.stack = stack
        self.database = Database(Settings(stack.settings("api")["CYCLESCOUT_DATABASE_URL"]))
        workload, target = load_workload("ssl-handset"), load_target("handset")
        self.spec = ExplorationSpec(workload=workload, target=target, options=Options())
        # This leaves its calibrations in the database.
        perform("", self.spec, self.database, silent)
        self.paper = explore(workload, target)
        for name in WORKERS:
            (cache := stack.folder / f"{name}-home/cache").mkdir(parents=True)
            (cache / "builds").symlink_to(home_folder() / "cache/builds")

    def connect(self) -> HTTPConnection:
        # The plainest client there is, since it shares the cores with the server.
        return HTTPConnection("127.0.0.1", self.stack.ports["api"])

    def send(self, path: str, body: Any = None, connection: HTTPConnection | None = None, key: str = "") -> Any:
        connection = connection or self.connect()
        headers = {"Authorization": f"Bearer {self.stack.token}", "Content-Type": "application/json"}
        if key:
            headers["Idempotency-Key"] = key
        connection.request("POST" if body else "GET", f"/api/v1{path}", body and json.dumps(body), headers)
        response = connection.getresponse()
        content = response.read()
        assert response.status in (200, 202), content
        return json.loads(content)

    def count(self, rows: str) -> int:
        with self.database.transaction() as session:
            return session.execute(text(f"SELECT count(*) FROM {rows}")).scalar_one()

    def store(self) -> str:
        with self.database.transaction(writing=True) as session:
            return StoredExploration.add(session, spec=self.spec, result=self.paper).id

    def copy(self, job_id: str, count: int, *, with_rankings: bool) -> list[str]:
        """Inside PostgreSQL, since packing each would take minutes. It then catches up, as it would have by itself."""
        ids = [new_id() for _ in range(count)]
        keys = {"jobs": "id", "explorations": "id"} | ({"stages": "exploration_id"} if with_rankings else {})
        with self.database.transaction(writing=True) as session:
            for name, key in keys.items():
                table = Base.metadata.tables[name]
                own = {key: func.unnest(literal(ids, ARRAY(String))), "created_at": func.clock_timestamp()}
                copies = select(*(own.get(column.name, column) for column in table.c)).where(table.c[key] == job_id)
                session.execute(insert(table).from_select(table.c.keys(), copies))
        with self.database.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.exec_driver_sql("VACUUM ANALYZE jobs, explorations")
        return ids

    def api_cpu_s(self) -> float:
        """Unlike the time that passes, this hardly depends on what else the computer does."""
        fields = Path(f"/proc/{self.stack.processes['api'].pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def drain(self) -> None:
        wait_until(lambda: not self.count("jobs WHERE finished_at IS NULL"), "the queue to empty", 1800)


def under_kills(bench: Bench) -> Iterator[Figure]:
    kill_count, random, stack = round(20 * SCALE), Random(1), bench.stack
    job_count, ids = 10 * kill_count, []
    stack.start("api", *WORKERS)
    victims = [*WORKERS * 7, "api", "api", "redis", "redis", "postgres", "postgres"]
    random.shuffle(victims)
    for victim in victims[:kill_count]:
        # Jobs come in instalments, so that every kill meets work in progress however fast the computer is.
        ids += [bench.send("/explorations", PAPER | NARROWED | {"seed": len(ids) + n})["id"] for n in range(10)]
        wait_until(lambda: bench.count("jobs WHERE status = 'queued'") < 9, "the workers to take some")
        sleep(random.uniform(0, 0.3))
        # For PostgreSQL this is the signal that crashes all its processes together.
        stack.processes[victim].stop(signal.SIGQUIT if victim == "postgres" else signal.SIGKILL)
        stack.start(victim)
    bench.drain()

    jobs = [bench.send(f"/explorations/{job_id}") for job_id in ids]
    whole = [job for seed, job in enumerate(jobs) if job["status"] == "succeeded" and job["seed"] == seed]
    stage_count = len(bench.paper.stages)
    surplus = max(bench.count("explorations") - len(whole), bench.count("stages") - stage_count * len(whole))
    yield Figure(f"jobs lost, of {job_count} under {kill_count} kills", job_count - len(whole), at_most=0)
    yield Figure("results doubled", surplus, at_most=0)
    yield Figure("jobs that the kills made start again", sum(job["attempts"] > 1 for job in jobs), at_least=1)


def latency(bench: Bench) -> Iterator[Figure]:
    """Each stored exploration is the paper's, and the first 1,000 have its 1,350 rows, which a list never reads.

    No worker runs, as on a machine of the API's own.
    """
    bench.stack.start("api")
    ids = [bench.store()]
    stages = [stage.name for stage in bench.paper.stages]
    requests: dict[str, Callable[[Random], tuple[str, Any]]] = {
        "a list": lambda random: (f"/explorations?offset={random.randrange(len(ids) // 2)}", None),
        "a ranking page": lambda random: (
            f"/explorations/{random.choice(ids[:WITH_RANKINGS])}/ranking?stage={random.choice(stages)}&offset={random.randrange(400)}",
            None,
        ),
        "a submission": lambda random: ("/explorations", PAPER | {"seed": random.randrange(10**6)}),
    }
    found: dict[str, list[tuple[float, float]]] = {name: [] for name in requests}
    few, many = round(100 * SCALE), round(10_000 * SCALE)
    for stored in (few, many):
        with bench.database.transaction(writing=True) as session:
            session.execute(text("DELETE FROM jobs WHERE status = 'queued'"))
        ids += bench.copy(ids[0], min(stored, WITH_RANKINGS) - len(ids), with_rankings=True)
        ids += bench.copy(ids[0], stored - len(ids), with_rankings=False)
        assert bench.send("/explorations?limit=1")["total"] == stored
        for name, request in requests.items():
            found[name].append(_p95_and_cpu_ms(bench, request))
    for name, ((with_few, _), (with_many, cpu_ms)) in found.items():
        yield Figure(f"p95 of {name}, {CLIENTS} clients, {many:,} stored", with_many, "ms", at_most=100)
        yield Figure(f"the same, over its p95 with {few} stored", with_many / with_few, "×", at_most=2)
        yield Figure("the server's processor time for one", cpu_ms, "ms")


def large_batches(bench: Bench) -> Iterator[Figure]:
    """Each is the first request of a fresh server, which has listed no space yet."""
    rsa = ["rsa", "tls12-rsa", "tls13-rsa", "secure-boot", "ssl-handset"]
    cores = ["cortex-m4", "cortex-m3", "cortex-m0plus", "ibex", "picorv32"]
    every = [workload.name for workload in builtin_workloads()][:10]
    sweep = {"field": "timing.mul.cycles", "values": "1..250"}
    matrices = {
        "5 workloads, 5 targets, 40 key sizes": {"workloads": rsa, "targets": cores, "bits": [*range(1024, 3584, 64)]},
        "10 workloads, 5 targets, 20 seeds": {"workloads": every, "targets": cores, "seeds": [*range(20)]},
        "4 targets, 250 steps of a sweep": {"workloads": ["rsa"], "targets": cores[:4], "sweeps": [sweep]},
    }
    for name, matrix in matrices.items():
        bench.stack.start("api")
        bench.send("/batches")
        start, cpu_s = perf_counter(), bench.api_cpu_s()
        assert bench.send("/batches", matrix, key=name)["member_count"] == 1000
        yield Figure(f"a batch of 1,000 is accepted: {name}", perf_counter() - start, "s", at_most=2)
        yield Figure("the server's processor time for it", bench.api_cpu_s() - cpu_s, "s", at_most=2)
        bench.stack.processes["api"].stop()


def waiting_exports(bench: Bench) -> Iterator[Figure]:
    bench.stack.start("api", WORKERS[0])
    ids = [bench.store()]
    ids += bench.copy(ids[0], MAX_WAITING_EXPORTS - 1, with_rankings=True)

    def seconds_for(path: str) -> float:
        connection, start = bench.connect(), perf_counter()
        connection.request("GET", path, headers={"Authorization": f"Bearer {bench.stack.token}"})
        assert connection.getresponse().status == 200
        return perf_counter() - start

    reports = cycle(f"/api/v1/explorations/{job_id}/report?format=c&allow_undeployable=true" for job_id in ids)
    seconds_for("/api/v1/batches")
    times, cpu_s = [], bench.api_cpu_s()
    with ThreadPoolExecutor(50) as pool:
        waiting = [pool.submit(seconds_for, report) for report in islice(reports, 50)]
        while not all(export.done() for export in waiting):
            times.append(seconds_for("/healthz"))
            sleep(0.05)
    last_s = max(export.result() for export in waiting)
    yield Figure(f"the last of 50 requests for {len(ids)} different C exports is answered", last_s, "s")
    yield Figure("the slowest /healthz meanwhile", 1000 * max(times), "ms", at_most=1000)
    yield Figure("the share of a core that the server took", 100 * (bench.api_cpu_s() - cpu_s) / last_s, "%")


def second_worker(bench: Bench) -> Iterator[Figure]:
    """Every member has a seed of its own, so none finds its traces in a cache."""
    cores, member_count, seconds = sorted(os.sched_getaffinity(0)), max(2, round(40 * SCALE)), []
    bench.stack.start("api")

    def run_batch(first_seed: int, count: int) -> float:
        seeds, start = list(range(first_seed, first_seed + count)), perf_counter()
        batch = bench.send("/batches", {"workloads": ["ssl-handset"], "targets": ["handset"], "seeds": seeds})
        bench.drain()
        assert bench.send(f"/batches/{batch['id']}")["counts"]["succeeded"] == count
        return perf_counter() - start

    for number, (name, core) in enumerate(zip(WORKERS, cores[:2], strict=True), 1):
        os.sched_setaffinity(0, {core})
        bench.stack.start(name)
        os.sched_setaffinity(0, cores)
        run_batch(1000 * number, number)
        seconds.append(run_batch(1000 * number + 100, member_count))
    yield Figure(f"a batch of {member_count} on one one-core worker", seconds[0], "s")
    yield Figure("two such workers against one", seconds[0] / seconds[1], "×", at_least=1.7)


def _p95_and_cpu_ms(bench: Bench, request: Callable[[Random], tuple[str, Any]]) -> tuple[float, float]:
    request_count = 5 + max(5, round(60 * SCALE))

    def client(number: int) -> list[float]:
        random, connection, times = Random(number), bench.connect(), []
        for _ in range(request_count):
            path, body = request(random)
            start = perf_counter()
            bench.send(path, body, connection)
            times.append(1000 * (perf_counter() - start))
        # The first few open the server's connections to the database.
        return times[5:]

    cpu_s = bench.api_cpu_s()
    with ThreadPoolExecutor(CLIENTS) as pool:
        all_ms = [ms for times in pool.map(client, range(CLIENTS)) for ms in times]
    return quantiles(all_ms, n=20)[-1], 1000 * (bench.api_cpu_s() - cpu_s) / (CLIENTS * request_count)


@contextmanager
def _running_stack() -> Iterator[Bench]:
    with TemporaryDirectory() as folder:
        stack = Stack(Path(folder), variables={"CYCLESCOUT_LEASE_S": "5"})
        try:
            stack.start("postgres", "redis")
            yield Bench(stack)
        finally:
            stack.stop()
