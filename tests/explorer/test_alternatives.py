"""A family's alternatives stand beside our winners in every output, and never among them."""

from html import unescape
from types import SimpleNamespace

import pytest

from cyclescout.app.settings import Settings
from cyclescout.explorer import Workload, explore, load_workload
from cyclescout.explorer.family import Family
from cyclescout.explorer.registry import FAMILIES
from cyclescout.explorer.results import Alternative, AlternativeRow
from tests.support.service import serving
from tests.support.site import store

DECLARED_CYCLES = 1_000_000


def unit_for_the_first_stage(question):
    first, *others = (candidates.stage.name for candidates in question.stages)
    row = AlternativeRow("adder", {}, "declared", DECLARED_CYCLES, {first: DECLARED_CYCLES})
    yield Alternative("adder", "accelerator", "rev. 2", row, (row,), tuple(others), ("Its vendor says so.",))


@pytest.fixture
def with_adder(monkeypatch):
    module = SimpleNamespace(alternatives_to=unit_for_the_first_stage)
    vendor = SimpleNamespace(module={"alternatives": module}.get)
    monkeypatch.setattr("cyclescout.explorer.pipeline.alternatives.FAMILIES", [vendor])
    FAMILIES.append(Family("tests.support.toy_family", ("sum",)))
    try:
        table = load_workload("sums").model_dump(exclude_none=True)
        twice = Workload.model_validate(table | {"stages": [table["stages"][0] | {"name": name} for name in "ab"]})
        calibrations = []
        yield explore(twice, "ibex", on_calibration=calibrations.append), calibrations
    finally:
        FAMILIES.pop()


def test_a_part_of_the_workload_is_set_beside_the_same_part_of_ours(with_adder, tmp_path):
    result, calibrations = with_adder
    assert {row.basis for stage in result.stages for row in stage.ranking} == {"simulated"}
    answer = " ".join(result.verdict.answer)
    assert "adder rev. 2 has figures only for a." in answer
    assert f"{DECLARED_CYCLES / result.stages[0].winner.cycles:,.0f}× the speed" in answer
    assert "Software is faster" in answer
    assert "Its vendor says so." in result.verdict.caveats
    with serving(Settings(f"sqlite:///{tmp_path / 'site.sqlite'}"), workers=0) as client:
        key = store(client.service, result, calibrations)
        (found,) = client.get(f"/explorations/{key}/report", params={"format": "json"}).json()["alternatives"]
        assert (found["kind"], found["ranking"][0]["basis"]) == ("accelerator", "declared")
        reports = [client.get(f"/explorations/{key}/report", params={"format": name}) for name in ("html", "md")]
        for answer in *reports, client.get(client.root(f"/explorations/{key}")):
            assert "Beside adder rev. 2, without b" in unescape(answer.text)
