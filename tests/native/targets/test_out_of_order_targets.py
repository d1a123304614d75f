import pytest

from cyclescout.common.errors import InputError
from cyclescout.native.targets import load_target, target_from_table, with_fields
from cyclescout.native.targets.bottlenecks import dataflow_of
from cyclescout.native.targets.out_of_order import OutOfOrder


@pytest.mark.parametrize(
    ("name", "row"),
    [
        ("4w-base", (1, 256, 4, 4, 1, 7, 2, 0, None, 2)),
        ("4w", (1, 128, 4, 4, 1, 4, 2, 0, None, 2)),
        ("4w-plus", (1, 128, 4, 4, 1, 4, 2, 4, 1, 4)),
        ("8w-plus", (2, 256, 8, 8, 2, 4, 4, 4, 2, 8)),
        ("dataflow", (None, None, None, None, None, 4, None, 4, None, None)),
    ],
)
def test_the_machines_are_those_of_the_papers_table(name, row):
    target = load_target(name)
    core, word_multiplication = target.out_of_order, target.cost_of("mulw").latency
    units, sboxes = core.units, core.sbox_caches
    front = (core.fetch_blocks, core.window, core.issue_width, units.alu, units.multiplier, word_multiplication)
    assert (*front, units.memory_port, sboxes.count, sboxes.ports, units.rotator) == row


def test_dataflow_is_4w_plus_with_its_limits_lifted():
    dataflow, lifted = load_target("dataflow"), dataflow_of(load_target("4w-plus"))
    assert dataflow.timing == lifted.timing
    exclude = {"units": {"split_multiplier"}}
    assert dataflow.out_of_order.model_dump(exclude=exclude) == lifted.out_of_order.model_dump(exclude=exclude)


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("out_of_order.units.alu", 0, "out_of_order.units.alu: expected greater than or equal to 1"),
        ("out_of_order.window", 0, "out_of_order.window: expected greater than or equal to 1"),
        ("out_of_order.window", "inf", 'out_of_order.window: expected a whole number, or "unlimited"'),
        ("out_of_order.issue_width", 65, "out_of_order.issue_width: expected less than or equal to 64"),
        ("out_of_order.issue_width", True, "out_of_order.issue_width: expected a valid integer"),
        ("out_of_order.widow", 8, "Did you mean 'window'"),
        ("out_of_order.branches", "ideal", 'out_of_order.branches: expected a table, or "perfect"'),
        ("out_of_order.branches.entries", 1000, "out_of_order.branches.entries: expected a power of two"),
        ("out_of_order.sbox_caches.count", 5, "out_of_order.sbox_caches.count: expected less than or equal to 4"),
        ("out_of_order.memory.level2.ways", 3, "out_of_order.memory.level2: expected size_bytes to be a multiple"),
        ("data_cache.ways", 3, "data_cache: expected size_bytes to be a multiple of line_bytes times ways"),
        ("flash.wait_states", 2, "flash.wait_states: this key is for in-order cores"),
        ("timing.branch.taken", 3, "timing.branch.taken: on an out-of-order core, expected none or 1"),
        ("timing.div.fastest", 2, "timing.div.fastest: on an out-of-order core"),
    ],
)
def test_an_impossible_machine_is_refused_by_field(field, value, message):
    with pytest.raises(InputError, match=message):
        with_fields(load_target("4w"), {field: value})


def test_an_arm_core_cannot_be_out_of_order():
    with pytest.raises(InputError, match="out_of_order: this model is for RISC-V, and isa is armv7e-m"):
        with_fields(load_target("cortex-m4"), {"out_of_order.window": 8})


def test_a_child_can_lift_a_limit_and_put_one_back():
    lifted = with_fields(load_target("4w"), {"out_of_order.window": "unlimited", "out_of_order.memory": "perfect"})
    assert (lifted.out_of_order.window, lifted.out_of_order.memory, lifted.out_of_order.issue_width) == (None, None, 4)
    assert with_fields(lifted, {"out_of_order.memory.latency": 9}).out_of_order.memory.latency == 9


def test_an_in_order_core_has_a_dataflow_bound_but_no_limit_to_put_back():
    bound = dataflow_of(load_target("handset"))
    assert (bound.out_of_order, bound.timing["load"].latency, bound.timing["branch"].taken) == (OutOfOrder(), 2, None)
    assert target_from_table(bound.model_dump(mode="json", exclude_none=True)) == bound
    with pytest.raises(InputError, match="in-order core, so it has no window limit"):
        dataflow_of(load_target("handset"), "window")
    with pytest.raises(InputError, match="Did you mean 'window'"):
        dataflow_of(load_target("4w"), "windows")
