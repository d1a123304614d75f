from tests.support.service import SMALL, problem

BATCH = {"workloads": [SMALL], "targets": ["handset"], "bits": [512], "options": {"verify": 1}}
LATENCY = {"field": "timing.mul.latency", "values": [2, 9, 30], "areas": [30, 20, 25]}


def test_a_sweep_gives_cost_against_the_field_and_the_area(api):
    path = api.submit(BATCH | {"sweeps": [LATENCY], "area_unit": "kGE"}, "/batches")
    batch = api.finished(path)
    designs, (curve,) = batch["sweep"]["designs"], batch["sweep"]["curves"]
    assert batch["dimensions"]["timing.mul.latency"] == [2, 9, 30]
    assert curve["ids"] == [member["id"] for member in batch["members"]]
    assert designs[0]["cycles"] < designs[1]["cycles"] < designs[2]["cycles"]
    assert [(each["area"], each["is_efficient"]) for each in designs] == [(30, True), (20, True), (25, False)]
    assert api.read(f"/explorations/{curve['ids'][1]}")["provenance"]["target"]["timing"]["mul"]["latency"] == 9
    assert "Time against area" in api.get(f"{path}/report", params={"format": "html"}).text


def test_a_bad_sweep_queues_nothing(idle):
    def refusal(*sweeps):
        return problem(idle.post("/batches", json=BATCH | {"sweeps": sweeps}), 422)

    assert "timing.mul.latency = -1" in refusal(LATENCY | {"values": [2, 9, -1]})
    assert "cannot be called 'seed'" in refusal(LATENCY | {"name": "seed"})
    assert "10,000 members" in refusal(
        *({"field": f"{each}.wait_states", "values": "1..100"} for each in ("ram", "flash"))
    )
    assert idle.read("/batches")["total"] == 0
