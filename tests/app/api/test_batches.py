import pytest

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
        ({"targets": []}, "at least 1"),
    ],
)
def test_a_bad_matrix_is_refused_whole(api, change, cause):
    before = api.read("/explorations")["total"]
    assert cause in problem(api.post("/batches", json=BATCH | change), 422)
    assert api.read("/explorations")["total"] == before
