import pytest

from cyclescout.common.documents import validate
from cyclescout.common.errors import InputError
from cyclescout.explorer import load_target
from cyclescout.explorer.sweeps import Sweep, SweepPlan, SweptRun, summarise, variants


def swept(target, *tables):
    return variants(load_target(target), [validate(Sweep, table, "sweep") for table in tables])


def test_values_may_be_typed_as_text():
    assert Sweep(field="a", values="1 .. 3, 8;12-13").values == [1, 2, 3, 8, 12, 13]
    assert Sweep(field="a", values="rv32i TRUE 1.5").values == ["rv32i", True, 1.5]


def test_sweeps_are_crossed_and_each_variant_says_what_it_is():
    found = swept(
        "stm32f4",
        {"field": "flash.wait_states", "values": [0, 3]},
        {"name": "cache", "field": "instruction_cache.size_bytes", "values": [0, 256]},
    )
    assert [(each.target.flash.wait_states, each.target.instruction_cache.size_bytes) for each in found] == [
        (0, 0),
        (0, 256),
        (3, 0),
        (3, 256),
    ]
    assert found[1].steps == {"flash.wait_states": 0, "cache": 256}
    assert found[1].target.name == "stm32f4 (flash.wait_states = 0, cache = 256)"
    assert found[1].target.provenance.checked == "illustrative"


@pytest.mark.parametrize(
    ("field", "value", "mul", "mulh"),
    [
        ("timing.mul.latency", 1, (1, 3), (4, 4)),
        ("timing.mul.latency", 9, (9, 3), (4, 4)),
        ("timing.mul.interval", 1, (3, 1), (4, 4)),
        ("timing.mulhu.latency", 2, (3, 3), (2, 4)),
        ("timing.mulh.interval", 8, (3, 3), (4, 8)),
        ("timing.mul.cycles", 1, (1, 1), (4, 4)),
    ],
)
def test_latency_and_throughput_of_each_multiplication_move_alone(field, value, mul, mulh):
    timing = swept("ibex", {"field": field, "values": [value]})[0].target.timing
    costs = [(cost.latency or cost.cycles, cost.interval or cost.cycles) for cost in (timing["mul"], timing["mulh"])]
    assert costs == [mul, mulh]


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ([{"field": "timing.mul.latency", "values": [2, -1]}], r"With timing.mul.latency = -1: .*greater than"),
        ([{"field": "flash.wait_state", "values": [1]}], "Did you mean 'wait_states'"),
        ([{"field": "isa", "values": ["z80"]}], "Unknown instruction set"),
        ([{"field": "name", "values": ["other"]}], "cannot be swept"),
        ([{"field": "isa"}], "either field and values, or designs"),
        ([{"field": "clock_hz", "values": "1..100000"}], "at most 256"),
        ([{"field": "flash.wait_states", "values": [1, 1]}], "stands twice"),
        ([{"field": "flash.wait_states", "values": [1, 2], "areas": [5]}], "expected 2 areas"),
        ([{"designs": [{"label": "a", "area": 1}, {"label": "b"}]}], "expected 2 areas"),
        (
            [{"field": "isa", "values": ["rv32i"]}, {"designs": [{"label": "a", "set": {"isa": "rv32im"}}]}],
            "both set isa",
        ),
    ],
)
def test_a_bad_sweep_is_refused_with_the_cause(tables, message):
    with pytest.raises(InputError, match=message):
        swept("ibex", *tables)


def test_a_summary_finds_where_the_winner_changes_and_which_designs_are_worth_their_area():
    plan = SweepPlan.of(
        [Sweep(field="x", values=[1, 2, 3], areas=[30, 20, 25]), Sweep(field="y", values="0,1", areas="0,1")]
    )
    table = [(1, 0, 10, "a"), (2, 0, 20, "a"), (3, 0, 30, "b"), (1, 1, 10, "a"), (3, 1, 15, "a")]
    outcomes = [
        SweptRun(f"{x}{y}", {"seed": 1, "x": x, "y": y}, 1000 * ms, "simulated", ms, {"sign": winner, "verify": "v"})
        for x, y, ms, winner in reversed(table)
    ]
    result = summarise(plan, outcomes)

    assert {each.id: (each.area, each.is_efficient) for each in result.designs} == {
        "10": (30, True),
        "20": (20, True),
        "30": (25, False),
        "11": (31, False),
        "31": (26, True),
    }
    changes = {tuple(curve.ids): [tuple(vars(each).values()) for each in curve.changes] for curve in result.curves}
    assert changes == {
        ("10", "20", "30"): [("sign", 2, 3, "a", "b")],
        ("11", "31"): [],
        ("10", "11"): [],
        ("20",): [],
        ("30", "31"): [("sign", 0, 1, "b", "a")],
    }
