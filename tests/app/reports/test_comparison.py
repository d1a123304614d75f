"""`compare`, and the checks that exit with 3."""

import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from cyclescout.app.reports import markdown
from cyclescout.app.reports.comparison import compare
from cyclescout.app.reports.comparison.changes import Allowances
from cyclescout.app.storage.explorations import StoredExploration
from cyclescout.app.storage.jobs import job_fields
from cyclescout.app.storage.results import succeeded_row
from cyclescout.explorer import InputError
from tests.support.own_programs import slower_squaring, squaring
from tests.support.site import PIPE, spec_of

RELEASED_MEASUREMENT = {
    **{"function": "cs_test", "target": "ibex", "cycles": 18, "instructions": 9, "returned": 81},
    **{"milliseconds": 0.00018, "estimated_energy_uj": None, "stack_bytes": 0, "basis": "simulated"},
    "functions": [
        {"name": "square", "calls": 2, "cycles": 10, "instructions": 4},
        {"name": "cs_test", "calls": 1, "cycles": 8, "instructions": 5},
    ],
}


@pytest.fixture
def compared(exploration):
    job = job_fields(succeeded_row(spec_of(exploration).packed(), datetime.now(UTC), "run"))

    def run(new, slowdown=None, growth=None, base=exploration):
        return compare(*(StoredExploration(**job, result=side) for side in (base, new)), Allowances(slowdown, growth))

    return run


def with_stage(result, place, added_cycles=0, **changes):
    stages = list(result.stages)
    winner = replace(stages[place].winner, simulated_cycles=stages[place].winner.cycles + added_cycles)
    stages[place] = replace(stages[place], winner=winner, **changes)
    totals = replace(result.totals, adaptive=result.totals.adaptive + added_cycles)
    return replace(result, stages=tuple(stages), totals=totals)


def sized(result, ram_bytes, code_bytes):
    return replace(
        result, footprint=replace(result.footprint, shipped_ram_bytes=ram_bytes, shipped_code_bytes=code_bytes)
    )


def test_equal_results_pass_the_tightest_limits_without_a_warning(compared, exploration):
    found = compared(exploration, 0, 0)
    assert (found.passed, found.grew, found.warnings, found.differences) == (True, (), (), ())
    assert compared(exploration).passed is None


