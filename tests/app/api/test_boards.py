from io import BytesIO
from zipfile import ZipFile

from tests.support.boards import SMALL_BITS, simulated_log
from tests.support.service import QUICK, problem


def upload(api, log, **query):
    return api.post("/boards", params={"name": "my/board", "clock_hz": 80_000_000, **query}, content=log)


def test_a_log_becomes_a_target_whose_results_are_marked_measured(api):
    archive = ZipFile(BytesIO(api.get("/bench", params={"bits": SMALL_BITS}).content))
    added = upload(api, simulated_log().replace("\n", "\r\n"), energy_pj_per_cycle=100)
    assert added.status_code == 201, added.text
    (bench,) = added.json()["benches"]
    assert bench["bench"].encode() in archive.read("cyclescout-bench/cs_bench_plan.h")
    assert api.read(added.headers["location"].removeprefix("/api/v1")) == added.json()
    assert api.read(f"/calibrations/{bench['calibration']}")["basis"] == "measured"

    path = api.submit(QUICK | {"target": "my/board", "bits": SMALL_BITS})
    result = api.finished(path)
    (stage,) = result["stages"]
    assert (result["calibration_basis"], stage["calibration"]) == ("measured", bench["calibration"])
    winner = stage["winner"]
    assert (winner["simulated_cycles"], winner["ram_bytes"], winner["code_bytes"]) == (None, None, None)
    assert winner["estimated_energy_uj"] == winner["estimated_cycles"] / 10**4
    for name in ("html", "md"):
        assert "measured on the board" in api.get(f"{path}/report", params={"format": name}).text

    assert "never extrapolated" in api.finished(api.submit(QUICK | {"target": "my/board"}), "failed")["error"]
    fitted = api.finished(api.submit({"target": "my/board"}, "/calibrations"))
    assert fitted["calibration_id"] == bench["calibration"]
    sweep = {"workloads": ["ssl-handset"], "targets": ["my/board"], "sweeps": [{"field": "clock_hz", "values": [1000]}]}
    assert "is a board" in problem(api.post("/batches", json=sweep), 422)


def test_a_second_bench_is_added_and_nothing_is_lost_unless_asked_for(idle):
    def stored():
        board = idle.read("/targets/my%2Fboard")
        spaces = [readings["bench"].split(":")[1] for readings in board["readings"]]
        return spaces, board["clock_hz"], board["energy_pj_per_cycle"]

    hashing = simulated_log("sha256", 0)
    upload(idle, simulated_log(), energy_pj_per_cycle="100 pJ").raise_for_status()
    added = upload(idle, hashing).raise_for_status().json()
    assert [bench["space"] for bench in added["benches"]] == ["rsa-blocks", "sha256"]
    assert stored() == (["rsa-blocks", "sha256"], 80_000_000, 100)

    again = {"clock_hz": "160 MHz", "counter_hz": 80_000_000}
    refusal = problem(upload(idle, hashing, **again), 409)
    assert "would lose its readings of sha256 and its clock of 80,000,000 Hz." in refusal
    namesake = {"name": "my/board", "extends": "ibex"}
    assert "rsa-blocks up to 512 bits, sha256 and its energy" in problem(idle.post("/targets", json=namesake), 409)
    assert stored() == (["rsa-blocks", "sha256"], 80_000_000, 100)
    upload(idle, hashing, **again, update=True).raise_for_status()
    assert stored() == (["rsa-blocks", "sha256"], 160_000_000, 100)
    upload(idle, hashing, replace=True).raise_for_status()
    assert stored() == (["sha256"], 80_000_000, None)


def test_a_bad_log_stores_nothing(idle):
    assert "no readings" in problem(upload(idle, b"\xff\xfe\x00garbage"), 422)
    assert "clock_hz" in problem(upload(idle, simulated_log(), clock_hz=5), 422)
    assert "Routines are missing" in problem(upload(idle, simulated_log()[:5000]), 422)
    assert "Unknown space" in problem(idle.get("/bench", params={"space": "none"}), 422)
    assert "no readings" in problem(idle.get("/boards/ibex"), 422)
    problem(idle.get("/boards/my%2Fboard"), 404)
    assert idle.read("/calibrations")["total"] == 0
