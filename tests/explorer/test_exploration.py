from itertools import groupby
from pathlib import Path
from random import Random

import pytest
from gmpy2 import is_prime, powmod

from cyclescout.common.cache import FileCache
from cyclescout.common.errors import InputError
from cyclescout.explorer import Options, Target, Workload, explore, load_workload, simulate
from cyclescout.explorer.analysis.breakdown import break_down
from cyclescout.explorer.pipeline.candidates import list_candidates
from cyclescout.explorer.spaces import SPACES
from cyclescout.explorer.spaces.listing import all_configurations
from cyclescout.families.bignum.keys import seeded_rsa_key
from cyclescout.macromodels.pricing import estimate
from cyclescout.native.tracer import trace

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="module")
def exact_traces():
    """Tracing raises unless every program gives gmpy2's answer."""
    return [
        stage.start_tracing(exact=True).result() for stage in list_candidates(load_workload("ssl-handset"), Options())
    ]


def test_every_configuration_gives_gmpy2s_answer_with_every_call_really_run(exact_traces):
    assert [traces.run_count for traces in exact_traces] == [315, 315, 315]


def test_the_options_that_are_off_by_default_give_gmpy2s_answer_too():
    space, stage = SPACES["rsa-blocks"], load_workload("ssl-handset").stages[2]
    task = space.task(space.adjusted(stage, 800, None), seed=3)
    programs = {each.program: each for each in all_configurations(space)}
    assert trace([task.run(each) for each in programs.values()], exact=True).run_count == 17 * 5 * 3 * 3 * 2


def test_sampled_traces_price_like_exact_ones(exploration, exact_traces):
    for stage, traces in zip(exploration.stages, exact_traces, strict=True):
        exact = estimate(traces, exploration.provenance.models[stage.calibration])
        sampled = {row.program: row.estimated_cycles for row in stage.ranking}
        assert [sampled[program] for program in stage.call_graphs] == pytest.approx(exact.tolist(), rel=0.01)


def test_a_seeded_sample_of_rows_agrees_with_simulation_in_cycles_and_memory(exploration):
    errors = []
    for stage in exploration.stages:
        affordable = [row for row in stage.ranking if row.estimated_cycles < 10**8]
        for row in Random(0).sample(affordable, 16):
            simulated = simulate("ssl-handset", "handset", stage.name, row.config)
            errors.append(abs(row.estimated_cycles / simulated.cycles - 1))
            peak = simulated.workspace_bytes + simulated.stack_bytes
            assert peak <= row.ram_bytes <= 1.05 * peak, row.config
    assert max(errors) < 0.01
    assert sum(errors) / len(errors) < 0.002


def test_each_stage_ranks_450_rows_with_equivalent_ones_tied(exploration):
    assert [stage.name for stage in exploration.stages] == ["verify-ca", "client-sign", "encrypt-premaster"]
    for stage in exploration.stages:
        assert len({row.config for row in stage.ranking}) == len(stage.ranking) == 450
        place = 1
        for rank, tied in ((rank, list(rows)) for rank, rows in groupby(stage.ranking, lambda row: row.rank)):
            assert rank == place
            assert len(tied) == (1 if tied[0].parameters["algorithm"] in (2, 3) else 2)
            assert len({(row.estimated_cycles, row.simulated_cycles, row.ram_bytes) for row in tied}) == 1
            place += len(tied)


def test_leaders_take_the_order_of_simulation_and_the_rest_that_of_estimates(exploration):
    for stage in exploration.stages:
        programs = list({row.program: row for row in stage.ranking}.values())
        leaders, rest = [row.simulated_cycles for row in programs[:3]], [row.estimated_cycles for row in programs[3:]]
        assert leaders == sorted(leaders)
        assert rest == sorted(rest)
        assert max(row.estimated_cycles for row in programs[:3]) <= rest[0]


def test_savings_and_totals_come_from_separate_simulations(exploration):
    def cycles(stage, config):
        return simulate("ssl-handset", "handset", stage.name, config).cycles

    stages = exploration.stages
    conventional = [cycles(stage, "algo1-b128-nocrt-r32-nocache") for stage in stages]
    winners = [cycles(stage, stage.ranking[0].config) for stage in stages]
    assert exploration.totals.conventional == sum(conventional)
    assert exploration.totals.adaptive == sum(winners)
    assert exploration.totals.fixed == sum(cycles(stage, stages[0].winner.config) for stage in stages)
    assert stages[1].saving_percent == pytest.approx(100 * (conventional[1] - winners[1]) / conventional[1])
    assert exploration.totals_basis == "simulated"


