"""Each expected count is a sum made by hand from the target's table, with the return last."""

import pytest

from tests.support.programs import simulated, variant


@pytest.mark.parametrize(
    ("body", "cycles"),
    [
        ("addi a0, a0, 1; slli a0, a0, 2; sw a0, -4(sp)", 1 + 1 + 1 + 3),
        ("lw t0, -4(sp); addi t1, t1, 1", 1 + 1 + 3),
        ("lw t0, -4(sp); addi t0, t0, 1", 1 + 2 + 3),
        ("lw t0, -4(sp); sw t0, -8(sp)", 1 + 2 + 3),
        ("lw t0, -4(sp); nop; addi t0, t0, 1", 1 + 1 + 1 + 3),
        ("lw zero, -4(sp); addi t0, zero, 1", 1 + 1 + 3),
        ("sw ra, -4(sp); lw ra, -4(sp)", 1 + 1 + 1 + 3),
        ("mul t0, a0, a1; add t0, t0, t0", 1 + 2 + 3),
        ("mulhu t1, a0, a1; mul t0, a0, a1; add t1, t1, t1", 1 + 1 + 1 + 3),
        ("divu t0, a0, a1; add t0, t0, t0", 34 + 1 + 3),
        ("bnez zero, 1f; nop; 1:", 1 + 1 + 3),
        ("beqz zero, 1f; nop; 1:", 3 + 3),
        ("j 1f; 1:", 2 + 3),
        ("li t0, 3; 1: addi t0, t0, -1; bnez t0, 1b", 1 + 2 * (1 + 3) + (1 + 1) + 3),
        (".rept 1500; lw t0, -4(sp); addi t0, t0, 1; nop; .endr", 1500 * 4 + 3),
    ],
)
def test_the_five_stage_pipeline_stalls_only_for_results_not_yet_ready(handset, body, cycles):
    assert simulated(handset, body).cycles == cycles


@pytest.mark.parametrize("branch", ["bnez zero, 1f", "beqz zero, 1f; nop"])
def test_a_slow_result_is_awaited_across_a_branch(branch):
    target = variant("handset", {"timing.load.latency": 8})
    assert simulated(target, f"lw t0, -4(sp); {branch}; 1: addi t0, t0, 1").cycles == 8 + 1 + 3


_MULS = "mul t0, a0, a1; mul t1, a0, a1; mul t2, a0, a1"
_MULHUS = _MULS.replace("mul", "mulhu")


@pytest.mark.parametrize(
    ("fields", "body", "cycles"),
    [
        ({"timing.mul.latency": 9}, _MULS, 3 + 3),
        ({"timing.mul.latency": 9}, f"{_MULS}; mv a0, t0", 9 + 1 + 3),
        ({"timing.mul.latency": 9}, f"{_MULHUS}; mv a0, t0", 3 + 1 + 3),
        ({"timing.mulh.latency": 9}, f"{_MULHUS}; mv a0, t2", 2 + 9 + 1 + 3),
        ({"timing.mul.interval": 4}, _MULS, 4 + 4 + 1 + 3),
        ({"timing.mul.interval": 4}, _MULHUS, 3 + 3),
        ({"timing.mulh.interval": 4}, "mulhu t0, a0, a1; nop; nop; mul t1, a0, a1", 4 + 1 + 3),
        ({"timing.mul.interval": 6}, "mul t0, a0, a1; j 1f; 1: mul t1, a0, a1", 6 + 1 + 3),
        ({"timing.mul.cycles": 4}, "mul t0, a0, a1; nop", 4 + 1 + 3),
    ],
)
def test_latency_and_throughput_of_each_multiplication_are_set_apart(fields, body, cycles):
    assert simulated(variant("handset", fields), body).cycles == cycles


@pytest.mark.parametrize(
    ("a", "b", "cycles"), [(5, 9, 2), (9, 0, 2), (255, 1, 2 + 8), (-256, 2, 2 + 8), (1 << 31, 1, 34)]
)
def test_a_divider_that_ends_early_takes_a_step_for_each_bit_of_the_quotient(a, b, cycles):
    target = variant("handset", {"timing.div.fastest": 2})
    assert simulated(target, "nop; div a0, a0, a1", a, b).cycles == 1 + cycles + 3


@pytest.mark.parametrize(
    ("body", "cycles"),
    [
        ("c.addi sp, -16; c.lwsp a0, 4(sp); c.add a1, a0; c.addi sp, 16", 1 + 1 + 2 + 1 + 3),
        ("c.addi4spn a1, sp, 4; c.addi a1, -16; c.lw a0, 0(a1); c.sw a0, 4(a1)", 1 + 1 + 1 + 2 + 3),
        ("c.addi4spn a1, sp, 4; c.addi a1, -16; c.lw a0, 0(a1); c.li a0, 1", 1 + 1 + 1 + 1 + 3),
        ("c.li a0, 0; c.beqz a0, 1f; c.nop; 1:", 1 + 3 + 3),
    ],
)
def test_compressed_instructions_cost_what_their_long_forms_do(body, cycles):
    assert simulated(variant("handset", {"isa": "rv32imc"}), body).cycles == cycles


@pytest.mark.parametrize(("padding", "stall"), [("c.nop", 0), ("c.nop; c.nop", 1)])
def test_a_jump_to_an_instruction_across_two_words_stalls(padding, stall):
    body = f"c.j 1f; {padding}; 1: xori a0, a1, 1"
    assert simulated(variant("ibex", {"isa": "rv32imc"}), body).cycles == 2 + stall + 1 + 2
