"""Every run carries gmpy2's answer, and tracing, the sanitized library and the simulator all fail on another."""

from dataclasses import replace
from random import Random

import pytest
from gmpy2 import powmod
from hypothesis import given, settings
from hypothesis import strategies as st

from cyclescout.families.bignum.builds import MODERN
from cyclescout.families.bignum.spaces.awkward import awkward_keys
from cyclescout.families.bignum.spaces.operations import GroupOperation, PublicOperation
from cyclescout.families.bignum.stimuli.rings import OpenRing
from cyclescout.families.bignum.tables.numbers import constant_limbs, writable_limbs
from cyclescout.families.bignum.tables.pk_programs import EXPONENTIATIONS, PrivateKey, Status
from cyclescout.families.bignum.tables.ring_kernels import KERNELS
from cyclescout.families.bignum.tables.ring_methods import Modulus, ring_method
from cyclescout.native.calls import Buffer, Call, Constant, Run
from cyclescout.native.tracer import trace
from tests.support.modern import key_of, private_programs, public_programs, signing
from tests.support.numbers import LIMB, full_numbers, numbers
from tests.support.sanitized import SanitizedLibrary

SHAPES = [(512, 256, 256), (513, 257, 257, 3), (521, 32, 489), (640, 575, 65, 17), (767, 383, 384, 2**300 + 157)]
ONE_KERNEL = {"kernel": "portable", "limb_bits": 32, "rows": 4, "unroll": 1, "squaring": "dedicated"}
UNTOUCHED = b"\xee" * 64


@pytest.fixture(scope="module")
def library():
    library = SanitizedLibrary(MODERN)
    yield library
    library.close()


def traced(operations, programs, exact=True):
    runs = [operation.run(program, name) for operation in operations for name, program in programs.items()]
    return trace(runs, exact=exact).run_count


def test_every_kernel_has_its_file_and_no_file_is_undeclared():
    files = {path.stem for path in MODERN.sources if path.match("kernels/*_r*u*.c")}
    assert files == {kernel.name for kernel in KERNELS}


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: "-".join(map(str, shape[:3])))
def test_every_multiplier_signs_with_any_shape_of_key(shape, exact):
    programs = private_programs(timing=["constant", "variable"], blinding="yes")
    assert traced([signing(key_of(*shape))], programs, exact) > 300


def test_every_multiplier_signs_with_primes_of_zero_short_and_full_limbs():
    keys = awkward_keys(key_of(512, 256, 256).shape)
    assert {key.p < key.q for key in keys} == {True, False}
    operations = [signing(key, message) for key in keys for message in (key.p, key.n - 1)]
    assert traced(operations, private_programs()) > 900


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: "-".join(map(str, shape[:3])))
def test_every_exponentiation_signs_with_and_without_each_protection(shape):
    both = {"check": ["no", "yes"], "blinding": ["no", "yes"], "crt": ["none", "garner"]}
    programs = private_programs(**ONE_KERNEL, **both, exponentiation=list(EXPONENTIATIONS), constants="computed")
    key = key_of(*shape)
    assert traced([signing(key), signing(key, 0)], programs) == 2 * 6 * len(EXPONENTIATIONS)


@pytest.mark.parametrize("factor", [None, 0, 12345])
def test_every_exponentiation_takes_exponents_of_any_length_with_leading_zeros(factor):
    p, random = key_of(521, 32, 489).n, Random(1)
    exponents = [(each, bits) for bits in (2, 5, 31, 32, 33, 225) for each in (1, 2, 2**bits - 1, 1 << bits - 1)]
    operations = [GroupOperation(p, random.randrange(p), *each, factor) for each in exponents]
    programs = public_programs(**ONE_KERNEL, exponentiation=list(EXPONENTIATIONS), timing=["constant", "variable"])
    assert traced(operations, programs) == 24 * 4 * len(EXPONENTIATIONS)


@settings(max_examples=40)
@given(st.integers(1, 17).flatmap(lambda n: st.tuples(full_numbers(n), numbers(n))))
def test_every_multiplier_carries_rightly_at_the_edges_of_its_limbs(operands):
    modulus = operands[0] | 3
    assert traced([PublicOperation(modulus, 3, operands[1] % modulus)], public_programs()) > 150