def test_a_slowdown_is_held_against_its_limit_and_its_stage_is_named(compared, exploration):
    slower = with_stage(exploration, 1, exploration.totals.adaptive // 10)
    assert [compared(slower, limit).passed for limit in (9.9, 10)] == [False, True]
    assert compared(slower, growth=0).passed
    assert compared(slower).grew == (exploration.stages[1].name,)
    assert compared(exploration, 0, base=slower).passed
    assert not compared(with_stage(exploration, 0, 1), 0).passed


def test_a_slower_clock_is_a_slowdown(compared, exploration):
    assert compared(replace(exploration, clock_hz=exploration.clock_hz // 2), 99).broken_limits == (
        "Time: +100.00 %, over 99 %.",
    )


def test_ram_and_code_are_each_held_and_a_change_of_exactly_the_limit_passes(compared, exploration):
    base = sized(exploration, 1000, 3000)
    assert compared(sized(base, 1070, 3210), growth=7, base=base).passed
    assert compared(sized(base, 1071, 100), growth=7, base=base).broken_limits == ("RAM: +7.10 %, over 7 %.",)
    assert compared(sized(base, 100, 3300), growth=7, base=base).broken_limits == ("Flash: +10.00 %, over 7 %.",)


def test_linked_sizes_are_never_set_beside_raw_ones(compared, exploration):
    found = compared(sized(exploration, 10**6, 10**6), growth=0, base=sized(exploration, None, None))
    assert found.passed
    assert "those of the raw operations" in found.warnings[0]


def test_each_rival_is_held_by_itself(compared, exploration):
    stages = tuple(replace(stage, rival_for="hash", footprint=exploration.footprint) for stage in exploration.stages)
    rivals = replace(exploration, stages=stages)
    found = compared(with_stage(rivals, 0, stages[0].winner.cycles), 50, base=rivals)
    assert found.broken_limits == (f"Time of {stages[0].name}: +100.00 %, over 50 %.",)


def test_what_is_not_like_for_like_is_flagged_or_refused(compared, exploration):
    other = replace(with_stage(exploration, 0, name=PIPE), target="other", seed=9, totals_basis="estimated")
    said = " ".join(compared(other, 5).warnings)
    for words in (
        "targets differ",
        "bases differ",
        "Only the base has",
        "Only the new result has",
        "differently: Seed",
    ):
        assert words in said
    assert PIPE not in markdown.of_comparison(compared(other)).decode()

    unrelated = replace(other, stages=other.stages[:1])
    assert compared(unrelated).passed is None
    with pytest.raises(InputError, match="no stage in common"):
        compared(unrelated, 5)
    unsized = sized(exploration, None, None)
    unsized = replace(unsized, footprint=replace(unsized.footprint, ram_bytes=None, code_bytes=None))
    with pytest.raises(InputError, match="Growth cannot be checked"):
        compared(unsized, growth=5)


def test_the_command_takes_files_and_ids_and_names_the_function_that_grew(cyclescout, tmp_path):
    def measured(elf):
        (tmp_path / "a.elf").write_bytes(elf)
        return cyclescout("measure", "a.elf", "--target", "ibex", "--function", "cs_test", "--arg", 3, "--json").stdout

    # As PowerShell's > saves it.
    (tmp_path / "base.json").write_text(measured(squaring()), encoding="utf-16")
    new = json.loads(measured(slower_squaring()))["id"]
    assert "Within the limits" in cyclescout("compare", "base.json", new[:6], "--max-slowdown", "11.2%").stdout
    failed = cyclescout("compare", "base.json", "latest", "--max-slowdown", 11, status=3)
    assert "Time: +11.11 %, over 11 %. Functions that grew: square (time +20.00 %, code +50.00 %)." in failed.stderr
    assert "| square 10 12 +20.00 % +50.00 % |" in " ".join(failed.stdout.replace(" | ", " ").split())
    assert "Before you rely" not in failed.stdout
    grown = json.loads(cyclescout("compare", "base.json", new, "--max-growth", 14, "--json", status=3).stdout)
    assert grown["broken_limits"] == ["Code that ran: +14.29 %, over 14 %."]

    (tmp_path / "old.json").write_text(json.dumps(RELEASED_MEASUREMENT))
    assert "Version 0.1.0 recorded" in cyclescout("compare", "old.json", new, "--max-slowdown", 11, status=3).stdout
    assert "a percentage of 0 or more" in cyclescout("compare", new, new, "--max-growth", -1, status=2).stderr


def test_require_fit_fails_only_when_nothing_fits(cyclescout, explored, tmp_path):
    question = ("explore", "ssl-handset", "--target", "handset", "--axis", "algorithm=2", "--axis", "block_bits=512")
    question += ("--verify", 0, "--require-fit", "--json")
    assert "needs a limit" in cyclescout(*question, status=2).stderr
    (tmp_path / "fits.json").write_text(cyclescout(*question, "--max-total-ms", 10**6).stdout)
    failed = cyclescout(*question, "--max-total-ms", 1, status=3)
    assert "Check failed: Nothing fits the limits." in failed.stderr
    assert json.loads(failed.stdout)["footprint"]["fits"] is False
    assert "the new result does not" in cyclescout("compare", "fits.json", "latest").stdout

    (tmp_path / "old.json").write_text(json.dumps(RELEASED_MEASUREMENT))
    assert "kinds measurement and exploration" in cyclescout("compare", "old.json", "latest", status=2).stderr
