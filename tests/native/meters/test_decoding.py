from dataclasses import astuple
from random import Random

import pytest

from cyclescout.native.isa import INSTRUCTION_SETS
from cyclescout.native.meters.simulator.decoding import decode

# ldr r0, [pc, #8]; ite eq; addeq r1, r2; ldrne r0, [pc, #8]; adds r1, #1; bne to the start; nop
THUMB = bytes.fromhex("0248 0cbf 1144 0248 0131 f9d1 00bf")


@pytest.mark.parametrize("address", [0x1000, 0x1002, 0x2004])
def test_known_instructions_keep_their_guards_and_find_their_constants_at_a_new_address(address):
    decoded = decode("armv7e-m", THUMB, address)
    assert [found.address for found in decoded] == list(range(address, address + len(THUMB), 2))
    assert [found.is_guarded for found in decoded] == [False, False, True, True, False, False, False]
    assert [found.access.offset for found in decoded if found.access] == [(address + at + 4 & ~3) + 8 for at in (0, 6)]
    assert decoded[5].goes_back


def test_an_it_block_that_was_cut_short_does_not_guard_the_next_code():
    isa = INSTRUCTION_SETS["armv7e-m"]
    isa.decode(THUMB[2:4], 0x1000)
    (adds,) = isa.decode(THUMB[8:10], 0x1000)
    assert adds.writes & isa.flags_mask


@pytest.mark.parametrize("name", ["armv6-m", "armv7e-m", "rv32imc"])
def test_decoding_piece_by_piece_gives_what_decoding_the_whole_does(name):
    random = Random(name)
    for _ in range(200):
        code, address = random.randbytes(12), 0x800_0000 + 2 * random.randrange(64)
        whole = INSTRUCTION_SETS[name].decode(code, address)
        assert list(map(astuple, decode(name, code, address))) == list(map(astuple, whole)), code.hex()
