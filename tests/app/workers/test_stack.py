"""The services of docker-compose.yml, as plain processes, under one mishap after another."""

import json
import signal
import ssl
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg
import pytest
import tomli_w
import yaml
from playwright.sync_api import expect
from redis import Redis

from cyclescout.app.settings import Settings
from cyclescout.app.storage.database import Database
from cyclescout.app.storage.specs import ExplorationSpec
from cyclescout.app.workers.broker import QUEUE, TASK, Broker
from cyclescout.app.workers.work import perform
from cyclescout.common.progress import silent
from scripts.processes import located, wait_until
from scripts.stack import COMPOSE_FILE, Stack
from tests.support.packages import require
from tests.support.service import QUICK, SMALL, Client, has_ended, job_processes, problem, share_builds, slow
from tests.support.site import chromium, strict_page
from tests.support.tls_servers import nginx_before


@pytest.fixture(scope="module")
def stack(handset):
    require("postgresql")
    require("redis-server")
    with TemporaryDirectory() as folder:
        stack = Stack(Path(folder), variables={"CYCLESCOUT_LEASE_S": "4"})
        try:
            stack.start("postgres", "redis")
            stack.database_url, stack.broker_url = list(stack.settings("api").values())[:2]
            # The worker gets the compiled code, to save time. Calibrations it must find in the database.
            database = Database(Settings(stack.database_url))
            perform("", ExplorationSpec(workload=SMALL, target=handset, options={}), database, silent)
            database.engine.dispose()
            share_builds(stack.folder / "worker-home")
            stack.start("api", "worker")
            yield stack
        finally:
            stack.stop()


@pytest.fixture
def client(stack):
    stack.start(*(name for name, process in stack.processes.items() if not process.is_running))
    with Client(stack.address, stack.token) as client:
        yield client


def ends_with_one_result(stack, client, path):
    job = client.finished(path)
    with psycopg.connect(stack.database_url) as connection:
        counts = "SELECT (SELECT count(*) FROM explorations WHERE id = %(id)s), count(*) FROM stages"
        assert connection.execute(f"{counts} WHERE exploration_id = %(id)s", job).fetchone() == (1, 1)
    return job


def test_the_compose_file_is_valid_and_has_no_default_secret():
    subprocess.run(located(["check-jsonschema", "--builtin-schema", "vendor.compose-spec", COMPOSE_FILE]), check=True)
    services = yaml.safe_load(COMPOSE_FILE.read_text())["services"]
    assert services.keys() == {"api", "worker", "postgres", "redis"}
    secrets = services["postgres"]["environment"]["POSTGRES_PASSWORD"], services["redis"]["command"][-1]
    assert all(":?" in each for each in (*secrets, services["api"]["environment"]["CYCLESCOUT_API_TOKENS"]))
    assert "\nUSER 10001\n" in COMPOSE_FILE.with_name("Dockerfile").read_text()


def test_the_stack_is_healthy_and_its_worker_takes_calibrations_from_the_database(stack, client):
    assert all(stack.is_healthy(service) for service in stack.processes)
    job = ends_with_one_result(stack, client, client.submit(QUICK))
    assert not (stack.folder / "worker-home/cache/calibrations").exists()
    wait_until(lambda: f"job={job['id']}: Succeeded." in stack.processes["worker"].log.read_text(), "the log")
    assert "cyclescout_broker_up 1.0" in client.get(client.root("/metrics")).text


def test_the_batch_command_hands_its_members_to_the_workers(stack, client, cyclescout, tmp_path, monkeypatch):
    monkeypatch.setenv("CYCLESCOUT_DATABASE_URL", stack.database_url)
    monkeypatch.setenv("CYCLESCOUT_BROKER_URL", stack.broker_url)
    (tmp_path / "b.toml").write_text(tomli_w.dumps({"workloads": [SMALL], "targets": ["handset"], "seeds": [1, 2]}))
    batch = json.loads(cyclescout("batch", "b.toml", "--json").stdout)
    assert batch == client.read(f"/batches/{batch['id']}")
    assert all(member["id"] in stack.processes["worker"].log.read_text() for member in batch["members"])


