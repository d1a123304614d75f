import re
from statistics import mean

import numpy as np
import pytest
from gmpy2 import powmod
from pydantic import ValidationError

from benchmarks.modern_space import compare_sample
from cyclescout.common.errors import InputError
from cyclescout.explorer import Options, load_target, load_workload, simulate
from cyclescout.explorer.keys import read_key
from cyclescout.explorer.pipeline.candidates import list_candidates
from cyclescout.explorer.spaces.listing import conventional_configuration
from cyclescout.families.bignum.builds import MODERN
from cyclescout.families.bignum.keys import FFDHE_BITS, DhGroup, ffdhe_group
from cyclescout.families.bignum.spaces.groups import named_primes
from cyclescout.native.tracer import trace
from tests.support.keys import openssl
from tests.support.modern import SMALL_SAFE_PRIME, SPACE, chosen, key_of, stage_of

EVERYTHING = Options(include_unsafe=True)
RFC_5114 = "DHX -pkeyopt dh_rfc5114:3"


def listed(workload="rsa", target="ibex", options=EVERYTHING):
    return list_candidates(load_workload(workload), options, load_target(target).capabilities)


def conventional_run(stage, **task):
    return SPACE.task(stage, 1, **task).run(conventional_configuration(SPACE, stage))


def test_a_private_operation_has_thousands_of_programs_and_no_two_have_equal_tables():
    def spelled(record):
        return tuple(spelled(each) if hasattr(each, "fields") else each for each in record.fields.values())

    private = listed()[1]
    tables = {spelled(private.task.table(each)) for each in private.programs.values()}
    assert len(tables) == len(private.programs) > 2000


@pytest.mark.parametrize(
    ("target", "own"),
    [
        ("ibex", {"riscv"}),
        ("cortex-m0plus", {"thumb"}),
        ("cortex-m4", {"thumb", "umaal"}),
        ("cortex-m4f", {"thumb", "umaal", "fpu"}),
    ],
)
def test_a_kernel_is_offered_only_where_its_instructions_are(target, own):
    kernels = {each.parameters["kernel"] for each in listed(target=target)[0].configurations}
    assert kernels == {"portable", "halves"} | own


def test_simulating_a_kernel_on_a_core_without_its_instructions_is_refused():
    with pytest.raises(InputError, match="needs umaal, which the target does not offer"):
        simulate("rsa", "ibex", "private", chosen(kernel="umaal")[0].config)


def test_values_that_do_not_go_together_are_refused_with_the_reason():
    with pytest.raises(InputError, match="reduced radix has only the schoolbook product"):
        listed(options=Options(axes={"limb_bits": [15], "product": ["karatsuba"]}))


def test_a_private_keys_protections_leave_a_public_stage_as_it_is():
    public, private = listed(options=Options(axes={"blinding": ["yes"]}))
    assert {each.parameters["blinding"] for each in public.configurations} == {"no"}
    assert {each.parameters["blinding"] for each in private.configurations} == {"yes"}


def test_by_default_a_private_key_gets_constant_time_and_the_check():
    public, private = listed(options=Options())
    assert {(each.parameters["timing"], each.parameters["check"]) for each in private.configurations} == {
        ("constant", "yes")
    }
    assert not any(re.search("binary|sliding", each.config) for each in private.configurations)
    assert len(public.configurations) == len(listed()[0].configurations)


def test_a_weak_key_marks_every_row_and_hides_none():
    for weak, strong in zip(listed(options=Options(bits=1024)), listed(options=Options()), strict=True):
        assert weak.configurations == strong.configurations
        assert all("1024-bit RSA key is too weak" in each[0].warning for each in weak.concerns.values())
        assert not any(strong.concerns.values())


def test_an_encryption_may_reveal_its_exponent_but_not_its_message():
    task = SPACE.task(stage_of("encrypt", bits=2048), 1)
    constant, variable = chosen(exponentiation="binary", crt="none", check="no", timing=["constant", "variable"])[:2]
    assert not task.concerns(constant)
    assert [(each.is_avoidable, "the message" in each.warning) for each in task.concerns(variable)] == [(True, True)]


def test_a_peers_key_has_no_stored_constants():
    stored = chosen(constants="stored", crt="none", check="no")[0]
    assert SPACE.objection(stage_of("verify"), stored) is None
    assert "not known beforehand" in SPACE.objection(stage_of("verify", key_is_fixed=False), stored)


def test_stored_constants_count_for_each_modulus_in_use():
    task = SPACE.task(stage_of("private", bits=2048), 1)
    unchecked, checked = chosen(constants="stored", check=["no", "yes"])[:2]
    assert [task.stored_bytes(each) for each in (unchecked, checked, chosen(constants="computed")[0])] == [256, 512, 0]


def test_a_public_key_is_used_as_it_is():
    key = key_of(521, 32, 489, 17)
    run = conventional_run(SPACE.keyed(stage_of("verify", input_hex="1234"), key.public))
    assert int.from_bytes(run.expected) == powmod(0x1234, 17, key.n)
    assert trace([run]).run_count == 1


def test_only_a_task_that_is_handed_the_private_key_computes_with_it():
    key = key_of(640, 575, 65, 17)
    stage = SPACE.keyed(stage_of("private", input_hex="1234"), key.shape)
    own, stand_in = conventional_run(stage, private_key=key), conventional_run(stage)
    assert powmod(int.from_bytes(own.expected), 17, key.n) == 0x1234
    assert own.expected != stand_in.expected
    assert own.workspace.size_bytes == stand_in.workspace.size_bytes
    assert trace([own, stand_in]).run_count == 2


