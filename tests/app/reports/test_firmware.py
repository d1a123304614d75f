import json
from io import BytesIO
from zipfile import ZipFile

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.exports import run, small_exploration, small_explored
from tests.support.packages import require
from tests.support.site import Site, chromium, store, store_batch, strict_page


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site")) as running:
        running.id = store(running.service, *small_explored())
        yield running


@pytest.fixture
def export(site, cyclescout, monkeypatch):
    monkeypatch.setenv("CYCLESCOUT_DATABASE_URL", site.settings.database_url)
    return lambda *arguments, status=0: cyclescout("export", site.id, "--format", "c", *arguments, status=status)


def configs_in(manifest):
    return {stage["name"]: stage["config"] for stage in json.loads(manifest)["stages"]}


def test_the_command_writes_a_folder_that_passes_its_own_test(export, tmp_path):
    public, private = small_exploration().stages
    assert "too weak" in (refusal := export("--output", "my firmware", status=2).stderr)
    assert "--allow-undeployable" in refusal
    assert not (tmp_path / "my firmware").exists()

    chosen = ("--allow-undeployable", "--config", f"private={private.conventional.config}")
    printed = export("--output", "my firmware", *chosen, "--json").stdout
    folder = tmp_path / "my firmware"
    wanted = {"public": public.winner.config, "private": private.conventional.config}
    assert configs_in((folder / "manifest.json").read_text()) == configs_in(printed) == wanted
    assert run(require("make"), "-s", "-j2", "test", "CFLAGS=-O0", folder=folder) == "public: ok\nprivate: ok\n"


def test_the_api_names_what_is_wrong(site):
    report = f"{site.address}/api/v1/explorations/{site.id}/report"
    for query, words in (
        ({}, "give allow_undeployable=true"),
        ({"stage": "privat"}, "Did you mean 'private'"),
        ({"config": "some-row"}, "Say which stage"),
        ({"config": "private=some-row"}, "has no configuration 'some-row'"),
    ):
        response = httpx.get(report, params={"format": "c"} | query, trust_env=False, timeout=60)
        assert (response.status_code, words in response.json()["detail"]) == (422, True)
    batch = store_batch(site.service, "any", [({}, small_exploration())])
    assert (
        "not for a batch" in httpx.get(f"{site.address}/api/v1/batches/{batch}/report?format=c", trust_env=False).text
    )


def test_the_dashboard_exports_a_row_once_its_warning_is_ticked(site):
    row = small_exploration().stages[0].conventional
    with chromium(require("chromium-headless-shell")) as browser, strict_page(browser, site.address) as page:
        page.goto(f"/explorations/{site.id}/configuration?stage=public&config={row.config}")
        page.get_by_text("Export C").click()
        expect(page.locator("form.popup:invalid")).to_contain_text("too weak")
        page.get_by_label("I know that this is not deployable").check()
        with page.expect_download(timeout=120_000) as download:
            page.get_by_role("button", name="Download zip").click(no_wait_after=True)
        assert download.value.suggested_filename == f"rsa-ibex-{site.id}.zip"
        archive = ZipFile(BytesIO(download.value.path().read_bytes()))
    assert configs_in(archive.read(f"rsa-ibex-{site.id}/manifest.json")) == {"public": row.config}
