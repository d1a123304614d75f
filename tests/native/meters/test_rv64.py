"""What 64-bit registers change. Each count of cycles is made by hand, and ends in the return's 3."""

import pytest

from cyclescout.common.errors import InputError
from cyclescout.explorer.single_runs.measurement import measure
from cyclescout.native.calls import Call, Run
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import with_fields
from tests.support.programs import assembled, built, simulated, variant

RV64 = variant("handset", {"isa": "rv64im"})
EARLY = {"timing.div": {"cycles": 66, "fastest": 2}}


@pytest.mark.parametrize(
    ("fields", "body", "cycles"),
    [
        ({}, "sd a0, -8(sp); ld t0, -8(sp); addiw t0, t0, 1", 1 + 2 + 1),
        ({}, "lwu t0, -8(sp); sraw t1, t1, t0; subw t1, t1, t1", 2 + 1 + 1),
        ({"timing.mul.latency": 7}, "mulw t0, a0, a1; sd t0, -8(sp)", 7 + 1),
        ({"timing.mul.latency": 7, "timing.mulw.cycles": 4}, "mulw t0, a0, a1; mul t0, t0, t0; mv t1, t0", 4 + 7 + 1),
        ({"ram.wait_states": 2}, "ld t0, -8(sp)", 1 + 2),
        (EARLY, "divu t0, a0, a1", 2 + 41),
        (EARLY, "divuw t0, a0, a1", 2 + 2 * 8),
        (EARLY, "neg a0, a0; rem t0, a0, a1", 1 + 2 + 41),
    ],
)
def test_the_cycles_are_those_counted_by_hand(fields, body, cycles):
    assert simulated(with_fields(RV64, fields), body, 2**40 + 255, 1).cycles == cycles + 3


def test_a_limb_is_passed_with_its_sign_extended_as_the_abi_says():
    source = "unsigned cs_test(unsigned a, const unsigned *b) { return a == *b ? a : 0; } const unsigned top = ~0u;"
    image = built(RV64, source)
    run = Run(Call("cs_test", (2**32 - 1, image.addresses["top"])))
    assert Simulator(RV64, image).simulate(run).returned == 2**32 - 1


def test_measure_passes_whole_registers_and_refuses_a_program_of_the_other_width(tmp_path):
    wide, narrow = tmp_path / "wide.elf", tmp_path / "narrow.elf"
    wide.write_bytes(assembled(RV64, "ld t0, 8(sp); add a0, a0, t0").elf)
    narrow.write_bytes(assembled(variant("handset"), "nop").elf)
    assert measure(wide, RV64, "cs_test", [2**31, *[0] * 8, hex(2**63)]).returned == 2**63 + 2**31
    with pytest.raises(InputError, match="does not fit in 64 bits"):
        measure(wide, RV64, "cs_test", [2**64])
    with pytest.raises(InputError, match="built for rv64im, and ibex is rv32im"):
        measure(wide, "ibex", "cs_test")
    with pytest.raises(InputError, match="built for rv32im, and handset is rv64im"):
        measure(narrow, RV64, "cs_test")
