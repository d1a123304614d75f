"""The mix of operations and last-value predictability, against counts made by hand."""

import pytest

from cyclescout.common.errors import InputError
from cyclescout.native.calls import Buffer
from cyclescout.native.meters.simulator import Simulator
from tests.support.micro_kernels import sbox
from tests.support.programs import assembled, call, variant

_TABLE = Buffer(2048)
# a1 is the data. It counts up, so its lowest bit never repeats and its third does three times in four.
_LOOP = (
    "li t0, 400; 1: addi a1, a1, 1; andi t1, a1, 1; andi t2, a1, 4; add t3, a0, t1; lbu t3, 0(t3); lbu t4, 0(a0); "
    "mul t5, t4, t4; sb t5, 8(a0); addi t0, t0, -1; bnez t0, 1b"
)


def _profile(target, body, *data):
    return Simulator(target, assembled(target, body)).profile(*(call(_TABLE, each) for each in data))


@pytest.mark.parametrize("name", ["4w", "ibex"])
def test_a_load_whose_address_follows_the_data_is_a_substitution(name):
    common = {"arithmetic": 1 + 3 * 400, "logic": 800, "rotates": 0, "multiplies": 400, "permutes": 0, "control": 401}
    assert _profile(variant(name), _LOOP, 3, 4).mix == common | {"substitutions": 400, "memory": 800}
    alone = _profile(variant(name), _LOOP, 3)
    assert alone.mix == common | {"substitutions": 0, "memory": 1200}
    assert (alone.instructions, alone.data_predictable_percent, alone.best_data_predictable_percent) == (
        4002,
        None,
        None,
    )


def test_results_that_repeat_are_counted_apart_for_the_data():
    found = _profile(variant("4w"), _LOOP, 3, 4)
    assert [each.repeats for each in found.by_instruction] == [0, 0, 0, 300, 0, 399, 399, 399, None, 0, None, None]
    assert found.predictable_percent == pytest.approx(100 * (300 + 3 * 399) / (1 + 8 * 400))
    assert found.data_predictable_percent == pytest.approx(100 * 300 / (4 * 400))
    assert found.best_data_predictable_percent == 75


def test_custom_instructions_count_in_their_own_categories():
    rotate, mulmod = (f".insn r 0x0b, {funct3}, 0, t0, a1, a1" for funct3 in (0, 3))
    found = _profile(variant("4w"), f"{rotate}; {rotate}; {mulmod}; {sbox('t0', 'a0', 'a1')}", 3)
    assert {name: count for name, count in found.mix.items() if count} == {
        "rotates": 2,
        "multiplies": 1,
        "substitutions": 1,
        "control": 1,
    }


def test_an_arm_core_is_refused():
    with pytest.raises(InputError, match="only RISC-V"):
        _profile(variant("cortex-m4"), "nop", 3)
