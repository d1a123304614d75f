import pytest

from cyclescout.app.service.references import resolve_target
from cyclescout.app.settings import Settings
from cyclescout.app.storage.targets import save_target
from tests.support.service import QUICK, SMALL, problem, serving

PAPER = {"workload": "ssl-handset", "target": "handset"}
BATCH = {"workloads": [SMALL], "targets": ["handset"]}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(Settings(f"sqlite:///{tmp_path_factory.mktemp('names')}/db"), 0) as client:
        yield client


@pytest.mark.parametrize(
    ("path", "body", "name"),
    [
        ("/explorations", PAPER, "ssl-handset on handset"),
        ("/explorations", QUICK | {"name": "<b>Rev C</b>"}, "<b>Rev C</b>"),
        (
            "/explorations",
            PAPER | {"seed": 7, "bits": 2048, "axes": {"algorithm": [2, 4]}, "max_ram_bytes": 4096},
            "ssl-handset on handset, 2048 bits, algorithm=2/4, RAM ≤ 4,096 bytes, seed 7",
        ),
        ("/studies", {"kernels": ["aes"], "targets": ["4w"], "seed": 2}, "study on 4w, seed 2, aes"),
        ("/batches", BATCH | {"name": "Rev C"}, "Rev C"),
        (
            "/batches",
            BATCH | {"targets": ["handset", "ibex"], "bits": [1024, 2048], "seeds": [1, 2, 3]},
            "small on handset and ibex, 1024 and 2048 bits, 3 seeds",
        ),
        (
            "/batches",
            BATCH | {"sweeps": [{"field": "timing.mul.cycles", "values": "1..3"}]},
            "small on handset, sweeping timing.mul.cycles",
        ),
    ],
)
def test_work_has_its_users_name_or_one_that_says_what_differs(server, path, body, name):
    assert server.read(server.submit(body, path))["name"] == name
    assert server.read(path)["items"][0]["name"] == name


@pytest.mark.parametrize("name", [".", ".."])
def test_a_target_named_like_a_folder_is_refused_and_one_stored_earlier_can_be_deleted(server, name):
    table = {"name": name, "extends": "handset"}
    assert "cannot be stored as" in problem(server.post("/targets", json=table), 422)
    for delete in (
        lambda: server.delete("/targets", params={"name": name}),
        lambda: server.post(server.root("/targets/delete"), data={"name": name}),
    ):
        with server.service.writing() as session:
            save_target(session, target=resolve_target(session, given=table))
        assert delete().status_code in (204, 303)
        assert name not in [target["name"] for target in server.read("/targets")]
