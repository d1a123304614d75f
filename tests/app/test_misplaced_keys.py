"""A private key given where something else was expected is neither repeated nor stored."""

import logging
import sys

import pytest
import tomli_w
from cryptography.hazmat.primitives.serialization import Encoding

from cyclescout.app.cli.main import main
from cyclescout.app.key_guards import hide_keys_on_stderr
from cyclescout.app.settings import Settings
from tests.support.keys import private, rsa_key, wrapped
from tests.support.service import QUICK, SMALL, serving

KEY = rsa_key("misplaced")
DER = private(KEY, Encoding.DER)
WHOLE = {"PEM": private(KEY).decode(), "base64": wrapped(DER, 9999), "hex": DER.hex()}
PIECES = {"lines": wrapped(DER[300:]), "exponent": f"{KEY.private_numbers().d:x}"}
TEXTS = WHOLE | PIECES


def assert_not_repeated(text, answer):
    body = text.split("-----")[2] if "-----" in text else text
    pieces = (body[start : start + 16] for start in range(len(body) - 16))
    assert not any(piece in answer for piece in pieces)


@pytest.mark.parametrize("form", TEXTS)
@pytest.mark.parametrize(
    "line",
    [
        "KEY",
        "explore KEY --target ibex",
        "explore rsa --target ibex KEY",
        "explore rsa --target ibex --key KEY",
        "explore rsa --target ibex --bits KEY",
        "explore rsa --target ibex --verify KEY",
        "explore tls13-rsa --target ibex --set role=KEY",
        "explore rsa --target ibex --KEY",
        "batch KEY",
        "show KEY",
    ],
)
def test_the_command_line_repeats_no_key(line, form, monkeypatch, capsys, tmp_path):
    monkeypatch.setenv("CYCLESCOUT_DATABASE_URL", f"sqlite:///{tmp_path / 'results.sqlite'}")
    monkeypatch.setattr("gc.freeze", lambda: None)
    monkeypatch.setattr("gc.set_threshold", lambda *thresholds: None)
    monkeypatch.setattr(sys, "argv", ["cyclescout", *(word.replace("KEY", TEXTS[form]) for word in line.split())])
    with pytest.raises(SystemExit) as ending:
        main()
    printed = "".join(capsys.readouterr())
    assert ending.value.code == 2
    assert "Error" in printed
    assert_not_repeated(TEXTS[form], printed)


def test_a_workload_file_cannot_carry_a_key_into_the_results(cyclescout, tmp_path):
    (tmp_path / "own.toml").write_text(tomli_w.dumps(SMALL | {"description": WHOLE["base64"]}))
    refused = cyclescout("explore", "own.toml", "--target", "handset", status=2)
    assert "own.toml has a private key in 'description'" in refused.stderr


@pytest.mark.parametrize("form", TEXTS)
def test_a_log_repeats_no_key(form, capsys):
    hide_keys_on_stderr()
    error = ValueError(TEXTS[form])
    logging.StreamHandler().emit(logging.makeLogRecord({"msg": "Failed", "exc_info": (ValueError, error, None)}))
    logged = capsys.readouterr().err
    assert "ValueError" in logged
    assert_not_repeated(TEXTS[form], logged)


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with serving(Settings(f"sqlite:///{tmp_path_factory.mktemp('misplaced') / 'results.sqlite'}"), workers=0) as client:
        yield client


@pytest.mark.parametrize("form", TEXTS)
def test_the_api_repeats_no_key(client, form):
    text = TEXTS[form]
    changes = [{"target": text}, {"objective": text}, {text: 1}, {"settings": {text: 1}}, {"today": {text: 1}}]
    answers = [
        *(client.post("/explorations", json=QUICK | change) for change in changes),
        client.get("/explorations", params={"status": text}),
        client.get(f"/explorations/{text.replace('/', '').split()[-1] if form != 'PEM' else 'none'}"),
    ]
    for answer in answers:
        assert answer.status_code in (404, 422)
        assert_not_repeated(text, answer.text)


@pytest.mark.parametrize("form", WHOLE)
def test_no_job_is_stored_with_a_key_in_its_prose(client, form):
    described = SMALL | {"description": WHOLE[form]}
    for workload in (described, tomli_w.dumps(described)):
        answer = client.post("/explorations", json=QUICK | {"workload": workload})
        assert (answer.status_code, "has a private key in" in answer.text) == (422, True)
    assert client.read("/explorations")["items"] == []


@pytest.mark.parametrize("form", WHOLE)
def test_no_page_repeats_a_key(client, form):
    text = WHOLE[form]
    fields = dict.fromkeys(("workload_toml", "target_toml", "toml", "name", "bits", "seeds", "today"), text)
    answers = [client.get(client.root(path), params={"bits": text, "q": text}) for path in ("/", "/explorations/new")]
    for path in ("/explorations/new", "/batches/new", "/studies/new", "/targets"):
        answers.append(client.post(client.root(path), data=fields))
    for answer in answers:
        assert answer.status_code == 422
        assert_not_repeated(text, answer.text)
