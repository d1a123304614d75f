import json

import pytest
import tomli_w

from cyclescout.app.limits import MAX_BODY_BYTES
from tests.support.service import QUICK, SMALL, STAGE, problem

JSON = {"Content-Type": "application/json"}


@pytest.mark.parametrize(
    ("change", "field", "cause"),
    [
        ({"workload": "ssl-handst"}, "workload", "Did you mean 'ssl-handset'?"),
        ({"workload": "name = oops"}, "workload", "not valid TOML"),
        ({"workload": SMALL | {"stages": [STAGE | {"data_bits": 1 << 30}]}}, "workload", "data_bits"),
        ({"target": {"extends": "handset", "clock_hz": -1}}, "target", "clock_hz"),
        ({"target": {"extends": "handset", "optimisation": "O2 -fplugin=x"}}, "target", "optimisation"),
        ({"target": {"extends": "handset", "gcc": "my-compiler"}}, "target", "unknown key 'gcc'"),
        ({"bits": 60_000}, "bits", "modulus_bits"),
        ({"bits": 10**30}, "bits", "bits"),
        ({"seed": "one"}, "seed", "whole number"),
        ({"verify": -1}, "verify", "'all'"),
        ({"axes": {"radix": [33]}}, "axes", "Valid:"),
        ({"sead": 1}, "body", "Did you mean 'seed'?"),
    ],
)
def test_a_bad_field_is_named_with_its_cause(api, change, field, cause):
    response = api.post("/explorations", json=QUICK | change)
    assert cause in problem(response, 422)
    assert [each["field"] for each in response.json()["errors"]] == [field]


def test_no_request_can_name_a_file_of_the_server(api, tmp_path):
    workload, target = tmp_path / "workload.toml", tmp_path / "target.toml"
    workload.write_text(tomli_w.dumps(SMALL))
    target.write_text('extends = "handset"')
    for path, body in (
        ("/explorations", QUICK | {"workload": str(workload)}),
        ("/explorations", QUICK | {"target": str(target)}),
        ("/explorations", QUICK | {"target": {"extends": str(target)}}),
        ("/calibrations", {"target": str(target)}),
        ("/batches", {"workloads": [str(workload)], "targets": ["handset"]}),
        ("/batches", {"workloads": [SMALL], "targets": [str(target)]}),
        ("/targets", {"name": "mine", "extends": str(target)}),
    ):
        assert "Unknown" in problem(api.post(path, json=body), 422)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not valid JSON"),
        (b'{"workload": ', "not valid JSON"),
        (b'{"workload": "\\ud800"}', "not valid JSON"),
        (b'{"seed": NaN}', "not valid JSON"),
        (b"[]", "must be a JSON object"),
        (b'{"a":' * 40 + b"1" + b"}" * 40, "limit of 32 levels"),
        (b"[" * 100_000, "limit of 32 levels"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_body_that_is_no_request_is_refused(api, content, cause):
    assert cause in problem(api.post("/explorations", content=content, headers=JSON), 422)


def test_a_body_past_the_limit_is_refused_whether_or_not_its_length_is_stated(api):
    content = b" " * (MAX_BODY_BYTES + 1)
    problem(api.post("/explorations", content=content, headers=JSON), 413)
    problem(api.post("/explorations", content=iter([content[:1000], content[1000:]]), headers=JSON), 413)


def test_a_body_may_be_toml_or_utf_16_but_not_a_form(idle):
    toml = idle.post("/explorations", content=tomli_w.dumps(QUICK), headers={"Content-Type": "application/toml"})
    wide = idle.post("/explorations", content=json.dumps(QUICK).encode("utf-16"), headers=JSON)
    assert toml.json()["workload"] == wide.json()["workload"] == "small"
    assert "application/json" in problem(idle.post("/explorations", data={"workload": "ssl-handset"}), 415)


def test_unknown_addresses_and_methods_are_problems_too(api):
    for path in ("/nothing", "/explorations/%00", "/batches/abc", "/calibrations/abc", "/targets/%00", "/workloads/x"):
        problem(api.get(path), 404)
    response = api.put("/explorations")
    problem(response, 405)
    assert response.headers["allow"] == "GET, POST"
