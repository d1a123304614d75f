"""What each release stored opens today, whole. The expected values are what that release itself answered."""

import json
import lzma
import re
import shutil
import sqlite3
import zlib
from contextlib import closing, suppress
from urllib.parse import urlencode

import pytest
from typer.testing import CliRunner

from cyclescout.app.cli.main import app
from cyclescout.app.reports.formats import FORMATS
from cyclescout.app.service.matrix import expand
from cyclescout.app.service.parsing import read_batch_file
from cyclescout.app.settings import Settings
from cyclescout.app.storage.database import Database
from cyclescout.app.storage.tables import Base
from cyclescout.explorer import InputError, load_target, load_workload, read_exploration
from tests.release.sample_work import REPEATED
from tests.support.service import serving

_EXPIRING_TABLES = {"cache_entries", "exports", "sign_ins"}


@pytest.fixture(scope="module")
def answers(release):
    return json.loads(lzma.decompress((release / "answers.json.xz").read_bytes()))


@pytest.fixture
def settings(release, tmp_path):
    """Of a copy, in the place where commands look."""
    shutil.copy(release / "results.sqlite", tmp_path)
    return Settings.from_environment()


@pytest.fixture
def client(settings):
    with serving(settings, workers=0) as client:
        yield client


def kept(now, then):
    """What is answered now, without the fields that have been added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: kept(value, then[key]) for key, value in now.items() if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(kept, now, then))
    return then if isinstance(then, float) and now == pytest.approx(then) else now


def succeeded(answers, kind):
    found = [answers[f"/{kind}/{each['id']}"] for each in answers[f"/{kind}"]["items"] if each["status"] == "succeeded"]
    assert found
    return found


def printed(*arguments):
    ran = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False, env={"COLUMNS": "300"})
    assert ran.exit_code == 0, ran.output
    return ran.stdout


def page(client, path):
    response = client.get(client.root(path))
    assert response.status_code == 200, path
    return response.text


def test_the_api_answers_as_it_did_whatever_has_become_of_the_spaces(client, answers, monkeypatch):
    monkeypatch.setattr("cyclescout.explorer.family.Family.spaces", {})
    for path, answer in answers.items():
        assert kept(client.read(path), answer) == answer, path


def test_commands_show_what_was_stored(settings, answers):
    for each in (*succeeded(answers, "explorations"), *succeeded(answers, "studies")):
        assert kept(json.loads(printed("show", each["id"], "--json")), each) == each
        assert each["id"] in printed("list")
        shown = printed("show", each["id"])
        assert each["id"] in shown
        assert all(stage["winner"]["config"] in shown for stage in each.get("stages", ()))


def test_pages_and_reports_are_made_of_what_was_stored(client, answers):
    for each in succeeded(answers, "explorations"):
        path, winner = f"/explorations/{each['id']}", each["stages"][0]["winner"]["config"]
        row = urlencode({"stage": each["stages"][0]["name"], "config": winner})
        reports = (f"/api/v1{path}/report?format={name}" for name in FORMATS)
        for shown in (path, f"{path}/configuration?{row}", f"/compare?a={each['id']}&b={each['id']}", *reports):
            assert winner in page(client, shown), shown
        assert each["target"] in page(client, f"{path}/again")
    for kind in (kind for kind in ("batches", "studies", "measurements") if f"/{kind}" in answers):
        for each in succeeded(answers, kind):
            assert each["id"] in page(client, f"/{kind}/{each['id']}")
            assert all(page(client, f"/api/v1/{kind}/{each['id']}/report?format={name}") for name in FORMATS)
    for each in answers["/calibrations"]["items"]:
        assert answers[f"/calibrations/{each['id']}"]["models"][0]["routine"] in page(
            client, f"/calibrations/{each['id']}"
        )
    assert "own core" in page(client, "/targets")


def test_a_board_shows_its_fit_whether_or_not_the_library_has_changed(client, answers, release):
    board = client.read("/boards/own%20board")
    (bench,) = board["benches"]
    calibration = f"/calibrations/{bench['calibration']}"
    assert client.read(calibration)["basis"] == "measured"
    # Readings that still hold are fitted again. The first release's are of C from before it, so its fit is kept.
    if release.name == "0.1.0":
        assert calibration in answers
        assert "other library source" in board["warnings"][-1]
    assert bench["checks"][0]["label"] in page(client, "/boards/own%20board")


def test_work_goes_on_where_it_was_left(settings, answers):
    (queued,) = (each for each in answers["/explorations"]["items"] if each["status"] == "queued")
    first = min(succeeded(answers, "explorations"), key=lambda each: each["created_at"])
    with serving(settings) as client:
        assert client.post("/explorations", **REPEATED).json()["id"] == queued["id"]
        assert client.finished(f"/explorations/{queued['id']}")["seed"] == REPEATED["json"]["seed"]
        exported = client.get(f"/explorations/{first['id']}/report?format=c&allow_undeployable=true")
        assert exported.headers["content-type"] == "application/zip", exported.text


def test_the_json_export_is_read_shown_and_made_into_reports(release, tmp_path):
    path = release / "exploration.json"
    written = json.loads(path.read_text())
    winner = read_exploration(path).stages[0].winner
    assert winner.simulated_cycles == written["stages"][0]["winner"]["simulated_cycles"] > 0
    assert winner.config in printed("show", path)
    assert "Within the limits" in printed("compare", path, path, "--max-slowdown", 0, "--max-growth", 0)
    reports = {name: printed("export", path, "--format", name, "--output", "-") for name in FORMATS}
    assert all(winner.config in report for report in reports.values())
    assert kept(json.loads(reports["json"]), written) == written

    for change, cause in (({"schema_version": 99}, "newer version"), ({"totals": {}}, "damaged at totals")):
        (tmp_path / "changed.json").write_text(json.dumps(written | change))
        with pytest.raises(InputError, match=cause):
            read_exploration(tmp_path / "changed.json")


def test_users_files_are_still_read(release, tmp_path):
    def read_batch(path):
        with Database().transaction() as session:
            return expand(session, request=read_batch_file(path))

    readers = {"targets": load_target, "workloads": load_workload, "batches": read_batch}
    for kind, files in json.loads((release / "user-files.json").read_text()).items():
        for name, text in files.items():
            (tmp_path / name).write_text(text)
            assert readers[kind](tmp_path / name)


def test_the_database_uses_every_table_and_no_asset_names_a_folder(release, answers, settings):
    texts = [json.dumps(answers).encode(), *(path.read_bytes() for path in release.iterdir() if path.suffix != ".xz")]
    with closing(sqlite3.connect(settings.database_url.removeprefix("sqlite:///"))) as connection:
        tables = {
            name for (name,) in connection.execute("SELECT name FROM sqlite_master")
        } & Base.metadata.tables.keys()
        for table in tables - _EXPIRING_TABLES:
            rows = connection.execute(f"SELECT * FROM {table}").fetchall()
            assert rows, table
            for value in (value for row in rows for value in row if isinstance(value, bytes)):
                with suppress(zlib.error):
                    texts.append(zlib.decompress(value[1:]))
    assert not re.findall(rb"/(?:home|root|tmp|usr|opt|var|work)/\S*|site-packages", b"\n".join(texts))
