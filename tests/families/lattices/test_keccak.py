"""Every form of Keccak on the simulator, against hashlib."""

import hashlib
from functools import cache
from random import Random

import pytest

from cyclescout.families.lattices.keccak import FORMS, KECCAK, SPONGE_BYTES
from cyclescout.native.calls import Buffer, Call, Constant, Run
from cyclescout.native.library import build_of
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import load_target
from cyclescout.native.toolchain.firmware import library_image

FUNCTIONS = {"sha3_256": (136, 0x06), "sha3_512": (72, 0x06), "shake_128": (168, 0x1F), "shake_256": (136, 0x1F)}
CASES = [
    (target, form.name)
    for target in ("cortex-m4f", "cortex-m0plus", "ibex")
    for form in FORMS.values()
    if form.needs <= load_target(target).capabilities
]


@cache
def simulator(target_name):
    target = load_target(target_name)
    return Simulator(target, library_image(target, build_of(KECCAK)))


def hashing(form, function, pieces, skipped, wanted):
    table, sponge, output = FORMS[form].table, Buffer(SPONGE_BYTES, b"?" * SPONGE_BYTES), Buffer(wanted)
    rate, suffix = FUNCTIONS[function]
    prelude = (
        Call("cs_sponge_start", (sponge, rate)),
        *(Call("cs_sponge_absorb", (table, sponge, Constant(piece), len(piece))) for piece in pieces),
        Call("cs_sponge_finish", (table, sponge, suffix)),
        Call("cs_sponge_squeeze", (table, sponge, Buffer(skipped + 1), skipped)),
    )
    return Run(Call("cs_sponge_squeeze", (table, sponge, output, wanted)), prelude, output)


@pytest.mark.parametrize(("target", "form"), CASES)
def test_a_message_in_any_pieces_has_hashlibs_digest(target, form):
    random = Random(1)
    for function, (rate, _) in FUNCTIONS.items():
        for length in (0, 1, 8, rate - 8, rate - 1, rate, rate + 1, 2 * rate + 13):
            message, cut = random.randbytes(length), random.randint(0, length)
            oracle = hashlib.new(function, message)
            expected = oracle.digest() if oracle.digest_size else oracle.digest(random.choice((rate, 2 * rate + 5)))
            skipped = random.randrange(len(expected))
            run = hashing(form, function, (message[:cut], message[cut:]), skipped, len(expected) - skipped)
            assert simulator(target).simulate(run).output == expected[skipped:], (function, length, cut, skipped)


@pytest.mark.parametrize(("target", "form"), CASES)
def test_the_time_does_not_depend_on_the_message(target, form):
    messages = bytes(40), b"\xff" * 40, Random(2).randbytes(40)
    runs = (hashing(form, "shake_256", (message,), 0, 141) for message in messages)
    assert len({simulator(target).simulate(run).cycles for run in runs}) == 1


@pytest.mark.parametrize(("target", "form"), CASES)
def test_a_seed_and_its_tail_are_one_message(target, form):
    table, sponge, output = FORMS[form].table, Buffer(SPONGE_BYTES, b"?" * SPONGE_BYTES), Buffer(200)
    seed = Random(3).randbytes(64)
    seeding = Call("cs_sponge_seed", (table, sponge, 136, Constant(seed), 64, 0x1F0207))
    run = Run(Call("cs_sponge_squeeze", (table, sponge, output, 200)), (seeding,), output)
    assert simulator(target).simulate(run).output == hashlib.shake_256(seed + b"\7\2").digest(200)
