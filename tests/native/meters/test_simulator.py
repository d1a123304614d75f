from concurrent.futures import ThreadPoolExecutor

import pytest

from cyclescout.common.errors import MismatchError, RunawayError, SimulationError
from cyclescout.native.calls import Buffer, Call, Constant, Run
from cyclescout.native.meters import Account
from cyclescout.native.meters.simulator import Simulator
from tests.support.programs import assembled, built, call, simulated, variant


@pytest.mark.parametrize(("name", "body"), [("handset", "1: j 1b"), ("cortex-m4", "1: b 1b"), ("stm32f4", "1: b 1b")])
def test_a_runaway_is_stopped_and_located(name, body):
    with pytest.raises(RunawayError, match=r"did not return within 1,000,000 cycles.* in cs_test"):
        simulated(variant(name), body)


@pytest.mark.parametrize(
    ("name", "body", "message"),
    [
        ("handset", "lw a0, 0(zero)", "read from the page at 0x0"),
        ("handset", "sw a1, 0(a0)", "wrote to the page"),
        ("handset", "auipc t0, 0; sw a1, 0(t0)", "wrote to the page at 0x10000"),
        ("handset", "jr a1", "jumped to the page"),
        ("handset", "1: addi sp, sp, -256; sw a0, 0(sp); j 1b", "overflowed its 65,536 bytes of stack"),
        ("handset", "sw a0, 8(a1)", "wrote past the end of a buffer"),
        ("handset", "nop; ebreak", "no timing for `ebreak`, at 0x10004 in cs_test"),
        ("handset", "ecall", "no timing for `ecall`"),
        ("handset", ".word 0xffffffff", "not valid rv32im"),
        ("handset", ".half 1, 1", "not valid rv32im"),
        ("cortex-m4", "str r1, [r0]", "wrote to the page"),
        ("cortex-m4", "wfi", "no timing for `wfi`"),
        ("cortex-m4", "svc 0", "no timing for `svc"),
        ("cortex-m4f", ".inst.w 0xee300b00", "no timing for `vadd"),
        ("handset", ".word 0xb0202573", "no timing for `csrrs 0xb02`"),
        ("cortex-m4", ".inst.w 0xee300a00", "no timing for `vadd.*such as cortex-m4f"),
        ("cortex-m4", "adr r0, 1f; bx r0; .balign 4; 1:", "raised a processor exception"),
        ("cortex-m0plus", "adds r1, #1; ldr r0, [r1]", "raised a processor exception"),
    ],
)
def test_a_fault_names_its_cause(name, body, message):
    with pytest.raises(SimulationError, match=message):
        simulated(variant(name), body, Constant(b"word"), Buffer(8))


@pytest.mark.parametrize(
    ("built_for", "run_on", "body"),
    [
        (variant("handset"), variant("handset", {"isa": "rv32i"}), "mul a0, a0, a0"),
        (variant("cortex-m4"), variant("cortex-m3"), "umaal r0, r1, r2, r3"),
        (variant("cortex-m3"), variant("cortex-m0plus"), "umull r0, r1, r2, r3"),
        (variant("cortex-m3"), variant("cortex-m0plus"), "cbz r0, 1f; nop; 1:"),
    ],
)
def test_an_instruction_that_the_core_lacks_is_an_error(built_for, run_on, body):
    with pytest.raises(SimulationError, match=f"no timing for `{body.split()[0]}`"):
        Simulator(run_on, assembled(built_for, body)).simulate(call())


def test_a_wrong_result_is_refused(handset):
    simulator, output = Simulator(handset, assembled(handset, "sb a1, 0(a0)")), Buffer(1)
    assert simulator.simulate(Run(Call("cs_test", (output, 7)), output=output, expected=b"\7")).output == b"\7"
    for meter in (simulator.simulate, simulator.cycles):
        with pytest.raises(MismatchError, match="the sum gave a wrong result"):
            meter(Run(Call("cs_test", (output, 8)), output=output, expected=b"\7", label="the sum"))


def test_a_simulator_works_on_after_a_fault(handset):
    simulator = Simulator(handset, assembled(handset, "lw a0, 0(a0)"))
    with pytest.raises(SimulationError):
        simulator.simulate(call(0))
    assert simulator.simulate(call(Constant(b"\5\0\0\0"))).returned == 5


def test_stack_and_workspace_are_measured_as_far_as_they_were_written(handset):
    workspace = Buffer(64)
    simulator = Simulator(handset, assembled(handset, "sw zero, -200(sp); sb zero, 21(a0)"))
    found = simulator.simulate(Run(Call("cs_test", (workspace,)), workspace=workspace))
    assert (found.stack_bytes, found.workspace_bytes) == (200, 24)


@pytest.mark.parametrize("name", ["handset", "cortex-m0plus"])
def test_arguments_beyond_the_registers_go_on_the_callers_stack(name):
    names = [f"a{place}" for place in range(11)]
    total = " + ".join(f"({each} << {place})" for place, each in enumerate(names))
    source = f"unsigned cs_test({', '.join(f'unsigned {each}' for each in names)}) {{ return {total}; }}"
    simulator = Simulator(variant(name), built(variant(name), source))
    found = simulator.simulate(call(*range(1, 12)))
    assert found.returned == sum((place + 1) << place for place in range(11))
    assert found.stack_bytes <= simulator.image.compilation.frame_bytes["cs_test"]


def test_a_helper_is_charged_to_the_routine_that_called_it(handset):
    body = "mv t1, ra; jal helper; jal cs_leaf; jal cs_leaf; mv ra, t1"
    others = ".global cs_leaf, helper; cs_leaf: mv t2, ra; jal helper; jr t2; helper: div a0, a0, a0; ret"
    image = assembled(handset, body, after=others)
    assert Simulator(handset, image).simulate(call()).accounts == {
        "cs_test": Account(cycles=1 + 3 * 2 + 1 + 3 + 37, instructions=6 + 2, calls=1),
        "cs_leaf": Account(cycles=2 * (1 + 2 + 3 + 37), instructions=2 * 5, calls=2),
    }
    assert Simulator(handset, image, routine_prefix="").simulate(call()).accounts["helper"] == Account(3 * 37, 6, 3)


def test_stalls_are_charged_too_and_a_loop_at_the_start_is_no_call():
    found = simulated(variant("stm32f4"), "1: udiv r2, r0, r0; subs r0, #1; bne 1b", 4)
    assert found.accounts == {"cs_test": Account(found.cycles, 4 * 3 + 1, 1)}


def test_writable_data_starts_afresh_in_each_run(handset):
    source = "int start = 40, count; int cs_test(void) { return ++start + ++count; }"
    simulator = Simulator(handset, built(handset, source))
    assert [simulator.simulate(call()).returned for _ in range(2)] == [42, 42]
    assert simulator.simulate(Run(Call("cs_test", ()), prelude=(Call("cs_test", ()),))).returned == 44


def test_threads_may_share_a_simulator(handset):
    simulator = Simulator(handset, assembled(handset, "1: addi a0, a0, -1; bnez a0, 1b"))
    rounds = range(100_000, 100_016)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda count: simulator.cycles(call(count)), rounds)) == [4 * n + 1 for n in rounds]


def test_the_fingerprint_follows_the_timing_but_not_the_clock(handset):
    image = assembled(handset, "nop")
    changes = ({}, {"clock_hz": 10**6, "energy_pj_per_cycle": 3}, {"flash.wait_states": 1}, {"timing.mul.latency": 3})
    same, renamed, *others = (Simulator(variant("handset", each), image).fingerprint for each in changes)
    assert same == renamed
    assert len({same, *others}) == 3
