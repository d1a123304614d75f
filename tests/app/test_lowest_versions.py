"""The main job, under the lowest version of each dependency that pyproject.toml allows. `make lowest` installs them."""

import json
import os
import subprocess
import tomllib
from importlib.metadata import distributions
from pathlib import Path

import pytest
import tomli_w
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from scripts.processes import free_port, is_listening
from tests.support.keys import openssl
from tests.support.service import QUICK, SMALL, Client, share_builds
from tests.support.tls_servers import redis_server, running

ROOT = Path(__file__).parents[2]
LOWEST = ROOT / ".venv/lowest"
COMMAND = str(LOWEST / "bin/cyclescout")

pytestmark = pytest.mark.skipif(
    not (LOWEST / "installed").exists() and os.environ.get("CI", "").lower() != "true", reason="needs `make lowest`"
)


@pytest.fixture(scope="module")
def home(tmp_path_factory, exploration):
    """With the compiled code, to save time, but with nothing that the dependencies have a part in."""
    folder = tmp_path_factory.mktemp("lowest")
    share_builds(folder)
    return folder


@pytest.fixture
def run(home, tmp_path, monkeypatch):
    monkeypatch.setenv("CYCLESCOUT_HOME", str(home))

    def run(*arguments, status=0):
        ran = subprocess.run([COMMAND, *arguments], cwd=tmp_path, capture_output=True, text=True)
        assert ran.returncode == status, ran.stderr
        return ran.stdout + ran.stderr if status else ran.stdout

    return run


def test_each_lower_bound_is_the_version_that_is_installed():
    found = distributions(path=list(map(str, LOWEST.glob("lib/*/site-packages"))))
    installed = {canonicalize_name(package.name): Version(package.version) for package in found}
    for wanted in map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]):
        (bound,) = (Version(clause.version) for clause in wanted.specifier if clause.operator in (">=", "=="))
        assert installed[canonicalize_name(wanted.name)] == bound, wanted


def test_it_reads_a_key_explores_and_exports(run, tmp_path):
    openssl(f"req -x509 -newkey rsa:1024 -nodes -subj /CN=a -keyout {tmp_path}/key.pem -out {tmp_path}/certificate.pem")
    (tmp_path / "small.toml").write_text(tomli_w.dumps(SMALL))
    assert "--target" in run("explore", "--help")
    assert json.loads(run("key", "key.pem", "--json"))["bits"] == 1024
    assert "RSA" in run("key", "certificate.pem", "--chain")
    result = json.loads(run("explore", "small.toml", "--target", "handset", "--json"))
    winner = result["stages"][0]["winner"]
    assert winner["estimated_cycles"] == pytest.approx(winner["simulated_cycles"], rel=0.05)
    assert winner["config"] in run("show", result["id"])
    run("export", result["id"], "--format", "c", "--allow-undeployable", "--output", "firmware")
    assert json.loads((tmp_path / "firmware/manifest.json").read_text())["stages"][0]["config"] == winner["config"]


def test_it_serves_a_team_and_checks_the_brokers_name(run, tmp_path, monkeypatch, new_postgresql_url):
    port, log = free_port(), tmp_path / "worker.log"
    monkeypatch.setenv("CYCLESCOUT_DATABASE_URL", new_postgresql_url())
    with redis_server(tmp_path) as (_, secure, certificate):
        broker = f"{secure}/0?ssl_ca_certs={certificate}"
        monkeypatch.setenv("CYCLESCOUT_BROKER_URL", broker.replace("127.0.0.1", "localhost"))
        assert "The broker does not answer" in run("worker", "--check", status=1)
        monkeypatch.setenv("CYCLESCOUT_BROKER_URL", broker)
        with (
            running([COMMAND, "serve", "--port", str(port)], tmp_path / "serve.log", lambda: is_listening(port)),
            running([COMMAND, "worker"], log, lambda: "Waiting for jobs" in log.read_text()),
            Client(f"http://127.0.0.1:{port}") as client,
        ):
            path = client.submit(QUICK)
            name, job = list(client.events(path))[-1]
            assert (name, job["status"]) == ("end", "succeeded"), job
            winner = client.read(path)["stages"][0]["winner"]["config"]
            for shown in (client.root(path), f"{path}/report?format=html", f"{path}/ranking"):
                assert winner in client.get(shown).text, shown
            for page in ("/", "/explorations/new", "/docs", "/openapi.json", "/metrics", "/healthz"):
                assert client.get(client.root(page)).status_code == 200, page
            added = client.post(client.root("/targets"), data={"toml": 'name = "own"\nextends = "handset"'})
            assert added.status_code == 303
