"""Small loops, each counted by hand from the rule that its core's source states."""

import pytest

from cyclescout.native.calls import Buffer
from cyclescout.native.meters.simulator import Simulator
from tests.support.programs import assembled, built, call, cycles_a_pass, simulated, variant

_LONG = "eor.w r3, r3, r4"
_M3_AND_M4 = {
    "the fetch queue runs dry": {
        f"ldr r2, [r0]; {_LONG}; {_LONG}; {_LONG}": 2 + 3 + 1,
        f"str r2, [r0]; {_LONG}; {_LONG}; {_LONG}; {_LONG}": 1 + 4 + 1,
        f"push {{r2, r3}}; {_LONG}; {_LONG}; {_LONG}; add sp, #8": 3 + 3 + 1 + 1,
        f"ldr.w r2, [r0]; {_LONG}; {_LONG}; {_LONG}": 2 + 3,
        f"ldr r2, [r0]; {_LONG}; {_LONG}; adds r3, #1; {_LONG}": 2 + 4,
        f"adds r2, #1; {_LONG}; {_LONG}; {_LONG}": 4,
        f"ldr r2, [r0]; {_LONG}; mrs r5, apsr; {_LONG}": 2 + 1 + 2 + 1,
    },
    "a load waits for a store": {
        "str r2, [r0]; ldr r3, [r0, #4]": 1 + 1 + 2,
        "str r2, [r0]; ldrd r3, r4, [r0, #4]": 1 + 1 + 3,
        "sub sp, #8; str r2, [r0]; pop {r3, r4}": 1 + 1 + 1 + 3,
        "str r2, [r0]; str r3, [r0, #4]": 2,
        "str r2, [r0, r1]; ldr r3, [r0, #4]": 2 + 2,
    },
    "a store hides behind a load": {
        "ldr r2, [r0]; str r2, [r0, #4]": 2,
        "ldr.w r2, [r0], #4; str r1, [r0]": 2 + 1,
    },
    "a load into PC refills": {
        "adr r2, 1f; adds r2, #1; push {r2}; movs r3, #0; ldr pc, [sp], #4; 1:": 2 + 2 + 1 + 5,
        "adr r2, 1f; adds r2, #1; push {r1, r2}; pop {r1, pc}; 1:": 2 + 3 + (4 + 2),
        "tbb [pc, r1]; .byte 1, 1": 6,
    },
    "a return is resolved early": {
        "bl 1f; b 2f; 1: bx lr; 2:": 2 + 2 + 2,
        "bl 1f; b 2f; 1: mov lr, lr; bx lr; 2:": 2 + 2 + 1 + 3,
        "bl 1f; b 2f; 1: mov r2, lr; bx r2; 2:": 2 + 2 + 1 + 3,
    },
    "CBZ is resolved late": {"cbz r1, 1f; nop; 1:": 3, "cbnz r1, 1f; nop; 1:": 1 + 1},
    "a base that a store moved on waits": {
        "str r2, [r0], #4; str r2, [r0], #4": 1 + 2,
        "str r2, [r0], #4; ldr r2, [r0]": 1 + 1 + 2,
        "str r2, [r0], #4; str r2, [sp, #-4]": 2,
    },
    "a NOP hides behind an access": {
        "ldr r2, [r0]; nop": 2,
        "str r2, [r0, r1]; nop": 2,
        "str r2, [r0]; nop": 1 + 1,
        "adds r2, #1; nop": 2,
    },
}
_BY_CORE = {
    "cortex-m4f": {
        "vmov s0, r2; vmov r3, s0": 2,
        "vmov s0, s1, r2, r3; vmov r2, r3, d0": 4,
        "vldr s0, [r0]; vldr s1, [r0, #4]": 3,
        "vldr d0, [r0]": 3,
        "vpush {s16-s19}; vpop {d8-d9}": 5 + 5,
        "vmov s0, r0; vmov r2, s0; ldr r3, [r2]": 2 + 1 + 2,
        "vadd.f32 s0, s1, s2; vmul.f32 s3, s0, s0": 1 + 2,
    },
    "cortex-m0": {
        "ldr r2, [r0]; adds r2, #1; muls r2, r2": 2 + 1 + 1,
        "cmp r1, #0; beq 1f; nop; 1:": 1 + 3,
        "bl 1f; b 2f; 1: bx lr; 2:": 4 + 3 + 3,
        "bl 1f; b 2f; 1: push {r4, lr}; pop {r4, pc}; 2:": 4 + 3 + 3 + (4 + 2),
    },
    "cortex-m33": {
        "ldr r2, [r0]; ldr r3, [r0, #4]; adds r2, #1": 3,
        "ldr r2, [r0]; adds r2, #1": 3,
        "ldr r2, [r0]; str r2, [r0, #4]": 2,
        "ldr r2, [r0]; mla r3, r4, r5, r2": 2,
        "ldr r2, [r0]; mla r3, r2, r5, r4": 3,
        "umaal r2, r3, r4, r5; umaal r2, r3, r4, r5; umaal r2, r3, r4, r5": 3,
        "umull r2, r3, r4, r5; adds r3, #1": 3,
        "muls r2, r3; adds r4, #1": 3,
        "eor r2, r3, r4, ror #7; adds r2, #1": 3,
        "eor r2, r3, #0x1fc0; adds r2, #1": 3,
        "eor r2, r3, #0x1b1b1b1b; adds r2, #1": 2,
        "ror r2, r3, #7; adds r2, #1": 2,
        "ldrd r2, r3, [r0]; adds r2, #1; stm r0, {r2-r5}": 2 + 1 + 4,
        "cmp r1, #0; bne 1f; adds r2, #1; 1:": 1 + 0 + 1,
        "cmp r1, #0; bne.w 1f; adds r2, #1; 1:": 3,
        "cmp r1, #0; beq 1f; adds r2, #1; 1:": 1 + 2,
        "cmp r1, #0; add r2, r3; beq 1f; adds r2, #1; 1:": 2 + 1,
        "cmp r1, #0; it eq; addeq r2, r3; adds r2, #1; nop": 3,
    },
    # Each body fills whole cycles, since the two instructions that close the loop make a pair.
    "cortex-m7": {
        "eors r2, r3; eors r4, r5; eors r3, r6; eors r5, r6": 2,
        "eors r2, r3; eors r2, r4; eors r2, r5; eors r6, r3": 3,
        "add r2, r3; eors r2, r4": 1,
        "mul r2, r3, r4; mul r5, r3, r4; eors r6, r6": 2,
        "str r2, [r0]; str r3, [r0, #4]; mul r5, r3, r4; eors r6, r6": 3,
        "uxtb r2, r3; uadd8 r4, r5, r5; eors r6, r6": 2,
        "eor r2, r3, r4, ror #7; eor r5, r3, r4, ror #9; eors r6, r6": 2,
        "ldr r2, [r0]; ldr r3, [r0, #4]": 1,
        "ldr r2, [r0]; ldr r3, [r0, #8]; eors r6, r6": 2,
        "umlal r2, r3, r4, r5; umlal r2, r3, r4, r5; umlal r2, r3, r4, r5; eors r6, r6": 3,
        "mul r2, r3, r4; eors r2, r5; eors r6, r6": 3,
        "ldr r2, [r0]; eors r2, r5; eors r6, r6": 2,
        "ldrb r2, [r0]; eors r2, r5; eors r6, r6": 3,
        "ldr r2, [r0]; mul r3, r2, r5; eors r6, r6": 3,
        "ldr r2, [r0]; eor r3, r5, r2, lsl #1; eors r6, r6": 3,
        "ldrb r2, [r0]; str r2, [r0, #4]": 1,
        "eors r0, r1; ldr r2, [r0]; eors r6, r6": 3,
        "add r0, r1; ldr r2, [r0]; eors r6, r6": 2,
        "eors r6, r6; ldm r0, {r2-r4}; strd r2, r3, [r0]": 1 + 2 + 1,
        "cmp r1, #1; it eq; ldmeq r0, {r2-r5}": 1 + 2,
    },
    "hazard3": {
        "mul t0, a0, a0; mulhu t0, t0, a0; add t0, t0, t0": 3,
        "lw t0, 0(a0); add t0, t0, t0": 3,
        "lw t0, 0(a0); sw t0, 4(a0)": 2,
        "divu t0, a0, a0": 18,
        "beqz a1, 1f; nop; 1:": 2,
        "c.j 1f; 1: xori t0, a1, 1": 2 + 1,
        # The inner loop misses on its first and last pass, and takes the outer one's place in the predictor.
        "li t0, 5; 1: addi t0, t0, -1; bnez t0, 1b": 1 + 5 * 2 + 2 + 1,
    },
}


