import re
from datetime import timedelta

import httpx
import pytest

from cyclescout.app.settings import Settings
from tests.support.service import QUICK, problem, serving

TOKENS = ("first-token-of-the-team", "second-token-of-the-team")


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    with serving(Settings(f"sqlite:///{tmp_path_factory.mktemp('guarded')}/db", api_tokens=TOKENS), 0) as client:
        yield client


def cookie_for(server, token, **headers):
    response = httpx.post(server.root("/sign-in"), data={"token": token}, headers=headers, trust_env=False)
    if response.status_code == 403:
        return None
    assert "HttpOnly" in response.headers["set-cookie"]
    return {"Cookie": response.headers["set-cookie"].partition(";")[0]}


def test_without_tokens_only_loopback_names_are_answered(api):
    for host in ("localhost:8000", "127.0.0.1", "[::1]:80"):
        assert api.get("/workloads", headers={"Host": host}).status_code == 200
    for host in ("other.example", "localhost.other.example", "["):
        problem(api.get("/workloads", headers={"Host": host}), 403)


def test_another_sites_page_cannot_send_requests(idle):
    for headers in ({"Origin": "http://other.example"}, {"Origin": "null"}, {"Sec-Fetch-Site": "cross-site"}):
        problem(idle.post("/explorations", json=QUICK, headers=headers), 403)
    assert idle.read("/explorations")["total"] == 0
    assert idle.post("/explorations", json=QUICK, headers={"Origin": idle.address}).status_code == 202


def test_with_tokens_every_route_but_the_health_check_needs_one(guarded):
    document = guarded.get(guarded.root("/openapi.json"), headers={"Authorization": f"bearer {TOKENS[1]}"}).json()
    routes = [(method, re.sub(r"\{.*?\}", "abc", path)) for path, item in document["paths"].items() for method in item]
    assert len(routes) > 25
    for method, path in [*routes, ("get", "/docs"), ("get", "/openapi.json"), ("get", "/")]:
        for headers in ({}, {"Authorization": f"Bearer {TOKENS[0][:-1]}"}, {"Authorization": "Bearer"}):
            response = guarded.request(method, guarded.root(path), headers=headers)
            assert response.status_code == (200 if path == "/healthz" else 401), path


def test_a_browser_is_sent_to_sign_in(guarded):
    response = guarded.get(guarded.root("/docs?a=1"), headers={"Accept": "text/html"})
    assert (response.status_code, response.headers["location"]) == (303, "/sign-in?next=%2Fdocs%3Fa%3D1")


def test_a_session_cookie_stands_in_for_a_token_until_that_is_withdrawn(guarded):
    cookie = cookie_for(guarded, TOKENS[0])
    assert TOKENS[0] not in cookie["Cookie"]
    assert guarded.get("/workloads", headers=cookie).status_code == 200
    assert guarded.post("/explorations", json=QUICK, headers=cookie | {"Origin": guarded.address}).status_code == 202
    problem(guarded.post("/explorations", json=QUICK, headers=cookie), 403)
    assert cookie_for(guarded, "wrong") is None
    with serving(Settings(guarded.service.settings.database_url, api_tokens=TOKENS[1:]), 0) as later:
        problem(later.get("/workloads", headers=cookie), 401)
        assert later.get("/workloads", headers=cookie_for(guarded, TOKENS[1])).status_code == 200


def test_signing_out_ends_that_session_and_no_other(guarded):
    leaving, staying = (cookie_for(guarded, TOKENS[0]) for _ in range(2))
    assert guarded.post(guarded.root("/sign-out"), headers=leaving | {"Origin": guarded.address}).status_code == 303
    problem(guarded.get("/workloads", headers=leaving), 401)
    assert guarded.get("/workloads", headers=staying).status_code == 200


def test_a_session_runs_out(guarded, monkeypatch):
    monkeypatch.setattr("cyclescout.app.storage.sign_ins.LIFETIME", timedelta(0))
    problem(guarded.get("/workloads", headers=cookie_for(guarded, TOKENS[0])), 401)


def test_where_a_proxy_drops_the_port_a_session_serves_only_the_address_that_it_began_at(guarded):
    proxied = {"Host": "tools.example", "Origin": "https://tools.example:8443"}
    headers = proxied | cookie_for(guarded, TOKENS[0], **proxied)
    assert guarded.post("/explorations", json=QUICK, headers=headers).status_code == 202
    for other in ({"Origin": "https://tools.example:9443"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}):
        problem(guarded.post("/explorations", json=QUICK, headers=headers | other), 403)
    assert cookie_for(guarded, TOKENS[0], **proxied | {"Origin": "https://other.example"}) is None


def test_listening_beyond_loopback_needs_tokens(cyclescout):
    assert "CYCLESCOUT_API_TOKENS" in cyclescout("serve", "--host", "0.0.0.0", status=2).stderr
