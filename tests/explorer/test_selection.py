"""Made-up stages, since real ones come within a table's size of a budget only by chance."""

from types import SimpleNamespace

import pytest

from cyclescout.explorer import Options
from cyclescout.explorer.evidence import Evidence
from cyclescout.explorer.limits import Limits
from cyclescout.explorer.priced import Estimate, PricedStage
from cyclescout.explorer.selection import Selector

ROUTINE_BYTES = 1000
OWN_BYTES = {"stored": 300, "computed": 0}


class Stage:
    """Each program has one routine of its own name, and its stage's copy of any constants."""

    image, held_out_error, candidates = object(), 0, SimpleNamespace(space=SimpleNamespace(name="made-up"))
    added_code_bytes = PricedStage.added_code_bytes

    def __init__(self, **cycles):
        self.by_estimate = sorted(cycles, key=cycles.get)
        self.estimates = {name: Estimate(each, 1, ROUTINE_BYTES + OWN_BYTES[name], 0) for name, each in cycles.items()}
        self.code_sizes = dict.fromkeys(cycles, ROUTINE_BYTES) | {(self, name): OWN_BYTES[name] for name in cycles}

    def code(self, program):
        return frozenset({program, (self, program)})


@pytest.mark.parametrize(("others", "fixed"), [(2, 10 + 2 * 50), (4, None)])
def test_the_fixed_total_needs_only_its_own_code_to_fit(others, fixed):
    stages = [Stage(stored=10, computed=900), *(Stage(stored=50, computed=20) for _ in range(others))]
    selector = Selector({stage: Evidence(stage) for stage in stages}, Options(), Limits(None, 2300, None, 1), 0)
    orders = selector.orders()
    assert list(orders.values()) == [["stored", "computed"], *[["computed"]] * others]
    assert selector.fixed_total(orders) == fixed