def test_only_an_operation_with_a_secret_has_runs_that_differ_in_it():
    def answers(stage):
        return {run.expected for run in SPACE.task(stage, 1).secret_runs(conventional_configuration(SPACE, stage))}

    stages = [stage_of("verify"), stage_of("encrypt"), stage_of("private"), stage_of("group", bits=2048)]
    assert [len(answers(stage)) for stage in stages] == [0, 4, 4, 4]


@pytest.mark.parametrize(
    ("fields", "bits"),
    [
        ({"bits": 2048}, 225),
        ({"bits": 3072, "exponent": "full"}, 3071),
        ({"key": DhGroup(p=ffdhe_group(2048).p, g=5)}, 225),
        ({"key": DhGroup(p=ffdhe_group(2048).p, g=5), "exponent": "full"}, 2048),
        ({"key": DhGroup(p=SMALL_SAFE_PRIME, g=2, private_bits=300)}, 300),
        ({"key": DhGroup(p=2**521 - 1, g=3, private_bits=300)}, 521),
    ],
)
def test_a_short_exponent_is_used_only_with_a_safe_prime(fields, bits):
    assert conventional_run(stage_of("group", **fields)).call.arguments[1].fields["exponent_bits"] == bits


@pytest.mark.parametrize("bits", FFDHE_BITS)
def test_the_named_primes_are_those_of_openssl(bits):
    groups = (openssl(f"genpkey -genparam -algorithm DH -pkeyopt group:{name}{bits}") for name in ("ffdhe", "modp_"))
    fields = (openssl("asn1parse", group).splitlines()[1] for group in groups)
    assert named_primes(bits) == tuple(int(field.rpartition(b":")[2], 16) for field in fields)


@pytest.mark.parametrize(("option", "bits", "notes"), [("DH -pkeyopt group:modp_2048", 225, 0), (RFC_5114, 2048, 1)])
def test_a_files_group_gets_a_short_exponent_or_a_note_that_says_why_not(option, bits, notes):
    stage = SPACE.keyed(stage_of("group", bits=2048), read_key(openssl(f"genpkey -genparam -algorithm {option}")))
    concerns = SPACE.task(stage, 1).concerns(conventional_configuration(SPACE, stage))
    assert conventional_run(stage).call.arguments[1].fields["exponent_bits"] == bits
    assert [(note.prevents_deployment, "safe prime" in note.warning) for note in concerns] == [(False, True)] * notes


@pytest.mark.parametrize("base", [0, 1, ffdhe_group(2048).p - 1], ids=["0", "1", "p - 1"])
def test_a_base_that_no_peer_may_send_is_bad_input(base):
    with pytest.raises(InputError, match="0, 1 or p - 1"):
        conventional_run(stage_of("group", bits=2048, input_hex=base.to_bytes(256).hex()))


@pytest.mark.parametrize("workload", ["dh", "elgamal"])
def test_each_stage_of_a_group_workload_gives_the_oracles_answer(workload):
    stages = load_workload(workload).stages
    assert trace([conventional_run(stage) for stage in stages]).run_count == len(stages) > 1


@pytest.mark.parametrize(
    ("operation", "fields", "message"),
    [
        ("group", {"bits": 1024}, "RFC 7919 has no group of 1024 bits"),
        ("group", {"key": key_of(512, 256, 256).public}, "expected Diffie-Hellman parameters, not an RSA key"),
        ("verify", {"key": ffdhe_group(2048)}, "expected an RSA key, not Diffie-Hellman parameters"),
        ("verify", {"factor": True}, "only a group operation has one"),
        ("encrypt", {"padding": "pss"}, "padding: expected one of any, none, premaster"),
        ("verify", {"public_exponent": 4}, "expected an odd number"),
        ("private", {"bits": 8193}, "8192"),
        ("private", {"input_hex": "00" * 65}, "expected 1 to 64 bytes"),
    ],
)
def test_a_bad_stage_is_refused_with_the_cause(operation, fields, message):
    with pytest.raises(ValidationError, match=message):
        stage_of(operation, **fields)


def test_an_input_that_is_not_below_the_modulus_is_refused():
    with pytest.raises(InputError, match="not below the modulus"):
        conventional_run(stage_of("private", input_hex="ff" * 64))


def test_the_survey_calls_every_routine_of_the_modern_folders():
    sources = (path.read_text() for path in MODERN.files.values() if path.parent.name != "mp")
    routines = {name for text in sources for name in re.findall(r"CS_ROUTINE [^(]*?(cs_\w+)\(", text)}
    assert len(routines) > 50
    assert routines <= set(
        trace(SPACE.survey(SPACE.sized(512), load_target("cortex-m4").capabilities | {"mac"})).features
    )


def test_sampling_counts_the_calls_of_a_constant_time_program_exactly():
    task = SPACE.task(stage_of("private"), 1)
    runs = [task.run(each) for each in chosen(constants="computed")]
    sampled, exact = (trace(runs, exact=each) for each in (False, True))
    assert np.allclose(*(each.sum_by_run(each.counts[:, 0]) for each in (sampled, exact)), rtol=1e-9)


@pytest.mark.parametrize("target", ["ibex", "cortex-m4"])
def test_estimates_and_ram_agree_with_the_simulator(target):
    axes = {"exponentiation": ["window3", "sliding5", "ladder"], "blinding": ["no", "yes"], "check": ["yes"]}
    options = Options(bits=1024, verify=0, include_unsafe=True, axes=axes)
    found = compare_sample(load_target(target), options, 24).values()
    errors = [abs(each.error_percent) for each in found]
    assert mean(errors) <= 0.5
    assert max(errors) <= 3
    assert all(0 <= each.ram_excess_percent <= 5 for each in found)
