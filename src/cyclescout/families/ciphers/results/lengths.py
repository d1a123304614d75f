"""What stages with messages add to their results: key set-up, cycles per byte, and the winner at other lengths."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from math import ceil

import numpy as np

from cyclescout.common.cache import Cache, digest
from cyclescout.explorer.pipeline.costing.priced import PricedStage
from cyclescout.explorer.results import LengthCost, Row, StageResult
from cyclescout.explorer.spaces.space import MessageTask
from cyclescout.macromodels.pricing import PriceList
from cyclescout.native.calls import Run
from cyclescout.native.tracer import Traces, trace

LENGTHS = tuple(1 << power for power in range(4, 21))
"""From 16 bytes to 1 MB."""


def completed(results: Mapping[PricedStage, StageResult], cache: Cache) -> dict[PricedStage, StageResult]:
    """Stages without messages stay as they are. They are the public-key work that the crossover is counted against."""
    found = dict(results)
    for stage, result in results.items():
        if isinstance(task := stage.candidates.task, MessageTask) and result.winner.is_modelled:
            found[stage] = _with_lengths(stage, task, result, cache)
    public_key = sum(result.winner.cycles for result in found.values() if not result.by_length)
    for stage, result in found.items():
        if public_key and result.by_length:
            found[stage] = replace(result, crossover_bytes=_crossover(result.by_length, public_key))
    return found


def _with_lengths(stage: PricedStage, task: MessageTask, result: StageResult, cache: Cache) -> StageResult:
    programs, prices, winner = stage.candidates.programs, PriceList(stage.calibration.models), result.winner.program

    def traced(purpose: str, runs: Callable[[], Sequence[Run]]) -> Traces:
        key = digest(stage.candidates.trace_key(exact=True), purpose)
        return Traces.from_bytes(cache.fetch("traces", key, lambda: trace(runs(), exact=True).to_bytes()))

    def work(traces: Traces) -> list[tuple[float, float]]:
        """For each run, all its cycles and those of hashing."""
        is_hashing = np.array([any(map(task.is_hashing, (cell.caller or "", cell.routine))) for cell in traces.cells])
        hashing = traces.sum_by_run(np.where(is_hashing[traces.cell_numbers], prices.entry_cycles(traces), 0))
        return list(zip(prices.estimate(traces).tolist(), hashing.tolist(), strict=True))

    setups = dict.fromkeys(programs, (0.0, 0.0))
    if keyed := {program: run for program, row in programs.items() if (run := task.key_setup(row))}:
        setups |= zip(keyed, work(traced("set-up", lambda: list(keyed.values()))), strict=True)

    def with_setup(row: Row) -> Row:
        setup = round(setups[row.program][0])
        per_byte = (row.estimated_cycles - setup) / result.data_bytes
        return replace(row, estimated_setup_cycles=setup, estimated_cycles_per_byte=round(per_byte, 3))

    runs, (setup, setup_hashing) = task.runs_by_length(programs[winner], LENGTHS), setups[winner]
    by_length = []
    for size, (cycles, hashing) in zip(runs, work(traced(winner, lambda: list(runs.values()))), strict=True):
        hash_cycles = hashing - setup_hashing
        by_length.append(LengthCost(size, round(setup), round(cycles - setup - hash_cycles), round(hash_cycles)))
    return replace(
        result,
        winner=with_setup(result.winner),
        conventional=with_setup(result.conventional),
        ranking=tuple(map(with_setup, result.ranking)),
        by_length=tuple(by_length),
    )


def _crossover(costs: Sequence[LengthCost], cycles: int) -> int:
    """Between two traced lengths, and past the last, each further byte costs the same."""
    low, high = next((pair for pair in pairwise(costs) if pair[1].cycles >= cycles), (costs[-2], costs[-1]))
    bytes_per_cycle = (high.data_bytes - low.data_bytes) / max(1, high.cycles - low.cycles)
    return max(1, ceil(low.data_bytes + (cycles - low.cycles) * bytes_per_cycle))
