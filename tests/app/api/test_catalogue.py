from cyclescout.app.storage.specs import load_spec
from tests.support.service import QUICK, problem

MINE = {"name": "a|b/<c> =1", "extends": "handset", "clock_hz": 48_000_000}


def test_the_papers_space_is_listed_and_filtered(api):
    assert "ssl-handset" in [each["name"] for each in api.read("/workloads")]
    whole = api.read("/workloads/ssl-handset/configurations", limit=7)
    assert (whole["total"], whole["program_count"], len(whole["items"])) == (450, 315, 7)
    part = api.read("/workloads/ssl-handset/configurations", axis=["algorithm=1,2", "crt=none"], limit=1000)
    assert part["total"] == 450 * 2 // 5 // 3
    assert {each["parameters"]["algorithm"] for each in part["items"]} == {1, 2}


def test_a_job_keeps_a_stored_target_as_it_was(idle):
    created = idle.post("/targets", json=MINE)
    address = idle.root(created.headers["location"])
    assert (created.status_code, idle.read(address)["timing"]) == (201, idle.read("/targets/handset")["timing"])
    assert idle.read("/targets")[-1]["name"] == MINE["name"]
    job_id = idle.submit(QUICK | {"target": MINE["name"]}).split("/")[-1]

    assert idle.post("/targets", json=MINE).status_code == 201
    faster = MINE | {"clock_hz": 96_000_000}
    problem(idle.post("/targets", json=faster), 409)
    idle.post("/targets?replace=true", json=faster)
    assert idle.read(address)["clock_hz"] == 96_000_000
    assert idle.delete(address).status_code == 204
    problem(idle.get(address), 404)
    with idle.service.reading() as session:
        assert load_spec(session, job_id=job_id).target.clock_hz == 48_000_000


def test_built_in_targets_cannot_be_replaced_or_deleted(api):
    problem(api.post("/targets?replace=true", json=MINE | {"name": "handset"}), 409)
    problem(api.delete("/targets/handset"), 409)


def test_an_out_of_order_target_keeps_its_lifted_limits_when_stored(idle):
    mine = {"name": "open", "extends": "4w", "out_of_order": {"window": "unlimited", "branches": "perfect"}}
    assert idle.post("/targets", json=mine).status_code == 201
    lifted = idle.read("/targets/4w")["out_of_order"] | {"window": None, "branches": None}
    assert idle.read("/targets/open")["out_of_order"] == lifted
    refused = idle.post("/targets", json=mine | {"name": "stuck", "out_of_order": {"units": {"alu": 0}}})
    assert (refused.status_code, "out_of_order.units.alu" in refused.text) == (422, True)
