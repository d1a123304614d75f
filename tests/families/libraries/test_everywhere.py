"""A library from the command line, the API, the dashboard and the reports."""

import json
import re
import shutil
from html import unescape

import pytest

from cyclescout.app.settings import Settings
from tests.support.libraries import STREAM, TOY, require_gccs
from tests.support.service import serving

TABLE = {"name": "two", "stages": [STREAM, {"name": "digest", "space": "sha256", "message_bytes": 64}]}
TEXT = """name = "two"
stages = [{ name = "stream", space = "chacha20", message_bytes = 256 }, { name = "digest", space = "sha256" }]
"""


@pytest.fixture(autouse=True)
def _compilers():
    require_gccs()


def test_the_command_says_what_to_change_and_exports_it_without_the_source(cyclescout, tmp_path):
    folder = shutil.copytree(TOY, tmp_path / "toy")
    (tmp_path / "two.toml").write_text(TEXT)
    (tmp_path / "mine.h").write_text("#define TOY_ON_STACK\n")
    asked = ("explore", "two.toml", "--target", "ibex", "--library", "toy/toy.toml", "--library-header", "mine.h")
    said = " ".join(cyclescout(*asked, "--rankings").stdout.split())
    assert "toy 1.2 lacks digest, so its figures are for stream alone." in said
    assert re.search(r"toy 1.2 with your header takes .* At its best it takes .* `#define TOY_UNROLLED`: saves", said)
    assert "What to change in toy" in said
    shutil.rmtree(folder)
    cyclescout("export", "latest", "--format", "json", "--output", "result.json")
    (found,) = json.loads((tmp_path / "result.json").read_text())["alternatives"]
    assert (found["kind"], found["default"]["settings"]["buffer"]) == ("library", "stack")
    for subject in "latest", "result.json":
        text = cyclescout("export", subject, "--format", "config", "--output", "-").stdout
        assert re.search(r"(?s)-include toy_config.h .*#define TOY_ON_STACK\n.*#define TOY_UNROLLED\n", text)
    assert (
        "--library-header toy=YOUR_HEADER" in cyclescout("export", "latest", "--format", "md", "--output", "-").stdout
    )
    refused = cyclescout("export", "latest", "--format", "config", "--library", "other", status=2)
    assert "Unknown library 'other'" in refused.stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--library", "mbedtl=."], "Did you mean 'mbedtls'?"),
        (["--library", "mbedtls=."], "has no include/mbedtls/build_info.h that tells its version"),
        (["--library", "src/mbedtls"], "as in --library mbedtls=src/mbedtls"),
        (["--library", "mbedtls"], "CYCLESCOUT_LIBRARIES names no library 'mbedtls'"),
        (["--library-header", "mine.h"], "--library-header needs a library"),
        (["--library", TOY / "toy.toml", "--library-header", "gone.h"], "Cannot read gone.h"),
    ],
)
def test_the_command_refuses_what_it_cannot_find(cyclescout, flags, message):
    assert message in " ".join(cyclescout("explore", "rsa", "--target", "ibex", *flags, status=2).stderr.split())


def test_a_request_names_one_of_the_operators_libraries_and_never_a_path(tmp_path, monkeypatch):
    monkeypatch.setenv("CYCLESCOUT_LIBRARIES", f"{TOY / 'toy.toml'}, wolfssl={tmp_path / 'only on the workers'}")
    request = {"workload": TABLE, "target": "ibex", "verify": 1, "max_code_bytes": 100}
    with serving(Settings(f"sqlite:///{tmp_path / 'site.sqlite'}"), workers=1) as client:
        listed = client.get("/libraries")
        assert [(own["name"], own["version"]) for own in listed.json()] == [("toy", "1.2"), ("wolfssl", None)]
        assert "/" not in listed.text
        for name in "bearssl", str(TOY / "toy.toml"), f"toy={TOY}", "toy.toml":
            assert client.post("/explorations", json=request | {"libraries": [name]}).status_code == 422

        form = client.get(client.root("/explorations/new?workload=rsa&target=ibex&libraries=toy")).text
        assert re.findall(r'name="libraries" value="(\w+)"( checked)?', form) == [("toy", " checked"), ("wolfssl", "")]
        assert '"libraries":["toy"]' in unescape(form)

        client.finished(path := client.submit(request | {"libraries": ["toy"]}))
        page = unescape(client.get(client.root(path)).text)
        for text in page, *(unescape(client.get(f"{path}/report?format={name}").text) for name in ("html", "md")):
            for title in "Beside toy 1.2, without digest", "toy 1.2 by stage", "Settings of toy that fail":
                assert title in text
            assert str(TOY) not in text
        refused = client.get(f"{path}/report?format=config")
        assert (refused.status_code, "allow_over_limits=true" in refused.text) == (422, True)
        header = client.get(client.root(re.search(r'href="([^"]*format=config[^"]*)"', page)[1]))
        assert 'filename="toy_config.h"' in header.headers["content-disposition"]
        assert "-Os -include toy_config.h" in header.text
        assert 'name="libraries" value="toy" checked' in client.get(client.root(f"{path}/again")).text
