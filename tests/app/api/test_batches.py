import re
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event

import pytest

from cyclescout.app.reports.formats import FORMATS
from cyclescout.app.service.checks import check_exploration
from cyclescout.app.service.matrix import expand
from cyclescout.app.storage.specs import load_spec
from tests.support.service import QUICK, SMALL, problem

SLOWER = {"name": "slower", "extends": "handset", "clock_hz": 107_000_000}
BATCH = {"workloads": [SMALL], "targets": ["handset"], "options": {"verify": 1}}
# Its 512-bit blocks do not fit under a 512-bit modulus.
WIDE = SMALL | {"name": "wide", "axes": SMALL["axes"] | {"block_bits": [512]}}


def test_a_batch_ends_in_one_comparison_table(api, done):
    path = api.submit(BATCH | {"name": "clocks", "targets": ["handset", SLOWER], "seeds": [1, 2]}, "/batches")
    name, last = list(api.events(path))[-1]
    assert (name, last["status"], last["finished_count"]) == ("end", "succeeded", 4)

    batch, alone = api.read(path), api.read(done)
    assert batch["dimensions"] == {
        "workload": ["small"],
        "target": ["handset", "slower"],
        "bits": [None],
        "seed": [1, 2],
    }
    first, other_seed, slower, _ = batch["members"]
    assert first["adaptive_cycles"] == slower["adaptive_cycles"] == alone["totals"]["adaptive"]
    assert first["winners"][0]["config"] == alone["stages"][0]["winner"]["config"]
    assert slower["adaptive_ms"] == pytest.approx(2 * first["adaptive_ms"])
    assert api.read(f"/explorations/{other_seed['id']}")["provenance"]["options"]["seed"] == 2
    assert api.read("/explorations", batch_id=batch["id"])["total"] == 4
    by_cycles = api.read("/explorations", batch_id=batch["id"], sort="-adaptive_cycles", limit=3)["items"]
    cycles = sorted((each["adaptive_cycles"] for each in batch["members"]), reverse=True)
    assert [each["adaptive_cycles"] for each in by_cycles] == cycles[:3]
    problem(api.post(f"{path}/cancel"), 409)
    shared = alone["stages"][0]["calibration"]
    assert {"handset", "slower"} <= set(api.read(f"/calibrations/{shared}")["targets"])
    assert "slower" in api.get(api.root(f"/calibrations/{shared}")).text


def test_a_combination_that_cannot_run_fails_alone_and_the_rest_can_be_cancelled_and_deleted(idle):
    path = idle.submit(BATCH | {"workloads": [SMALL, WIDE], "bits": [512, 1024]}, "/batches")
    members = idle.read(path)["members"]
    assert [each["status"] for each in members] == ["queued", "queued", "failed", "queued"]
    assert "do not fit" in members[2]["error"]
    assert idle.post(f"{path}/cancel").json()["counts"]["cancelled"] == 3
    assert [each["status"] for each in idle.read("/batches")["items"]] == ["cancelled"]

    single = idle.submit(QUICK)
    assert idle.delete(path).status_code == 204
    assert [f"/explorations/{each['id']}" for each in idle.read("/explorations")["items"]] == [single]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"seeds": list(range(501)), "bits": [1024, 2048]}, "1,002 members; the limit is 1,000"),
        ({"seeds": [3, 3]}, "3 stands twice"),
        ({"bits": [1024, 60_000]}, "no member can run with 60000"),
        ({"workloads": [WIDE], "bits": [512]}, "No member"),
        ({"workloads": ["rsa"], "options": {"axes": {"timing": ["variable"]}}}, "Only unsafe rows"),
        ({"targets": []}, "at least 1"),
    ],
)
def test_a_bad_matrix_is_refused_whole(api, change, cause):
    before = api.read("/explorations")["total"]
    assert cause in problem(api.post("/batches", json=BATCH | change), 422)
    assert api.read("/explorations")["total"] == before


def test_while_a_batch_is_checked_others_are_served_and_its_key_makes_one_batch(idle, monkeypatch):
    checking, go_on = Barrier(3, timeout=100), Event()

    def slow_expand(*arguments, **options):
        checking.wait()
        go_on.wait()
        return expand(*arguments, **options)

    monkeypatch.setattr("cyclescout.app.service.submission.expand", slow_expand)
    with ThreadPoolExecutor() as pool:
        sent = [pool.submit(idle.post, "/batches", json=BATCH, headers={"Idempotency-Key": "k"}) for _ in range(2)]
        try:
            checking.wait()
            idle.submit(QUICK)
        finally:
            go_on.set()
    (batch,) = idle.read("/batches")["items"]
    assert [answer.result().json()["id"] for answer in sent] == [batch["id"]] * 2


def test_each_target_takes_the_chosen_values_that_it_has(idle):
    axes = {"kernel": ["portable", "UMAAL", "mac"], "limb_bits": [32]}
    path = idle.submit({"workloads": ["rsa"], "targets": ["cortex-m4", "ibex"], "options": {"axes": axes}}, "/batches")
    with idle.service.reading() as session:
        specs = [load_spec(session, job_id=member["id"]) for member in idle.read(path)["members"]]
    assert [spec.options.axes["kernel"] for spec in specs] == [["portable", "UMAAL"], ["portable"]]
    for spec in specs:
        check_exploration(spec)


def test_a_batch_whose_members_were_all_deleted_is_shown_reported_and_deleted(idle):
    sweep = {"field": "clock_hz", "values": [1_000_000, 2_000_000]}
    path = idle.submit(BATCH | {"sweeps": [sweep]}, "/batches")
    for member in idle.read(path)["members"]:
        idle.delete(f"/explorations/{member['id']}")
    assert "deleted" in idle.read(path)["verdict"]["headline"]
    for shown in (idle.root("/"), idle.root("/batches"), *(f"{path}/report?format={name}" for name in FORMATS)):
        assert idle.get(shown).status_code == 200, shown
    assert f"{path}/delete" in idle.get(idle.root(path)).text
    assert idle.post(idle.root(f"{path}/delete")).status_code == 303
    problem(idle.get(path), 404)


def test_home_shows_a_batch_as_one_row_among_the_other_runs(idle):
    earlier = idle.submit(QUICK)
    batch = idle.submit(BATCH | {"bits": [], "targets": ["handset"], "seeds": [1, 2, 3]}, "/batches")
    later = idle.submit(QUICK)
    home = idle.get(idle.root("/")).text
    assert re.findall(r'<th scope="row"><a id="\S+" href="(\S+)"', home) == [later, batch, earlier]
    assert "A batch of 3 explorations, of which 0 ended." in home
