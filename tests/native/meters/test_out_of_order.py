import pytest

from cyclescout.common.errors import RunawayError, SimulationError
from cyclescout.native.calls import Buffer, Call, Run
from cyclescout.native.library import build_of
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import load_target
from cyclescout.native.targets.bottlenecks import BOTTLENECKS, dataflow_of
from tests.support.micro_kernels import KERNELS, sbox, simulated_cycles
from tests.support.programs import assembled, built, call, simulated, variant

MACHINES = ("4w-base", "4w", "4w-plus", "8w-plus")
_SOURCE = """
#include <stdint.h>
#define KEPT __attribute__((noinline))
KEPT uint32_t cs_chain(uint32_t x) { for (int i = 0; i < 100; i++) { x = x * x + 1; } return x; }
KEPT uint32_t cs_once(uint32_t x) { return x ^ x >> 7; }
uint32_t cs_outer(uint32_t x) { for (int i = 0; i < 10; i++) { x = cs_once(cs_chain(x)); } return x + 1; }
/* Stores to late addresses, branches on data, more memory than the first cache holds, and work to spare. */
uint32_t cs_mixed(uint32_t *words, uint32_t x)
{
    uint32_t sum = 0;
    for (uint32_t i = 0; i < 8000; i++) {
        x = x * 0x9E3779B1u + 1;
        uint32_t found = words[x >> 17];
        words[(found * found + x) >> 17] = x;
        sum += found * i * i * i * i;
        if (x & 0x1000) { __asm__ volatile("nop"); }
    }
    return sum;
}
"""
_MIXED = call(Buffer(1 << 17), 1, routine="cs_mixed")


@pytest.fixture(scope="module")
def image():
    return built(load_target("4w"), _SOURCE)


@pytest.mark.parametrize("kernel", KERNELS, ids=lambda kernel: kernel.name)
def test_a_micro_kernel_takes_the_cycles_worked_out_by_hand(kernel):
    assert simulated_cycles(kernel) == pytest.approx(kernel.expected_cycles, rel=0.02)


def test_no_machine_beats_dataflow_on_a_micro_kernel():
    dataflow = load_target("dataflow")
    for kernel in KERNELS:
        assert simulated_cycles(kernel, dataflow) <= simulated_cycles(kernel), kernel.name


@pytest.mark.parametrize("name", MACHINES)
def test_each_limit_put_back_costs_cycles_and_all_of_them_give_the_machine(image, name):
    machine = load_target(name)

    def cycles(target):
        return Simulator(target, image).simulate(_MIXED).cycles

    bound, whole = cycles(dataflow_of(machine)), cycles(machine)
    assert cycles(load_target("dataflow")) <= bound
    assert cycles(dataflow_of(machine, *BOTTLENECKS)) == whole
    for bottleneck in BOTTLENECKS:
        assert bound <= cycles(dataflow_of(machine, bottleneck)) < whole, bottleneck
    assert bound < min(cycles(dataflow_of(machine, each)) for each in ("aliasing", "branches", "memory"))


@pytest.mark.parametrize("bottleneck", BOTTLENECKS)
def test_a_limit_put_back_slows_its_own_kernel_and_no_other_limit_does(bottleneck):
    name = {
        "aliasing": "a load behind a store with a late address",
        "branches": "a mispredicted branch",
        "issue": "jumps, one block a cycle",
        "memory": "a miss in the first cache",
        "resources": "independent divisions",
        "window": "a full window",
    }[bottleneck]
    kernel = next(each for each in KERNELS if each.name == name)
    machine = variant(kernel.target, kernel.fields)
    cycles = {each: simulated_cycles(kernel, dataflow_of(machine, each)) for each in BOTTLENECKS}
    assert cycles.pop(bottleneck) > 0.8 * kernel.expected_cycles > max(cycles.values())


def test_a_limit_holds_over_a_long_run_with_no_window_to_bound_it():
    """The divisions do not wait for one another, so each is booked ever further from where it was fetched."""
    target = variant("dataflow", {"out_of_order.units.multiplier": 1})
    body = "li t0, 50000; 1: divu t1, a0, a0; addi t0, t0, -1; bnez t0, 1b"
    assert simulated(target, body, 1).cycles == 12 * 50_000


