"""The expected values follow the RISC-V specification's words, on strings of bits."""

import struct
from random import Random

import pytest

from cyclescout.common.errors import SimulationError
from cyclescout.native.calls import Buffer, Call, Run
from cyclescout.native.meters.simulator import Simulator
from tests.support.programs import assembled, call, variant


def _bits(number):
    return f"{number:032b}"


def _signed(number, width=32):
    return number % (1 << width) - (number << 1 & 1 << width)


def _by_byte(number, change):
    return int("".join(change(_bits(number)[at : at + 8]) for at in range(0, 32, 8)), 2)


def _rotated_left(number, places):
    return int(_bits(number)[places % 32 :] + _bits(number)[: places % 32], 2)


_ON_A_PLACE = {
    "bset": lambda a, b: a | 2 ** (b % 32),
    "bclr": lambda a, b: a & ~(2 ** (b % 32)),
    "binv": lambda a, b: a ^ 2 ** (b % 32),
    "bext": lambda a, b: int(_bits(a)[31 - b % 32]),
    "ror": lambda a, b: _rotated_left(a, -b),
}
_MEANINGS = {
    **{f"{name} t0, a1, a2": meaning for name, meaning in _ON_A_PLACE.items()},
    **{f"{name}i t0, a1, 24": lambda a, _, meaning=meaning: meaning(a, 24) for name, meaning in _ON_A_PLACE.items()},
    **{f"sh{places}add t0, a1, a2": lambda a, b, places=places: a * 2**places + b for places in (1, 2, 3)},
    "rol t0, a1, a2": _rotated_left,
    "andn t0, a1, a2": lambda a, b: a & ~b,
    "orn t0, a1, a2": lambda a, b: a | ~b,
    "xnor t0, a1, a2": lambda a, b: ~(a ^ b),
    "min t0, a1, a2": lambda a, b: min(a, b, key=_signed),
    "max t0, a1, a2": lambda a, b: max(a, b, key=_signed),
    "minu t0, a1, a2": min,
    "maxu t0, a1, a2": max,
    "pack t0, a1, a2": lambda a, b: int(_bits(b)[16:] + _bits(a)[16:], 2),
    "packh t0, a1, a2": lambda a, b: int(_bits(b)[24:] + _bits(a)[24:], 2),
    "zext.h t0, a1": lambda a, _: a % 65536,
    "sext.b t0, a1": lambda a, _: _signed(a, 8),
    "sext.h t0, a1": lambda a, _: _signed(a, 16),
    "clz t0, a1": lambda a, _: 32 - len(_bits(a).lstrip("0")),
    "ctz t0, a1": lambda a, _: 32 - len(_bits(a).rstrip("0")),
    "cpop t0, a1": lambda a, _: _bits(a).count("1"),
    "rev8 t0, a1": lambda a, _: int.from_bytes(a.to_bytes(4, "big"), "little"),
    "brev8 t0, a1": lambda a, _: _by_byte(a, lambda byte: byte[::-1]),
    "orc.b t0, a1": lambda a, _: _by_byte(a, lambda byte: max(byte) * 8),
    "zip t0, a1": lambda a, _: int("".join(map("".join, zip(_bits(a)[:16], _bits(a)[16:], strict=True))), 2),
    "unzip t0, a1": lambda a, _: int(_bits(a)[0::2] + _bits(a)[1::2], 2),
}


@pytest.mark.parametrize("fields", [{}, {"flash.wait_states": 1}])
def test_every_instruction_gives_its_result(fields):
    target, random = variant("hazard3", fields), Random(1)
    body = "; ".join(f"{text}; sw t0, {4 * place}(a0)" for place, text in enumerate(_MEANINGS))
    simulator, output = Simulator(target, assembled(target, body)), Buffer(4 * len(_MEANINGS))
    operands = [
        (0, 0),
        (2**32 - 1, 32),
        (0x80000100, 31),
        *((random.getrandbits(32), random.getrandbits(32)) for _ in range(20)),
    ]
    for a, b in operands:
        found = simulator.simulate(Run(Call("cs_test", (output, a, b)), output=output))
        results = struct.unpack(f"<{len(_MEANINGS)}I", found.output)
        assert dict(zip(_MEANINGS, results, strict=True)) == {
            text: meaning(a, b) % 2**32 for text, meaning in _MEANINGS.items()
        }
    assert found.instructions == 2 * len(_MEANINGS) + 1
    assert fields or found.cycles == 2 * len(_MEANINGS) + 2


def test_a_core_without_them_names_the_instruction():
    image = assembled(variant("hazard3"), "rori a0, a0, 7")
    with pytest.raises(SimulationError, match="no timing for `rori`"):
        Simulator(variant("hazard3", {"isa": "rv32imac"}), image).simulate(call())


@pytest.mark.parametrize("fields", [{}, {"ram.wait_states": 1}])
def test_detours_change_neither_results_nor_cycles(fields):
    """The run spans pages, is entered in its middle, and uses the registers that its stand-ins would borrow."""
    rounds = (
        "rori a1, a1, 3; xnor t0, t0, a1; sh2add t1, t0, t1; sw t1, 0(a0); rev8 t1, t1; lw t2, 0(a0); ror a1, t1, a1"
    )
    body = f"li t0, 1; li t1, 2; li a2, 2; j 2f; 1: rori a1, a1, 1; 2: .rept 150; {rounds}; .endr; addi a2, a2, -1"
    body += "; beqz a2, 3f; j 1b; 3: xor a0, a1, t2"
    a1, t0, t1 = 0x12345678, 1, 2
    for done in range(300):
        a1 = _rotated_left(a1, -4 if done == 150 else -3)
        t0 = ~(t0 ^ a1) % 2**32
        t2 = (4 * t0 + t1) % 2**32
        t1 = int.from_bytes(t2.to_bytes(4, "big"), "little")
        a1 = _rotated_left(t1, -a1)
    target = variant("hazard3", {"pipeline.unaligned_target_stall": 0, **fields})
    found = Simulator(target, assembled(target, body)).simulate(call(Buffer(4), 0x12345678))
    assert (found.returned, found.instructions) == (a1 ^ t2, 4 + 7 * 300 + 1 + 2 * 2 + 1 + 2)
    # Three jumps and a mispredicted branch take one more cycle each.
    assert found.cycles == found.instructions + 4 + (2 * 300 if fields else 0)
