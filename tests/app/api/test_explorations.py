import json
import os
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
import tomli_w

from cyclescout.explorer import Options, Workload, explore, simulate
from tests.support.service import ENDLESS, QUICK, SMALL, has_ended, job_processes, problem


def test_a_submitted_exploration_gives_what_the_library_does(api, done):
    expected = explore(Workload.model_validate(SMALL), "handset", Options(verify=1))
    found = api.read(done)
    assert found["totals"]["adaptive"] == expected.totals.adaptive
    assert [(row["config"], row["estimated_cycles"]) for row in found["stages"][0]["ranking"]] == [
        (row.config, row.estimated_cycles) for row in expected.stages[0].ranking
    ]
    assert api.read(done, summary=True)["stages"][0] == found["stages"][0] | {"ranking": []}


def test_the_command_line_shows_the_same_json(api, done, cyclescout, monkeypatch):
    monkeypatch.setenv("CYCLESCOUT_DATABASE_URL", api.service.settings.database_url)
    assert json.loads(cyclescout("show", done.split("/")[-1], "--json").stdout) == api.read(done)


def test_a_workload_may_be_toml_text_as_windows_saves_it(api, done):
    text = "\ufeff" + tomli_w.dumps(SMALL).replace("\n", "\r\n")
    assert api.finished(api.submit(QUICK | {"workload": text}))["totals"] == api.read(done)["totals"]


def test_a_ranking_is_paged_sorted_and_filtered(api, done):
    rows = api.read(done)["stages"][0]["ranking"]
    page = api.read(f"{done}/ranking", stage="verify", limit=2, offset=3)
    assert (page["items"], page["total"]) == (rows[3:5], 6)
    assert api.read(f"{done}/ranking", sort="-ram_bytes")["items"] == sorted(rows, key=lambda row: -row["ram_bytes"])
    by_axis = api.read(f"{done}/ranking", sort="crt", axis=["algorithm=4", "crt=MRC,none"])["items"]
    assert [(row["parameters"]["algorithm"], row["parameters"]["crt"]) for row in by_axis] == [(4, "none"), (4, "mrc")]
    least = min(row["code_bytes"] for row in rows)
    assert api.read(f"{done}/ranking", max_code_bytes=least)["items"] == [r for r in rows if r["code_bytes"] == least]
    assert api.read(f"{done}/ranking", deployable=True)["total"] == 0
    assert api.read(f"{done}/ranking", sort="-simulated_cycles")["items"][-1]["simulated_cycles"] is None
    for field, value in {"stage": "verfy", "sort": "colour", "axis": "crt=maybe"}.items():
        response = api.get(f"{done}/ranking", params={field: value})
        assert "Valid:" in problem(response, 422)
        assert response.json()["errors"][0]["field"] == field


def test_a_rows_breakdown_adds_up_to_its_estimate(api, done):
    row = api.read(f"{done}/ranking")["items"][-1]
    routines = api.read(f"{done}/ranking/{row['config']}")["routines"]
    assert sum(each["estimated_cycles"] for each in routines) == pytest.approx(row["estimated_cycles"], abs=2)


def test_simulating_a_row_records_its_cycles_and_keeps_the_order(api):
    path = api.submit(QUICK | {"seed": 5})
    before = api.finished(path)["stages"][0]["ranking"]
    config = before[-1]["config"]
    assert before[-1]["simulated_cycles"] is None
    simulation = api.submit({"stage": "verify", "config": config}, f"{path}/simulations")
    cycles = simulate(Workload.model_validate(SMALL), "handset", "verify", config, Options(seed=5)).cycles
    assert api.finished(simulation)["result"]["cycles"] == cycles
    after = api.read(f"{path}/ranking")["items"]
    assert after[:-1] == before[:-1]
    assert (after[-1]["simulated_cycles"], after[-1]["estimated_cycles"]) == (cycles, before[-1]["estimated_cycles"])
    assert api.read(f"{path}/simulations")["total"] == 1

    assert api.delete(path).status_code == 204
    for gone in (path, f"{path}/ranking", f"{path}/events", simulation):
        problem(api.get(gone), 404)


