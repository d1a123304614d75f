"""The kernels for RV64 and for the multiply-accumulate, on the simulator. Every run carries gmpy2's answer."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cyclescout.explorer.pipeline.verifying.constant_time import find_leak
from cyclescout.families.bignum.spaces.operations import PublicOperation
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import load_target
from tests.support.modern import SPACE, chosen, key_of, private_programs, public_programs, signing, stage_of
from tests.support.numbers import full_numbers, numbers
from tests.support.programs import variant

IBEX_MAC = load_target(Path(__file__).parents[3] / "examples" / "targets" / "ibex-mac.toml")
RV64_MAC = variant("handset", {"isa": "rv64im", "extensions": ["mac"]})
KERNELS = [("rv32", "mac", 32), ("rv64", "mac", 32), ("rv64", "portable", 64), ("rv64", "mac", 64)]
FAST = {"squaring": "dedicated", "reduction": "montgomery", "constants": "stored", "product": "schoolbook"}


@pytest.fixture(scope="module")
def simulators():
    return {"rv32": Simulator(IBEX_MAC), "rv64": Simulator(RV64_MAC)}


@pytest.mark.parametrize(
    ("target", "own"),
    [
        (variant("ibex"), set()),
        (IBEX_MAC, {("mac", 32)}),
        (variant("handset", {"isa": "rv64im"}), {("portable", 64)}),
        (RV64_MAC, {("mac", 32), ("portable", 64), ("mac", 64)}),
    ],
)
def test_they_are_offered_only_where_their_instructions_are(target, own):
    offered = {
        (each.parameters["kernel"], each.parameters["limb_bits"]) for each in chosen() if target.offers(each.needs)
    }
    assert {(kernel, bits) for kernel, bits in offered if kernel == "mac" or bits == 64} == own


def test_the_assembly_for_rv32_is_not_offered_on_rv64():
    (configuration,) = chosen(kernel="riscv", constants="stored")
    assert IBEX_MAC.offers(configuration.needs)
    assert not RV64_MAC.offers(configuration.needs)


@pytest.mark.parametrize(("core", "kernel", "limb_bits"), KERNELS)
@settings(max_examples=10)
@given(operands=st.integers(1, 17).flatmap(lambda n: st.tuples(full_numbers(n), numbers(n))))
def test_they_carry_rightly_at_the_edges_of_their_limbs(simulators, core, kernel, limb_bits, operands):
    modulus = operands[0] | 3
    operation = PublicOperation(modulus, 3, operands[1] % modulus)
    programs = public_programs(kernel=kernel, limb_bits=limb_bits, constants="computed")
    assert {simulators[core].simulate(operation.run(each, name)).returned for name, each in programs.items()} == {0}


@pytest.mark.parametrize(("core", "kernel", "limb_bits"), KERNELS)
def test_they_sign_in_constant_time(simulators, core, kernel, limb_bits):
    task = SPACE.task(stage_of("private"), 1)
    for configuration in chosen(**FAST, kernel=kernel, limb_bits=limb_bits):
        assert find_leak(simulators[core], task.secret_runs(configuration)) is None


def test_every_other_multiplier_is_right_on_rv64(simulators):
    key = key_of(513, 257, 257, 3)
    operation, programs = PublicOperation(key.n, 3, key.n - 2), public_programs(kernel=["portable", "halves"])
    assert {simulators["rv64"].simulate(operation.run(each, name)).returned for name, each in programs.items()} == {0}


@pytest.mark.parametrize(("core", "fastest"), [("rv32", "mac32-r8u4"), ("rv64", "mac64-r4u4")])
def test_the_fastest_kernel_follows_the_hardware(simulators, core, fastest):
    simulator, operation = simulators[core], signing(key_of(512, 256, 256))
    offered = {each.program for each in chosen(**FAST) if each.needs <= simulator.capabilities}
    programs = {name: each for name, each in private_programs(**FAST).items() if name in offered}
    assert min(programs, key=lambda name: simulator.cycles(operation.run(programs[name], name))).startswith(fastest)
