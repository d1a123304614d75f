"""The simulator works addresses out from registers, so the decoders must read every form of them."""

import pytest

from cyclescout.native.isa.model import Access
from tests.support.programs import assembled, variant

_THUMB = {
    "ldr r0, [r1, #8]": Access(False, 1, 8),
    "ldr r0, [r1, #-8]": Access(False, 1, -8),
    "ldr r0, [r1, #8]!": Access(False, 1, 8),
    "ldr r0, [r1], #8": Access(False, 1, 0),
    "ldrsh r0, [r1, r2]": Access(False, 1, 0, index=2),
    "strb.w r0, [r1, r9, lsl #3]": Access(True, 1, 0, index=9, shift=3),
    "str r0, [sp, #1020]": Access(True, 13, 1020),
    "ldrd r2, r3, [r1, #-16]": Access(False, 1, -16, words=2),
    "strd r2, r3, [r1], #16": Access(True, 1, 0, words=2),
    "ldm r1, {r1-r3}": Access(False, 1, 0, words=3),
    "stm r1!, {r2, r3}": Access(True, 1, 0, words=2),
    "stmdb r1!, {r2, r8}": Access(True, 1, -8, words=2),
    "push {r4-r11, lr}": Access(True, 13, -36, words=9),
    "str r8, [sp, #-4]!": Access(True, 13, -4),
    "ldr r8, [sp], #4": Access(False, 13, 0),
    "pop {r4, pc}": Access(False, 13, 0, words=2),
    "tbh [r1, r2, lsl #1]": Access(False, 1, 0, index=2, shift=1),
}
_RISCV = {
    "lw a0, -2048(t0)": Access(False, 5, -2048),
    "lbu a0, 2047(t0)": Access(False, 5, 2047),
    "sh a0, -1366(t0)": Access(True, 5, -1366),
    "sw a0, 1365(t0)": Access(True, 5, 1365),
    **{f"c.lw a0, {1 << bit}(a1)": Access(False, 11, 1 << bit) for bit in range(2, 7)},
    **{f"c.sw a0, {1 << bit}(s0)": Access(True, 8, 1 << bit) for bit in range(2, 7)},
    **{f"c.lwsp a0, {1 << bit}(sp)": Access(False, 2, 1 << bit) for bit in range(2, 8)},
    **{f"c.swsp a0, {1 << bit}(sp)": Access(True, 2, 1 << bit) for bit in range(2, 8)},
}


def _decoded(target, body):
    image = assembled(target, body)
    function = image.by_name["cs_test"]
    return target.instruction_set.decode(image.read(function.address, function.size_bytes), function.address)


@pytest.mark.parametrize(
    ("target", "expected"), [(variant("cortex-m4"), _THUMB), (variant("handset", {"isa": "rv32imc"}), _RISCV)]
)
def test_each_addressing_form_is_decoded(target, expected):
    found = [each.access for each in _decoded(target, "; ".join(expected))]
    assert dict(zip(expected, found, strict=False)) == expected


def test_a_literal_is_found_from_the_aligned_program_counter():
    first, second, *_ = _decoded(variant("cortex-m4"), "ldr r0, [pc, #8]; ldr r0, [pc, #8]")
    assert first.access == second.access == Access(False, None, first.address + 4 + 8)
