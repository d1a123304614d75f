"""The simulator's times beside those that libraries' authors measured on boards. No cost is fitted to these."""

from statistics import median

from benchmarks.figures import Figure
from benchmarks.silicon.building import image_of
from benchmarks.silicon.operations import simulated_cycles
from benchmarks.silicon.published import board_target, published_rows
from cyclescout.common.parallel import parallel_map
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import builtin_targets, with_fields


def errors_percent(row):
    """By operation: our time over the published one."""
    target = with_fields(board_target(row.board), row.board_fields)
    simulator = Simulator(target, image_of(row, target))
    ours_ms = {name: 1000 * simulated_cycles(simulator, row.driver, name) / target.clock_hz for name in row.times_ms}
    return {name: 100 * (ours_ms[name] / published - 1) for name, published in row.times_ms.items()}


def _sizes(compared):
    return [abs(error) for _, errors in compared for error in errors.values()]


def measure():
    rows = published_rows()
    compared = list(zip(rows, parallel_map(errors_percent, rows), strict=True))
    for row, errors in compared:
        for name, error in errors.items():
            published = row.times_ms[name]
            yield Figure(f"{row.title}, {name}: {published * (1 + error / 100):.4g} ms for {published:.4g}", error, "%")
    scored = [(row, errors) for row, errors in compared if not row.unscored]
    by_row = [median(_sizes([pair])) for pair in scored]
    yield Figure(f"median error of {len(by_row)} rows, each by its median", median(by_row), "%", at_most=10)
    yield Figure(f"median error of their {len(_sizes(scored))} times", median(_sizes(scored)), "%", at_most=10)
    for target in builtin_targets():
        if sizes := _sizes([pair for pair in scored if target.name in pair[0].checks]):
            stated = target.provenance.silicon
            found = len(sizes), round(median(sizes)), round(max(sizes))
            is_current = stated and (stated.figures, stated.median_error_percent, stated.worst_error_percent) == found
            what = f"{target.name}: {found[0]} times, median {found[1]} %, worst {found[2]} %; its file says so"
            yield Figure(what, int(bool(is_current)), at_least=1)
