import pytest

from cyclescout.native.calls import Call, Run
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import load_target
from tests.support.images import build_image

SOURCE = """
    .global work, tick
work:
    mv t1, ra
    .rept {0}; nop; .endr
    jal tick
    .rept {1}; nop; .endr
    jal tick
    .rept {2}; nop; .endr
    jr t1
tick:
    ret
"""


# On Ibex a jump takes two cycles, and the rest one.
@pytest.mark.parametrize(
    ("nops", "gap"), [((50, 9, 9), 1 + 50 + 2), ((9, 60, 9), 2 + 60 + 2), ((9, 9, 70), 2 + 70 + 2)]
)
def test_the_longest_gap_may_lie_before_between_or_after_the_calls(tmp_path, nops, gap):
    source = tmp_path / "work.s"
    source.write_text(SOURCE.format(*nops).replace("; ", "\n"))
    target = load_target("ibex")
    simulator = Simulator(target, build_image(target, [source]))
    assert simulator.simulate(Run(Call("work", ()), paced_by="tick")).longest_gap_cycles == gap
    assert simulator.simulate(Run(Call("work", ()))).longest_gap_cycles is None
