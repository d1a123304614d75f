from cyclescout.native.calls import Buffer, Call, Run
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import load_target
from tests.support.images import build_image

SOURCE = """
    .syntax unified
    .global store
    .thumb_func
store:
    cmp r0, r0
    ite eq
    streq r0, [r0]
    movne r1, #1
    mov.w r0, #0
    b 1f
1:  add.w r0, r0, #1
    add.w r0, r0, #2
    bx lr
"""


def test_the_first_touch_of_a_page_inside_an_it_block_leaves_later_code_unconditional(tmp_path):
    source = tmp_path / "store.s"
    source.write_text(SOURCE)
    target = load_target("cortex-m4")
    simulator = Simulator(target, build_image(target, [source]))
    assert simulator.simulate(Run(Call("store", (Buffer(4),)))).returned == 3
