import re
from types import SimpleNamespace

import pytest
from starlette.requests import Request
from starlette.responses import Response

from cyclescout.app.api.access import sign_in
from cyclescout.app.settings import Settings
from tests.support.service import QUICK, problem, serving

TOKENS = ("first-token-of-the-team", "second-token-of-the-team")


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    with serving(Settings(f"sqlite:///{tmp_path_factory.mktemp('guarded')}/db", api_tokens=TOKENS), 0) as client:
        yield client


def cookie_for(token, accepted=TOKENS):
    app = SimpleNamespace(state=SimpleNamespace(service=SimpleNamespace(settings=Settings(api_tokens=accepted))))
    response = Response()
    if not sign_in(Request({"type": "http", "app": app, "headers": [], "path": "/"}), response, token):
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
    cookie = cookie_for(TOKENS[0])
    assert TOKENS[0] not in cookie["Cookie"]
    assert guarded.get("/workloads", headers=cookie).status_code == 200
    assert guarded.post("/explorations", json=QUICK, headers=cookie | {"Origin": guarded.address}).status_code == 202
    problem(guarded.post("/explorations", json=QUICK, headers=cookie), 403)
    problem(guarded.get("/workloads", headers=cookie_for("withdrawn", accepted=("withdrawn",))), 401)
    assert cookie_for("wrong") is None


def test_listening_beyond_loopback_needs_tokens(cyclescout):
    assert "CYCLESCOUT_API_TOKENS" in cyclescout("serve", "--host", "0.0.0.0", status=2).stderr
