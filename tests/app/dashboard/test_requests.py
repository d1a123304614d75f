"""What needs no browser: bad input, guards, and the reading of fields."""

from html import unescape
from typing import Literal

import pytest
from fastapi.testclient import TestClient
from pydantic import BaseModel, SecretStr

from cyclescout.app.api.application import create_app
from cyclescout.app.dashboard.controls import controls_of
from cyclescout.app.dashboard.rendering import Fields
from cyclescout.app.dashboard.typed_text import number_or_word
from cyclescout.app.service.context import Service
from cyclescout.app.settings import Settings
from tests.support.site import store

TOKEN = "a-token-for-this-test"
FORM = {"workload": "ssl-handset", "target": "handset"}
KEY = "-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkq\n-----END PRIVATE KEY-----"


def open_client(folder, **settings):
    service = Service(Settings(database_url=f"sqlite:///{folder / 'results.sqlite'}", **settings))
    headers = {"Accept": "text/html", "Origin": "http://localhost"}
    return TestClient(create_app(service), base_url="http://localhost", headers=headers, follow_redirects=False)


@pytest.fixture(scope="module")
def client(tmp_path_factory, explored):
    client = open_client(tmp_path_factory.mktemp("pages"))
    client.paper = f"/explorations/{store(client.app.state.service, *explored)}"
    return client


def test_empty_pages_teach(tmp_path):
    client = open_client(tmp_path)
    for path in "/", "/batches", "/compare", "/calibrations":
        assert "Start " in client.get(path).text.partition('class="card stack empty"')[2]


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("/nowhere", 404, "no page at this address"),
        ("/explorations/abcd", 404, "No exploration has the id 'abcd'"),
        ("{paper}?stage=<b>", 422, "Unknown stage '<b>'"),
        ("{paper}?sort=colour", 422, "Unknown sort key"),
        ("{paper}?axis.crt=maybe", 422, "Valid: none, src, mrc"),
        ("{paper}?max_ram_bytes=lots", 422, "must be a number"),
        ("{paper}?page=0", 422, "page:"),
        ("{paper}?page=999", 200, "436 to 450 of 450"),
        ("{paper}/configuration?stage=verify-ca&config=algo9", 422, "no configuration 'algo9'"),
        ("/space?axis.colour=red", 200, "Unknown axis 'colour'"),
        ("/explorations/new?target=nothing", 200, "Unknown target 'nothing'"),
    ],
)
def test_a_bad_address_gets_a_page_that_names_the_cause(client, path, status, words):
    response = client.get(path.format(paper=client.paper))
    assert (response.status_code, response.headers["content-type"]) == (status, "text/html; charset=utf-8")
    assert words in unescape(response.text)
    assert "'<b>" not in response.text


def test_every_routine_has_its_formula_and_charts(client, explored):
    calibration = explored[1][0]
    for model in {(len(each.sizes), bool(each.events)): each for each in calibration.models.values()}.values():
        text = unescape(client.get(f"/calibrations/{calibration.id}", params={"routine": model.routine}).text)
        assert all(region.formula in text for region in model.regions)
        assert text.count('<figure class="card chart') == 2


@pytest.mark.parametrize(
    ("path", "field"),
    [
        ("/explorations/new", "workload_toml"),
        ("/batches/new", "target_toml"),
        ("/explorations/new", "seed"),
        ("/targets", "toml"),
    ],
)
def test_a_private_key_pasted_by_mistake_is_not_sent_back(client, path, field):
    response = client.post(path, data=FORM | {field: KEY})
    assert response.status_code == 422
    assert "miievq" not in response.text.lower()


def test_a_new_option_gets_a_control_and_a_key_is_never_refilled():
    class Options(BaseModel):
        max_ram_bytes: int | None = None
        objective: Literal["cycles", "ram"] = "cycles"
        key: str | None = None
        password: SecretStr | None = None
        table: dict[str, int] = {}

    ram, objective, key, password = controls_of(Options)
    fields = Fields({"max_ram_bytes": "6 144", "key": "MIIE", "password": "open"})
    assert (ram.title, ram.read(fields), ram.refill(fields)) == ("Max RAM (bytes)", 6144, "6 144")
    assert (objective.choices, objective.read(fields)) == (("cycles", "ram"), "cycles")
    assert (key.read(fields), key.refill(fields), password.refill(fields)) == ("MIIE", "", "")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2,048", 2048),
        (" 2\xa0048 ", 2048),
        ("0,5", 0.5),
        ("0,125", 0.125),
        ("2.5", 2.5),
        ("ALL", "all"),
        ("1,2,3", "1,2,3"),
    ],
)
def test_numbers_are_read_as_people_type_them(text, value):
    assert number_or_word(text) == value


def test_a_full_queue_is_an_error_of_the_form(tmp_path):
    client = open_client(tmp_path, max_queued_jobs=1)
    assert client.post("/explorations/new", data=FORM).status_code == 303
    response = client.post("/explorations/new", data=FORM | {"seed": "77"})
    assert "would pass the limit of 1" in response.text
    assert 'value="77"' in response.text


def test_a_target_is_added_offered_and_deleted(client):
    toml = '\ufeffname = "my board"\r\nextends = "ibex"\r\nclock_hz = 5_000_000\r\n'
    assert "Unknown" in client.post("/targets", data={"toml": toml.replace("ibex", "ibis")}).text
    assert client.post("/targets", data={"toml": toml}).status_code == 303
    assert 'value="my board"' in client.get("/explorations/new").text
    assert client.post("/targets/delete", data={"name": "my board"}).status_code == 303
    assert 'value="my board"' not in client.get("/explorations/new").text


def test_a_signed_in_browser_cannot_be_made_to_post_from_another_site(tmp_path):
    client = open_client(tmp_path, api_tokens=(TOKEN,))
    assert client.post("/explorations/new", data=FORM).status_code == 401
    client.post("/sign-in", data={"token": TOKEN})
    for origin in "http://localhost:1", "null":
        assert client.post("/explorations/new", data=FORM, headers={"Origin": origin}).status_code == 403
    assert client.get("/api/v1/explorations").json()["total"] == 0
    assert client.post("/explorations/new", data=FORM).status_code == 303


@pytest.mark.parametrize(
    "wanted", ["//other.invalid", "/\\other.invalid", "/\t/other.invalid", "https://other.invalid"]
)
def test_signing_in_never_leads_to_another_site(tmp_path, wanted):
    response = open_client(tmp_path, api_tokens=(TOKEN,)).post("/sign-in", data={"token": TOKEN, "next": wanted})
    assert response.headers["location"] == "/"
