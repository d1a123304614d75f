"""Whatever is declared as a kind of job is treated like the others."""

from typing import get_args

import pytest

from cyclescout.app.service.kinds import KINDS
from cyclescout.app.storage.tables import ListedKind
from tests.support.own_programs import queued, squaring
from tests.support.service import QUICK, problem

SUBMISSIONS = {
    "exploration": lambda client, name: client.submit(QUICK | {"name": name}),
    "study": lambda client, name: client.submit({"kernels": ["rc6"], "targets": [], "name": name}, "/studies"),
    "measurement": lambda client, name: queued(client, squaring(), name=name),
}


@pytest.mark.parametrize("backend", ["sqlite"])
def test_each_kind_is_listed_watched_cancelled_and_deleted_under_its_own_address_alone(idle):
    for name in get_args(ListedKind):
        listing = f"/{KINDS[name].plural}"
        path = SUBMISSIONS[name](idle, "Mine")
        assert [(job["kind"], job["name"]) for job in idle.read(listing)["items"]] == [(name, "Mine")]
        assert "queued" in idle.get(idle.root(f"{path}/progress")).text

        for other in KINDS.keys() - {name}:
            astray = path.replace(listing, f"/{KINDS[other].plural}")
            for answer in (*map(idle.get, (astray, f"{astray}/events")), idle.post(f"{astray}/cancel")):
                problem(answer, 404)
            problem(idle.delete(astray), 404)

        assert idle.post(idle.root(f"{path}/cancel")).headers["location"] == path
        assert [(event, job["status"]) for event, job in idle.events(path)] == [("end", "cancelled")]
        assert "Mine" not in idle.post(idle.root(f"{path}/delete"), follow_redirects=True).raise_for_status().text
        problem(idle.get(path), 404)