@pytest.mark.parametrize("rule", _M3_AND_M4)
def test_the_m3_and_m4_follow_each_measured_rule(rule):
    for name in ("cortex-m3", "cortex-m4"):
        assert cycles_a_pass(variant(name), _M3_AND_M4[rule]) == _M3_AND_M4[rule]


@pytest.mark.parametrize("name", _BY_CORE)
def test_a_core_follows_its_rules(name):
    assert cycles_a_pass(variant(name), _BY_CORE[name]) == _BY_CORE[name]


def test_a_chip_on_which_no_store_hides_behind_a_load_says_so():
    body = "ldr r2, [r0]; str r2, [r0, #4]"
    assert cycles_a_pass(variant("cortex-m4", {"timing.store.pipelined": 1}), [body]) == {body: 3}


def test_the_m7_pays_for_a_wrong_guess_and_less_if_the_flags_came_early():
    late = "movs r2, #6; 1: eors r3, r4; eors r3, r4; eors r3, r4; eors r3, r4; subs r2, #1; bne 1b"
    early = "movs r2, #6; 1: subs r2, #1; eor r3, r4; eor r3, r4; eor r3, r4; eor r3, r4; bne 1b"
    guessing, knowing = (
        cycles_a_pass(variant("cortex-m7", fields), (late, early))
        for fields in ({}, {"predictor.miss_penalty": 0, "predictor.early_miss_penalty": 0})
    )
    assert [guessing[body] - knowing[body] for body in (late, early)] == [8, 6]


