"""What needs no browser: bad input, guards, and the reading of fields."""

import json
import re
from base64 import b64encode
from html import unescape

import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from fastapi.testclient import TestClient
from typer.main import get_command

from cyclescout.app.api.application import create_app
from cyclescout.app.cli.main import app as command_line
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


def test_a_key_is_never_sent_back_but_its_shape_survives_an_error(client):
    key = rsa.generate_private_key(public_exponent=3, key_size=1024)
    # Without its armour, nothing marks it as private.
    text = b64encode(key.private_bytes(Encoding.DER, PrivateFormat.PKCS8, NoEncryption())).decode()
    form = {"workload": "rsa", "target": "ibex", "key": text}
    preview = client.post("/explorations/new/preview", data=form).text
    refused = client.post("/explorations/new", data=form | {"seed": "x", "chain": text}).text
    assert "--key YOUR_KEY_FILE" in preview
    assert not any(text[start : start + 16] in preview + refused for start in range(0, len(text) - 16, 8))

    shape = unescape(re.search('name="key_earlier" value="([^"]+)"', refused)[1])
    assert (json.loads(shape)["bits"], json.loads(shape)["prime_bits"]) == (1024, [512, 512])
    started = client.post("/explorations/new", data=form | {"key": "", "key_earlier": shape})
    assert shape in unescape(client.get(started.headers["location"] + "/again").text)


def test_every_option_goes_from_the_form_to_the_command_and_back(client):
    form = {"workload": "tls13-rsa", "target": "cortex-m4", "bits": "1024", "verify": "0", "exact": "on", "seed": "9"}
    form |= {"setting.role": "server", "setting.client_auth": "no", "today": "server-sign=1,200,000"}
    form |= {"max_ram_bytes": "6K", "max_code_bytes": "20 000", "deadline_ms": "2,5", "objective": "ram"}
    started = client.post("/explorations/new", data=form | {"include_unsafe": "on"})
    again = unescape(client.get(started.headers["location"] + "/again").text)
    command = re.search("<pre>(cyclescout .*)</pre>", again)[1]
    assert command == (
        "cyclescout explore tls13-rsa --target cortex-m4 --seed 9 --bits 1024 --verify 0 --exact --set role=server "
        "--set client_auth=no --max-ram 6144 --max-code 20000 --deadline-ms 2.5 --objective ram --include-unsafe "
        "--today server-sign=1200000"
    )
    flags = {flag for each in get_command(command_line).commands["explore"].params for flag in each.opts}
    assert set(re.findall("--[a-z-]+", command)) <= flags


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


def test_the_targets_page_tells_the_out_of_order_cores_and_their_instructions(client):
    page = client.get("/targets").text
    assert page.count(", out of order</small>") == 5
    assert "Custom instructions: mac, mulmod, rolx, rotate, sbox, xbox" in page
    assert "window = 256" in page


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
