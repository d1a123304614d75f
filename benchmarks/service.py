"""The service on PostgreSQL and Redis: jobs under kills, latency as results pile up, and a second worker's gain.

BENCHMARK_SCALE=0.1 runs it small, which shows that it works but not the figures.
"""

import json
import os
import shutil
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from statistics import quantiles
from tempfile import TemporaryDirectory
from time import perf_counter, sleep
from typing import Any

from sqlalchemy import text

from benchmarks.figures import Figure
from cyclescout.app.settings import Settings
from cyclescout.app.storage.database import Database
from cyclescout.app.storage.explorations import save_exploration
from cyclescout.app.storage.specs import ExplorationSpec
from cyclescout.app.workers.work import run_exploration
from cyclescout.common.cache import home_folder
from cyclescout.common.progress import silent
from cyclescout.explorer import Exploration, Options, load_target, load_workload
from scripts.processes import wait_until
from scripts.stack import Stack

SCALE = float(os.environ.get("BENCHMARK_SCALE", "1"))
PAPER = {"workload": "ssl-handset", "target": "handset"}
NARROWED = {"verify": 1, "axes": {"algorithm": [2, 4], "block_bits": [512], "cache": ["none"]}}
WORKERS = ("worker-1", "worker-2")
CLIENTS = 8


def measure() -> Iterator[Figure]:
    for part in (under_kills, latency, second_worker):
        with _running_stack() as bench:
            yield from part(bench)


class Bench:
    def __init__(self, stack: Stack) -> None:
        self.stack = stack
        self.database = Database(Settings(stack.settings("api")["CYCLESCOUT_DATABASE_URL"]))
        spec = ExplorationSpec(workload=load_workload("ssl-handset"), target=load_target("handset"), options=Options())
        self.paper: Exploration = run_exploration(spec, self.database, silent)
        for name in WORKERS:
            shutil.copytree(home_folder() / "cache/builds", stack.folder / f"{name}-home/cache/builds")

    def connect(self) -> HTTPConnection:
        # The plainest client there is, since it shares the cores with the server.
        return HTTPConnection("127.0.0.1", self.stack.ports["api"])

    def send(self, path: str, body: Any = None, connection: HTTPConnection | None = None) -> Any:
        connection = connection or self.connect()
        headers = {"Authorization": f"Bearer {self.stack.token}", "Content-Type": "application/json"}
        connection.request("POST" if body else "GET", f"/api/v1{path}", body and json.dumps(body), headers)
        response = connection.getresponse()
        content = response.read()
        assert response.status in (200, 202), content
        return json.loads(content)

    def count(self, rows: str) -> int:
        with self.database.transaction() as session:
            return session.execute(text(f"SELECT count(*) FROM {rows}")).scalar_one()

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

    jobs = [bench.send(f"/explorations/{each}") for each in ids]
    whole = [job for seed, job in enumerate(jobs) if job["status"] == "succeeded" and job["seed"] == seed]
    stage_count = len(bench.paper.stages)
    surplus = max(bench.count("explorations") - len(whole), bench.count("stages") - stage_count * len(whole))
    yield Figure(f"jobs lost, of {job_count} under {kill_count} kills", job_count - len(whole), at_most=0)
    yield Figure("results doubled", surplus, at_most=0)
    yield Figure("jobs that the kills made start again", sum(job["attempts"] > 1 for job in jobs), at_least=1)


def latency(bench: Bench) -> Iterator[Figure]:
    """Each stored exploration is the paper's, with its 1,350 rows. No worker runs, as on a machine of the API's own."""
    bench.stack.start("api")
    ids: list[str] = []
    stages = [stage.name for stage in bench.paper.stages]
    requests: dict[str, Callable[[Random], tuple[str, Any]]] = {
        "a list": lambda random: (f"/explorations?offset={random.randrange(len(ids) // 2)}", None),
        "a ranking page": lambda random: (
            f"/explorations/{random.choice(ids)}/ranking?stage={random.choice(stages)}&offset={random.randrange(400)}",
            None,
        ),
        "a submission": lambda random: ("/explorations", PAPER | {"seed": random.randrange(10**6)}),
    }
    found: dict[str, list[float]] = {name: [] for name in requests}
    few, many = round(100 * SCALE), round(1000 * SCALE)
    for stored in (few, many):
        with bench.database.transaction(writing=True) as session:
            session.execute(text("DELETE FROM jobs WHERE status = 'queued'"))
            ids += [save_exploration(session, result=bench.paper).id for _ in range(stored - len(ids))]
        for name, request in requests.items():
            found[name].append(_p95_ms(bench, request))
    for name, (with_few, with_many) in found.items():
        yield Figure(f"p95 of {name}, {CLIENTS} clients, {many:,} stored", with_many, "ms", at_most=100)
        yield Figure(f"the same, over its p95 with {few} stored", with_many / with_few, "×", at_most=2)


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


def _p95_ms(bench: Bench, request: Callable[[Random], tuple[str, Any]]) -> float:
    def client(number: int) -> list[float]:
        random, connection, times = Random(number), bench.connect(), []
        for _ in range(5 + max(5, round(60 * SCALE))):
            path, body = request(random)
            start = perf_counter()
            bench.send(path, body, connection)
            times.append(1000 * (perf_counter() - start))
        # The first few open the server's connections to the database.
        return times[5:]

    with ThreadPoolExecutor(CLIENTS) as pool:
        return quantiles([each for times in pool.map(client, range(CLIENTS)) for each in times], n=20)[-1]


@contextmanager
def _running_stack() -> Iterator[Bench]:
    with TemporaryDirectory() as folder:
        stack = Stack(Path(folder), variables={"CYCLESCOUT_LEASE_S": "5"})
        try:
            stack.start("postgres", "redis")
            yield Bench(stack)
        finally:
            stack.stop()
