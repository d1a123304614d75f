"""A study through the API, the command line, the form and the reports."""

import csv
import json
import shlex
from html import unescape
from io import StringIO

import jsonschema
import pytest
from fastapi.testclient import TestClient
from markdown_it import MarkdownIt

from cyclescout.app.api.application import create_app
from cyclescout.app.reports.repeat import study_recipe
from cyclescout.app.service.context import Service
from cyclescout.app.storage.specs import load_spec
from tests.support.service import problem
from tests.support.studies import ODD_NAME, small_study, store_study

QUICK = {"kernels": ["rc6"], "baseline": "ibex", "targets": [], "message_bytes": 64}


@pytest.fixture
def client():
    """Without a worker, on the database that the command uses too."""
    service = Service()
    opened = TestClient(create_app(service), base_url="http://localhost", headers={"Origin": "http://localhost"})
    opened.service = service
    return opened


def test_a_study_runs_as_a_job_and_is_listed_and_deleted(api):
    path = api.submit(QUICK, "/studies")
    assert [name for name, _ in api.events(path)][-1] == "end"
    found = api.finished(path)
    assert (found["kind"], found["target"], found["basis"]) == ("study", "ibex", "simulated")
    assert "rotate" in [gain["instruction"] for gain in found["kernels"][0]["findings"][0]["gains"]]
    assert api.read("/studies", status="succeeded")["items"][0]["headline"] == found["answer"][0]
    assert "already succeeded" in problem(api.post(f"{path}/cancel"), 409)
    problem(api.get(f"/explorations/{found['id']}"), 404)
    assert api.delete(path).status_code == 204
    problem(api.get(f"{path}/report"), 404)


def test_a_queued_study_is_made_once_counts_toward_the_limit_and_is_cancelled(idle):
    first, second = (idle.post("/studies", json=QUICK, headers={"Idempotency-Key": "k"}).json() for _ in range(2))
    assert first == second
    for _ in range(4):
        idle.submit({}, "/studies")
    problem(idle.post("/studies", json={}), 429)
    assert "its status is queued" in problem(idle.get(f"/studies/{first['id']}/report"), 409)
    assert idle.post(f"/studies/{first['id']}/cancel").json()["status"] == "cancelled"
    assert idle.read("/studies", status="queued")["total"] == 4


def test_bad_requests_name_their_field(client):
    for body, field, words in (
        ({"kernels": ["twofsh"]}, "kernels", "Did you mean 'twofish'?"),
        ({"kernels": []}, "kernels", "at least 1"),
        ({"message_bytes": 100}, "message_bytes", "multiple of 16"),
        ({"bits": 100_000}, "bits", "8192"),
        ({"targets": ["4w"] * 10}, "targets", "at most 9"),
        ({"targets": ["host"]}, "targets", "cannot be simulated"),
        ({"baseline": {"extends": "4w", "out_of_order": {"window": 0}}}, "baseline", "out_of_order.window"),
    ):
        response = client.post("/api/v1/studies", json=body)
        assert words in problem(response, 422)
        assert [each["field"] for each in response.json()["errors"]] == [field]


def test_the_reports_hold_the_figures_and_keep_names_as_text(client):
    path, study = f"/api/v1/studies/{store_study(client.service)}", small_study()[1]
    html, markdown, table, document = (client.get(f"{path}/report?format={x}") for x in ("html", "md", "csv", "json"))
    jsonschema.validate(document.json(), client.get("/api/v1/reports/schema").json())
    assert document.json() == {"schema_version": 1, **client.get(path).json()}

    found = study.kernels[0].on("4w")
    for page in html.text.rpartition("<main")[2], MarkdownIt().enable("table").render(markdown.text):
        assert "<img src=x>" not in page
        for words in (f"Inside {ODD_NAME}", study.answer[0], f"{found.speed_up:.2f}×", "RV64 stands in"):
            assert words in unescape(page)

    lines = list(csv.DictReader(StringIO(table.content.decode("utf-8-sig"))))
    assert [line["target"] for line in lines] == ["4w-base", "4w", "dataflow", f"'{ODD_NAME}"] * 2
    assert int(lines[1]["cycles"]) == found.cycles
    assert float(lines[1]["gain_mulmod"]) == pytest.approx(found.gain_of("mulmod").speed_up)


def test_the_reports_command_repeats_the_study_and_list_show_and_export_find_it(
    cyclescout, client, tmp_path, monkeypatch
):
    first = client.get(f"/api/v1/studies/{store_study(client.service)}").json()
    recipe = study_recipe(small_study()[1])
    for name, text in recipe.files.items():
        (tmp_path / name).write_text(text)
    again = json.loads(cyclescout(*shlex.split(recipe.command)[1:], "--name", "Again", "--json").stdout)
    assert again["name"] == "Again"
    assert (again["kernels"], again["provenance"]) == (first["kernels"], first["provenance"])

    assert [each["id"] for each in json.loads(cyclescout("list", "--json").stdout)] == [again["id"], first["id"]]
    monkeypatch.setenv("COLUMNS", "60")
    shown = cyclescout("show", again["id"][:8], "--target", "4w").stdout
    assert "What limits 4w\n" in shown
    assert "…" not in shown
    cyclescout("export", again["id"], "--output", "study.json")
    assert json.loads((tmp_path / "study.json").read_text()) == {"schema_version": 1, **again}


def test_the_form_queues_what_it_was_given_and_keeps_it_after_an_error(client):
    own = 'name = "mine"\nextends = "4w"'
    form = {"kernel": ["idea", "modexp"], "baseline": "4w", "target": "ibex", "target_toml": own, "bits": "1,024"}
    refused = client.post("/studies/new", data=form | {"message_bytes": "100"})
    assert refused.status_code == 422
    assert all(words in unescape(refused.text) for words in ("multiple of 16", own))

    address = client.post("/studies/new", data=form).url.path
    with client.service.reading() as session:
        spec = load_spec(session, job_id=address.rpartition("/")[2])
    assert [each.name for each in (spec.baseline, *spec.targets)] == ["4w", "ibex", "mine"]
    assert (spec.options.kernels, spec.options.bits) == (("idea", "modexp"), 1024)
    assert 'name = "mine"' in unescape(client.get(f"{address}/again").text)
    assert "This study was cancelled" in client.post(f"{address}/cancel").text
    assert "No study yet" in client.post(f"{address}/delete").text
