import pytest

from cyclescout.common.documents import validate
from cyclescout.common.errors import InputError
from cyclescout.explorer import Options, explore
from cyclescout.explorer.pipeline.candidates import list_candidates
from cyclescout.explorer.pipeline.verifying.constant_time import examine
from cyclescout.explorer.single_runs.simulation import simulate
from cyclescout.explorer.spaces import SPACES
from cyclescout.explorer.workloads import Workload, load_workload
from cyclescout.families.ciphers.symmetric import primitives
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import load_target
from cyclescout.native.tracer import trace
from tests.support.exports import exported, run
from tests.support.packages import require


def workload_of(**stage):
    return validate(Workload, {"name": "mine", "stages": [{"name": "one", **stage}]}, "mine.toml")


def configs_of(**stage):
    return {each.config for each in list_candidates(workload_of(**stage), Options())[0].configurations}


@pytest.fixture(scope="module")
def aes():
    settings = {"primitive": "aes", "mode": "ctr", "message_bytes": 3001}
    return explore("bulk", "cortex-m4", Options(settings=settings, verify="all"))


def test_one_primitive_is_explored_without_calibrating_another(aes):
    (models,) = aes.provenance.models.values()
    assert [stage.name for stage in aes.stages] == ["aes"]
    assert "cs_aes_encrypt_key" in models
    assert not [routine for routine in models if "sha" in routine or "ghash" in routine]


def test_estimates_hold_on_a_longer_message_than_any_that_was_fitted(aes):
    assert aes.accuracy.program_count == sum(each.needs <= {"thumb2"} for each in primitives()["aes"].variants)
    assert aes.accuracy.worst_error_percent < 1


def test_only_rows_with_tables_warn_of_secret_look_ups_and_all_pass_the_test(aes):
    for row in aes.stages[0].ranking:
        is_bitsliced = row.parameters["aes_layout"] == "bitsliced"
        assert row.deployable
        assert any("secret index" in warning for warning in row.warnings) != is_bitsliced
        assert row.constant_time == "passed"


def test_set_up_and_other_lengths_agree_with_the_simulator(aes):
    (stage,) = aes.stages
    for cost in stage.by_length[:9:4]:
        options = Options(settings={"mode": "ctr", "message_bytes": cost.data_bytes, "primitive": "aes"})
        found = simulate("bulk", "cortex-m4", "aes", stage.winner.config, options)
        assert cost.cycles == pytest.approx(found.cycles, rel=0.01)
        assert cost.setup_cycles == pytest.approx(found.cycles_by_routine["cs_aes_encrypt_key"], abs=1)
    assert stage.winner.estimated_setup_cycles == stage.by_length[0].setup_cycles
    assert stage.crossover_bytes is None


def test_bulk_has_a_stage_named_after_every_primitive():
    assert set(primitives()) <= {stage.name for stage in load_workload("bulk").stages}


@pytest.mark.parametrize("name", [*primitives(), "tls-records"])
def test_every_routine_that_a_space_uses_has_a_recipe(name):
    space = SPACES[name]
    assert set(trace(space.survey(space.parameter_set())).features) <= set(space.recipes(frozenset()))


@pytest.mark.parametrize("name", primitives())
def test_every_variant_takes_constant_time_on_a_cortex_m4(name):
    target = load_target("cortex-m4")
    streams = 4 if primitives()[name].work == "hash" else 1
    workload = workload_of(space=name, mode=primitives()[name].modes[0], message_bytes=80, streams=streams)
    (candidates,), simulator = list_candidates(workload, Options(), target.capabilities), Simulator(target)
    for configuration in candidates.configurations:
        assert examine(simulator, candidates.task, configuration) == (True, None), configuration.config


def test_variants_for_several_messages_need_that_many_streams():
    assert not {"md5-unrolling64-lanes2", "md5-unrolling64-lanes4"} & configs_of(space="md5")
    assert configs_of(space="md5", streams=6) - configs_of(space="md5") == {"md5-unrolling64-lanes2"}


@pytest.mark.parametrize(
    ("stage", "warning"),
    [({"space": "md5"}, "MD5 is broken"), ({"space": "aes", "mode": "ECB"}, "ECB shows")],
)
def test_a_broken_primitive_or_mode_marks_every_row_and_hides_none(stage, warning):
    (candidates,) = list_candidates(workload_of(**stage), Options())
    for concerns in candidates.concerns.values():
        assert any(each.prevents_deployment and warning in each.warning for each in concerns)
    assert len(candidates.configurations) > 1


@pytest.mark.parametrize(
    ("stage", "message"),
    [
        ({"space": "aes", "key_bits": 160}, "AES has no 160-bit key. Valid: 128, 192, 256"),
        ({"space": "aes", "mode": "ofb"}, "AES has no mode 'ofb'. Valid: ecb, cbc, ctr"),
        ({"space": "chacha20", "mode": "cbc"}, "ChaCha20 has no mode 'cbc'. Valid: stream"),
        ({"space": "aes", "message_bytes": 100}, "AES in CBC takes whole blocks of 16 bytes"),
        ({"space": "aes-gcm", "streams": 2}, "takes one stream at a time"),
        ({"space": "sha256", "key_bits": 128}, "takes a key only in the mode hmac"),
        ({"space": "sha256", "mode": "hmac", "key_bits": 9}, "Valid: 8 to 2048 in steps of 8"),
        ({"space": "sha256", "direction": "decrypt"}, "cannot decrypt"),
        ({"space": "aes", "streams": 1024, "message_bytes": 8192}, "at most 4,194,304 bytes"),
        ({"space": "tls-records", "record_bytes": 1001}, "record_bytes: .*multiple of 4"),
    ],
)
def test_what_a_primitive_lacks_is_refused_with_the_valid_choices(stage, message):
    with pytest.raises(InputError, match=message):
        workload_of(**stage)


def test_a_users_own_data_is_hashed():
    options = Options(settings={"primitive": "sha256"})
    found = simulate("bulk", "cortex-m4", "sha256", "sha256-unrolling16", options, data=b"abc")
    assert found.output_hex == primitives()["sha256"].vectors[0].output


@pytest.mark.parametrize("config", ["aes-thumb2-unrolled", "aes-bitsliced-rolled"])
def test_an_exported_row_passes_its_known_answer_test(aes, config, tmp_path):
    require("gcc")
    exported(aes, tmp_path, {"aes": config})
    assert "aes: ok" in run("make", "test", folder=tmp_path)
