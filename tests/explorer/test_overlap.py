"""A machine with no window overlaps whole calls, so it is ranked by simulation where that is quick."""

from types import SimpleNamespace

import pytest

from cyclescout.explorer import Options, explore, load_target, load_workload, with_fields
from cyclescout.explorer.pipeline.candidates import list_candidates
from cyclescout.explorer.pipeline.costing.overlap import leader_count_without_window


def _rc6(target, verify=1):
    settings = {"primitive": "rc6", "mode": "ecb", "message_bytes": 1024}
    return explore("bulk", target, Options(settings=settings, verify=verify))


def test_every_cipher_is_simulated_on_dataflow_and_the_result_says_why():
    result = _rc6("dataflow")
    cycles = [row.simulated_cycles for row in result.stages[0].ranking]
    assert len(cycles) > 2
    assert cycles == sorted(cycles)
    assert len(cycles) == result.stages[0].configuration_count
    assert any(words.startswith("Every row is simulated") for words in result.verdict.trust)
    assert (result.stages[0].unsimulated_count, result.accuracy) == (0, None)


def test_no_estimate_stands_for_a_row_on_dataflow_even_if_none_was_to_be_simulated():
    rows = _rc6("dataflow", verify=0).stages[0].ranking
    assert {(row.basis, row.is_modelled, row.error_percent) for row in rows} == {("simulated", False, None)}


def test_a_machine_with_a_window_is_ranked_by_its_estimates():
    result = _rc6("8w-plus", verify="all")
    assert result.accuracy.mean_error_percent <= 5
    assert not any("window" in note or "warm" in note for note in result.notes)
    assert result.stages[0].winner.simulated_cycles > _rc6("dataflow").stages[0].winner.simulated_cycles


def test_a_cold_core_says_that_its_estimates_are_for_a_warm_one():
    result = _rc6(with_fields(load_target("8w-plus"), {"out_of_order.start": "cold"}))
    winner = result.stages[0].winner
    assert winner.simulated_cycles > winner.estimated_cycles
    assert "are for a warm one" in result.notes[-1]


@pytest.mark.parametrize(
    ("workload", "settings"),
    [("rsa", {}), ("ssl-handset", {}), ("bulk", {"primitive": "aes-gcm", "message_bytes": 1 << 20})],
)
def test_work_that_would_take_long_to_simulate_keeps_its_few_leaders(workload, settings):
    listed = list_candidates(load_workload(workload), Options(settings=settings), frozenset())
    stages = [SimpleNamespace(candidates=stage, estimates=stage.programs) for stage in listed]
    assert leader_count_without_window(stages, 3) == 3