@pytest.mark.parametrize(
    ("isa", "body", "cycles"),
    [("rv32im", "mul a0, a0, a0", 7), ("rv32imc", "c.swsp a0, 0(sp); c.lwsp a0, 0(sp); c.addi a0, 1", 1 + 3 + 1)],
)
def test_the_model_times_32_bit_cores_too(isa, body, cycles):
    target = variant("4w", {"isa": isa, "extensions": []})
    found = simulated(target, f"addi sp, sp, -16; .rept 200; {body}; .endr; addi sp, sp, 16")
    assert found.cycles == pytest.approx(200 * cycles, abs=2)


@pytest.mark.parametrize("name", ["4w", "dataflow"])
def test_routines_pay_for_the_cycles_by_which_they_put_off_retirement(image, name):
    run = Run(Call("cs_outer", (3,)), paced_by="cs_chain")
    found = Simulator(load_target(name), image).simulate(run)
    accounts = found.accounts
    assert {routine: each.calls for routine, each in accounts.items()} == {"cs_outer": 1, "cs_chain": 10, "cs_once": 10}
    assert sum(each.cycles for each in accounts.values()) == found.cycles
    assert accounts["cs_chain"].cycles / found.cycles > 0.98
    assert found.longest_gap_cycles == pytest.approx(found.cycles / 10, rel=0.02)


def test_the_program_runs_as_on_an_in_order_core(image):
    in_order = variant("handset", {"isa": "rv64im"})
    for run in (_MIXED, call(3, routine="cs_outer")):
        one, other = (Simulator(target, image).simulate(run) for target in (in_order, load_target("4w")))
        assert (one.returned, one.instructions, one.stack_bytes) == (
            other.returned,
            other.instructions,
            other.stack_bytes,
        )


def test_a_run_takes_the_same_cycles_whatever_ran_before(image):
    for target in (load_target("4w"), variant("4w", {"out_of_order.start": "cold"})):
        simulator = Simulator(target, image)
        first = simulator.simulate(_MIXED).cycles
        simulator.simulate(call(3, routine="cs_outer"))
        assert simulator.simulate(_MIXED).cycles == first


def test_a_cold_core_that_has_run_the_code_is_as_fast_as_a_warm_one(image):
    run, cold = call(3, routine="cs_once"), Simulator(variant("4w", {"out_of_order.start": "cold"}), image)
    warm = Simulator(load_target("4w"), image).simulate(run).cycles
    assert cold.simulate(run, warm=True).cycles == warm
    assert cold.simulate(run).cycles >= warm + 120


@pytest.mark.parametrize("name", ["4w", "dataflow"])
def test_an_endless_loop_is_stopped_even_where_it_takes_no_cycles(name):
    target = load_target(name)
    with pytest.raises(RunawayError, match=r"within 1,000 cycles.* in cs_test"):
        Simulator(target, assembled(target, "1: j 1b")).simulate(call(), 1000)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (sbox("a0", "a0", "a0"), r"'4w-base' \(rv64im\) has no `sbox`"),
        ("ebreak", "no timing for `ebreak`"),
        ("ld a0, 0(zero)", "read from the page at 0x0.* in cs_test"),
    ],
)
def test_what_the_core_cannot_run_is_named(body, message):
    with pytest.raises(SimulationError, match=message):
        simulated(load_target("4w-base"), body)


@pytest.mark.parametrize(("body", "cycles"), [(".rept 7; mul t0, a0, a0; .endr", 7), ("mul t0, a0, a0; nop; nop", 1)])
def test_calibration_times_a_short_routine_behind_itself(body, cycles):
    """Its multiplier, or its one cycle of fetch, is all that it takes from its neighbours."""
    target = load_target("4w")
    simulator = Simulator(target, assembled(target, body))
    run = Run(Call("cs_test", (3,)), (Call("cs_test", (5,)),), build=build_of(has_short_routines=True))
    assert simulator.cycles(run) == cycles
    assert simulator.simulate(run).cycles == cycles + 6
