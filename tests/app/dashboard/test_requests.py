"""What needs no browser: bad input, guards, and the reading of fields."""

import json
import re
from base64 import b64encode
from dataclasses import replace
from html import unescape

import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from fastapi.testclient import TestClient
from typer.main import get_command

from cyclescout.app.api.application import create_app
from cyclescout.app.cli.main import app as command_line
from cyclescout.app.dashboard.typed_text import amount
from cyclescout.app.service.context import Service
from cyclescout.app.settings import Settings
from cyclescout.explorer import Options
from tests.support.site import store, store_batch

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
    for model in {(len(one.sizes), bool(one.events)): one for one in calibration.models.values()}.values():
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
    flags = {flag for option in get_command(command_line).commands["explore"].params for flag in option.opts}
    assert set(re.findall("--[a-z-]+", command)) <= flags


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2,048", 2048),
        (" 2\xa0048 ", 2048),
        ("0,5", 0.5),
        ("0,125", 0.125),
        ("2.5", 2.5),
        ("5 s", 5000),
        ("ALL", "all"),
        ("1,2,3", "1,2,3"),
    ],
)
def test_numbers_are_read_as_people_type_them(text, value):
    assert amount("deadline_ms", text) == value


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
    assert client.post("/explorations/new", data=FORM).headers["location"] == "/sign-in"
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


@pytest.mark.parametrize(
    ("path", "stated", "error"),
    [
        ("/explorations/new", {"max_ram_bytes": "lots"}, "Max RAM: expected bytes. Try 6144 or 6K."),
        ("/explorations/new", {"deadline_ms": "0 s"}, "Deadline: expected more than 0. Try 500 ms or 1.5 s."),
        ("/explorations/new", {"workload": "tls13-rsa", "setting.chain_length": "9"}, "Chain length: expected 0 to 8."),
        ("/batches/new", {"seeds": "1, x"}, "Seeds: expected a whole number. Try 1, 2, 3."),
        ("/batches/new", {"sweep_field": "clock_hz"}, "Values: expected the values to sweep"),
        (
            "/studies/new",
            {"kernel": "aes", "baseline": "4w", "message_bytes": "1M"},
            "expected at most 65536. Try 4096",
        ),
    ],
)
def test_an_error_uses_the_labels_words(client, path, stated, error):
    assert error in unescape(client.post(path, data=FORM | stated).text)


@pytest.mark.parametrize("field", ["workload_toml", "target_toml", "name", "today", "bits"])
@pytest.mark.parametrize("text", [KEY, "MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEAu1SU1LfVLPHCozMxH2Mo", "a " * 4000])
def test_what_may_be_a_key_or_is_too_long_stays_out_of_the_address(client, field, text):
    address = client.post("/explorations/new/preview", data=FORM | {field: text}).headers["form-address"]
    assert "MII" not in address
    assert len(address) < 200
    assert field in address


def test_a_link_leads_to_a_chip_that_can_run_its_values(client):
    text = client.get("/explorations/new?workload=rsa&axis.kernel=umaal").text
    assert re.search("cyclescout explore rsa --target nrf52840 --axis kernel=umaal", text)


@pytest.mark.parametrize(
    ("address", "offered"),
    [
        ("/explorations/new?workload=tls13", {"comb"}),
        ("/explorations/new?workload=tls13&setting.signature=rsa", {"comb", "crt"}),
        ("/explorations/new?workload=tls13&setting.group=x25519mlkem768", {"comb", "keccak"}),
        ("/explorations/new?workload=tls13&axis.crt=garner", {"comb", "crt"}),
        ("/space?workload=tls13", {"comb"}),
    ],
)
def test_only_the_axes_that_the_settings_lead_to_are_offered(client, address, offered):
    text = client.get(address).text
    assert {name for name in ("comb", "crt", "keccak") if f'name="axis.{name}"' in text} == offered


def test_a_pasted_key_brings_the_axes_of_its_kind(client):
    key = rsa.generate_private_key(65537, 2048).private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    fields = {"workload": "tls13", "target": "nrf52840", "key": key.decode()}
    assert 'name="axis.crt"' in client.post("/explorations/new/preview", data=fields).text