def test_without_verification_nothing_claims_to_be_simulated():
    result = explore("ssl-handset", "handset", Options(verify=0))
    assert {row.simulated_cycles for stage in result.stages for row in stage.ranking} == {None}
    assert (result.totals_basis, result.stages[0].saving_basis, result.accuracy) == ("estimated", "estimated", None)


def test_a_breakdown_adds_up_and_agrees_with_the_simulators_profile(exploration):
    stage = exploration.stage_named("client-sign")
    found = break_down(stage, stage.winner.config)
    assert sum(cost.estimated_cycles for cost in found.routines) == pytest.approx(stage.winner.estimated_cycles, abs=2)
    profile = simulate("ssl-handset", "handset", stage.name, stage.winner.config).cycles_by_routine
    for cost in found.routines[:3]:
        assert cost.estimated_cycles == pytest.approx(profile[cost.routine], rel=0.02)


def test_warnings_say_why_no_row_of_the_paper_may_ship(exploration):
    verifying, signing, encrypting = (
        " ".join(stage.row_named("algo2-b32-src-r32-preme").warnings) for stage in exploration.stages
    )
    assert not any(row.deployable for stage in exploration.stages for row in stage.ranking)
    assert all("unpadded" in text and "1024-bit" in text for text in (verifying, signing, encrypting))
    assert ["other party's primes" in text for text in (verifying, signing, encrypting)] == [True, False, True]
    assert ["timing" in text for text in (verifying, signing, encrypting)] == [False, True, True]
    assert ["guessing" in text for text in (verifying, signing, encrypting)] == [False, False, True]


def test_a_stored_result_holds_enough_to_repeat_it(exploration):
    class OnlyCalibrations(FileCache):
        def fetch(self, kind, key, compute):
            return super().fetch(kind, key, compute) if kind == "calibrations" else compute()

    provenance = exploration.provenance
    target = Target.model_validate(provenance.target)
    again = explore(Workload.model_validate(provenance.workload), target, provenance.options, cache=OnlyCalibrations())
    assert [stage.ranking for stage in again.stages] == [stage.ranking for stage in exploration.stages]
    assert "clang" in provenance.compiler


def test_narrowed_axes_still_compare_with_the_conventional_row():
    stage = explore("ssl-handset", "handset", Options(axes={"algorithm": ["4"], "crt": ["MRC"]}, verify=1)).stages[0]
    assert {(row.parameters["algorithm"], row.parameters["crt"]) for row in stage.ranking} == {(4, "mrc")}
    assert (stage.conventional.config, stage.conventional.rank) == ("algo1-b128-nocrt-r32-nocache", 0)
    assert stage.saving_basis == "simulated"


def test_fixed_is_null_where_the_first_winner_does_not_fit_a_later_stage():
    stage = {"space": "rsa-blocks", "operation": "public", "data_bits": 512}
    stages = [{"name": "long", **stage}, {"name": "short", "modulus_bits": 512, **stage}]
    result = explore(Workload.model_validate({"name": "two keys", "stages": stages}), "handset")
    assert [stage.winner.parameters["block_bits"] for stage in result.stages] == [512, 256]
    assert result.totals.fixed is None


def test_small_blocks_with_the_block_cache_win_on_repetitive_data():
    (stage,) = explore(EXAMPLES / "repetitive-data.toml", "handset").stages
    assert (stage.winner.parameters["block_bits"], stage.winner.parameters["cache"]) == (32, "pre-me")
    assert stage.conventional.parameters["block_bits"] == 512
    assert stage.saving_percent > 50


def test_simulate_computes_real_rsa_on_the_given_input():
    key = seeded_rsa_key(1024, 32771, "7 client-sign")
    assert is_prime(key.p)
    assert is_prime(key.q)
    found = simulate(
        "ssl-handset", "handset", "client-sign", "algo3-b512-mrc-r256-nocache", Options(seed=7), data=b"\1\2"
    )
    assert (key.p * key.q).bit_length() == 1024
    assert powmod(int(found.output_hex, 16), 32771, key.p * key.q) == 0x0102


def test_a_block_that_does_not_fit_is_refused():
    with pytest.raises(InputError, match="512-bit blocks do not fit under a 512-bit modulus"):
        explore("ssl-handset", "handset", Options(bits=512, axes={"block_bits": [512]}))
