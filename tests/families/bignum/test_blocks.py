"""The generated kernels on the simulator, where their assembly takes the place of the portable twins."""

from collections import defaultdict
from random import Random

import pytest

from cyclescout.families.bignum.spaces.operations import PublicOperation
from cyclescout.native.calls import Call, Run
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import load_target
from tests.support.blocks import awkward, block_calls, generated_kernels
from tests.support.modern import SPACE, public_programs

TARGETS = {"riscv": "ibex", "umaal": "cortex-m4", "fpu": "cortex-m4f", "thumb": "cortex-m0plus"}


@pytest.fixture(scope="module", params=TARGETS)
def bench(request):
    target = load_target(TARGETS[request.param])
    (kernel,) = (kernel for kernel in generated_kernels(target) if kernel.instructions.name == request.param)
    return Simulator(target), kernel


def test_each_routine_carries_rightly_and_takes_the_same_time_on_all_operands(bench):
    (simulator, kernel), cycles = bench, defaultdict(set)
    for routine, arguments, is_right in block_calls(kernel, Random(kernel.name), rounds=120):
        found = simulator.simulate(Run(Call(routine, arguments), output=arguments[0], build=SPACE.build))
        assert is_right(int.from_bytes(found.output, "little"), found.returned), routine
        if "montgomery" in routine or "block" in routine:
            cycles[routine].add(found.cycles)
    assert [len(counts) for counts in cycles.values()] == [1] * 4


@pytest.mark.parametrize("limbs", [32, 33, 64, 96])
def test_a_modulus_of_any_number_of_blocks_works(bench, limbs):
    (simulator, kernel), random = bench, Random(limbs)
    programs = public_programs(kernel=kernel.instructions.name, product="blocks", constants="stored")
    ((name, program),) = programs.items()
    for turn in range(6):
        modulus = awkward(random, limbs) | 1 << 32 * limbs - 1 | 1 if turn else (1 << 32 * limbs) - 1
        message = awkward(random, limbs) % modulus if turn else modulus - 2
        assert simulator.simulate(PublicOperation(modulus, 3, message).run(program, name)).returned == 0
