"""Rows that index tables by secrets, on targets with and without a cache or a buffer before the tables."""

from dataclasses import replace

import pytest

from cyclescout.common.errors import InputError
from cyclescout.explorer import Options, explore
from cyclescout.explorer.pipeline.candidates import list_candidates
from cyclescout.explorer.platforms.host import HOST
from cyclescout.explorer.single_runs.simulation import simulate
from cyclescout.explorer.workloads import load_workload
from cyclescout.export import export_c
from cyclescout.export.choice import NotDeployableError
from cyclescout.native.targets import load_target, with_fields

AES = {"primitive": "aes", "mode": "ctr", "message_bytes": 64}
SLOW_FLASH = {"flash.wait_states": 2}


def listed(capabilities, workload="bulk", **options):
    return list_candidates(load_workload(workload), Options(**options), capabilities)[-1]


def layouts(candidates):
    return {row.parameters["aes_layout"] for row in candidates.configurations}


@pytest.mark.parametrize(
    ("name", "fields", "allows_tables"),
    [
        ("cortex-m4", {}, True),
        ("ibex", {}, True),
        ("cortex-m4", SLOW_FLASH, True),
        ("cortex-m4", SLOW_FLASH | {"flash.line_bytes": 16}, False),
        ("cortex-m4", SLOW_FLASH | {"flash.prefetch": True}, False),
        ("cortex-m4", SLOW_FLASH | {"instruction_cache.size_bytes": 256}, False),
        ("cortex-m4", {"data_cache.size_bytes": 256}, False),
        ("stm32f4", {}, False),
        ("stm32f4", {"code_in": "ram"}, True),
        ("stm32f4", {"code_in": "ram", "ram.wait_states": 1}, False),
        ("4w", {}, False),
        ("dataflow", {}, False),
    ],
)
def test_tables_are_left_out_behind_a_cache_or_a_buffer_unless_asked_for(name, fields, allows_tables):
    capabilities = with_fields(load_target(name), fields).capabilities
    assert (layouts(listed(capabilities, settings=AES)) != {"bitsliced"}) == allows_tables
    assert "four-tables" in layouts(listed(capabilities, settings=AES, include_unsafe=True))


def test_this_computer_and_a_session_follow_the_same_rule():
    assert layouts(listed(HOST.capabilities, settings=AES)) == {"bitsliced"}
    records = listed(load_target("stm32f4").capabilities, "session")
    gcm = [row.parameters for row in records.configurations if row.parameters["suite"] == "aes128-gcm"]
    assert {row["cipher"] for row in gcm} == {"aes-bitsliced-rolled", "aes-bitsliced-unrolled"}
    assert {row["authenticator"] for row in gcm} == {"ghash-bitwise", "ghash-multiply"}


def test_asking_for_tables_alone_is_refused_with_the_cause():
    with pytest.raises(InputError, match=r"Only unsafe rows are left.*secret index"):
        listed(load_target("stm32f4").capabilities, settings=AES, axes={"aes_layout": ["four-tables"]})


def test_a_cipher_that_always_has_tables_is_marked_and_not_hidden():
    twofish = listed(load_target("stm32f4").capabilities, settings={"primitive": "twofish"})
    assert len(twofish.configurations) > 1
    assert all(any(concern.prevents_deployment for concern in concerns) for concerns in twofish.concerns.values())


def tried(target, stage, config):
    options = Options(settings={"primitive": stage, "message_bytes": 64})
    return simulate("bulk", target, stage, config, options, test_constant_time=True)


def test_only_addresses_are_exempt_from_the_test_and_only_without_a_cache():
    cached = tried("stm32f4", "aes", "aes-four-tables-rolled")
    assert (cached.deployable, cached.constant_time, "addresses" in cached.leak) == (False, "failed", True)
    # The Cortex-M3's long multiplication ends early.
    early = tried("cortex-m3", "aes-gcm", "aes-gcm-four-tables-rolled-multiply")
    assert (early.deployable, "the cycles of carryless" in early.leak) == (False, True)
    plain = tried("cortex-m3", "aes-gcm", "aes-gcm-four-tables-rolled-table4")
    assert (plain.deployable, plain.constant_time) == (True, "passed")


def test_behind_a_cache_no_table_row_is_deployable_or_exported_whatever_a_stored_result_says():
    result = explore("bulk", "stm32f4", Options(settings=AES, include_unsafe=True))
    (stage,) = result.stages
    assert {row.parameters["aes_layout"] for row in stage.ranking if row.deployable} == {"bitsliced"}
    stored = replace(result, stages=(replace(stage, winner=replace(stage.winner, deployable=True, warnings=())),))
    with pytest.raises(NotDeployableError, match="secret index"):
        export_c(stored)