def test_a_calibration_shows_its_models_and_is_the_one_that_stages_name(api, done):
    found = api.finished(api.submit({"target": "handset"}, "/calibrations"))
    assert found["calibration_id"] == api.read(done)["stages"][0]["calibration"]
    assert all(model["held_out"]["sample_count"] and found["formulas"][model["routine"]] for model in found["models"])
    by_hash = api.read(f"/calibrations/{found['calibration_id']}", samples=True)
    assert by_hash["models"] == found["models"]
    assert by_hash["samples"].keys() == found["formulas"].keys()
    assert found["calibration_id"] in [each["id"] for each in api.read("/calibrations")["items"]]


def test_events_follow_a_job_until_it_is_cancelled_inside_a_native_call(api, done):
    path = api.submit(ENDLESS)
    seen = []
    for name, job in api.events(path):
        seen.append((name, job["status"]))
        if (job["progress"] or {}).get("phase") == "verify":
            children = job_processes(os.getpid())
            assert api.post(f"{path}/cancel").json()["status"] == "cancelled"
    assert seen[-2:] == [("progress", "running"), ("end", "cancelled")]
    assert "cancelled" in problem(api.get(f"{path}/ranking"), 409)
    assert api.post(f"{path}/cancel").status_code == 200
    api.finished(api.submit(QUICK))
    assert any(map(has_ended, children))
    assert "already succeeded" in problem(api.post(f"{done}/cancel"), 409)


def test_a_watcher_learns_that_its_job_was_deleted(idle):
    path = idle.submit(QUICK)
    events = idle.events(path)
    assert next(events)[0] == "progress"
    idle.delete(path)
    assert [name for name, _ in events] == ["deleted"]


def test_the_list_is_paged_sorted_and_filtered(idle):
    names = ["b", "<script>", "c"]
    paths = [idle.submit(QUICK | {"workload": SMALL | {"name": name}}) for name in names]
    idle.post(f"{paths[2]}/cancel")

    def listed(**parameters):
        return [each["workload"] for each in idle.read("/explorations", **parameters)["items"]]

    assert listed() == names[::-1]
    assert listed(sort="created_at", limit=1, offset=1) == ["<script>"]
    assert listed(sort="-workload")[0] == "c"
    assert listed(status="cancelled") == listed(workload="c", target="handset") == ["c"]
    assert listed(workload="' OR 1=1 --") == listed(workload="\0") == []
    assert idle.read("/explorations", limit=1, status="queued")["total"] == 2


def test_requests_with_one_idempotency_key_make_one_job(idle):
    def send(body):
        return idle.post("/explorations", json=body, headers={"Idempotency-Key": "nightly-17"})

    with ThreadPoolExecutor(6) as pool:
        (location,) = {response.headers["location"] for response in pool.map(send, [QUICK] * 6)}
    assert send(dict(reversed(QUICK.items()))).headers["location"] == location
    assert "different request" in problem(send(QUICK | {"seed": 2}), 422)
    assert idle.read("/explorations")["total"] == 1


def test_a_full_queue_refuses_work_until_there_is_room(idle):
    paths = [idle.submit(QUICK) for _ in range(4)]
    problem(idle.post("/batches", json={"workloads": [SMALL], "targets": ["handset"], "seeds": [1, 2]}), 429)
    idle.submit(QUICK)
    refusal = idle.post("/explorations", json=QUICK)
    assert "limit of 5" in problem(refusal, 429)
    assert int(refusal.headers["retry-after"]) > 0
    idle.post(f"{paths[0]}/cancel")
    idle.submit(QUICK)

    metrics = idle.get(idle.root("/metrics")).text
    assert 'cyclescout_jobs{kind="exploration",status="queued"} 5.0' in metrics
    assert re.search(r'_count\{method="POST",route="/api/v1/explorations",status="429"\} 1.0', metrics)
