import pytest

from cyclescout.native.calls import Buffer
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import builtin_targets
from tests.support.programs import assembled, built, call, variant

_SOURCE = """
#include <stdint.h>
#define KEPT __attribute__((noinline))
static const uint8_t table[64] = {1, 2, 3};
KEPT uint32_t cs_mask(uint32_t secret) { return secret * 0x01010101u ^ secret >> 3; }
KEPT uint32_t cs_look_up(uint32_t secret) { return table[secret & 63]; }
KEPT uint32_t cs_branch(uint32_t secret) { for (volatile uint32_t i = 0; i < (secret & 3); i++) {} return 0; }
KEPT uint64_t cs_multiply(uint32_t secret) { return (uint64_t)secret * 0x87654321u; }
uint32_t cs_late(uint32_t secret)
{
    for (volatile uint32_t i = 0; i < 100000; i++) {}
    return cs_look_up(secret) + cs_branch(secret);
}
"""
_SECRETS = (0x00000001, 0x7654321A)


@pytest.fixture(
    scope="module", params=[*builtin_targets(), variant("handset", {"isa": "rv32ic"})], ids=lambda t: t.name
)
def simulator(request):
    return Simulator(request.param, built(request.param, _SOURCE))


def _runs(routine):
    return [call(secret, routine=routine) for secret in _SECRETS]


def test_code_that_hides_its_secret_looks_the_same(simulator):
    first, second = map(simulator.observe, _runs("cs_mask"))
    assert first == second
    assert simulator.first_difference(*_runs("cs_mask")) is None


def test_a_secret_index_shows_in_the_addresses_alone(simulator):
    first, second = map(simulator.observe, _runs("cs_look_up"))
    assert first.branch_digest == second.branch_digest
    assert first.address_digest != second.address_digest


def test_a_secret_branch_is_traced_to_its_function(simulator):
    first, second = map(simulator.observe, _runs("cs_branch"))
    assert first.branch_digest != second.branch_digest
    assert simulator.first_difference(*_runs("cs_branch")).function == "cs_branch"


def test_only_the_m3s_multiplier_shows_its_operands(simulator):
    difference = simulator.first_difference(*_runs("cs_multiply"))
    first, second = map(simulator.observe, _runs("cs_multiply"))
    if simulator.target.name == "cortex-m3":
        assert (difference.kind, difference.function, second.cycles - first.cycles) == ("timing", "cs_multiply", 1)
    else:
        assert (difference, first) == (None, second)


def test_the_first_of_several_differences_is_found_late_in_a_long_run(simulator):
    runs = _runs("cs_late")
    difference = simulator.first_difference(*runs)
    assert (difference.kind, difference.function) == ("address", "cs_look_up")
    assert simulator.observe(runs[0]).cycles == simulator.simulate(runs[0]).cycles


def test_runs_that_are_cut_short_are_compared_as_far_as_both_went(simulator):
    assert simulator.first_difference(*_runs("cs_late"), within_cycles=50_000) is None
    assert simulator.first_difference(*_runs("cs_late"), within_cycles=10**8).function == "cs_look_up"


def test_a_load_that_an_it_block_skips_shows():
    target = variant("cortex-m4")
    simulator = Simulator(target, assembled(target, "cmp r1, #0; ite eq; ldreq r2, [r0]; ldrne r2, [r0]"))
    first, second = (simulator.observe(call(Buffer(4), flag)) for flag in (0, 1))
    assert (first.cycles, first.branch_digest) == (second.cycles, second.branch_digest)
    assert first.address_digest != second.address_digest


@pytest.mark.parametrize("name", ["ibex", "4w"])
def test_a_run_that_is_cut_short_shows_nothing_of_the_block_that_it_never_ran(name):
    """The register holds the secret when the block is entered, and an address only later."""
    target = variant(name)
    body = "li t1, 100; 1: mv t0, sp; lw t2, -4(t0); mv t0, a0; addi t1, t1, -1; bnez t1, 1b"
    simulator = Simulator(target, assembled(target, body))
    assert simulator.first_difference(*map(call, _SECRETS), within_cycles=50) is None