@pytest.mark.parametrize("fields", [{}, {"flash.wait_states": 1}])
def test_a_simulation_starts_with_an_empty_predictor_and_a_calibration_with_a_trained_one(fields):
    target = variant("cortex-m7", fields)
    simulator = Simulator(target, assembled(target, "cmp r0, #0; beq 1f; nop; 1:"))
    cold, trained, cold_again = simulator.simulate(call()), simulator.cycles(call()), simulator.simulate(call())
    assert cold.cycles == cold_again.cycles == cold.accounts["cs_test"].cycles == trained + 8


def test_a_users_dual_issue_core_is_data():
    target = variant("hazard3", {"pairing": {"apart": [["load", "store"]], "alone": ["mul"]}})
    expected = {"li t0, 1; li t1, 2": 1, "lw t0, 0(a0); sw t1, 4(a0); li t2, 1": 2, "li t0, 1; mul t1, a0, a0": 2}
    passes = cycles_a_pass(target, [f"{body}; li t3, 1; add t3, t3, t3" for body in ("nop; nop", *expected)])
    base, *others = passes.values()
    assert [cycles - base + 1 for cycles in others] == list(expected.values())


@pytest.mark.parametrize("name", ["cortex-m4f", "cortex-m33", "cortex-m7"])
def test_values_survive_in_the_fpus_registers(name):
    body = "vldm r0, {s0-s1}; vmov s2, r1; vpush {s0-s2}; vpop {s3-s5}; vmov r0, r1, s4, s5; add r0, r1"
    assert simulated(variant(name), body, Buffer(8, bytes([1, 0, 0, 0, 2])), 40).returned == 42


@pytest.mark.parametrize("name", ["cortex-m3", "cortex-m33", "hazard3"])
def test_every_function_starts_on_a_word_even_when_built_for_size(name):
    source = "".join(f"int plus{number}(int x) {{ return x + {number}; }}" for number in range(4))
    image = built(variant(name, {"optimisation": "Oz"}), source)
    assert {image.by_name[f"plus{number}"].address % 4 for number in range(4)} == {0}