def test_a_batch_is_offered_what_any_of_its_chips_can_run(client):
    text = client.get("/batches/new?workload=rsa&target=cortex-m4&target=ibex").text
    offered = re.findall(r'name="axis.kernel" value="([^"]+)"', text)
    assert "umaal" in offered
    assert "mac" not in offered


def test_a_browser_gets_a_page_where_a_program_gets_json(client):
    navigation = {"Upgrade-Insecure-Requests": "1", "Referer": "http://localhost/targets?added=x"}
    too_large = client.post("/targets", data={"toml": "x" * (2 << 20)}, headers=navigation)
    download = client.get("/api/v1/explorations/abcd/report", headers=navigation)
    for response, status in (too_large, 413), (download, 404):
        assert (response.status_code, response.headers["content-type"]) == (status, "text/html; charset=utf-8")
        assert 'href="/targets?added=x">Back' in response.text
    assert client.get("/api/v1/explorations/abcd/report").json()["status"] == 404


def test_options_for_one_stage_or_space_reach_the_job_and_come_back_when_it_is_run_again(tmp_path):
    client, scoped = open_client(tmp_path), "client-sign.bits=1536; rsa-blocks.crt=src,mrc"
    started = client.post("/explorations/new", data=FORM | {"scoped": scoped})
    assert f'value="{scoped}"' in client.get(f"{started.headers['location']}/again").text
    refused = client.post("/explorations/new", data=FORM | {"scoped": "client-sing.bits=1536"})
    assert re.search(r'id="error-scoped"[^>]*>[^<]*Did you mean', refused.text)


def test_a_file_or_a_request_takes_quantities_as_the_form_does():
    written = {"bits": "3072", "max_ram_bytes": "6144 bytes", "deadline_ms": "5 s", "today": {"sign": "1.272 sec"}}
    assert Options(**written) == Options(bits=3072, max_ram_bytes=6144, deadline_ms=5000, today={"sign": {"ms": 1272}})


@pytest.mark.parametrize(
    ("search", "count"), [("no crt", 150), ('"No CRT"', 150), ("no crt no cache", 50), ("algo4 no crt", 30)]
)
def test_words_that_stand_together_in_a_label_are_searched_together(client, search, count):
    assert f"<b>{count}</b> of 450" in client.get(client.paper, params={"search": search}).text


def test_the_space_lists_the_rows_of_a_named_stage_and_none_contradicts_a_tick(client):
    ticks = {"workload": "tls13-rsa", "axis.crt": "garner", "axis.rows": 4, "axis.limb_bits": 32}
    signing, verifying = (
        client.get("/space", params=ticks | {"stage": stage}).text.partition('id="found"')[2]
        for stage in ("", "verify-server")
    )
    assert 'aria-current="true">client-sign<' in signing
    assert signing.count("CRT, joined in Garner") == signing.count("<code>") == 25
    assert re.search("do not apply here: .*Chinese remainders", verifying)
    assert "No CRT" not in verifying


def test_compare_shows_flags_in_full_and_marks_those_that_differ(client, exploration):
    made = exploration.provenance
    other = replace(exploration, provenance=replace(made, compiler_flags=(*made.compiler_flags, "-fno-inline")))
    query = {"a": client.paper.rpartition("/")[2], "b": store(client.app.state.service, other)}
    text = client.get("/compare", params=query).text
    assert re.findall("<mark>(.*?)</mark>", text) == ["-fno-inline"]
    assert text.count(" ".join(made.compiler_flags)) == 2


def test_a_batch_is_no_green_success_and_outlives_its_members(client, exploration):
    over = replace(exploration, footprint=replace(exploration.footprint, fits=False))
    batch = store_batch(
        client.app.state.service, "two chips", [({"target": "a"}, exploration), ({"target": "b"}, over)]
    )
    listed = client.get("/batches").text
    assert "1 over limits" in listed
    assert "succeeded" not in listed

    for member in client.get(f"/api/v1/batches/{batch}").json()["members"]:
        client.post(f"/explorations/{member['id']}/delete")
    for path in f"/batches/{batch}", *(f"/api/v1/batches/{batch}/report?format={name}" for name in ("html", "md")):
        assert "All of its explorations have been deleted" in client.get(path).text
    assert client.get(f"/api/v1/batches/{batch}/report?format=csv").is_success
    assert client.post(f"/batches/{batch}/delete").status_code == 303
    assert "two chips" not in client.get("/batches").text
