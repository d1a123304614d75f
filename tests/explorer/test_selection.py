"""Made-up costs, since real ones come within a table's size of a budget only by chance."""

from itertools import product
from random import Random

import pytest

from cyclescout.explorer import Options
from cyclescout.explorer.pipeline.costing.cost import Cost, CostSheet
from cyclescout.explorer.pipeline.selecting.selection import Selector, winners_of
from cyclescout.explorer.results.limits import Limits

ROUTINE_BYTES = 1000
OWN_BYTES = {"stored": 300}


def stage(p99=None, **cycles):
    """Each program has one routine of its own name, and its stage's copy of any constants."""
    costs = {}
    for name, mean in cycles.items():
        own = OWN_BYTES.get(name, 0)
        costs[name] = Cost("declared", mean, (p99 or {}).get(name), 1, ROUTINE_BYTES + own, frozenset({name}), own)
    return CostSheet("stage", "made-up", costs, dict.fromkeys(cycles, ROUTINE_BYTES))


def selector_of(stages, **limits):
    programs = {costs: sorted(costs.expected, key=lambda name: costs[name].mean_cycles) for costs in stages}
    return Selector(programs, Options(), Limits(clock_hz=1000, **limits), leader_count=0)


@pytest.mark.parametrize(("others", "fixed"), [(2, ["stored"] * 3), (4, [])])
def test_the_fixed_choice_needs_only_its_own_code_to_fit(others, fixed):
    stages = [stage(stored=10, computed=900), *(stage(stored=50, computed=20) for _ in range(others))]
    selector = selector_of(stages, code_bytes=2300)
    orders = selector.orders()
    assert list(orders.values()) == [["stored", "computed"], *[["computed"]] * others]
    assert list(selector.fixed(winners_of(orders)).values()) == fixed


@pytest.mark.parametrize(
    ("limits", "order"),
    [
        ({}, ["erratic", "steady"]),
        ({"code_bytes": 1000}, ["erratic", "steady"]),
        ({"longest_cycles": 500}, ["erratic", "steady"]),
        ({"longest_cycles": 499}, ["steady"]),
        ({"total_cycles": 499}, ["steady"]),
        ({"longest_cycles": 200}, ["steady", "erratic"]),
    ],
)
def test_rows_are_ranked_by_their_mean_and_limits_are_held_against_their_percentile(limits, order):
    signing = stage({"erratic": 500, "steady": 300}, erratic=100, steady=150)
    assert selector_of([signing], **limits).orders() == {signing: order}


@pytest.mark.parametrize("seed", range(8))
def test_code_in_ram_shares_it_with_the_data_of_the_largest_stage(seed):
    random = Random(seed)

    def made_up(name):
        sizes = {f"{name}{index}": random.randrange(100, 1000) for index in range(5)}
        costs = {
            program: Cost("declared", 10**6 // (size + ram), None, ram, size, frozenset({program}))
            for (program, size), ram in zip(sizes.items(), random.sample(range(100, 1500), 5), strict=True)
        }
        return CostSheet(name, "made-up", costs, sizes)

    def ram_bytes(costs):
        return max(cost.ram_bytes for cost in costs) + sum(cost.code_bytes for cost in costs)

    stages = [made_up(name) for name in "abc"]
    every_set = list(product(*(stage.expected.values() for stage in stages)))
    limit = sorted(map(ram_bytes, every_set))[20]
    winners = winners_of(selector_of(stages, ram_bytes=limit, code_in_ram=True).orders())
    chosen = [stage[program] for stage, program in winners.items()]
    assert ram_bytes(chosen) <= limit
    assert sum(cost.mean_cycles for cost in chosen) == min(
        sum(cost.mean_cycles for cost in costs) for costs in every_set if ram_bytes(costs) <= limit
    )
