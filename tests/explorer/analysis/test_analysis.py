from dataclasses import replace
from itertools import product
from math import log
from statistics import pvariance

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cyclescout.explorer.analysis import cache_uses, call_flow, parameter_effects, pareto_front, reasons_for
from cyclescout.explorer.analysis.breakdown import break_down
from cyclescout.explorer.spaces.space import Axis, Choice
from cyclescout.macromodels.call_graphs import CallEdge

FACTORS = {"size": {1: 1, 2: 4, 3: 16}, "style": {"quick": 1, "slow": 2}, "idle": {"a": 1, "b": 1}}
AXES = [Axis(name, name, "", tuple(Choice(value, str(value)) for value in each)) for name, each in FACTORS.items()]


@pytest.fixture(scope="module")
def make_row(exploration):
    def make(cycles, **fields):
        return replace(exploration.stages[0].winner, estimated_cycles=cycles, simulated_cycles=None, **fields)

    return make


@pytest.fixture
def grid(make_row):
    return [
        make_row(
            1000 * FACTORS["size"][size] * FACTORS["style"][style], parameters=dict(zip(FACTORS, point, strict=True))
        )
        for point in product(*FACTORS.values())
        for size, style, _ in [point]
    ]


def factors_of(effects):
    return {each.axis.name: {value.value: round(value.factor, 6) for value in each.values} for each in effects}


def test_importance_is_each_parameters_share_of_the_variance(grid):
    variances = {name: pvariance(map(log, each.values())) for name, each in FACTORS.items()}
    effects = parameter_effects(AXES, grid)
    assert [each.axis.name for each in effects] == ["size", "style", "idle"]
    for each in effects:
        assert each.importance == pytest.approx(variances[each.axis.name] / sum(variances.values()), abs=1e-9)
    assert effects[0].values[1].quartiles == (4000, 4000, 6000, 8000, 8000)


def test_effects_stay_apart_where_combinations_are_missing(grid):
    # The slow style now goes mostly with the small size, so its plain mean would look the cheaper.
    rows = [row for row in grid if row.parameters["style"] == "quick" or row.parameters["size"] == 1]
    assert factors_of(parameter_effects(AXES, rows)) == FACTORS


def test_what_only_a_combination_explains_goes_to_no_parameter(make_row):
    rows = [
        make_row(100 if (style == "quick") == (idle == "a") else 900, parameters={"style": style, "idle": idle})
        for style, idle in product(FACTORS["style"], FACTORS["idle"])
    ]
    assert [each.importance for each in parameter_effects(AXES[1:], rows)] == pytest.approx([0, 0], abs=1e-9)


def test_rows_that_do_not_differ_have_no_effects(grid):
    assert parameter_effects(AXES, []) == parameter_effects(AXES, grid[:1]) == []
    assert [each.importance for each in parameter_effects(AXES, grid[:2])] == [0]


@given(st.lists(st.tuples(st.integers(1, 9), st.integers(1, 9) | st.none())))
def test_the_front_is_what_nothing_dominates(make_row, points):
    known = {point for point in points if point[1] is not None}
    expected = sorted(a for a in known if not any(b != a and b[0] <= a[0] and b[1] <= a[1] for b in known))
    front = pareto_front([make_row(cycles, ram_bytes=ram) for cycles, ram in points], lambda row: row.ram_bytes)
    assert [(row.cycles, row.ram_bytes) for row in front] == expected


def test_a_choice_is_worth_what_undoing_it_alone_costs(exploration):
    stage = exploration.stage_named("client-sign")
    row = stage.row_named("algo4-b512-mrc-r32-nocache")
    reasons = {each.axis.name: each.factor for each in reasons_for(stage, row)}
    undone = stage.row_named("algo4-b512-nocrt-r32-nocache")
    assert reasons["crt"] == undone.estimated_cycles / row.estimated_cycles
    assert reasons["cache"] is None


def test_callers_share_a_callees_cycles_by_their_calls_and_recursion_is_folded():
    edges = [(None, "top", 1, 1), ("top", "a", 1, 10), ("top", "b", 1, 20), ("a", "mul", 1, 100), ("b", "mul", 3, 300)]
    edges += [("mul", "mul", 8, 40), ("mul", "leaf", 9, 4000)]
    flows = {
        (each.caller, each.routine): each.estimated_cycles for each in call_flow([CallEdge(*e, {}) for e in edges])
    }
    assert flows[None, "top"] == 4471
    assert (flows["top", "a"], flows["top", "b"]) == (1120, 3350)
    assert ("mul", "mul") not in flows


def test_cache_hits_are_those_that_the_look_up_itself_counted(exploration):
    stage = exploration.stage_named("client-sign")
    cached = break_down(stage, "algo3-b32-mrc-r32-intramm")
    find = next(each for each in cached.routines if each.routine == "cs_cache_find")
    (use,) = cache_uses(cached.call_graph)
    assert (use.lookups, use.hits) == (find.calls, find.events["hits"])
    assert cache_uses(break_down(stage, stage.conventional.config).call_graph) == []