def test_every_multiplier_takes_the_longest_modulus():
    modulus = Random(2).getrandbits(8192) | 1 << 8191 | 1
    assert traced([PublicOperation(modulus, 3, modulus // 3)], public_programs(), exact=False) > 150


@settings(max_examples=400)
@given(st.integers(1, 8).flatmap(full_numbers), numbers(6), st.integers(-2, 2), st.sampled_from([0, 31, 64]))
def test_division_is_right_next_to_a_multiple_of_the_modulus(library, modulus, quotient, rest, shift):
    modulus |= 1
    x = abs(quotient * modulus + rest)
    ring, r = OpenRing.of(ring_method(KERNELS[0]), Modulus(modulus)), writable_limbs(8)
    call = Call("cs_ring_remainder", (r, constant_limbs(x, 15), 15, shift, ring.struct, writable_limbs(40)))
    _, found = library.run(Run(call, (ring.opening,), r))
    assert int.from_bytes(found, "little") == x * powmod(2, shift, modulus) % modulus < LIMB**8


@pytest.mark.parametrize("shape", SHAPES[1:4], ids=lambda shape: "-".join(map(str, shape[:3])))
def test_no_program_leaves_its_workspace_or_does_what_c_leaves_undefined(library, shape):
    key, every = key_of(*shape), list(EXPONENTIATIONS)
    private = private_programs(exponentiation="window1", check="no")
    private |= private_programs(**ONE_KERNEL, exponentiation=every, blinding=["no", "yes"], crt=["none", "garner"])
    runs = [signing(key).run(program, name) for name, program in private.items()]
    for operation in (PublicOperation(key.n, 3, key.q), GroupOperation(key.n, 2, 5, 3, key.p)):
        runs += [operation.run(program, name) for name, program in public_programs(timing="variable").items()]
    assert {library.run(run)[0] for run in runs} == {Status.OK}


def entry_calls(key, message):
    """Each entry point's, and the group's again with the message as its factor."""
    (private,), (public,) = (
        each(**ONE_KERNEL, constants="computed").values() for each in (private_programs, public_programs)
    )
    own, output, given_bytes = PrivateKey(key.e, key.d, key.p, key.q), Buffer(64, UNTOUCHED), Constant(message)
    group = (own.public.modulus, 8, output)
    calls = [
        public.public_call(own.public, output, given_bytes),
        private.private_call(own, output, given_bytes, None),
        public.group_call(*group, given_bytes, Constant(b"\5"), None),
        public.group_call(*group, Constant((2).to_bytes(len(message))), Constant(b"\5"), given_bytes),
    ]
    return [Run(call, output=output) for call in calls]


def test_an_input_of_the_wrong_length_or_not_below_the_modulus_is_refused_without_output(library):
    key = key_of(512, 256, 256)
    refused = {key.n.to_bytes(64): Status.INPUT_TOO_LARGE, b"\xff" * 64: Status.INPUT_TOO_LARGE}
    refused |= {bytes(63): Status.WRONG_LENGTH, bytes(65): Status.WRONG_LENGTH}
    for message, status in refused.items():
        assert {library.run(run) for run in entry_calls(key, message)} == {(status, UNTOUCHED)}
    assert {library.run(run)[0] for run in entry_calls(key, (key.n - 2).to_bytes(64))} == {Status.OK}


@pytest.mark.parametrize("crt", ["none", "garner"])
def test_after_a_fault_only_a_checked_program_outputs_nothing(library, crt):
    key = key_of(512, 256, 256)
    faulty, output = PrivateKey(key.e, key.d + 2 * (key.q - 1), key.p, key.q), Buffer(64, UNTOUCHED)
    unchecked, checked = (
        library.run(Run(program.private_call(faulty, output, Constant(bytes(range(64))), None), output=output))
        for program in private_programs(**ONE_KERNEL, constants="computed", crt=crt, check=["no", "yes"]).values()
    )
    assert unchecked[0] == Status.OK
    assert unchecked[1] != UNTOUCHED
    assert checked == (Status.CHECK_FAILED, UNTOUCHED)


def test_the_output_may_be_the_input(library):
    key = key_of(512, 256, 256)
    (program,) = private_programs(**ONE_KERNEL, constants="computed").values()
    run = signing(key).run(program)
    table, record, _, message, *rest = run.call.arguments
    both = Buffer(64, message.content)
    call = Call(run.call.routine, (table, record, both, both, *rest))
    assert library.run(replace(run, call=call, output=both))[0] == Status.OK


def test_blinding_changes_what_is_multiplied_and_not_the_result(library):
    key = key_of(512, 256, 256)
    (program,) = private_programs(**ONE_KERNEL, constants="computed", blinding="yes", check="no").values()
    run, workspaces = signing(key).run(program), set()
    for seed in range(3):
        call = Call(run.call.routine, (*run.call.arguments[:5], Constant(Random(seed).randbytes(80)), run.workspace))
        library.run(replace(run, call=call))
        workspaces.add(library.run(Run(call, output=run.workspace))[1])
    assert len(workspaces) == 3
