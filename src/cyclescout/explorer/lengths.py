"""What stages with messages add to their results: key set-up, cycles per byte, and the winner at other lengths."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from math import ceil

import numpy as np

from cyclescout.common.cache import Cache, digest
from cyclescout.explorer.priced import PricedStage
from cyclescout.explorer.results import LengthCost, Row, StageResult
from cyclescout.explorer.spaces.space import MessageTask
from cyclescout.macromodels.pricing import entry_cycles, estimate
from cyclescout.native.calls import Run
from cyclescout.native.tracer import Traces, trace

LENGTHS = tuple(1 << power for power in range(4, 21))
"""From 16 bytes to 1 MB."""


def with_lengths(results: Mapping[PricedStage, StageResult], cache: Cache) -> tuple[StageResult, ...]:
    """Stages without messages stay as they are. They are the public-key work that the crossover is counted against."""
    found = [
        _completed(stage, task, result, cache) if isinstance(task := stage.candidates.task, MessageTask) else result
        for stage, result in results.items()
    ]
    public_key = sum(result.winner.cycles for result in found if not result.by_length)
    return tuple(
        replace(result, crossover_bytes=_crossover(result.by_length, public_key))
        if public_key and result.by_length
        else result
        for result in found
    )


def _completed(stage: PricedStage, task: MessageTask, result: StageResult, cache: Cache) -> StageResult:
    programs, models, winner = stage.candidates.programs, stage.calibration.models, result.winner.program

    def traced(purpose: str, runs: Callable[[], Sequence[Run]]) -> Traces:
        key = digest(stage.candidates.trace_key(exact=True), purpose)
        return Traces.from_bytes(cache.fetch("traces", key, lambda: trace(runs(), exact=True).to_bytes()))

    def work(traces: Traces) -> list[tuple[float, float]]:
        """For each run, all its cycles and those of hashing."""
        is_hashing = np.array([any(map(task.is_hashing, (cell.caller or "", cell.routine))) for cell in traces.cells])
        hashing = traces.sum_by_run(entry_cycles(traces, models) * is_hashing[traces.cell_numbers])
        return list(zip(estimate(traces, models).tolist(), hashing.tolist(), strict=True))

    setups = dict.fromkeys(programs, (0.0, 0.0))
    if keyed := {program: run for program, each in programs.items() if (run := task.key_setup(each))}:
        setups |= zip(keyed, work(traced("set-up", lambda: list(keyed.values()))), strict=True)

    def completed(row: Row) -> Row:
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
        winner=completed(result.winner),
        conventional=completed(result.conventional),
        ranking=tuple(map(completed, result.ranking)),
        by_length=tuple(by_length),
    )


def _crossover(costs: Sequence[LengthCost], cycles: int) -> int:
    """Between two traced lengths, and past the last, each further byte costs the same."""
    low, high = next((pair for pair in pairwise(costs) if pair[1].cycles >= cycles), (costs[-2], costs[-1]))
    bytes_per_cycle = (high.data_bytes - low.data_bytes) / max(1, high.cycles - low.cycles)
    return max(1, ceil(low.data_bytes + (cycles - low.cycles) * bytes_per_cycle))
