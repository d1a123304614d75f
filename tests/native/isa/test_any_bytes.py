"""The simulator decodes whatever only looks like a division or an IT block, so data must not upset a decoder."""

from random import Random

import pytest

from cyclescout.native.meters.simulator.costs import costed
from cyclescout.native.targets import load_target


@pytest.mark.parametrize("name", ["cortex-m4f", "cortex-m33", "cortex-m7", "hazard3"])
def test_any_bytes_decode_to_instructions_that_can_be_costed_or_refused(name):
    target, random, kinds = load_target(name), Random(name), set()
    # Most of Thumb's variety lies in its long instructions.
    marks = [0, 0xE800] if target.instruction_set.family == "arm" else [0]
    for _ in range(2000):
        code = (random.getrandbits(32) | random.choice(marks)).to_bytes(4, "little")
        for instruction in target.instruction_set.decode(code, 0x1000):
            assert instruction.size_bytes == target.instruction_set.size_at(code, instruction.address - 0x1000)
            if instruction.timing_class in target.classes:
                kinds.add(instruction.timing_class)
                assert costed(target, instruction, instruction.timing_class).cycles >= 1
    assert {"alu", "load", "store", "branch"} <= kinds
