"""The leaders that an exploration announces on its way. Its own result, or another's, says what they must be."""

from itertools import pairwise

import pytest

from cyclescout.explorer import Options, Workload, explore


def announced(workload, target, **options):
    seen = []
    return explore(workload, target, Options(**options), on_leaders=seen.append), seen


def winners(result):
    return {stage.name: stage.winner for stage in result.stages}


def figures(rows):
    return {stage: (row.config, row.cycles, row.basis) for stage, row in rows.items()}


def hashes(**keys):
    stages = [{"name": name, "space": name} for name in ("md5", "sha256")]
    return {"name": "hashes", "stages": stages, **keys}


def test_each_stage_has_an_estimated_leader_before_the_next_and_the_last_leaders_are_the_winners():
    result, seen = announced("ssl-handset", "handset")
    estimated = winners(explore("ssl-handset", "handset", Options(verify=0)))
    names = list(estimated)
    assert seen[:3] == [{name: estimated[name] for name in names[:count]} for count in (1, 2, 3)]
    assert seen[-1] == winners(result)
    assert {row.basis for row in seen[0].values()} == {"estimated"}
    assert {row.basis for row in seen[-1].values()} == {"simulated"}
    assert all(before != after for before, after in pairwise(seen))


@pytest.mark.parametrize("wish", ["objective", "max_ram_bytes"])
def test_the_first_leader_already_follows_the_objective_and_the_limits(exploration, wish):
    first = exploration.stages[0]
    least_bytes = min(row.ram_bytes for row in first.ranking)
    options = {"objective": "ram"} if wish == "objective" else {"max_ram_bytes": least_bytes}
    _, seen = announced("ssl-handset", "handset", verify=0, **options)
    assert seen[0][first.name].ram_bytes == least_bytes < first.winner.ram_bytes


def test_a_stage_of_a_choice_that_lost_leaves_the_leaders():
    table = hashes(settings={"hash": {"default": "best", "choices": ["best", "md5", "sha256"]}}, shared=["hash"])
    for stage in table["stages"]:
        stage["when"] = {"hash": ["best", stage["name"]]}
    result, seen = announced(Workload.model_validate(table), "ibex", verify=1)
    assert not seen[1]["md5"].deployable
    assert figures(seen[-1]) == figures(winners(result))
    assert list(seen[-1]) == ["sha256"]


def test_every_rival_keeps_its_leader():
    result, seen = announced(Workload.model_validate(hashes(rivals={"hash": ["md5", "sha256"]})), "ibex", verify=1)
    assert figures(seen[-1]) == figures(winners(result))
    assert len(seen[-1]) == 2


def test_a_machine_that_no_model_follows_has_no_estimated_leader():
    settings = {"primitive": "rc6", "mode": "ecb", "message_bytes": 1024}
    _, seen = announced("bulk", "dataflow", settings=settings, verify=1)
    assert {row.basis for leaders in seen for row in leaders.values()} == {"simulated"}
