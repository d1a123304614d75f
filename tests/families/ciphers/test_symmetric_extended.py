"""The ciphers' custom instructions, as the explorer offers them."""

import pytest

from cyclescout.common.errors import InputError
from cyclescout.explorer import Options, explore
from cyclescout.explorer.pipeline.candidates import list_candidates
from cyclescout.explorer.single_runs.simulation import simulate
from cyclescout.explorer.workloads import load_workload
from tests.support.exports import exported, run
from tests.support.packages import require
from tests.support.symmetric import with_extensions

EXTENDED = with_extensions("handset", "rolx", "sbox", "mulmod")


def configs_on(target, workload, **options):
    candidates = list_candidates(load_workload(workload), Options(**options), target.capabilities)
    return {each.config: each.parameters for each in candidates[-1].configurations}


@pytest.fixture(scope="module")
def twofish():
    options = Options(settings={"primitive": "twofish"}, axes={"twofish_keying": ["full"]}, verify="all")
    return explore("bulk", EXTENDED, options)


@pytest.mark.parametrize(
    ("extensions", "values"),
    [
        ((), {"ordinary"}),
        (("rotate", "mulmod"), {"ordinary"}),
        (("sbox",), {"ordinary", "sbox"}),
        (("rolx", "sbox"), {"ordinary", "rolx", "sbox", "rolx-sbox"}),
    ],
)
def test_a_variant_is_offered_only_where_the_target_has_its_instructions(extensions, values):
    found = configs_on(with_extensions("handset", *extensions), "bulk", settings={"primitive": "3des"})
    assert {parameters["des_instructions"] for parameters in found.values()} == values


def test_a_refused_choice_says_what_the_target_lacks():
    with pytest.raises(InputError, match=r"sbox-xbox needs xbox, which the target does not offer\. Valid: ordinary, "):
        configs_on(EXTENDED, "bulk", settings={"primitive": "3des"}, axes={"des_instructions": ["sbox-xbox"]})
    with pytest.raises(InputError, match="it needs mulmod, which the target does not offer"):
        simulate("bulk", "handset", "idea", "idea-rolled-mulmod", Options(settings={"primitive": "idea"}))


def test_a_session_has_the_variants_too(handset):
    added = configs_on(EXTENDED, "session").keys() - configs_on(handset, "session").keys()
    assert "aes128-gcm-four-tables-rolled-sbox-table4-prf1" in added
    assert all("-rolx" in config or "-sbox" in config for config in added)


def test_the_winner_follows_the_hardware_and_the_estimates_hold(twofish):
    assert twofish.stages[0].winner.config == "twofish-full-unrolled-rolx-sbox"
    assert twofish.accuracy.program_count == 8
    assert twofish.accuracy.worst_error_percent < 1


def test_a_row_with_sbox_pays_for_alignment_and_warns_of_its_look_ups(twofish):
    rows = {row.config: row for row in twofish.stages[0].ranking}
    ordinary, extended = rows["twofish-full-rolled"], rows["twofish-full-rolled-sbox"]
    assert extended.workspace_bytes - ordinary.workspace_bytes == 1020
    assert any("secret index" in warning for warning in extended.warnings)


def test_an_exported_row_passes_its_known_answer_test_with_the_twins(twofish, tmp_path):
    require("gcc")
    exported(twofish, tmp_path)
    assert "twofish: ok" in run("make", "test", folder=tmp_path)
    assert "With ROLX and SBOX" in (tmp_path / "README.md").read_text()
