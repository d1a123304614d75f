"""The compiled code on the simulator, where the assembly takes the place of its portable twins."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cyclescout.explorer.pipeline.verifying.constant_time import find_leak
from cyclescout.families.bignum.keys import DhGroup
from cyclescout.families.bignum.spaces.operations import PublicOperation
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import load_target
from cyclescout.native.toolchain.cross import GCC_VARIABLES
from tests.support.modern import (
    SMALL_SAFE_PRIME,
    SPACE,
    chosen,
    key_of,
    private_programs,
    public_programs,
    signing,
    stage_of,
)
from tests.support.numbers import full_numbers, numbers
from tests.support.packages import require

ASSEMBLY = [("cortex-m0plus", "thumb"), ("cortex-m4", "thumb"), ("cortex-m4", "umaal")]
FAST = {"squaring": "dedicated", "reduction": "montgomery", "constants": "stored", "product": "schoolbook"}
WINNERS = {
    "ibex": FAST | {"kernel": "portable", "rows": 8, "product": "mixed", "exponentiation": "window5"},
    "cortex-m4": FAST | {"kernel": "umaal", "unroll": 4, "exponentiation": "window4"},
    "cortex-m0plus": FAST | {"kernel": "thumb", "unroll": 4, "product": "mixed", "exponentiation": "window5"},
    "cortex-m3": FAST | {"limb_bits": 15, "exponentiation": "window4"},
}
BLOCKS = FAST | {"product": "blocks", "exponentiation": "window2"}
GENERATED = {"ibex": "riscv", "cortex-m4": "umaal", "cortex-m4f": "fpu", "cortex-m0plus": "thumb"}
PLAIN = FAST | {"kernel": "portable", "limb_bits": 32, "rows": 4, "unroll": 4}


@pytest.fixture(scope="module")
def simulators():
    return {name: Simulator(load_target(name)) for name in (*WINNERS, "cortex-m4f")}


def leak(simulator, stage, **axes):
    (configuration,) = chosen(**axes | dict(stage.fixed_parameters))
    return find_leak(simulator, SPACE.task(stage, 1).secret_runs(configuration))


@pytest.mark.parametrize(("target", "kernel"), ASSEMBLY)
@settings(max_examples=25)
@given(operands=st.integers(1, 17).flatmap(lambda n: st.tuples(full_numbers(n), numbers(n))))
def test_the_assembly_carries_rightly_at_the_edges_of_its_limbs(simulators, target, kernel, operands):
    modulus = operands[0] | 3
    operation = PublicOperation(modulus, 3, operands[1] % modulus)
    programs = public_programs(kernel=kernel, constants="computed")
    assert {simulators[target].simulate(operation.run(each, name)).returned for name, each in programs.items()} == {0}


@pytest.mark.parametrize(("target", "kernel"), ASSEMBLY)
def test_gcc_compiles_the_assembly_to_right_and_constant_time_code(monkeypatch, target, kernel):
    monkeypatch.setenv(GCC_VARIABLES["arm"], str(require("gcc-arm-none-eabi", "arm-none-eabi-gcc")))
    simulator, operation = Simulator(load_target(target)), signing(key_of(513, 257, 257, 3))
    programs = private_programs(kernel=kernel, constants="computed", product="schoolbook")
    assert {simulator.simulate(operation.run(each, name)).returned for name, each in programs.items()} == {0}
    assert leak(simulator, stage_of("private"), **WINNERS[target] | {"kernel": kernel}) is None


@pytest.mark.parametrize("target", WINNERS)
def test_each_cores_winner_takes_constant_time_in_every_operation(simulators, target):
    group = DhGroup(p=SMALL_SAFE_PRIME, g=2, private_bits=70)
    stages = [stage_of("private"), stage_of("private", key=key_of(640, 575, 65, 17).shape)]
    stages.append(stage_of("group", key=group, factor=True))
    for stage in stages:
        assert leak(simulators[target], stage, **WINNERS[target]) is None
    axes = WINNERS[target] | {"exponentiation": "binary", "constants": "computed"}
    assert leak(simulators[target], stage_of("encrypt"), **axes) is None


@pytest.mark.parametrize(("target", "kernel"), GENERATED.items())
def test_the_generated_kernels_take_constant_time_on_one_block_and_on_two(simulators, target, kernel):
    axes = BLOCKS | {"kernel": kernel}
    assert leak(simulators[target], stage_of("private", key=key_of(512, 447, 65, 17).shape), **axes) is None
    assert leak(simulators[target], stage_of("encrypt", bits=2048, public_exponent=3), **axes) is None


@pytest.mark.parametrize("target", ["ibex", "cortex-m0plus", "cortex-m4"])
def test_every_multiplier_that_is_written_for_constant_time_takes_it(simulators, target):
    stage, offered = stage_of("encrypt", public_exponent=3), simulators[target].capabilities
    task, axes = SPACE.task(stage, 1), {"exponentiation": "window1", "constants": "computed"}
    rows = [each for each in chosen(**axes, crt="none", check="no") if each.needs <= offered]
    assert [each.config for each in rows if find_leak(simulators[target], task.secret_runs(each))] == []


@pytest.mark.parametrize("target", ["ibex", "cortex-m0plus"])
def test_the_ladder_and_blinding_take_constant_time(simulators, target):
    axes = WINNERS[target] | {"exponentiation": "ladder", "blinding": "yes"}
    assert leak(simulators[target], stage_of("private"), **axes) is None


@pytest.mark.parametrize(
    ("target", "axes", "what"),
    [
        ("ibex", {"exponentiation": "sliding5"}, "branches"),
        ("ibex", {"exponentiation": "binary"}, "branches"),
        ("ibex", {"timing": "variable"}, "addresses"),
        ("cortex-m3", {}, "cycles"),
    ],
)
def test_the_secrets_differ_enough_to_show_a_leak(simulators, target, axes, what):
    assert leak(simulators[target], stage_of("private"), **PLAIN | axes).what == what
