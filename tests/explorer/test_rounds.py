"""Time that varies by rejection sampling. The expected figures come from drawing rounds, and simulating them whole."""

from dataclasses import replace

import numpy as np
import pytest

from cyclescout.explorer import Options, break_down, explore, simulate
from cyclescout.explorer.pipeline.costing.rounds import Rejection, Rounds
from cyclescout.export import OverLimitsError, export_c
from tests.support.retrying import CHANCE_BY_EXTRA_BYTES, FIRST_BYTES, hashing, retrying


def drawn(chance_by_cost, count=400_000):
    """What the rejected rounds of so many operations cost."""
    random, costs, chances = np.random.default_rng(1), list(chance_by_cost), np.array(list(chance_by_cost.values()))
    rejections = random.geometric(1 - chances.sum(), count) - 1
    return random.multinomial(rejections, chances / chances.sum()) @ costs


@pytest.mark.parametrize("chance_by_cost", [{900: 0.765}, {600: 0.46, 800: 0.31, 1000: 0.03}, {500: 0.005}])
def test_the_mean_and_percentile_are_those_of_drawn_rounds(chance_by_cost):
    rounds = Rounds(None, tuple(Rejection(chance, None) for chance in chance_by_cost.values()))
    cycles, samples = [2000 + cost for cost in (0, *chance_by_cost)], 2000 + drawn(chance_by_cost)
    assert rounds.mean_cycles(cycles) == pytest.approx(samples.mean(), rel=0.003)
    assert rounds.p99_cycles(cycles) == pytest.approx(np.percentile(samples, 99), rel=0.02)


def test_a_row_has_the_cycles_of_the_mean_run_and_of_the_run_at_the_percentile(monkeypatch):
    mean_bytes = FIRST_BYTES + 2 * 64 + 1 * 192
    p99_bytes = FIRST_BYTES + int(np.percentile(drawn(CHANCE_BY_EXTRA_BYTES), 99))
    with monkeypatch.context() as patch:
        stage = explore(workload := retrying(patch), "ibex", Options(verify="all")).stages[0]
        once = simulate(workload, "ibex", "retry", stage.winner.config)
    for row in stage.ranking:
        mean, p99 = (simulate(hashing(size), "ibex", "hash", row.config).cycles for size in (mean_bytes, p99_bytes))
        assert [row.estimated_cycles, row.simulated_cycles] == pytest.approx([mean] * 2, rel=0.002)
        assert [row.estimated_p99_cycles, row.simulated_p99_cycles] == pytest.approx([p99] * 2, rel=0.002)
    assert (once.mean_cycles, once.p99_cycles) == (stage.winner.cycles, stage.winner.p99_cycles)
    assert once.cycles < once.mean_cycles / 2
    routines = break_down(stage, stage.winner.config).routines
    assert sum(cost.estimated_cycles for cost in routines) == pytest.approx(stage.winner.estimated_cycles, abs=1)


def test_a_deadline_that_only_the_mean_keeps_is_broken(monkeypatch):
    workload = retrying(monkeypatch)
    free = explore(workload, "ibex", Options(verify="all"))
    winner = free.stages[0].winner
    assert " on average" in free.verdict.headline
    assert explore(workload, "ibex", Options(deadline_ms=1.01 * free.milliseconds(winner.p99_cycles))).footprint.fits
    late = explore(workload, "ibex", Options(deadline_ms=free.milliseconds(2 * winner.cycles)))
    assert late.verdict.standing == "over-limits"
    assert "for one operation at the 99th percentile" in late.footprint.broken_limits[0]
    with pytest.raises(OverLimitsError):
        export_c(replace(free, provenance=late.provenance))
