"""A run that takes no rare branch must foretell the stack that one which does is seen to write."""

import pytest

from cyclescout.export.stack_use import StackUse, simulate_at_worst
from cyclescout.native.meters.simulator import Simulator
from tests.support.programs import built, call, variant

SOURCE = r"""
#define APART __attribute__((noinline))
#define FRAME(words) volatile int frame[words]; for (int i = 0; i < words; i++) frame[i] = rare

APART int leaf(int rare) { FRAME(40); return frame[1]; }
APART int subtract_if(int rare) { FRAME(4); return (rare ? leaf(rare) : 0) + frame[1]; }
APART int deeper(int rare) { FRAME(16); return subtract_if(rare) + frame[1]; }
int never_called(int rare) { return deeper(rare) + 1; }
int called_higher_up(int rare) { return subtract_if(1) + deeper(rare); }

int (*volatile formula)(int) = leaf;
APART int twice(int rare) { FRAME(8); return formula(rare) + frame[1]; }
APART int add(int rare) { FRAME(16); return (rare ? twice(rare) : 0) + frame[1]; }
int through_a_pointer(int rare) { return twice(rare) + add(rare); }

APART int twice_by_a_jump(int rare) { return formula(rare); }
APART int add_before_a_jump(int rare) { FRAME(16); return (rare ? twice_by_a_jump(rare) : 0) + frame[1]; }
int through_a_tail_call(int rare) { return twice_by_a_jump(rare) + add_before_a_jump(rare); }

APART int halves(int rare, int levels) {
    FRAME(8);
    return (levels ? halves(rare, levels - 1) + halves(rare, levels - 1) : subtract_if(rare)) + frame[1];
}
int under_recursion(int rare) { return halves(rare, 3) + 1; }

volatile int wiped;
APART void wipe(int which) { wiped = which; }
APART int shallow_work(int rare) { int sum = subtract_if(rare); wipe(0); return sum + wiped; }
APART int deep_work(int rare) { int sum = deeper(rare); wipe(1); return sum + wiped; }
int both_works(int rare) { return deep_work(rare) + shallow_work(rare); }
"""
UNWRITTEN_BYTES = 16
"""A frame is rounded up, so its lowest words may never be written."""


@pytest.fixture(scope="module", params=["cortex-m0plus", "nrf52840", "ibex", "4w"])
def simulator(request):
    target = variant(request.param)
    return Simulator(target, built(target, SOURCE))


def written_bytes(simulator, routine, rare):
    return simulator.simulate(call(rare, routine=routine)).stack_bytes


@pytest.mark.parametrize(
    "routine", ["never_called", "called_higher_up", "through_a_pointer", "through_a_tail_call", "under_recursion"]
)
def test_a_branch_that_was_not_taken_is_counted_and_nothing_more(simulator, routine):
    foretold = simulate_at_worst(simulator, call(0, routine=routine)).stack_bytes
    assert written_bytes(simulator, routine, 0) < written_bytes(simulator, routine, 1) <= foretold
    assert foretold <= written_bytes(simulator, routine, 1) + UNWRITTEN_BYTES


def test_each_wipe_gets_the_depth_of_the_work_before_it(simulator):
    _, outermost = simulator.record_calls(call(0, routine="both_works"), keyed_function="wipe")
    depths = StackUse(simulator.image, outermost).below_calls_of("wipe")
    assert depths.keys() == {0, 1}
    for which, work in enumerate(("subtract_if", "deeper")):
        assert 0 <= depths[which] - written_bytes(simulator, work, 1) <= UNWRITTEN_BYTES


def test_recording_calls_changes_no_figure_of_the_run(simulator):
    run = call(1, routine="under_recursion")
    assert simulator.record_calls(run)[0] == simulator.simulate(run)