@pytest.mark.parametrize("directives", ["", "proxy_set_header Host $host;"], ids=["defaults", "host-without-port"])
def test_behind_a_tls_proxy_on_another_port_one_signs_in_works_and_signs_out(stack, client, tmp_path, directives):
    with (
        nginx_before(stack.address, tmp_path, directives) as (address, certificate),
        Client(address, verify=ssl.create_default_context(cafile=certificate)) as copier,
        chromium(require("chromium-headless-shell")) as browser,
        strict_page(browser, address, ignore_https_errors=True) as page,
    ):
        page.goto("/explorations/new")
        page.locator("[name=token]").fill(stack.token)
        page.get_by_role("button", name="Sign in").click()
        expect(page.locator("main")).to_contain_text(f"curl {address}/api/v1/explorations", timeout=60_000)
        (cookie,) = page.context.cookies()
        assert cookie["secure"]

        copier.headers.update({"Cookie": f"{cookie['name']}={cookie['value']}", "Origin": address})
        name, job = list(copier.events(copier.submit(QUICK)))[-1]
        assert (name, job["status"]) == ("end", "succeeded")

        page.get_by_role("button", name="Sign out").click()
        page.wait_for_url(f"{address}/sign-in")
        del copier.headers["Origin"]
        problem(copier.get("/explorations"), 401)


def test_c_is_exported_by_a_worker(stack, client):
    path = client.submit(QUICK)
    client.finished(path)
    assert "allow_undeployable=true" in problem(client.get(f"{path}/report?format=c"), 422)
    assert client.get(f"{path}/report?format=c&allow_undeployable=true").content.startswith(b"PK")
    assert not (stack.folder / "api-home/cache/builds").exists()


def test_a_task_delivered_twice_runs_its_job_once(stack, client):
    path = client.submit(QUICK)
    for _ in range(2):
        Broker(stack.broker_url).celery.send_task(TASK)
    ends_with_one_result(stack, client, path)
    wait_until(lambda: not Redis.from_url(stack.broker_url).exists(QUEUE, "unacked"), "the last delivery")
    assert ends_with_one_result(stack, client, path)["attempts"] == 1


def test_a_job_survives_its_workers_sigkill(stack, client):
    path = client.submit(slow())
    client.simulating(path)
    (child,) = job_processes(stack.processes["worker"].pid)
    stack.processes["worker"].stop(signal.SIGKILL)
    wait_until(lambda: has_ended(child), "the orphan's end")
    stack.start("worker")
    assert ends_with_one_result(stack, client, path)["attempts"] == 2


def test_a_job_is_handed_back_at_shutdown_and_survives_a_flush_of_redis(stack, client):
    path = client.submit(slow())
    client.simulating(path)
    assert stack.processes["worker"].stop(signal.SIGTERM) == 0
    assert client.read(path)["status"] == "queued"
    redis = Redis.from_url(stack.broker_url)
    wait_until(lambda: redis.llen(QUEUE), "the message")
    redis.flushall()
    stack.start("worker")
    assert ends_with_one_result(stack, client, path)["attempts"] == 1


def test_a_job_accepted_while_redis_is_down_survives_the_apis_sigkill(stack, client):
    stack.processes["redis"].stop(signal.SIGKILL)
    assert not stack.is_healthy("redis")
    path = client.submit(QUICK)
    stack.processes["api"].stop(signal.SIGKILL)
    stack.start("redis", "api")
    ends_with_one_result(stack, client, path)


def test_jobs_survive_a_crash_and_restart_of_postgresql(stack, client):
    running, queued = client.submit(slow()), client.submit(QUICK)
    client.simulating(running)
    stack.processes["postgres"].stop(signal.SIGQUIT)
    problem(client.get(client.root("/healthz")), 503)
    problem(client.post("/explorations", json=QUICK), 503)
    stack.start("postgres")
    ends_with_one_result(stack, client, running)
    ends_with_one_result(stack, client, queued)
