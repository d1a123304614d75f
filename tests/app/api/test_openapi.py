import re
import subprocess

from cyclescout.app.settings import Settings
from scripts.processes import located
from tests.support.service import QUICK, serving
from tests.support.site import store

# The schema cannot say which names exist, so a request that fits it may still be refused.
_CONFIGURATION = """
[checks.positive_data_acceptance]
enabled = false

[[operations]]
include-method = "GET"
include-path-regex = "/explorations/"
parameters = {{ "path.id" = "{exploration_id}" }}
"""


def test_the_page_loads_nothing_from_another_host(api):
    page = api.get(api.root("/docs")).text
    assets = re.findall(r"""(?:src=|href=|url: )["']([^"']+)""", page)
    assert len(assets) >= 3
    assert all(each.startswith("/") and api.get(api.root(each)).status_code == 200 for each in assets)


def test_every_example_is_accepted(new_database_url, explored):
    with serving(Settings(new_database_url()), workers=0) as client:
        stored = store(client.service, *explored)
        paths = client.read(client.root("/openapi.json"))["paths"]
        bodies = {
            path: item.get("post", {}).get("requestBody", {}).get("content", {}).get("application/json")
            for path, item in paths.items()
        }
        assert sum(map(bool, bodies.values())) >= 5
        for path, body in bodies.items():
            for example in body["examples"].values() if body else ():
                response = client.post(client.root(path.replace("{id}", stored)), json=example["value"])
                assert response.status_code in (201, 202), response.text


def test_schemathesis_finds_no_fault(new_postgresql_url, tmp_path):
    url = new_postgresql_url()
    with serving(Settings(url)) as client:
        exploration_id = client.finished(client.submit(QUICK))["id"]
    (tmp_path / "schemathesis.toml").write_text(_CONFIGURATION.format(exploration_id=exploration_id))
    # Without a worker, nothing that it submits is run; so a batch's or a study's events would never end.
    with serving(Settings(url), workers=0) as client:
        command = [
            "schemathesis",
            "run",
            client.root("/openapi.json"),
            "--exclude-operation-id-regex",
            "watch_(batch|study|measurement)",
        ]
        command += ["--phases", "examples,coverage,fuzzing", "--max-examples", "10", "--generation-deterministic"]
        result = subprocess.run(located(command), cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
