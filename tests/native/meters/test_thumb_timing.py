"""Each expected count is a sum made by hand from the rules in Arm's manuals, with the return last."""

import pytest

from cyclescout.native.calls import Buffer
from tests.support.programs import simulated, variant

_LONG = 0x12345678


def _words():
    return Buffer(64, bytes([4, 0, 0, 0]) * 16)


@pytest.mark.parametrize(
    ("body", "cycles"),
    [
        ("movs r1, #3; muls r1, r1, r1", 1 + 1 + 2),
        ("ldr r1, [r0]; ldr r2, [r0, r1]; str r2, [r0]", 2 + 2 + 2 + 2),
        ("ldm r0!, {r1-r3}; stm r0!, {r1, r2}", 4 + 3 + 2),
        ("push {r4, lr}; pop {r4, pc}", 3 + 5),
        ("movs r1, #2; 1: subs r1, #1; bne 1b", 1 + (1 + 2) + (1 + 1) + 2),
        ("b 1f; 1:", 2 + 2),
        ("mrs r1, apsr; msr apsr_nzcvq, r1", 3 + 3 + 2),
        ("mov r3, lr; bl 1f; mov pc, r3; 1:", 1 + 3 + 2 + 2),
    ],
)
def test_the_m0plus_takes_its_manuals_cycles(body, cycles):
    assert simulated(variant("cortex-m0plus"), body, _words()).cycles == cycles


@pytest.mark.parametrize(
    ("body", "cycles"),
    [
        ("ldr r1, [r0]", 2 + 2),
        ("ldr r1, [r0]; ldr r2, [r0, #4]; ldr r3, [r0, #8]", 4 + 2),
        ("ldr r1, [r0]; ldr r2, [r0, r1]", 2 + 2 + 2),
        ("ldr r1, [r0], #4; ldr r2, [r0]", 2 + 2 + 2),
        ("str r1, [r0, r2]", 2 + 2),
        ("ldr r1, [r0]; str r1, [r0, r2]", 2 + 1 + 2),
        ("ldr r1, [r0]; ldrd r2, r3, [r0]; ldr r1, [r0]", 2 + 3 + 2 + 2),
        ("adds r0, #4; ldr r1, [r0]", 1 + 1 + 2 + 2),
        ("adds r0, #4; nop; ldr r1, [r0]", 1 + 1 + 2 + 2),
        ("adds r1, #4; str r1, [r0]", 1 + 1 + 2),
        ("push {r4-r11}; pop {r4-r11}", 9 + 9 + 2),
        ("umaal r0, r1, r2, r3; umlal r0, r1, r2, r3; mla r0, r1, r2, r3; uadd8 r0, r1, r2", 4 + 2),
        ("mrs r1, apsr; msr apsr_nzcvq, r1", 2 + 2 + 2),
        ("cbz r1, 1f; nop; nop; 1: add.w r0, r0, #1", 3 + 1 + 1 + 2),
    ],
)
def test_the_m4_pipelines_loads_unless_an_address_waits(body, cycles):
    assert simulated(variant("cortex-m4"), body, _words()).cycles == cycles


@pytest.mark.parametrize(
    ("body", "when_zero", "otherwise"),
    [
        ("cmp r1, #0; ite eq; moveq r0, #1; movne r0, #2", 1 + 0 + 2 + 2, 1 + 0 + 2 + 2),
        ("cmp.w r1, #0; it eq; moveq r0, #1", 1 + 1 + 1 + 2, 1 + 1 + 1 + 2),
        ("cmp r1, #0; it eq; ldreq r0, [r0]", 1 + 2 + 2, 1 + 1 + 2),
        ("cmp r1, #0; ite eq; ldmeq r0, {r1-r3}; ldrne r0, [r0]; nop", 1 + 4 + 1 + 1 + 2, 1 + 1 + 2 + 1 + 2),
        ("cmp r1, #0; it eq; bxeq lr; nop", 1 + 2, 1 + 1 + 1 + 2),
        ("push {lr}; cmp r1, #0; it eq; popeq {pc}; add sp, #4", 2 + 1 + 5, 2 + 1 + 1 + 1 + 2),
        # The page ends after the first of the guarded instructions, and so does Unicorn's block.
        (".rept 509; nop; .endr; cmp r1, #0; itt eq; moveq r2, #1; ldreq r0, [r0]", 509 + 4 + 2, 509 + 3 + 2),
    ],
)
def test_an_instruction_that_an_it_block_skips_costs_one_cycle(body, when_zero, otherwise):
    for name in ("cortex-m4", "cortex-m3"):
        assert [simulated(variant(name), body, _words(), flag).cycles for flag in (0, 1)] == [when_zero, otherwise]


@pytest.mark.parametrize("name", ["cortex-m4", "stm32f4"])
def test_loads_inside_an_it_block_give_the_right_value(name):
    body = "cmp r1, #0; itte eq; ldreq r0, [r0]; addeq r0, #1; movne r0, #9"
    assert [simulated(variant(name), body, _words(), flag).returned for flag in (0, 1)] == [5, 9]


@pytest.mark.parametrize(
    ("mnemonic", "a", "b", "cycles"),
    [
        ("umull", 0xFFFF, 7, 3),
        ("umull", 0x10000, 7, 4),
        ("umull", 0, _LONG, 4),
        ("umull", _LONG, _LONG, 5),
        ("umull", -1, -1, 5),
        ("smull", -1, -1, 3),
        ("umlal", 1, 1, 4),
        ("umlal", 1, _LONG, 6),
        ("umlal", _LONG, _LONG, 7),
    ],
)
def test_the_m3s_long_multiplications_end_early_on_short_operands(mnemonic, a, b, cycles):
    assert simulated(variant("cortex-m3"), f"{mnemonic} r0, r1, r2, r3", _LONG, _LONG, a, b).cycles == cycles + 2


@pytest.mark.parametrize(("a", "b", "cycles"), [(3, 4, 2), (0xFFFF, 1, 7), (0xFFFFFFFF, 1, 12)])
def test_division_takes_2_to_12_cycles(a, b, cycles):
    assert simulated(variant("cortex-m4"), "udiv r0, r0, r1", a, b).cycles == cycles + 2


def test_an_accumulator_is_awaited_like_any_operand():
    target = variant("cortex-m4", {"timing.umaal.latency": 5})
    assert simulated(target, "umaal r0, r1, r2, r3; umaal r12, r1, r2, r3").cycles == 5 + 1 + 2
