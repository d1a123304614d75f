"""Timing a function of an uploaded program."""

import csv
from hashlib import sha256
from pathlib import Path

import jsonschema
import pytest
from sqlalchemy import select

from cyclescout.app.limits import MAX_PROGRAM_BODY_BYTES, MAX_PROGRAM_BYTES
from cyclescout.app.reports.formats import FORMATS
from cyclescout.app.storage.tables import UploadRow
from tests.support.own_programs import BASE_CYCLES, SLOWER_CYCLES, queued, send, slower_squaring, squaring
from tests.support.service import problem

only_sqlite = pytest.mark.parametrize("backend", ["sqlite"])


def uploads(client):
    with client.service.reading() as session:
        return session.scalars(select(UploadRow.id)).all()


def test_a_worker_times_it_and_the_program_is_then_gone(api):
    path = queued(api, squaring(), expect="81", file_name="=a|<b>.elf")
    found = api.finished(path)
    assert (found["cycles"], found["as_expected"], found["verdict"]["standing"]) == (BASE_CYCLES, True, "as-expected")
    assert found["provenance"]["sha256"] == sha256(squaring()).hexdigest()
    assert "checked against its RTL" in " ".join(found["verdict"]["trust"])
    assert api.read("/measurements")["items"][0]["headline"] == found["verdict"]["headline"]

    reports = {name: api.get(f"{path}/report", params={"format": name}) for name in FORMATS}
    assert all(found["verdict"]["headline"] in report.text.replace("\\", "") for report in reports.values())
    assert "<b>.elf" not in reports["html"].text + reports["md"].text.partition("```")[0]
    jsonschema.validate(reports["json"].json(), api.read("/reports/schema"))
    lines = csv.DictReader(reports["csv"].text.splitlines())
    assert [(line["name"], line["cycles"]) for line in lines] == [("square", "10"), ("cs_test", "8")]

    wrong = api.finished(queued(api, slower_squaring(), expect="0"))
    assert (wrong["cycles"], wrong["verdict"]["standing"]) == (SLOWER_CYCLES, "wrong-result")
    pair = {"base": found["id"], "new": wrong["id"]}
    compared = api.read("/comparison", **pair, max_slowdown="11")
    assert (compared["passed"], compared["grew"]) == (False, ["square"])
    assert "The new result is wrong" in api.get("/comparison", params=pair | {"format": "md"}).text

    failed = api.finished(queued(api, squaring(), max_cycles=10), "failed")
    assert "did not return within 10 cycles" in failed["error"]
    assert api.finished(queued(api, squaring()[:200]), "failed")["error"].startswith("program.elf is truncated")
    assert "no result" in problem(api.get("/comparison", params=pair | {"new": failed["id"]}), 409)
    assert uploads(api) == []


@only_sqlite
def test_nothing_of_a_cancelled_program_stays_in_the_database(idle):
    def stored():
        file = idle.service.database.file
        return b"".join(Path(path).read_bytes() for path in file.parent.glob(f"{file.name}*") if "shm" not in path.name)

    path = queued(idle, squaring() + b"a secret " * 2000)
    assert b"a secret" in stored()
    idle.post(f"{path}/cancel").raise_for_status()
    assert b"a secret" not in stored()


@only_sqlite
def test_bad_requests_are_refused_before_anything_is_queued(idle):
    for elf, query, cause in (
        (b":020000040800F2", {}, "not an ELF file"),
        (squaring() + bytes(MAX_PROGRAM_BYTES), {}, "limit of 16,777,216 bytes"),
        (squaring(), {"max_cycles": 10**10 + 1}, "max_cycles"),
        (squaring(), {"function": "a\0b"}, "function: expected one number or name"),
        (squaring(), {"arg": ["1"] * 65}, "at most 64"),
        (squaring(), {"target": "host"}, "cannot be simulated"),
        (squaring(), {"target": "examples/my-core.toml"}, "Unknown target"),
    ):
        assert cause in problem(send(idle, elf, **query), 422)
    problem(send(idle, bytes(MAX_PROGRAM_BODY_BYTES + 1)), 413)
    assert idle.read("/measurements")["total"] == 0


@only_sqlite
def test_a_repeated_request_is_one_job_and_waiting_programs_are_limited(idle, monkeypatch):
    key = {"Idempotency-Key": "build 7"}
    assert send(idle, squaring(), key).json()["id"] == send(idle, squaring(), key).json()["id"]
    assert "different request" in problem(send(idle, slower_squaring(), key), 422)
    monkeypatch.setattr("cyclescout.app.storage.uploads.MAX_WAITING_PROGRAMS", 1)
    assert "waiting to be measured" in problem(send(idle, squaring()), 429)
    assert idle.read("/measurements")["total"] == 1
